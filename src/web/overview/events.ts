import { latestEvents, type StudyEvent } from "../../store/events.ts";

/** As `research logs --json` prints it. */
export type ShownEvent = { number: number; at: string } & StudyEvent;

const RECENT = 8;
const LOOKED_BACK = 120;

/** Newest first. */
export function eventsOf(home: string, id: string, limit: number, skipped = 0): ShownEvent[] {
  return latestEvents(home, id, limit, skipped).map(({ number, at, event }) => ({ number, at, ...event }));
}

/** Of a count that climbs, only its latest. */
export function recentEvents(home: string, id: string): ShownEvent[] {
  const counting = (event?: ShownEvent) => (event?.type === "progress" && event.count ? event.label : undefined);
  return eventsOf(home, id, LOOKED_BACK)
    .filter((event, index, all) => counting(event) === undefined || counting(event) !== counting(all[index - 1]))
    .slice(0, RECENT);
}
