import type { Contrast } from "../../evidence/contract.ts";
import { factId } from "../../evidence/facts.ts";
import { levelNames, primaryContrasts } from "../../evidence/grid.ts";
import type { Metric } from "../../evidence/measures.ts";
import type { Basis } from "./basis.ts";
import { entryOf, type Family, type Meaning, scoreOn, where } from "./meaning.ts";

const PARTS = { difference: "difference", low: "lower end", high: "upper end", reading: "reading" };
const COUNTED = "Each data set counts by the sign of its own difference, whatever its interval.";

export const contrasts: Family = (basis, path) => comparison(basis, path, false);
export const reversed: Family = (basis, path) => comparison(basis, path, true);

function comparison(basis: Basis, [id = "", ...rest]: string[], turned: boolean): Meaning {
  const contrast = basis.contract.contrasts.find((one) => one.id === id) as Contrast;
  const [a, b] = turned ? [contrast.b, contrast.a] : [contrast.a, contrast.b];
  const metric = basis.metric(contrast.metric);
  const [dataset, field] = rest[0] === "byDataset" ? [rest[1], rest[2]] : [undefined, rest[0]];
  const within = dataset === undefined ? [] : ["byDataset", dataset];
  const root = [...(turned ? ["reversed"] : ["results", "contrasts"]), id, ...within];
  const over = dataset === undefined ? (basis.results.contrasts[id]?.simultaneous ?? 1) : 1;
  const [what, how] = entryOf(fieldsOf(contrast, metric, dataset === undefined, over), field) ?? [field, ""];
  const byCount = ["wins", "losses", "ties", "reversals"].includes(field ?? "");
  return {
    words: `${what}: ${metric.label} of ${basis.side(a)} against ${basis.side(b)}${byCount ? "" : `, ${where(basis, dataset)}`}`,
    how,
    trials: basis.sealed([a, b], dataset),
    measure: scoreOn(metric),
    related: [
      ...[a, b].map((side) => ({
        label: basis.side(side),
        id: factId("results", "scores", metric.name, side.level, side.arm, ...(within.length > 0 ? within : ["mean"])),
      })),
      ...Object.entries(PARTS).map(([part, label]) => ({ label, id: factId(...root, part) })),
    ],
  };
}

function fieldsOf(
  { family }: Contrast,
  { scale, effect, margin, counting }: Metric,
  pooled: boolean,
  over: number,
): Record<string, [what: string, how: string]> {
  const each =
    scale === "log-ratio" ? "The log of the first's score over the second's" : "The first's score minus the second's";
  const interval = [
    `A 95% t interval around the difference${over > 1 ? `, widened to hold for ${over} comparisons at once` : ""}.`,
    "Its variance counts the seeds, and by a jackknife over groups of items, which items happened to be sealed.",
    ...(counting ? ["A small term allows for arms that rarely disagree."] : []),
  ].join(" ");
  const holm = pooled && family !== "primary" && family !== "guard";
  return {
    difference: [
      scale === "log-ratio" ? "log ratio" : "difference",
      `${each}, in trials with the same seed, averaged over seeds${pooled ? " and then over data sets with equal weights" : ""}.`,
    ],
    low: ["lower end of the interval", interval],
    high: ["upper end of the interval", interval],
    reading: [
      "reading",
      `Better or worse if the interval excludes zero${holm ? " and Holm's correction allows it" : ""}. Otherwise equivalent if it lies within ${effect}, the smallest effect of interest, and unresolved if not.`,
    ],
    small: ["whether the effect is small", `It is if it is better or worse, with the whole interval within ${effect}.`],
    simultaneous: [
      "comparisons that the interval holds for at once",
      "All the primary contrasts, for those of a comparative question, and otherwise one.",
    ],
    p: [
      "p-value",
      `From the same t statistic as the interval${holm ? ", with Holm's correction in its family" : over > 1 ? `, times ${over}` : ""}.`,
    ],
    obstacle: [
      "why there is no interval",
      "There is none if trials are missing, the metric is undefined, nothing varies, or too few items were sealed.",
    ],
    wins: ["data sets won", COUNTED],
    losses: ["data sets lost", COUNTED],
    ties: ["data sets tied", COUNTED],
    reversals: ["data sets that point against the average", COUNTED],
    guard: [
      "guard",
      `It holds if the interval rules out being worse by the margin of ${margin}, and is broken if the whole interval lies beyond that.`,
    ],
  };
}

function deciding(basis: Basis, among: Contrast[]): Pick<Meaning, "trials" | "related"> {
  return {
    trials: basis.sealed(among.flatMap(({ a, b }) => [a, b])),
    related: among.map(({ id, a, b, metric, family }) => ({
      label: `${basis.metric(metric).label} of ${basis.side(a)} against ${basis.side(b)}`,
      id: factId("results", "contrasts", id, family === "guard" ? "guard" : "reading"),
    })),
  };
}

export const verdict: Family = (basis) => ({
  words: "the verdict",
  how: "A rule that was fixed beforehand gives it, from the intervals of the primary contrasts. A broken guard turns supported into mixed, and a change after unsealing rules supported out.",
  ...deciding(
    basis,
    basis.contract.contrasts.filter(({ family }) => family === "primary" || family === "guard"),
  ),
});

export const ranking: Family = (basis, [list, place]) => ({
  words:
    list === "leaders"
      ? "the arms that were not shown worse than the best"
      : /^\d+$/.test(place ?? "")
        ? `place ${Number(place) + 1} in the ranking`
        : "the ranking",
  how: `The proposed arms are put in order of their average ${basis.metric(undefined).label}. One is among the leaders unless its contrast with the best reads worse.`,
  ...deciding(basis, primaryContrasts(basis.contract)),
});

export const crossings: Family = (basis, [arm = "", end]) => {
  const { question, arms } = basis.contract;
  const tolerance = question.form === "tolerance";
  const baseline = tolerance ? undefined : arms.find(({ role, shownAs }) => role === "baseline" && !shownAs)?.name;
  const sides = [arm, baseline ?? arm].flatMap((one) =>
    levelNames(basis.contract).map((level) => ({ arm: one, level })),
  );
  return {
    words: `the ${end === "before" ? "last level before" : "first level at which"} ${basis.arm(arm)} ${tolerance ? "drops" : `turns against ${basis.arm(baseline)}`}`,
    how: tolerance
      ? "It drops at the first level that reads worse than the untouched data, by an amount that is not small."
      : "It turns at the first level that reads better or worse, and differently from the untouched data.",
    trials: basis.sealed(sides),
  };
};
