import type { Success } from "../../evidence/grid.ts";
import type { Metric } from "../../evidence/measures.ts";
import type { Trial } from "../../evidence/trial.ts";
import type { Basis } from "./basis.ts";

/** What each trial gives to a fact. */
export interface Measure {
  label: string;
  of(outcome: Success): number | null | undefined;
}

export interface Meaning {
  /** What the fact is, as a heading. */
  words: string;
  /** How it is computed. */
  how: string;
  trials?: Trial[];
  /** Absent: the primary metric. */
  measure?: Measure;
  /** Facts to read beside it. Those that the study lacks are dropped later. */
  related?: { label: string; id: string }[];
}

/** Explains one family of facts. `path` is the rest of an id that exists. */
export type Family = (basis: Basis, path: string[]) => Meaning;

export function scoreOn({ name, label }: Metric): Measure {
  return { label, of: ({ scores }) => scores[name]?.value };
}

export function where(basis: Basis, dataset: string | undefined): string {
  const { datasets } = basis.freeze.sizing;
  return dataset === undefined && datasets.length > 1
    ? `on average over ${datasets.length} data sets`
    : `on ${dataset ?? datasets[0]}`;
}

/** For keys that come from an address or a study, which may be "constructor". */
export function entryOf<T>(table: Record<string, T>, key: string | undefined): T | undefined {
  return key !== undefined && Object.hasOwn(table, key) ? table[key] : undefined;
}
