import { accessSync, constants, existsSync, mkdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BadInput, Failure, messageOf } from "./errors.ts";
import { codeOf, MORE_SPACE } from "./system-errors.ts";
import { formatBytes } from "./units.ts";

const NEARLY_NOTHING = 1e6;

/** On the disk that holds the folder, or will once it is made. */
export function freeBytes(folder: string): number {
  if (!existsSync(folder)) return freeBytes(dirname(folder));
  const disk = statfsSync(folder);
  return disk.bavail * disk.bsize;
}

export function requireSpace(folder: string, bytes: number, what: string): void {
  const free = freeBytes(folder);
  if (free >= bytes) return;
  throw new Failure(
    `There is not enough disk space for ${what}: it needs ${formatBytes(bytes)}, and ${folder} has ${formatBytes(free)} free.`,
    "Free some space, or point RESEARCH_CACHE or RESEARCH_HOME at a larger disk.",
  );
}

/** Undefined while the folder's disk has `least` bytes free. */
export function fullDisk(folder: string, least = NEARLY_NOTHING): Failure | undefined {
  return freeBytes(folder) < least ? new Failure(`The disk that holds ${folder} is full.`, MORE_SPACE) : undefined;
}

/** It is there, and its mount or its permissions forbid writing. */
export function isReadOnly(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return false;
  } catch (error) {
    return ["EROFS", "EACCES"].includes(codeOf(error) ?? "") && existsSync(folder);
  }
}

/** Makes the folder if it is missing. */
export function requireWritable(folder: string): void {
  const probe = join(folder, `.write-test-${process.pid}`);
  try {
    mkdirSync(folder, { recursive: true });
    try {
      writeFileSync(probe, "test");
    } finally {
      rmSync(probe, { force: true });
    }
  } catch (cause) {
    if (["ENOSPC", "EDQUOT"].includes(codeOf(cause) ?? "")) {
      const remedy = "Free some space, or point RESEARCH_HOME or RESEARCH_CACHE at a larger disk.";
      throw new Failure(`The disk that holds ${folder} is full.`, remedy, { cause });
    }
    const remedy = "Point RESEARCH_HOME and RESEARCH_CACHE at folders that you can write to.";
    throw new BadInput(
      `The folder ${folder} is not writable (${messageOf(cause).replace(/, \w+ '.*/s, "")}).`,
      remedy,
      { cause },
    );
  }
}

/** Native code does not load from a disk that is mounted noexec, and the loader's own message does not say why. */
export function requireExecutable(folder: string): void {
  const probe = join(folder, ".exec-test");
  if (!existsSync(probe)) writeFileSync(probe, "", { mode: 0o755 });
  try {
    accessSync(probe, constants.X_OK);
  } catch (cause) {
    throw new Failure(
      `Programs cannot run from ${folder}: its disk is mounted noexec.`,
      "Point RESEARCH_CACHE at a folder on a disk that allows execution.",
      { cause },
    );
  }
}
