import type { Metric } from "../../evidence/measures.ts";
import { gainOf } from "../../evidence/reading.ts";
import type { ContrastResult, Estimate } from "../../evidence/results.ts";
import type { Inline, Sentence } from "../../paper/document.ts";
import type { Comparison, Evidence, Path } from "./evidence.ts";
import { phrase, say, series, type Words } from "./sentence.ts";

const OBSTACLES: Record<NonNullable<ContrastResult["obstacle"]>, string> = {
  incomplete: "some of its trials failed",
  "not-run": "its trials were not run",
  "undefined-metric": "the metric is undefined on some of the sealed items",
  "zero-variance": "the difference did not vary at all",
  "too-few-items": "too few items are sealed",
};

export function datasetCount(evidence: Evidence): Inline {
  return evidence.fact(["results", "sizing", "datasets", "length"], "words");
}

/** "on average over these six data sets", or the one that there is. */
export function overData(evidence: Evidence, these = "these "): Words {
  const [only, ...more] = evidence.datasets;
  return more.length > 0
    ? phrase`on average over ${these}${datasetCount(evidence)} data sets`
    : `on the ${only?.name} data`;
}

/** "with 20% label noise, ", or nothing in a study without a condition. */
export function atLevel(evidence: Evidence, level = evidence.level): Words {
  return evidence.contract.condition && `with ${evidence.levelNamed(level).label}, `;
}

export function heldFixed({ held }: Evidence): Words {
  return held && `, with ${held} as the learner`;
}

/** "accuracy", but "the Brier score". */
export function named({ label }: Metric): string {
  return label.endsWith("score") ? `the ${label}` : label;
}

export function obstacleOf(evidence: Evidence, { result, path }: Comparison): Words {
  return result.obstacle && evidence.wording([...path, "obstacle"], OBSTACLES[result.obstacle]);
}

export function direction(metric: Metric): string {
  return `${metric.better} is better`;
}

export function readingWord({ reading, small }: Estimate): string {
  return small ? `slightly ${reading}` : reading;
}

/** "better accuracy", "a slightly worse Brier score", "practically the same RMSE". */
export function graded(evidence: Evidence, { result, metric, path }: Comparison): Words {
  const word = (text: string): Inline => evidence.wording([...path, "reading"], text);
  if (result.obstacle) {
    const tied = result.difference === 0;
    return phrase`${evidence.wording([...path, "obstacle"], tied ? "no difference" : "an untested difference")} in ${metric.label}`;
  }
  if (result.reading === "equivalent") return phrase`${word("practically the same")} ${metric.label}`;
  if (result.reading === "unresolved") return phrase`${word("no clear difference")} in ${metric.label}`;
  const grade = `${result.small ? "slightly " : ""}${metric.comparatives?.[result.reading] ?? result.reading}`;
  return phrase`${metric.label.endsWith("score") && "a "}${word(grade)} ${metric.label}`;
}

export function rival({ a, b }: Comparison): string {
  return a.label.startsWith(`${b.label} with `) ? `${b.label} alone` : b.label;
}

/** Who, against whom, on what and which way. Past tenses only, since a label may be singular or plural. */
export function relation(evidence: Evidence, comparison: Comparison): Words {
  const { a, b, contrast, result } = comparison;
  const grade = graded(evidence, comparison);
  if (a === b) {
    const [hard, mild] = [contrast.a, contrast.b].map(({ level }) => evidence.levelNamed(level).label);
    if (result.reading === "unresolved") return phrase`${a.label} showed ${grade} between ${hard} and ${mild}`;
    return phrase`${a.label} gave ${grade} with ${hard} ${result.reading === "equivalent" ? "as" : "than"} with ${mild}`;
  }
  if (result.reading === "unresolved") return phrase`there was ${grade} between ${a.label} and ${rival(comparison)}`;
  return phrase`${a.label} gave ${grade} ${result.reading === "equivalent" ? "as" : "than"} ${rival(comparison)}`;
}

export function bounds(evidence: Evidence, path: Path, metric: Metric): Words {
  return phrase`${evidence.change([...path, "low"], metric)} to ${evidence.change([...path, "high"], metric)}`;
}

export function difference(evidence: Evidence, { path, metric }: Comparison): Inline {
  return evidence.change([...path, "difference"], metric);
}

/** "+0.012 (95% interval +0.004 to +0.020)". */
export function withInterval(evidence: Evidence, comparison: Comparison): Words {
  const { result, path, metric } = comparison;
  const kind = result.simultaneous > 1 ? "simultaneous 95% interval" : "95% interval";
  const interval = result.low === null ? "no interval" : phrase`${kind} ${bounds(evidence, path, metric)}`;
  return phrase`${difference(evidence, comparison)} (${interval})`;
}

export function scores(evidence: Evidence, { a, b, contrast, metric }: Comparison): Words {
  return phrase`${evidence.score(a, contrast.a.level, metric)} against ${evidence.score(b, contrast.b.level, metric)}`;
}

