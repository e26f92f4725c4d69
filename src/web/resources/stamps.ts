import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}

export function changedAt(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ctimeMs;
}

/** Changes when anything in the folder does, down to that depth. */
export function stampOf(path: string, depth: number): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  const inside = depth > 0 && stats?.isDirectory() ? readdirSync(path).filter((name) => !name.startsWith(".")) : [];
  return [stats?.ctimeMs, ...inside.map((name) => stampOf(join(path, name), depth - 1))].join();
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
