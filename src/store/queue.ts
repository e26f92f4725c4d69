import { and, asc, eq, sql } from "drizzle-orm";
import type { Finding } from "../evidence/finding.ts";
import type { StudySettings } from "./course.ts";
import { database, prepared } from "./database.ts";
import { addEvent, type Ended } from "./events.ts";
import { queue } from "./schema.ts";
import type { StudyRecord } from "./study-record.ts";

/** How a study is to be run, whichever process runs it. */
export interface Order {
  settings: StudySettings;
  cache: string;
  model: StudyRecord["model"];
  /** Its server takes a key, which is never stored: only a process that holds the key can run it. */
  needsKey: boolean;
  /** Passes the gate that it waits at. */
  approve: boolean;
  /** The hash of `study.json` when it was approved. A study that has moved on since waits at another gate. */
  seen?: string;
  revise?: Revision;
  /** The batch that it was started in. */
  batch?: string;
  /** When it is stopped, finished or not. */
  deadline?: string;
  /** Set once a service has run it: how many owners have died with it. Such a study is taken up again unasked. */
  deaths?: number;
}

/** Takes a waiting or finished study back. It counts only while the workspace is as the person saw it. */
export interface Revision {
  /** The hash of `study.json` then. */
  seen: string;
  /** A person's comment, addressed to a stage. */
  comment?: Finding;
}

export type Place = typeof queue.$inferSelect;

/** A study that is already waiting keeps its place and takes the new order. One that is running is left alone. */
export function enqueue(home: string, study: string, order: Order): void {
  const update = { target: queue.study, set: { order }, setWhere: eq(queue.claimed, false) };
  database(home).insert(queue).values({ study, order }).onConflictDoUpdate(update).run();
}

const allPlaces = prepared((db) => db.select().from(queue).orderBy(asc(queue.position)).prepare());
const onePlace = prepared((db) =>
  db
    .select()
    .from(queue)
    .where(eq(queue.study, sql.placeholder("study")))
    .prepare(),
);

export function places(home: string): Place[] {
  return allPlaces(home).all();
}

export function placeOf(home: string, study: string): Place | undefined {
  return onePlace(home).get({ study });
}

/** Undefined when it was taken off the queue in the meantime. */
export function claim(home: string, study: string, order?: Order): Place | undefined {
  return database(home).update(queue).set({ claimed: true, order }).where(eq(queue.study, study)).returning().get();
}

export function unclaim(home: string, study: string, order?: Order): void {
  database(home).update(queue).set({ claimed: false, order }).where(eq(queue.study, study)).run();
}

/** One transaction, so that whoever sees the place gone can read why. */
export function dequeue(home: string, study: string, ended: Ended): void {
  const db = database(home);
  const leave = () => {
    db.delete(queue).where(eq(queue.study, study)).run();
    addEvent(home, study, ended);
  };
  db.transaction(leave, { behavior: "immediate" });
}

/** A study that has not begun leaves the queue at once, with `ended`. The owner stops one that has. */
export function requestStop(home: string, study: string, ended: Ended): void {
  const db = database(home);
  const request = () => {
    const unclaimed = and(eq(queue.study, study), eq(queue.claimed, false));
    if (db.delete(queue).where(unclaimed).returning().get()) addEvent(home, study, ended);
    else db.update(queue).set({ stopping: true }).where(eq(queue.study, study)).run();
  };
  db.transaction(request, { behavior: "immediate" });
}
