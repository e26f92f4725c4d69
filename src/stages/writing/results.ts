import { NONE } from "../../evidence/measures.ts";
import type { Block, Sentence } from "../../paper/document.ts";
import { hasEffect } from "../experiment/effectiveness.ts";
import { ablationFigure } from "./ablation-figure.ts";
import { extremesOfDrop } from "./answer-orders.ts";
import { atLevel, bounds, claim, claimsOn, difference, graded, rankedDatasets, rival, tally } from "./claims.ts";
import { datasetFigures } from "./dataset-figures.ts";
import type { Dossier } from "./dossier.ts";
import { type Entry, exhibits, type Outline, paragraph } from "./entries.ts";
import type { Comparison, Evidence } from "./evidence.ts";
import { trend } from "./perspective.ts";
import { phrase, ref, say, series } from "./sentence.ts";
import { contrastTable, levelTables, metricsTable } from "./tables.ts";
import { tradeOffFigure } from "./trade-off-figure.ts";

function mainClaims({ evidence, answer }: Dossier): Sentence[] {
  const pointer = say`${ref("contrasts")} gives the paired comparisons.`;
  const { form } = evidence.contract.question;
  if (form === "ranking")
    return [
      ...answer.claims,
      ...answer.quoted.flatMap((one) => [claim(evidence, one, atLevel(evidence)), ...tally(evidence, one)]),
      pointer,
    ];
  if (form === "tolerance" || form === "crossing" || evidence.headline.length <= 2) return [...answer.claims, pointer];
  return [...claimsOn(evidence, evidence.headline), ...answer.claims.slice(answer.quoted.length), pointer];
}

/** Where the dummy's own score moves with the level, the metric is not comparable between levels. */
export function dummyMoves(evidence: Evidence): boolean {
  const dummy = evidence.arms.find(({ shownAs }) => shownAs === "dummy");
  const [mild, hard] = [NONE, evidence.levels.at(-1)].map(
    (level) => dummy && evidence.point(evidence.scorePath(dummy, level))?.value,
  );
  return mild !== undefined && hard !== undefined && Math.abs(hard - mild) > 0.1 * Math.abs(mild);
}

function overLevels(evidence: Evidence): Sentence[] {
  const caution = say`The dummy's score moves with the level too, so part of each change belongs to the metric and not to the method.`;
  return [
    say`${ref("levels")} gives the scores at every level, and ${ref("drops")} each method's change from its own starting point.`,
    ...trend(evidence),
    ...(dummyMoves(evidence) ? [caution] : extremesOfDrop(evidence)),
  ];
}

function guardsByPair(evidence: Evidence): Comparison[][] {
  const measured = evidence.family("guard").filter(({ result }) => result.obstacle !== "incomplete");
  return [...Map.groupBy(measured, ({ a, b }) => `${a.name} ${b.name}`).values()];
}

/** What the guard metrics did, for each main pair. */
export function guardClaims(evidence: Evidence): Sentence[] {
  return guardsByPair(evidence).flatMap((guards) => {
    const [first] = guards;
    const readings = guards.map((one) => phrase`${graded(evidence, one)} (${difference(evidence, one)})`);
    return first ? [say`Against ${rival(first)}, ${first.a.label} gave ${series(readings)}.`] : [];
  });
}

function guardStatus(evidence: Evidence): Sentence[] {
  const words = { holds: "held", broken: "was broken", unresolved: "is unresolved" };
  const pairs = guardsByPair(evidence);
  return pairs.map((guards) => {
    const clauses = guards.map(({ result, path, metric }, index) => {
      const margin = evidence.amount(
        ["contract", "metrics", evidence.contract.metrics.indexOf(metric), "margin"],
        metric,
      );
      const status = evidence.wording([...path, "guard"], words[result.guard ?? "unresolved"]);
      const interval = result.low !== null && phrase`interval ${bounds(evidence, path, metric)}, `;
      return phrase`${index === 0 ? "the guard" : "that"} on ${metric.label} ${status} (${interval}margin ${margin})`;
    });
    const [first] = guards;
    return say`${pairs.length > 1 && first && `for ${first.a.label} against ${rival(first)}, `}${series(clauses)}.`;
  });
}

function cost(evidence: Evidence): Sentence[] {
  const timed = evidence.asked
    .flatMap((arm) => {
      const path = ["results", "cost", arm.name, "seconds"];
      const seconds = evidence.point(path)?.value;
      return seconds === undefined
        ? []
        : [{ seconds, text: phrase`${evidence.fact(path, "figures:2")} s for ${arm.label}` }];
    })
    .toSorted((x, y) => x.seconds - y.seconds);
  if (timed.length < 2) return [];
  const [least, most] = [timed[0]?.text, timed.at(-1)?.text];
  const span = timed.length === 2 ? phrase`${least} and ${most}` : phrase`from ${least} to ${most}`;
  return [say`Fitting and predicting took ${span}; timing decides nothing here.`];
}

/** The cheap error analysis of a study with no effect to explain: where the comparison went worst, and best. */
export function whereItFell(evidence: Evidence): Sentence[] {
  return evidence.headline.slice(0, 2).flatMap((one) => {
    const [worst, ...others] = rankedDatasets(evidence, one);
    const best = others.at(-1);
    const against = evidence.results.ranking && ` against ${one.b.label}`;
    return worst && best
      ? [say`The comparison went worst for ${one.a.label}${against} on ${worst.words}, and best on ${best.words}.`]
      : [];
  });
}

