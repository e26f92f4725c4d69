import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ownerAlive, stateAt } from "../engine/status.ts";
import { Failure } from "../platform/errors.ts";
import { places } from "../store/queue.ts";
import { RECORD_FILE, workspaceOf } from "../store/studies.ts";
import type { StudyRecord } from "../store/study-record.ts";
import { openStudy } from "./workspace.ts";

/** What lists show of a study, and what heads its pages. */
export interface Summary
  extends Pick<
    StudyRecord,
    "id" | "topic" | "created" | "state" | "stage" | "verdict" | "standing" | "tokens" | "seconds"
  > {
  model: string | null;
}

export interface Unreadable {
  id: string;
  error: string;
  remedy: string;
}

const known = new Map<string, Map<string, { changed: number; summary: Summary }>>();

/** Newest first. Only records that have changed are read again, and nothing is written. */
export function allStudies(home: string): { studies: Summary[]; unreadable: Unreadable[] } {
  const folder = workspaceOf(home, "");
  const [before, now] = [known.get(home), new Map()];
  const stored: Summary[] = [];
  const unreadable: Unreadable[] = [];
  for (const id of existsSync(folder) ? readdirSync(folder).filter((name) => !name.endsWith(".part")) : []) {
    if (!existsSync(`${folder}/${id}/${RECORD_FILE}`)) continue;
    const changed = lstatSync(join(folder, id, RECORD_FILE)).ctimeMs;
    try {
      const cached = before?.get(id);
      const summary = cached?.changed === changed ? cached.summary : storedSummary(openStudy(home, id).record);
      now.set(id, { changed, summary });
      stored.push(summary);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      unreadable.push({ id, error: error.message, remedy: error.remedy });
    }
  }
  known.set(home, now);
  return { studies: current(home, stored).sort((a, b) => (a.created < b.created ? 1 : -1)), unreadable };
}

export function summaryOf(home: string, record: StudyRecord): Summary {
  return current(home, [storedSummary(record)])[0] as Summary;
}

function storedSummary({
  id,
  topic,
  created,
  state,
  stage,
  verdict,
  standing,
  tokens,
  seconds,
  model,
}: StudyRecord): Summary {
  return { id, topic, created, state, stage, verdict, standing, tokens, seconds, model: model?.name ?? null };
}

function current(home: string, summaries: Summary[]): Summary[] {
  const queue = new Map(places(home).map((place) => [place.study, place]));
  const alive = [...queue.values()].some(({ claimed }) => claimed) && ownerAlive(home);
  return summaries.map((summary) => ({ ...summary, state: stateAt(summary, queue.get(summary.id), () => alive) }));
}
