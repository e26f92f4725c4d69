import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { prettyJson, writeAtomic } from "../platform/files.ts";
import { readStored } from "./stored.ts";
import { newStudyId } from "./study-id.ts";

/** The studies that one command started. */
export const Batch = z.object({
  version: z.literal(1),
  id: z.string(),
  created: z.iso.datetime(),
  studies: z.array(z.string()),
});
export type Batch = z.infer<typeof Batch>;

export function batchFile(home: string, id: string, extension: "json" | "md"): string {
  return join(home, "batches", `${id}.${extension}`);
}

export function createBatch(home: string, studies: string[]): Batch {
  const created = new Date();
  const id = newStudyId(`batch ${created.toLocaleDateString("sv-SE").replaceAll("-", "")}`);
  const batch: Batch = { version: 1, id, created: created.toISOString(), studies };
  writeAtomic(batchFile(home, id, "json"), prettyJson(batch));
  return batch;
}

/** By its whole id. */
export function readBatch(home: string, id: string): Batch | undefined {
  if (!/^batch-[\w-]+$/.test(id)) return undefined;
  return readStored(batchFile(home, id, "json"), Batch, "Delete that file. Its studies are not affected.");
}

/** Newest first. */
export function listBatches(home: string): Batch[] {
  const folder = join(home, "batches");
  const ids = (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => name.match(/^(.+)\.json$/)?.[1] ?? []);
  return ids.flatMap((id) => readBatch(home, id) ?? []).sort((a, b) => b.created.localeCompare(a.created));
}
