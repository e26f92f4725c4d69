import { dlopen } from "bun:ffi";
import { closeSync, existsSync, mkdirSync, mkdtempSync, openSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { requireWritable } from "../platform/disk.ts";
import { Failure } from "../platform/errors.ts";
import { tryLock } from "../platform/lock.ts";

const PREFIX = ".bundle-";
const LOCK_FILE = "stage.lock";

/** A folder for unfinished work, on the disk of `parent`. Afterwards it is gone, with those that killed runs left. */
export async function inStage<T>(parent: string, work: (stage: string) => Promise<T>): Promise<T> {
  const existed = existsSync(parent);
  requireWritable(parent);
  for (const name of readdirSync(parent).filter((entry) => entry.startsWith(PREFIX))) {
    const abandoned = existsSync(join(parent, name, LOCK_FILE)) && tryLock(join(parent, name, LOCK_FILE));
    if (abandoned) remove(join(parent, name), abandoned);
  }
  const stage = mkdtempSync(join(parent, PREFIX));
  const lock = tryLock(join(stage, LOCK_FILE));
  try {
    return await work(stage);
  } finally {
    remove(stage, lock);
    if (!existed && readdirSync(parent).length === 0) rmdirSync(parent);
  }
}

/** NFS cannot remove a folder that holds an open file. */
function remove(stage: string, lock: { release(): void } | null): void {
  lock?.release();
  rmSync(stage, { recursive: true, force: true });
}

/** So that a power cut cannot leave a folder in place whose files are empty. It costs far less than a call for each file. */
export function flushDisk(folder: string): void {
  const handle = openSync(folder, "r");
  const status = dlopen("libc.so.6", { syncfs: { args: ["i32"], returns: "i32" } }).symbols.syncfs(handle);
  closeSync(handle);
  if (status !== 0)
    throw new Failure(`The disk that holds ${folder} failed to write.`, "Check its health and its free space.");
}

export function withFolder(path: string): string {
  mkdirSync(dirname(path), { recursive: true });
  return path;
}
