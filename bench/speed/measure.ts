import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import type { Context } from "../../src/platform/context.ts";
import { loadSettings, type Settings } from "../../src/platform/settings.ts";

/** The same on every machine, so that the workloads keep their length and their memory. */
export const WORKERS = Math.min(2, availableParallelism());

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

export async function timed<T>(work: () => Promise<T>): Promise<{ seconds: number; result: T }> {
  const started = performance.now();
  const result = await work();
  return { seconds: (performance.now() - started) / 1000, result };
}

/** A new home beside the usual cache. Of the user's settings, only the cache and `offline` count. */
export function temporaryHome(flags: Partial<Settings> = {}): Context & Disposable {
  const { RESEARCH_CACHE, RESEARCH_OFFLINE, XDG_CACHE_HOME } = process.env;
  const home = mkdtempSync(join(tmpdir(), "research-bench-"));
  return {
    settings: loadSettings({ home, cores: WORKERS, ...flags }, { RESEARCH_CACHE, RESEARCH_OFFLINE, XDG_CACHE_HOME }),
    report: () => {},
    signal: new AbortController().signal,
    [Symbol.dispose]: () => rmSync(home, { recursive: true, force: true }),
  };
}

/** Built afresh, so that a figure is that of today's source. */
export function buildExecutable(folder: string, ...options: string[]): string {
  const executable = join(folder, "research");
  runToEnd(
    [process.execPath, join(import.meta.dir, "../../scripts/build.ts"), "--outfile", executable, ...options],
    folder,
  );
  return executable;
}

/** Gives the milliseconds from the spawn to the exit. */
export function runToEnd(argv: string[], home: string): number {
  const started = performance.now();
  const { success, stderr } = Bun.spawnSync(argv, { cwd: home, env: { ...process.env, RESEARCH_HOME: home } });
  if (!success) throw new Error(`${argv.join(" ")} failed: ${stderr}`);
  return performance.now() - started;
}
