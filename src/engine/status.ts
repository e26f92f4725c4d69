import { join } from "node:path";
import { fullDisk } from "../platform/disk.ts";
import { isLocked } from "../platform/lock.ts";
import type { Ending } from "../store/course.ts";
import { type Place, placeOf } from "../store/queue.ts";
import type { StudyRecord } from "../store/study-record.ts";
import { endingOf, isOver, storedEnding } from "./advance.ts";

export function ownerLock(home: string): string {
  return join(home, "owner.lock");
}

export function ownerAlive(home: string): boolean {
  return isLocked(ownerLock(home));
}

/** `study.json` cannot know that its study is in the queue again, or that its owner died. */
export function stateOf(home: string, record: StudyRecord): StudyRecord["state"] {
  return stateAt(record, placeOf(home, record.id), () => ownerAlive(home));
}

export function stateAt(
  record: Pick<StudyRecord, "state">,
  place: Place | undefined,
  owned: () => boolean,
): StudyRecord["state"] {
  if (place && !place.claimed && (place.order.revise || !isOver(record))) return "queued";
  if (isOver(record)) return record.state;
  if (place && owned()) return "running";
  return record.state === "waiting" ? "waiting" : "stopped";
}

/** Why a study that waits, stopped or was abandoned is not running. */
export function currentEnding(home: string, record: StudyRecord): Ending | null {
  if (["queued", "running", "finished"].includes(stateOf(home, record))) return null;
  const ending = storedEnding(home, record);
  if (record.state === "running") {
    // A full disk leaves no room to record why.
    const full = fullDisk(home);
    return full ? endingOf(full, record.id) : orphanEnding(record.id);
  }
  if (ending && record.state !== "queued") return ending;
  return { cause: "It has not begun.", remedy: `Run \`research resume ${record.id}\` to begin it.`, exitCode: 1 };
}

export function orphanEnding(id: string): Ending {
  return { cause: "The process that ran it died.", remedy: `Run \`research resume ${id}\` to go on.`, exitCode: 1 };
}
