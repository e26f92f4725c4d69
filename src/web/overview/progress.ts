import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Item } from "../../evidence/contract.ts";
import { STAGES, type StageName } from "../../evidence/finding.ts";
import type { Progress } from "../../platform/context.ts";
import { latestEvents, type StoredEvent } from "../../store/events.ts";
import { slug } from "../../store/journal.ts";
import type { Summary } from "../summaries.ts";
import type { OpenStudy } from "../workspace.ts";

/** Enough to tell how fast a count is climbing. */
const LOOKED_BACK = 30;

export type PartState = "done" | "pending" | Exclude<Summary["state"], "finished">;

export interface StageProgress {
  name: StageName;
  state: PartState;
}

export interface ItemProgress extends Pick<Item, "id" | "category" | "title" | "steps"> {
  state: PartState;
  /** Recorded so far. The main item has the baselines' sealed trials too. */
  trials: number;
}

export interface ArmTally {
  development: number;
  sealed: number;
}

/** What a running study is doing. */
export interface Activity {
  label: string;
  count: (NonNullable<Progress["count"]> & { secondsLeft: number | null }) | null;
  /** Of the whole study. Null until its trials have been timed, and once the estimate has run out. */
  secondsLeft: number | null;
}

function stateAt(index: number, current: number, state: Summary["state"]): PartState {
  if (state === "finished" || index < current) return "done";
  return index === current ? state : "pending";
}

export function stagesOf({ stage, state }: Summary): StageProgress[] {
  return STAGES.map((name, index) => ({ name, state: stateAt(index, STAGES.indexOf(stage), state) }));
}

/** An item is done once the journal has its step. */
export function itemsOf(
  study: OpenStudy,
  { stage, state }: Summary,
  items: Item[],
  byArm: ReadonlyMap<string, ArmTally>,
): ItemProgress[] {
  const folder = join(study.path, "journal/experiment");
  const steps = lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  const done = items.findLastIndex(({ id }) => steps.some((name) => name.startsWith(`${slug(`item-${id}`)}.`))) + 1;
  const beyond = STAGES.indexOf(stage) - STAGES.indexOf("experiment");
  const current = beyond === 0 ? done : beyond < 0 ? -1 : items.length;
  const sum = (arms: string[], kind: keyof ArmTally) =>
    arms.reduce((all, arm) => all + (byArm.get(arm)?.[kind] ?? 0), 0);
  const baselines = items.flatMap(({ category, arms }) => (category === "baseline" ? arms : []));
  const sealedIn = (category: Item["category"], arms: string[]) =>
    category === "baseline" ? [] : [...arms, ...(category === "main" ? baselines : [])];
  return items.map(({ id, category, title, steps, arms }, index) => ({
    ...{ id, category, title, steps },
    state: stateAt(index, current, state),
    trials: sum(arms, "development") + sum(sealedIn(category, arms), "sealed"),
  }));
}

export function activityOf(home: string, id: string): Activity | null {
  const latest = latestEvents(home, id, LOOKED_BACK);
  const ended = latest.findIndex(({ event }) => event.type === "ended");
  const stretch = latest.slice(0, ended < 0 ? undefined : ended);
  // A plain notice does not hide a count that is still climbing.
  const doing = stretch.filter(({ event }) => event.type !== "progress" || event.count);
  const counted = doing[0]?.event;
  const climbing = counted?.type === "progress" && counted.count && counted.count.done < counted.count.total;
  const last = climbing ? counted : stretch[0]?.event;
  if (!last || last.type === "ended") return null;
  const [secondsLeft = null] = stretch.flatMap(({ at, event }) =>
    event.type !== "ended" && event.secondsLeft ? [remaining(at, event.secondsLeft)] : [],
  );
  if (last.type === "step") return { label: last.title, count: null, secondsLeft };
  return { label: last.label, count: last.count ? { ...last.count, secondsLeft: pace(doing) } : null, secondsLeft };
}

/** The seconds that the latest count needs, at the rate at which it has been climbing. */
function pace(newestFirst: StoredEvent[]): number | null {
  const climb: { at: string; label: string; done: number; total: number }[] = [];
  for (const { at, event } of newestFirst) {
    const later = climb.at(-1);
    if (event.type !== "progress" || !event.count) break;
    if (later && (event.label !== later.label || event.count.done >= later.done)) break;
    climb.push({ at, label: event.label, ...event.count });
  }
  const [now, first] = [climb[0], climb.at(-1)];
  if (!now || !first || now === first) return null;
  const each = (Date.parse(now.at) - Date.parse(first.at)) / 1000 / (now.done - first.done);
  return remaining(now.at, (now.total - now.done) * each);
}

function remaining(since: string, seconds: number): number | null {
  const left = Math.round(seconds - (Date.now() - Date.parse(since)) / 1000);
  return left > 0 ? left : null;
}
