import { and, asc, count, desc, eq, gt, max, sql } from "drizzle-orm";
import type { StageName } from "../evidence/finding.ts";
import type { Progress } from "../platform/context.ts";
import type { Ending } from "./course.ts";
import { database, prepared } from "./database.ts";
import { events } from "./schema.ts";
import type { StudyRecord } from "./study-record.ts";

export interface Ended {
  type: "ended";
  state: StudyRecord["state"];
  /** Null when it finished. */
  ending: Ending | null;
  /** Its owner died, so whoever waits for it may start it again. */
  orphaned?: boolean;
}

export type StudyEvent =
  | { type: "step"; stage: StageName; title: string; secondsLeft?: number }
  | ({ type: "progress"; secondsLeft?: number } & Progress)
  | Ended;

export type StoredEvent = typeof events.$inferSelect;

export function addEvent(home: string, study: string, event: StudyEvent): void {
  database(home).insert(events).values({ study, at: new Date().toISOString(), event }).run();
}

export function eventsAfter(home: string, study: string, number: number): StoredEvent[] {
  const later = and(eq(events.study, study), gt(events.number, number));
  return database(home).select().from(events).where(later).orderBy(asc(events.number)).all();
}

const newer = prepared((db) =>
  db
    .select()
    .from(events)
    .where(gt(events.number, sql.placeholder("number")))
    .orderBy(asc(events.number))
    .prepare(),
);
const newest = prepared((db) =>
  db
    .select({ last: max(events.number) })
    .from(events)
    .prepare(),
);

/** Of all studies. */
export function allEventsAfter(home: string, number: number): StoredEvent[] {
  return newer(home).all({ number });
}

export function lastNumber(home: string): number {
  return newest(home).get()?.last ?? 0;
}

/** Newest first. */
export function latestEvents(home: string, study: string, limit: number, skipped = 0): StoredEvent[] {
  const own = database(home).select().from(events).where(eq(events.study, study));
  return own.orderBy(desc(events.number)).limit(limit).offset(skipped).all();
}

export function countEvents(home: string, study: string): number {
  return database(home).select({ count: count() }).from(events).where(eq(events.study, study)).get()?.count ?? 0;
}
