import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../platform/system-errors.ts";

export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}

export function changedAt(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ctimeMs;
}

/** Changes when anything in the folder does, down to that depth. */
export function stampOf(path: string, depth: number): string {
  try {
    const stats = statSync(path);
    const inside = depth > 0 && stats.isDirectory() ? readdirSync(path).filter((name) => !name.startsWith(".")) : [];
    return [stats.ctimeMs, ...inside.map((name) => stampOf(join(path, name), depth - 1))].join();
  } catch (error) {
    // Whatever reads the folder says what is wrong with it.
    return String(codeOf(error));
  }
}

/** Reads again only when the stamp has changed. */
export function untilChanged<T>(stamp: () => string, read: () => T): () => T {
  let kept: { stamp: string; value: T } | undefined;
  return () => {
    const now = stamp();
    if (kept?.stamp !== now) kept = { stamp: now, value: read() };
    return kept.value;
  };
}
