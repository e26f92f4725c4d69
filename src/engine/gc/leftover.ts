import { lstatSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf } from "../../platform/system-errors.ts";

export type Kind = "partial" | "scratch" | "archives" | "programs" | "layers" | "checkpoints" | "events" | "history";

/** A file or folder that may go. */
export interface Leftover {
  kind: Kind;
  path: string;
  /** The locks of whoever writes there. Those that exist are held while it is removed. */
  locks?: string[];
  /** It is of no use however lately it was touched, because its locks or its study prove that. */
  dead?: boolean;
  /** If it is ever wanted again, it must be downloaded. */
  fetched?: boolean;
  /** Asked with the locks held: why it must stay. */
  needed?(): string | undefined;
}

export interface Measure {
  /** What removing it frees: a file that is also linked from elsewhere counts for nothing. */
  bytes: number;
  /** When any file of it was last read or written, as far as the file system keeps that. */
  touchedMs: number;
}

export const TRASH = ".trash-";

export function pathsIn(folder: string, pattern = /./): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => pattern.test(name))
      .sort()
      .map((name) => join(folder, name));
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(codeOf(error) ?? "")) return [];
    throw error;
  }
}

/** It follows no link, and opens no file. */
export function measure(root: string): Measure {
  const links = new Map<number, number>();
  const found = { bytes: 0, touchedMs: 0 };
  const waiting = [root];
  for (let path = waiting.pop(); path; path = waiting.pop()) {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) continue;
    // Listing a folder counts as reading it, so only files tell of use.
    found.touchedMs = Math.max(found.touchedMs, stats.mtimeMs, stats.isFile() ? stats.atimeMs : 0);
    if (stats.isDirectory()) for (const inner of pathsIn(path)) waiting.push(inner);
    else if (stats.nlink > 1) {
      links.set(stats.ino, (links.get(stats.ino) ?? 0) + 1);
      if (links.get(stats.ino) !== stats.nlink) continue;
    }
    found.bytes += stats.blocks * 512;
  }
  return found;
}

/** A layer or a program that is there is taken to be whole, so a kill must not leave half of one under its name. */
export function remove({ kind, path }: Leftover): void {
  const whole = kind === "layers" || kind === "programs";
  const doomed = whole ? join(dirname(path), `${TRASH}${process.pid}-${basename(path)}`) : path;
  if (whole) renameSync(path, doomed);
  rmSync(doomed, { recursive: true, force: true });
}
