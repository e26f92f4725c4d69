import { factId } from "../../evidence/facts.ts";
import { primaryContrasts, primaryLevel, type Success } from "../../evidence/grid.ts";
import type { Metric } from "../../evidence/measures.ts";
import { capitalised } from "../../evidence/words.ts";
import { entryOf, type Family, type Meaning, scoreOn, where } from "./meaning.ts";

const meanOn = ({ scale }: Metric): string => (scale === "log-ratio" ? "geometric mean" : "mean");

export const scores: Family = (basis, [name = "", level = "", arm = "", , dataset]) => {
  const metric = basis.metric(name);
  const root = ["results", "scores", name, level, arm];
  const weights = dataset === undefined ? ", on each data set and then over the data sets with equal weights" : "";
  const { datasets } = basis.freeze.sizing;
  return {
    words: `${metric.label} of ${basis.side({ arm, level })}, ${where(basis, dataset)}`,
    how: `The ${meanOn(metric)} over seeds of the scores on the sealed rows${weights}, if none failed. ${capitalised(metric.label)}: ${metric.definition}`,
    trials: basis.sealed([{ arm, level }], dataset),
    measure: scoreOn(metric),
    related:
      datasets.length > 1
        ? [
            { label: "on average", id: factId(...root, "mean") },
            ...datasets.map((one) => ({ label: `on ${one}`, id: factId(...root, "byDataset", one) })),
          ]
        : [],
  };
};

export const superseded: Family = (basis, [arm = ""]) => {
  const [metric] = basis.contract.metrics;
  const side = { arm, level: primaryLevel(basis.contract) };
  return {
    words: `${metric.label} of ${basis.side(side)}, before its code was changed`,
    how: `The ${meanOn(metric)} over seeds and data sets, of the code as it was frozen when the data was unsealed. These trials count in no other result.`,
    trials: basis.firstSealed(side),
  };
};

const SECONDS = { label: "seconds", of: ({ cost }: Success) => cost.fitSeconds + cost.predictSeconds };

export const cost: Family = (basis, [arm = "", field, bound]) => {
  const level = primaryLevel(basis.contract);
  const name = basis.side({ arm, level });
  const against = primaryContrasts(basis.contract)[0]?.b.arm ?? arm;
  const end = entryOf({ low: "lower end of the interval of the ", high: "upper end of the interval of the " }, bound);
  const kinds: Record<string, Meaning> = {
    seconds: {
      words: `seconds that a trial of ${name} took`,
      how: "The geometric mean of the time to fit and predict. It decides nothing, and differs between reruns.",
      measure: SECONDS,
    },
    memoryMb: {
      words: `memory that ${name} needed, in MB`,
      how: "The most that any of these trials used.",
      measure: { label: "memory, MB", of: (outcome) => outcome.cost.memoryMb },
    },
    tokens: {
      words: `tokens that a trial of ${name} used`,
      how: "The mean over these trials, as the model proxy counted them.",
      measure: { label: "tokens", of: (outcome) => outcome.cost.tokens },
    },
  };
  const relative = {
    words: `${end ?? ""}time of ${name}, relative to ${basis.arm(against)}`,
    how: "The mean log ratio of the times of trials with the same seed, with a 95% interval over seeds. It decides nothing.",
    measure: SECONDS,
    trials: basis.sealed([arm, against].map((one) => ({ arm: one, level }))),
  };
  return { trials: basis.sealed([{ arm, level }]), ...(entryOf(kinds, field) ?? relative) };
};

export const curves: Family = (basis, [dataset = "", arm = "", point, axis]) => {
  const side = { arm, level: primaryLevel(basis.contract) };
  const x = basis.results.curves?.[dataset]?.[arm]?.[Number(point)]?.[0];
  const curve = `the training curve of ${basis.side(side)} on ${dataset}`;
  const trials = basis.sealed([side], dataset);
  if (axis !== "1") {
    const words = axis === "0" ? `place of a point on ${curve}` : `size of ${curve}`;
    return { words, how: "A curve has the points that the harness measured for every seed.", trials };
  }
  return {
    words: `${curve}, at ${x}`,
    how: "The mean over seeds of what the harness measured at that point.",
    trials,
    measure: { label: `curve at ${x}`, of: (outcome) => outcome.curve?.find(([at]) => at === x)?.[1] },
  };
};

export const sizes: Family = (basis, [dataset = "", level = "", field]) => {
  const [label, key] = field === "items" ? ["sealed items", "items" as const] : ["training rows", "trainRows" as const];
  return {
    words: `${label} of ${dataset}${basis.level(level) && ` with ${basis.level(level)}`}`,
    how: "As the harness counted them in the first of these trials that completed.",
    trials: basis.sealed(
      basis.contract.arms.map(({ name }) => ({ arm: name, level })),
      dataset,
    ),
    measure: { label, of: (outcome) => outcome[key] },
  };
};
