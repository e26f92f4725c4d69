import type { Contract, Contrast } from "../../evidence/contract.ts";
import { levelNames } from "../../evidence/grid.ts";
import type { Metric } from "../../evidence/measures.ts";
import type { ContrastResult, Reading, Results } from "../../evidence/results.ts";
import { findProtocol } from "../../lab/protocols.ts";
import { Failure } from "../../platform/errors.ts";
import { Recent } from "../recent.ts";

const MOST_CONTRASTS = 60;
const MOST_PANELS = 6;
const MOST_POINTS = 80;

export type Point = [x: number, y: number];

export interface Axes {
  x: string;
  y: string;
}

export interface IntervalRow
  extends Pick<Contrast, "id" | "a" | "b">,
    Pick<ContrastResult, "difference" | "low" | "high" | "obstacle" | "simultaneous" | "guard" | "small"> {
  /** Null while it is provisional, and where there is no interval. */
  reading: Reading | null;
}

/** All from `analyse`. */
export interface Charts {
  /** Trials are still to come, so nothing is read from the intervals. */
  provisional: boolean;
  exploratory: boolean;
  /** Null for the average over data sets. */
  dataset: string | null;
  metric: Metric;
  /** By arm, the primary metric at each level: null until every trial there has succeeded. */
  scores: { arm: string; byLevel: (number | null)[] }[];
  levels: string[];
  condition: string | null;
  families: Contrast["family"][];
  family: Contrast["family"];
  intervals: { metric: Metric; rows: IntervalRow[] }[];
  moreContrasts: number;
  /** At the primary level, averaged over seeds, and thinned. */
  training: { axes: Axes; panels: { dataset: string; byArm: Record<string, Point[]> }[]; more: number } | null;
}

interface Wanted {
  home: string;
  provisional: boolean;
  dataset: string;
  family: string | undefined;
}

export function chartsOf(contract: Contract, results: Results, wanted: Wanted): Charts {
  const { provisional } = wanted;
  const dataset = wanted.dataset || null;
  const [metric] = contract.metrics;
  const levels = levelNames(contract);
  const scores = contract.arms.map(({ name: arm }) => ({
    arm,
    byLevel: levels.map((level) => {
      const score = results.scores[metric.name]?.[level]?.[arm];
      return (dataset ? score?.byDataset[dataset] : score?.mean) ?? null;
    }),
  }));
  const families = [...new Set(contract.contrasts.map(({ family }) => family))];
  const family = families.find((name) => name === wanted.family) ?? "primary";
  const contrasts = contract.contrasts.filter((contrast) => contrast.family === family);
  const shown = Map.groupBy(contrasts.slice(0, MOST_CONTRASTS), (contrast) => contrast.metric);
  const intervals = contract.metrics.flatMap((one) => {
    const rows = shown.get(one.name)?.flatMap((contrast) => rowOf(contrast, results, dataset, provisional));
    return rows ? { metric: one, rows } : [];
  });
  return {
    ...{ provisional, exploratory: results.exploratory, dataset, metric, scores, levels, families, family, intervals },
    condition: contract.condition?.label ?? null,
    moreContrasts: Math.max(0, contrasts.length - MOST_CONTRASTS),
    training: trainingOf(contract, results, wanted),
  };
}

function rowOf({ id, a, b }: Contrast, results: Results, dataset: string | null, provisional: boolean): IntervalRow[] {
  const pooled = results.contrasts[id];
  const estimate = dataset ? pooled?.byDataset[dataset] : pooled;
  if (!pooled || !estimate) return [];
  const { difference, low, high } = estimate;
  const read = !provisional && low !== null;
  return [
    {
      ...{ id, a, b, difference, low, high },
      obstacle: low === null && (!dataset || difference === null) ? pooled.obstacle : null,
      simultaneous: dataset ? 1 : pooled.simultaneous,
      reading: read ? estimate.reading : null,
      small: read && estimate.small,
      guard: read && !dataset ? pooled.guard : null,
    },
  ];
}

function trainingOf(contract: Contract, { curves = {} }: Results, { home, dataset }: Wanted): Charts["training"] {
  const all = Object.entries(curves).filter(([name]) => !dataset || name === dataset);
  if (all.length === 0) return null;
  const panels = all.slice(0, MOST_PANELS).map(([name, byArm]) => ({
    dataset: name,
    byArm: Object.fromEntries(Object.entries(byArm).map(([arm, points]) => [arm, thinned(points)])),
  }));
  return { axes: axesOf(home, contract), panels, more: all.length - panels.length };
}

export function thinned(points: Point[]): Point[] {
  const every = Math.ceil(points.length / MOST_POINTS);
  return points.filter((_, index) => index === 0 || (points.length - 1 - index) % every === 0);
}

const UNNAMED: Axes = { x: "Progress of training", y: "Score" };
const axes = new Recent<Axes>(16);

/** Only the protocol names them, and an imported study's may not be in this home. */
export function axesOf(home: string, contract: Contract | undefined): Axes {
  if (!contract) return UNNAMED;
  const { protocol } = contract.question;
  const key = `${home}\0${protocol}`;
  try {
    return axes.get(key) ?? axes.set(key, findProtocol({ home }, protocol).wording.curve ?? UNNAMED);
  } catch (error) {
    if (error instanceof Failure) return axes.set(key, UNNAMED);
    throw error;
  }
}
