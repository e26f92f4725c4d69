import { z } from "zod";

export const MANIFEST_FILE = "manifest.json";
/** The SHA-256 of every other tracked file of a workspace, by its path. */
export const Manifest = z.object({ version: z.literal(1), files: z.record(z.string(), z.string()) });
export type Manifest = z.infer<typeof Manifest>;
