import { sum } from "../../evidence/distributions.ts";

/** One number in a result file, with the keys that lead to it. */
export interface Observation {
  file: string;
  /** For a person: a JSON path, or a line and a column. */
  at: string;
  /** The last says what was measured. */
  keys: string[];
  value: number;
  /** How it was taken from a series. */
  summary?: Summary;
}

export type Summary = "last" | "mean" | "sum" | "length" | "highest" | "lowest" | `mean of the last ${number}`;

export const SEED_KEY =
  /^(random[_ ]?)?(seed|state|fold|trial|rep|repeat|repetition|replicate|run)([_ ]?(id|idx|index))?$/i;
export const STEP_KEY = /^(global_|train_)?(epoch|step|iter|iteration|episode|round|timestep)$/i;

/** A list of at most this many numbers may hold one for each seed. */
export const MOST_SEEDS = 10;
const TAILS = [5, 10, 20, 50, 100];

/** The ways in which papers reduce a curve, or a score for each item, to one number. Gaps are left out. */
export function summariesOf(series: number[]): [Summary, number][] {
  const values = series.every(Number.isNaN) ? series : series.filter((value) => !Number.isNaN(value));
  const tails = TAILS.filter((length) => 2 * length <= values.length).map((length): [Summary, number] => [
    `mean of the last ${length}`,
    sum(values.slice(-length)) / length,
  ]);
  return [
    ["last", values.at(-1) ?? Number.NaN],
    ["mean", sum(values) / values.length],
    ["sum", sum(values)],
    ...(values.every(Number.isInteger) ? [["length", values.length] as [Summary, number]] : []),
    ["highest", values.reduce((a, b) => Math.max(a, b))],
    ["lowest", values.reduce((a, b) => Math.min(a, b))],
    ...tails,
  ];
}
