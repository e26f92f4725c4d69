import { onScale } from "../../evidence/paired.ts";
import { gainOf } from "../../evidence/reading.ts";
import type { Inline, Sentence } from "../../paper/document.ts";
import { difference, rival } from "./claims.ts";
import type { Comparison, Evidence } from "./evidence.ts";
import { phrase, say, series } from "./sentence.ts";

/** What a reader must know beside the answer: whether it holds at the other levels, and whether a usual method does better. */

/** The first comparison at each level, the mildest first. Empty unless all were measured. */
function acrossLevels(evidence: Evidence): Comparison[] {
  const [first] = evidence.headline;
  const own = [...evidence.headline, ...evidence.family("levels")].filter(
    ({ a, b, result }) => a === first?.a && b === first.b && a !== b && result.difference !== null,
  );
  const found = evidence.levels.flatMap((level) => own.find(({ contrast }) => contrast.a.level === level) ?? []);
  return found.length > 1 && found.length === evidence.levels.length ? found : [];
}

function verbOf(evidence: Evidence, { result, path }: Comparison): Inline & { text: string } {
  if (result.obstacle)
    return evidence.wording([...path, "obstacle"], result.difference === 0 ? "scored the same" : "could not be tested");
  const slightly = result.small ? "slightly " : "";
  const verbs = {
    better: `did ${slightly}better`,
    worse: `did ${slightly}worse`,
    equivalent: "did practically the same",
    unresolved: "showed no clear difference",
  };
  return evidence.wording([...path, "reading"], verbs[result.reading]);
}

/** Says nothing if every level reads alike. */
export function dependenceOnLevel(evidence: Evidence, sized: boolean): Sentence[] {
  const runs: [Comparison, ...Comparison[]][] = [];
  for (const one of acrossLevels(evidence)) {
    const last = runs.at(-1);
    if (last && verbOf(evidence, last[0]).text === verbOf(evidence, one).text) last.push(one);
    else runs.push([one]);
  }
  const first = runs[0]?.[0];
  if (!first || runs.length < 2) return [];
  const clauses = runs.map((run, index) => {
    const levels = run.map(
      (one) =>
        phrase`${evidence.levelNamed(one.contrast.a.level).label}${sized && phrase` (${difference(evidence, one)})`}`,
    );
    const joint = index > 0 && (runs.length === 2 ? ", but " : index === runs.length - 1 ? "; and " : "; ");
    return phrase`${joint}${verbOf(evidence, run[0])} with ${series(levels)}`;
  });
  return [say`Level by level against ${rival(first)}, ${first.a.label} ${clauses}.`];
}

/** The two ends alone would hide an effect that comes and goes between them. */
export function trend(evidence: Evidence): Sentence[] {
  const varying = dependenceOnLevel(evidence, true);
  const levels = acrossLevels(evidence);
  const [first] = levels;
  if (varying.length > 0 || !first) return varying;
  const sizes = levels.map(
    (one) => phrase`${difference(evidence, one)} with ${evidence.levelNamed(one.contrast.a.level).label}`,
  );
  return [say`Against ${rival(first)}, ${first.a.label} ${verbOf(evidence, first)} at every level: ${series(sizes)}.`];
}

/** Said only when the standard baseline is clearly ahead of every proposed arm, and by an effect of interest of all in the question. */
export function outclassed(evidence: Evidence, sized: boolean): Sentence[] {
  const against = evidence.family("context").filter(({ b }) => b.shownAs === "standard");
  const gain = (arm: Comparison["a"]): number =>
    gainOf(onScale(evidence.point(evidence.scorePath(arm))?.value, evidence.metric.scale), evidence.metric);
  const [nearest] = against.toSorted((x, y) => gain(y.a) - gain(x.a));
  if (evidence.metric.favoursIdling) return [];
  if (!nearest || against.some(({ result }) => result.reading !== "worse" || result.small)) return [];
  const { a, b, path } = nearest;
  if (!evidence.asked.every((arm) => gain(b) - gain(arm) > evidence.metric.effect)) return [];
  const size = sized && phrase`: ${evidence.score(b)} against ${evidence.score(a)}`;
  const who = against.length > 1 ? `every proposed method, of which ${a.label} came nearest` : a.label;
  const better = evidence.wording([...path, "reading"], "did better");
  return [say`For context, ${b.label}, the standard baseline, ${better} than ${who}${size}.`];
}