/** The whole claim. `opening` places it: at which level, and over which data. */
export function claim(evidence: Evidence, comparison: Comparison, opening: Words = ""): Sentence {
  const { a, b, result, metric } = comparison;
  if (result.obstacle) {
    const why = obstacleOf(evidence, comparison);
    const who = a === b ? `the change in ${a.label}` : `${a.label} against ${b.label}`;
    const seen = result.difference !== null && phrase` (${metric.label} ${scores(evidence, comparison)})`;
    return say`${opening}no interval can be given for ${who}${seen}, because ${why}.`;
  }
  const excludesZero = (result.low ?? 0) * (result.high ?? 0) > 0;
  const caveat = result.reading === "unresolved" && excludesZero && ", which does not survive Holm's correction";
  const size = phrase`${scores(evidence, comparison)}, a difference of ${withInterval(evidence, comparison)}`;
  return say`${opening}${relation(evidence, comparison)}: ${size}${caveat}.`;
}

/** Counts wins and losses, and names every data set that points the other way. */
export function tally(evidence: Evidence, comparison: Comparison): Sentence[] {
  const { a, b, result, path, metric } = comparison;
  if (evidence.datasets.length === 1 || result.obstacle) return [];
  const count = (field: "wins" | "losses" | "ties"): Inline => evidence.fact([...path, field], "words");
  const names = series(result.reversals.map((_, index) => evidence.fact([...path, "reversals", index], "text")));
  const ahead = gainOf(result.difference ?? 0, metric) > 0;
  const [up, down, level] = a === b ? ["improved", "declined", "stayed level"] : ["led", "trailed", "tied"];
  const sides = [
    { field: "wins" as const, verb: up, reversed: !ahead },
    { field: "losses" as const, verb: down, reversed: ahead },
    { field: "ties" as const, verb: level, reversed: false },
  ]
    .filter(({ field }) => result[field] > 0)
    .toSorted((x, y) => result[y.field] - result[x.field]);
  const clauses = sides.map(({ field, verb, reversed }, index) => {
    if (sides.length === 1)
      return phrase`${verb} on ${result[field] === 2 ? evidence.wording([...path, field], "both") : ["all ", count(field)]} data sets`;
    const noun = index === 0 && (result[field] === 1 ? " data set" : " data sets");
    return phrase`${verb} on ${count(field)}${noun}${reversed && result.reversals.length > 0 && phrase` (${names})`}`;
  });
  return [say`${a.label} ${series(clauses)}.`];
}

/** The same claims in a row: the first says where they hold, and a later one says so only when the level changes. */
export function claimsOn(evidence: Evidence, comparisons: Comparison[], tallied = true): Sentence[] {
  return comparisons.flatMap((comparison, index) => {
    const { a, b, contrast } = comparison;
    const moved = a !== b && contrast.a.level !== comparisons[index - 1]?.contrast.a.level;
    const opening = [moved && atLevel(evidence, contrast.a.level), index === 0 && phrase`${overData(evidence)}, `];
    return [claim(evidence, comparison, opening), ...(tallied ? tally(evidence, comparison) : [])];
  });
}

/** The data sets that have a difference, from the worst for `a` to the best. */
export function rankedDatasets(
  evidence: Evidence,
  { result, path, metric }: Comparison,
): (Estimate & { words: Words })[] {
  return Object.entries(result.byDataset)
    .filter(([, { difference }]) => difference !== null)
    .toSorted(([, x], [, y]) => gainOf(x.difference ?? 0, metric) - gainOf(y.difference ?? 0, metric))
    .map(([name, result]) => {
      const own = [...path, "byDataset", name];
      const estimate = evidence.change([...own, "difference"], metric);
      const interval =
        result.low === null ? "with no interval of its own" : phrase`interval ${bounds(evidence, own, metric)}`;
      return { ...result, words: phrase`${name} (${estimate}, ${interval})` };
    });
}

/** An average near zero can stand for large effects in both directions, and then that is the news. */
export function divergence(evidence: Evidence, comparison: Comparison | undefined): Sentence[] {
  if (!comparison || comparison.result.obstacle) return [];
  const { reading, small } = comparison.result;
  if (!small && (reading === "better" || reading === "worse")) return spread(evidence, comparison);
  const ranked = rankedDatasets(evidence, comparison);
  const worst = ranked.find((one) => one.reading === "worse");
  const best = ranked.findLast((one) => one.reading === "better");
  if (!worst || !best) return [];
  return [
    say`The average hides opposite effects: ${comparison.a.label} did better on ${best.words} and worse on ${worst.words}.`,
  ];
}

/** A clear average is no guide to any one data set if the intervals of two lie further apart than it lies from zero. */
function spread(evidence: Evidence, comparison: Comparison): Sentence[] {
  const { result, metric } = comparison;
  const ranked = rankedDatasets(evidence, comparison);
  const [worst, best] = [ranked[0], ranked.at(-1)];
  if (!worst || !best || worst.low === null || worst.high === null || best.low === null || best.high === null)
    return [];
  const gap = Math.max(best.low - worst.high, worst.low - best.high);
  if (gap < Math.max(metric.effect, Math.abs(result.difference ?? 0))) return [];
  const [most, other] = result.reading === "better" ? [best, worst] : [worst, best];
  const which = evidence.headline.length > 1 && `for ${comparison.a.label} against ${rival(comparison)}, `;
  return [say`${which}the difference varied widely between data sets, from ${most.words} to ${other.words}.`];
}
