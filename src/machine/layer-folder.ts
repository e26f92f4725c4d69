import { cpSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../platform/context.ts";
import { requireWritable } from "../platform/disk.ts";
import { withLock } from "../platform/lock.ts";
import type { Settings } from "../platform/settings.ts";
import { codeOf } from "../platform/system-errors.ts";

const WORKSHOP = ".workshop-";

export function layersFolder(settings: Settings): string {
  return join(settings.cache, "layers");
}

/** Holds the lock on a folder of the cache, and gives a place in it for unfinished work. It clears away those that killed runs left. */
export function inWorkshop<T>(ctx: Context, folder: string, work: (workshop: string) => Promise<T>): Promise<T> {
  requireWritable(folder);
  return withLock(join(folder, ".lock"), ctx.signal, async () => {
    for (const name of readdirSync(folder).filter((entry) => entry.startsWith(WORKSHOP))) {
      rmSync(join(folder, name), { recursive: true, force: true });
    }
    const workshop = mkdtempSync(join(folder, WORKSHOP));
    try {
      return await work(workshop);
    } finally {
      rmSync(workshop, { recursive: true, force: true });
    }
  });
}

/** From another disk it is copied, and the original stays. */
export function moveFolder(from: string, to: string): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (codeOf(error) !== "EXDEV") throw error;
    cpSync(from, to, { recursive: true, verbatimSymlinks: true });
  }
}

export function filesIn(folder: string, patterns: string[]): string[] {
  return patterns.flatMap((pattern) => [...new Bun.Glob(pattern).scanSync({ cwd: folder, dot: true })]);
}
