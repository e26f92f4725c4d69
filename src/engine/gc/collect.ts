import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Context } from "../../platform/context.ts";
import { tryLock, withLock } from "../../platform/lock.ts";
import { explain } from "../../platform/system-errors.ts";
import { whileUnamended } from "../../store/amending.ts";
import { placeOf } from "../../store/queue.ts";
import { convertedData, oldPrograms, partialDownloads, unpackedArchives } from "./cache.ts";
import { packHistory } from "./history.ts";
import { dropOldEvents, spentFolders, workspaces } from "./home.ts";
import { oldPythons, staleLayers } from "./layers.ts";
import { type Kind, type Leftover, measure, remove } from "./leftover.ts";
import { Processes } from "./processes.ts";
import { deadScratch } from "./scratch.ts";

export interface GcOptions {
  dryRun: boolean;
  /** Also what would have to be downloaded again. */
  all: boolean;
  /** What was touched within this many days stays. */
  days: number;
}

export interface Item {
  kind: Kind;
  path: string;
  bytes: number;
}

export interface Collected {
  freed: Item[];
  kept: (Item & { reason: string })[];
  problems: string[];
}

export const NEEDS_ALL = "it would have to be downloaded again";
const HOUR_MS = 3_600_000;

/** Frees what nothing needs. A problem with one thing does not stop the rest. */
export function collect(ctx: Context, options: GcOptions): Promise<Collected> {
  const { home } = ctx.settings;
  if (options.dryRun || !existsSync(home)) return sweep(ctx, options);
  return withLock(join(home, "gc.lock"), ctx.signal, () => sweep(ctx, options));
}

async function sweep({ settings, signal, report }: Context, options: GcOptions): Promise<Collected> {
  const { home } = settings;
  const result: Collected = { freed: [], kept: [], problems: [] };
  const attempt = async <T>(what: string, work: () => T | Promise<T>): Promise<T | undefined> => {
    // The work is synchronous, and Ctrl-C needs a turn of the event loop.
    await new Promise(setImmediate);
    signal.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      signal.throwIfAborted();
      const { message, remedy } = explain(error);
      result.problems.push(`${what}: ${message} ${remedy}`);
    }
  };

  const processes = new Processes();
  const searches: Record<string, () => Leftover[]> = {
    "partial downloads": () => partialDownloads(settings),
    "scratch folders": () => deadScratch(settings, processes),
    "pulled data": () => convertedData(settings),
    archives: () => unpackedArchives(settings),
    programs: () => oldPrograms(settings, processes),
    layers: () => staleLayers(settings),
    Pythons: () => oldPythons(settings),
    checkpoints: () => spentFolders(home),
  };
  for (const [name, search] of Object.entries(searches)) {
    for (const leftover of (await attempt(`Could not look for ${name}`, search)) ?? []) {
      await attempt(`Could not remove ${leftover.path}`, () => settle(leftover, options, processes, result));
    }
  }

  await attempt("Could not drop old events", () => {
    const { bytes, count } = dropOldEvents(home, options.dryRun);
    if (count > 0) result.freed.push({ kind: "events", path: join(home, "research.db"), bytes });
  });
  const studies = workspaces(home);
  for (const [index, path] of studies.entries()) {
    await attempt(`Could not pack the history of ${basename(path)}`, async () => {
      const id = basename(path);
      const pack = async () => (placeOf(home, id) ? 0 : packHistory(path, options.dryRun, signal));
      // A commit must not meet the removal of the objects' emptied folders, so the study cannot be opened meanwhile.
      const bytes = await (options.dryRun ? pack() : whileUnamended(home, id, pack));
      if (bytes > 0) result.freed.push({ kind: "history", path: join(path, ".git"), bytes });
    });
    report({ label: "Going through histories", count: { done: index + 1, total: studies.length, unit: "items" } });
  }
  return result;
}

function settle(leftover: Leftover, options: GcOptions, processes: Processes, { freed, kept }: Collected): void {
  const { kind, path, locks = [] } = leftover;
  const { bytes, touchedMs } = measure(path);
  const held: ReturnType<typeof tryLock>[] = [];
  try {
    for (const lock of locks) if (existsSync(lock)) held.push(tryLock(lock));
    const isRecent = !leftover.dead && Date.now() - touchedMs < Math.max(1, 24 * options.days) * HOUR_MS;
    const reason =
      (held.includes(null) ? "another process is working there" : undefined) ??
      processes.use(path) ??
      leftover.needed?.() ??
      (isRecent ? "it was used lately" : undefined) ??
      (leftover.fetched && !options.all ? NEEDS_ALL : undefined);
    if (!reason && !options.dryRun) remove(leftover);
    if (reason) kept.push({ kind, path, bytes, reason });
    else freed.push({ kind, path, bytes });
  } finally {
    for (const lock of held) lock?.release();
  }
}
