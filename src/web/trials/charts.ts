import { analyse } from "../../evidence/analyse.ts";
import { type Contract, Contrast } from "../../evidence/contract.ts";
import { levelNames } from "../../evidence/grid.ts";
import type { Metric } from "../../evidence/measures.ts";
import type { ContrastResult, Reading, Results } from "../../evidence/results.ts";
import type { Ledger } from "../ledger.ts";
import { Recent } from "../recent.ts";
import { type Training, trainingOf } from "./training.ts";

const MOST_CONTRASTS = 60;

export interface IntervalRow
  extends Pick<Contrast, "id" | "a" | "b">,
    Pick<ContrastResult, "difference" | "low" | "high" | "obstacle" | "simultaneous" | "guard" | "small"> {
  /** Null while it is provisional, and where there is no interval. */
  reading: Reading | null;
}

/** All from `analyse`. */
export interface Charts {
  /** Trials are still to come, or the contract is not the frozen one, so nothing is read from the intervals. */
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
  training: Training | null;
}

interface Wanted {
  home: string;
  provisional: boolean;
  dataset: string;
  family: string | undefined;
}

const analysed = new Recent<{ contract: Contract; results: Results }>(8);

/** Each family is corrected by itself, so those that are not shown need not be measured after every trial. */
function resultsFor({ version, events }: Ledger, contract: Contract, family: Contrast["family"]): Results {
  const known = analysed.get(`${version} ${family}`);
  if (known?.contract === contract) return known.results;
  const contrasts = contract.contrasts.filter((contrast) => [family, "primary"].includes(contrast.family));
  const counted = events.filter((event) => event.type !== "trial" || event.trial.phase === "sealed");
  return analysed.set(`${version} ${family}`, { contract, results: analyse({ ...contract, contrasts }, counted) })
    .results;
}

/** Of a ledger that holds a freeze. */
export function chartsOf(ledger: Ledger, contract: Contract, wanted: Wanted): Charts {
  const families = Contrast.shape.family.options.filter((name) =>
    contract.contrasts.some(({ family }) => family === name),
  );
  const family = families.find((name) => name === wanted.family) ?? "primary";
  const results = resultsFor(ledger, contract, family);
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
    training: trainingOf(wanted.home, contract, results, dataset),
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
