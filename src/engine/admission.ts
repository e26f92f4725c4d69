import { STAGES } from "../evidence/finding.ts";
import { Failure } from "../platform/errors.ts";
import type { Order, Place } from "../store/queue.ts";
import { readRecord } from "../store/studies.ts";
import type { StudyRecord } from "../store/study-record.ts";
import { runsAlone } from "./deaths.ts";

const PARALLEL = 3;
/** So that a study that begins at once is fitted to the time that was typed. */
const ROUND_UP_SECONDS = 10;

/** Whether the first study in line may begin beside those that run. None behind it overtakes it. */
export function mayJoin(home: string, next: Place, running: Place[]): boolean {
  if (running.length === 0) return true;
  const all = [next, ...running];
  if (all.some(({ order }) => runsAlone(order) || running.length >= (order.settings.parallel ?? PARALLEL)))
    return false;
  // Two local models would take turns in memory, and spend the night loading.
  if (new Set(all.flatMap(({ order }) => localModel(order) ?? [])).size > 1) return false;
  return !awaitsPicks(home, next, running);
}

/** With the part of the time to its deadline that the study should fit in: an equal one for each of its batch that is left. */
export function withShare(home: string, { study, order }: Place, queue: Place[]): Order {
  const { deadline, batch, settings } = order;
  if (!deadline || settings.hours === undefined) return order;
  const sharers = batch ? queue.filter((place) => place.order.batch === batch).length : 1;
  const seconds = (Date.parse(deadline) - Date.now()) / 1000 / sharers;
  const share = Math.min(settings.hours, (Math.ceil(seconds / ROUND_UP_SECONDS) * ROUND_UP_SECONDS) / 3600);
  return { ...order, settings: { ...settings, hours: share + readRecord(home, study).seconds / 3600 } };
}

export function isLate({ deadline }: Order): boolean {
  return deadline !== undefined && Date.parse(deadline) <= Date.now();
}

export function outOfTime(study: string, begun: boolean): Failure {
  const cause = `The time given by --hours ran out${begun ? "" : " before its turn came"}.`;
  return new Failure(cause, `Run \`research resume ${study}\` to go on.`);
}

function localModel({ model, settings }: Order): string | undefined {
  return model && model.backend !== "api" ? settings.model : undefined;
}

/** A variation must differ from what the studies before it pick, and that is known once they have a plan. */
function awaitsPicks(home: string, next: Place, running: Place[]): boolean {
  const record = recordOf(home, next);
  if (record?.request.kind !== "topic" || !record.request.fresh) return false;
  return running.some((place) => {
    const other = recordOf(home, place);
    return other && other.created <= record.created && STAGES.indexOf(other.stage) < STAGES.indexOf("experiment");
  });
}

/** A study that cannot be read holds up nothing. It fails when it runs. */
function recordOf(home: string, { study }: Place): StudyRecord | undefined {
  try {
    return readRecord(home, study);
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
