import { createReadStream, lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createBundle, type Request } from "../../src/bundle/create.ts";
import { type ImportOptions, importBundle } from "../../src/bundle/import.ts";
import { OMISSIONS, type Omission } from "../../src/bundle/omissions.ts";
import type { Context } from "../../src/platform/context.ts";
import { sha256 } from "../../src/platform/hash.ts";
import { temporaryFolder, testContext } from "../support/context.ts";

export const OPTIONS: ImportOptions = { check: false, again: false, keepOnline: false };

/** A machine with an empty home and cache, which are the only things in `root`. */
export function emptyMachine(): Context & { root: string } {
  const root = temporaryFolder();
  return { ...testContext({ home: join(root, "home"), cache: join(root, "cache") }), root };
}

export function write(folder: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** Every path under a folder, with a file's hash. */
export function snapshot(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  const isFile = (path: string) => lstatSync(join(folder, path)).isFile();
  return paths.map((path) => (isFile(path) ? `${path} ${sha256(readFileSync(join(folder, path)))}` : path));
}

export function bundleOf(ctx: Context, parts: Omission[], changes: Partial<Request> = {}) {
  const without = OMISSIONS.filter((part) => !parts.includes(part));
  const request = { models: [], protocols: [], layers: [], allWheels: false, dryRun: false, without, ...changes };
  return createBundle(ctx, join(temporaryFolder(), "lab.tar"), request);
}

export function importInto(ctx: Context, path: string, options: Partial<ImportOptions> = {}) {
  return importBundle(ctx, createReadStream(path), { ...OPTIONS, ...options });
}
