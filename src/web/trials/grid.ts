import type { Contract } from "../../evidence/contract.ts";
import type { Trial } from "../../evidence/trial.ts";
import { levelsOf } from "../../stages/experiment/tuning.ts";
import { type Index, isAt, type Query } from "./selection.ts";

/** Past these, cells give only their counts, then levels are merged, and then rows are left out. */
const MOST_MARKS = 900;
const MOST_CELLS = 300;

export interface Counts {
  ok: number;
  failed: number;
  /** Frozen, and not yet run. */
  waiting: number;
}

export interface Mark {
  /** Null for one that has not run. */
  key: string | null;
  seed: number;
  status: keyof Counts;
}

export interface Cell extends Counts {
  /** Null in a grid that has too many. */
  marks: Mark[] | null;
}

export interface TrialGrid {
  phase: string;
  arms: string[];
  /** A cell for each arm, or null where it does not run. `level` is null in a row that holds all levels. */
  rows: { dataset: string; level: string | null; cells: (Cell | null)[] }[];
  moreRows: number;
}

interface Place extends Pick<Trial, "arm" | "dataset" | "level">, Counts {
  marks: Mark[];
}

const known = new WeakMap<Index, { contract: Contract | undefined; places: Map<string, Place[]> }>();

/** Each arm on each data set at each level. In the sealed phase, as the last freeze has them. */
export function placesOf(index: Index, contract: Contract | undefined, phase: string): Place[] {
  if (!index.seen.phase.includes(phase) && phase !== "sealed") return [];
  const before = known.get(index);
  const places = before && before.contract === contract ? before.places : new Map<string, Place[]>();
  known.set(index, { contract, places });
  if (!places.has(phase)) places.set(phase, gather(index, contract, phase));
  return places.get(phase) ?? [];
}

function gather({ trials, freeze, isSuperseded }: Index, contract: Contract | undefined, phase: string): Place[] {
  const places = new Map<string, Pick<Place, "arm" | "dataset" | "level" | "marks">>();
  const marksAt = (arm: string, dataset: string, level: string): Mark[] => {
    const name = `${arm}\0${dataset}\0${level}`;
    const place = places.get(name) ?? { arm, dataset, level, marks: [] };
    places.set(name, place);
    return place.marks;
  };
  for (const trial of trials) {
    if (trial.phase !== phase || isSuperseded(trial)) continue;
    const { arm, dataset, level, key, seed, outcome } = trial;
    marksAt(arm, dataset, level).push({ key, seed, status: outcome.status });
  }
  if (phase === "sealed" && freeze && contract) {
    const { datasets, seeds } = freeze.sizing;
    const planned = contract.arms.flatMap((arm) =>
      datasets.flatMap((dataset) => levelsOf(contract, arm).map((level) => marksAt(arm.name, dataset, level))),
    );
    for (const marks of planned) {
      const ran = new Set(marks.map(({ seed }) => seed));
      for (let seed = 1; seed <= seeds; seed++) if (!ran.has(seed)) marks.push({ key: null, seed, status: "waiting" });
    }
  }
  return [...places.values()].map((place) => {
    const counts = { ok: 0, failed: 0, waiting: 0 };
    for (const { status } of place.marks.sort((a, b) => a.seed - b.seed)) counts[status]++;
    return { ...place, ...counts };
  });
}

export function totalOf(some: Counts[]): Counts {
  const sum = (status: keyof Counts) => some.reduce((total, counts) => total + counts[status], 0);
  return { ok: sum("ok"), failed: sum("failed"), waiting: sum("waiting") };
}

/** `order` gives that of the rows and the columns. */
export function gridOf(
  all: Place[],
  phase: string,
  query: Query,
  order: Record<"arm" | "dataset" | "level", string[]>,
): TrialGrid {
  const places = all.filter((place) => isAt(query, place));
  const present = (field: keyof typeof order) => {
    const names = new Set(places.map((place) => place[field]));
    return order[field].filter((name) => names.has(name));
  };
  const [arms, datasets, levels] = [present("arm"), present("dataset"), present("level")];
  const merged = levels.length > 1 && arms.length * datasets.length * levels.length > MOST_CELLS;
  const marked = !merged && places.reduce((sum, { marks }) => sum + marks.length, 0) <= MOST_MARKS;
  const byRow = Map.groupBy(places, ({ dataset, level }) => `${dataset}\0${merged ? null : level}`);
  const rows = datasets.flatMap((dataset) =>
    (merged ? [null] : levels).flatMap((level) => {
      const byArm = Map.groupBy(byRow.get(`${dataset}\0${level}`) ?? [], ({ arm }) => arm);
      const cells = arms.map((arm) => {
        const own = byArm.get(arm);
        return own ? { ...totalOf(own), marks: marked ? own.flatMap(({ marks }) => marks) : null } : null;
      });
      return byArm.size > 0 ? { dataset, level, cells } : [];
    }),
  );
  const shown = rows.slice(0, Math.ceil(MOST_CELLS / Math.max(1, arms.length)));
  return { phase, arms, rows: shown, moreRows: rows.length - shown.length };
}
