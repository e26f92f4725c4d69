import type { Curves } from "./curves.ts";
import type { Developed } from "./development.ts";
import type { Sizing } from "./ledger.ts";
import type { Params, ParamValue } from "./part.ts";
import type { Phase } from "./trial.ts";

export type Verdict = "supported" | "mixed" | "refuted" | "answered" | "inconclusive";
export type Reading = "better" | "worse" | "equivalent" | "unresolved";

/** `a` minus `b` on the metric's scale, whichever way is better. The bounds are null when no interval can be had. */
export interface Estimate {
  difference: number | null;
  low: number | null;
  high: number | null;
  reading: Reading;
  /** Better or worse, with the whole interval within the smallest effect of interest. */
  small: boolean;
}

export interface ContrastResult extends Estimate {
  /** The interval is simultaneous over this many contrasts; 1 for a plain 95% interval. */
  simultaneous: number;
  /** Holm-adjusted in the secondary families, where better and worse also need it to be under 0.05. */
  p: number | null;
  /** Why there is no interval. */
  obstacle: "incomplete" | "not-run" | "undefined-metric" | "zero-variance" | "too-few-items" | null;
  /** Data sets on which the estimate favours `a`, favours `b`, and is exactly zero. */
  wins: number;
  losses: number;
  ties: number;
  /** Data sets whose estimate points against the pooled one. */
  reversals: string[];
  /** Plain 95% intervals. */
  byDataset: Record<string, Estimate>;
  guard: "holds" | "broken" | "unresolved" | null;
}

export interface ArmScore {
  /** Over data sets with equal weights: geometric for a log-ratio metric. Null if any is missing. */
  mean: number | null;
  byDataset: Record<string, number | null>;
}

/** Everything that the paper may state, computed from the contract and the ledger alone. */
export interface Results {
  version: 1;
  /** Null when a primary comparison is incomplete. */
  verdict: Verdict | null;
  /** A method or the contract changed after unsealing. */
  exploratory: boolean;
  /** By arm whose code changed after unsealing: its primary score, at the primary level, as first frozen. */
  superseded?: Record<string, number>;
  earlierStudies: number;
  sizing: Sizing;
  tried: Record<string, number>;
  development?: Developed;
  /** Compared arms whose code differs in its seed at most. */
  twins?: [string, string][];
  trials: { ok: number; failed: number; byPhase: Record<Phase, { ok: number; failed: number }> };
  /** Failed trials of every phase, grouped. */
  failures: { phase: Phase; arm: string; cause: string; count: number; datasets: string[] }[];
  /** By data set, then level. */
  sizes: Record<string, Record<string, { trainRows: number; items: number }>>;
  /** By metric, level and arm. An arm is absent at a level where it did not run. */
  scores: Record<string, Record<string, Record<string, ArmScore>>>;
  contrasts: Record<string, ContrastResult>;
  /** For `ranking`: the proposed arms, best first, and those not shown worse than the best (itself included). */
  ranking: { order: string[]; leaders: string[] } | null;
  /**
   * For `tolerance` and `crossing`, by proposed arm: the levels on either side of the crossing. `after` is null when
   * none was reached. Tolerance crosses at the first drop that is worse and not small. Crossing does so at the first
   * level that reads better or worse, and differently from "none".
   */
  crossings: Record<string, { before: string; after: string | null }>;
  /** Chosen by tuning: by arm, data set and level. */
  params: Record<string, Record<string, Record<string, Params>>>;
  /** The values that tuning tried, by arm and parameter: numbers in rising order, then the others. */
  searched: Record<string, Record<string, ParamValue[]>>;
  /** At the primary level, by arm. It decides nothing, and differs between reruns. */
  cost: Record<string, ArmCost>;
  curves?: Curves;
}

export interface ArmCost {
  /** Geometric mean of fitting and predicting. */
  seconds: number;
  memoryMb: number;
  /** The mean of a trial, where the model proxy counted them. */
  tokens?: number;
  /** Log ratio of time against side `b` of the first primary contrast, with a 95% interval over seeds. */
  relative: { difference: number; low: number; high: number } | null;
}
