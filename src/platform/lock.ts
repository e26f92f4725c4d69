import { dlopen, read } from "bun:ffi";
import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { constants } from "node:os";
import { dirname } from "node:path";
import { Failure } from "./errors.ts";

const SHARED_WITHOUT_WAITING = 1 | 4;
const EXCLUSIVE_WITHOUT_WAITING = 2 | 4;
const RETRY_MS = 100;

const libc = dlopen("libc.so.6", {
  flock: { args: ["i32", "i32"], returns: "i32" },
  __errno_location: { args: [], returns: "ptr" },
}).symbols;

/** Null when someone else holds it. The kernel drops the lock when this process dies; children do not inherit it. */
export function tryLock(path: string): { release(): void } | null {
  mkdirSync(dirname(path), { recursive: true });
  return take(path, "a", EXCLUSIVE_WITHOUT_WAITING);
}

/** It writes nothing, so it works on a read-only disk, and two who ask at once do not take each other for the holder. */
export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false;
  const lock = take(path, "r", SHARED_WITHOUT_WAITING);
  lock?.release();
  return lock === null;
}

function take(path: string, flags: "a" | "r", operation: number): { release(): void } | null {
  const file = openSync(path, flags);
  const errno = libc.__errno_location();
  if (libc.flock(file, operation) === 0) return holding(file);
  const code = errno && read.i32(errno);
  closeSync(file);
  if (code === constants.errno.EWOULDBLOCK) return null;
  throw new Failure(
    `The file system cannot lock ${path} (error ${code}).`,
    "Put RESEARCH_HOME and RESEARCH_CACHE on a local disk, or on NFS start the server's lock service.",
  );
}

function holding(file: number): { release(): void } {
  let held = true;
  return {
    release() {
      if (held) closeSync(file);
      held = false;
    },
  };
}

/** Waits for the lock, or for the signal. */
export async function withLock<T>(path: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  for (;;) {
    signal.throwIfAborted();
    const lock = tryLock(path);
    if (!lock) {
      await Bun.sleep(RETRY_MS);
      continue;
    }
    try {
      return await work();
    } finally {
      lock.release();
    }
  }
}