function explanation(evidence: Evidence): Entry[] {
  const ablations = evidence
    .family("ablations")
    .map((one, index) => claim(evidence, one, index === 0 && atLevel(evidence)));
  if (hasEffect(evidence.contract, evidence.results)) {
    const figure = ablationFigure(evidence);
    const pointer = figure.map(() => say`${ref("ablations")} shows them.`);
    return [...paragraph("ablations", [...ablations, ...pointer], "Ablations."), ...exhibits(...figure)];
  }
  const planned = evidence.contract.arms.some(({ role }) => role === "ablation");
  const skipped = planned ? [say`The planned ablations were not run, as there was no effect for them to explain.`] : [];
  return paragraph("error-analysis", [...whereItFell(evidence), ...skipped], "Error analysis.");
}

export function context(evidence: Evidence): Sentence[] {
  const [subject] = evidence.asked;
  const ofSubject = evidence.family("context").filter(({ a }) => a.name === subject?.name);
  const standard = ofSubject.filter(({ b }) => b.shownAs === "standard");
  const dummy = evidence.arms.find(({ shownAs }) => shownAs === "dummy");
  return [
    ...standard.flatMap((one) => [
      say`The protocol's standard baseline is ${one.b.label}.`,
      claim(evidence, one, atLevel(evidence)),
      ...tally(evidence, one),
    ]),
    ...evidence.arms
      .filter(({ shownAs }) => shownAs === "control" || shownAs === "prior")
      .flatMap((arm) => {
        const scored = evidence.contract.metrics.map(
          (metric) => phrase`${evidence.score(arm, evidence.level, metric)} in ${metric.label}`,
        );
        const source = arm.from
          ? "From an earlier study"
          : arm.shownAs === "prior"
            ? "From the related work"
            : "As a control";
        const against = ofSubject.filter(({ b }) => b.name === arm.name).map((one) => claim(evidence, one));
        return [say`${source}, ${arm.label} scored ${series(scored)}.`, ...against];
      }),
    ...(dummy
      ? [say`The dummy, which ${evidence.words.dummy}, scored ${evidence.score(dummy)} in ${evidence.metric.label}.`]
      : []),
  ];
}

function failedTrials(evidence: Evidence): Sentence[] {
  const causes: Record<string, string> = {
    error: "raised an error",
    "invalid-output": "gave invalid predictions",
    time: "ran out of time",
    memory: "ran out of memory",
    crash: "crashed",
  };
  return evidence.results.failures.map(({ phase, arm, cause, datasets }, index) => {
    const label = evidence.contract.arms.find(({ name }) => name === arm)?.label ?? "a screened candidate";
    const stage = { screen: "screening", tune: "development", pilot: "pilot", sealed: "sealed" }[phase];
    const number = evidence.fact(["results", "failures", index, "count"], "count");
    return say`Among the ${stage} trials of ${label}, ${number} ${causes[cause] ?? "failed"}, on ${series(datasets)}.`;
  });
}

function trialCount(evidence: Evidence): Sentence[] {
  const count = (...path: string[]) => evidence.fact(["results", "trials", ...path], "count");
  const failed =
    evidence.results.trials.failed === 0 ? evidence.wording(["results", "trials", "failed"], "none") : count("failed");
  return [
    say`The ledger holds ${count("ok")} completed trials, ${count("byPhase", "sealed", "ok")} of them on sealed ${evidence.words.items}; ${failed} failed.`,
    ...failedTrials(evidence),
    say`${ref("datasets")} gives the scores on each data set.`,
  ];
}

const POINTERS: Record<string, Sentence> = {
  intervals: say`${ref("intervals")} draws their intervals.`,
  curves: say`${ref("curves")} follows each method across the levels.`,
  training: say`${ref("training")} follows the course of training.`,
};

export function results(dossier: Dossier, figures: Block[]): Outline {
  const { evidence } = dossier;
  const { condition } = evidence.contract;
  const [byDataset, tradeOff] = [datasetFigures(evidence), tradeOffFigure(evidence)];
  const pointers = [
    ...figures.flatMap((figure) => ("id" in figure && POINTERS[figure.id]) || []),
    ...byDataset.slice(0, 1).map(() => say`${ref("by-dataset")} shows the data sets one by one.`),
  ];
  const guards = [
    say`${ref("metrics")} sets the guard metrics and the cost beside the primary metric.`,
    ...guardClaims(evidence),
    ...guardStatus(evidence),
    ...cost(evidence),
    ...tradeOff.map(() => say`${ref("trade-off")} plots ${evidence.metric.label} against cost.`),
  ];
  const entries = [
    ...paragraph("answer", [...mainClaims(dossier), ...pointers], "The main comparison."),
    ...exhibits(...figures, contrastTable(evidence), ...byDataset),
    ...(condition
      ? [...paragraph("levels", overLevels(evidence), "Across levels."), ...exhibits(...levelTables(evidence))]
      : []),
    ...paragraph("guards", guards, "Guards and cost."),
    ...exhibits(metricsTable(evidence), ...tradeOff),
    ...explanation(evidence),
    ...paragraph("context", context(evidence), "Context."),
    ...paragraph("trials", trialCount(evidence), "Trials."),
  ];
  return { title: "Results", entries };
}
