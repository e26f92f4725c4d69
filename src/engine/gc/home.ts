import { existsSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { and, count, eq, lt, max, sql } from "drizzle-orm";
import { Failure } from "../../platform/errors.ts";
import { database } from "../../store/database.ts";
import { placeOf } from "../../store/queue.ts";
import { events } from "../../store/schema.ts";
import { readRecord, workspaceOf } from "../../store/studies.ts";
import { isOver } from "../advance.ts";
import { type Leftover, pathsIn } from "./leftover.ts";

const EVENT_DAYS = 30;

export function workspaces(home: string): string[] {
  return pathsIn(workspaceOf(home, "")).filter((path) => !path.endsWith(".part"));
}

/** One that is queued again, or cannot be read, may still run. */
export function mayRun(home: string, id: string): boolean {
  if (placeOf(home, id)) return true;
  if (!existsSync(workspaceOf(home, id))) return false;
  try {
    return !isOver(readRecord(home, id));
  } catch (error) {
    if (error instanceof Failure) return true;
    throw error;
  }
}

/** Checkpoints and Slurm's job folders. A study cannot be opened while its lock in `amending` is held. */
export function spentFolders(home: string): Leftover[] {
  const slurm = pathsIn(join(home, "slurm"), /^[\w-]+$/);
  return [...pathsIn(join(home, "checkpoints")), ...slurm]
    .filter((path) => !mayRun(home, basename(path)))
    .map((path) => ({
      kind: slurm.includes(path) ? "scratch" : "checkpoints",
      path,
      // Jobs that belong to no study have folders too, and run where /proc does not show them.
      dead: !slurm.includes(path),
      locks: [`${path}.lock`, join(home, "amending", `${basename(path)}.lock`)],
      needed: () => (mayRun(home, basename(path)) ? "its study is to run again" : undefined),
    }));
}

/** Of a study that ended long ago, the event that says how stays. A dry run counts the rows' own bytes. */
export function dropOldEvents(home: string, dryRun: boolean): { bytes: number; count: number } {
  const path = join(home, "research.db");
  const dropped = { bytes: 0, count: 0 };
  if (!existsSync(path)) return dropped;
  const db = database(home);
  const before = statSync(path).size;
  const old = new Date(Date.now() - EVENT_DAYS * 86_400_000).toISOString();
  const latest = { id: events.study, number: max(events.number), at: max(events.at) };
  const bytes = sql<number>`total(length(${events.study}) + length(${events.at}) + length(${events.event}))`;
  const studies = db.select(latest).from(events).groupBy(events.study).all();
  // Those who follow events take a lower last number for a new database.
  const newest = Math.max(...studies.map(({ number }) => number ?? 0));
  for (const { id, number, at } of studies) {
    const missing = !existsSync(workspaceOf(home, id));
    if (number === null || at === null || (!missing && at >= old) || mayRun(home, id)) continue;
    const spent = and(eq(events.study, id), lt(events.number, Math.min(newest, number + Number(missing))));
    const found = db.select({ count: count(), bytes }).from(events).where(spent).get();
    dropped.count += found?.count ?? 0;
    dropped.bytes += found?.bytes ?? 0;
    if (!dryRun) db.delete(events).where(spent).run();
  }
  if (dryRun || dropped.count === 0) return dropped;
  db.run(sql`VACUUM`);
  return { ...dropped, bytes: Math.max(0, before - statSync(path).size) };
}
