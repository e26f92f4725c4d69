import { z } from "zod";
import { type Metric, metricOfSkill, NONE } from "../../evidence/measures.ts";
import type { Question } from "../../evidence/question.ts";
import { parseRecipe } from "../../evidence/recipe.ts";
import type { Trial } from "../../evidence/trial.ts";
import { slug } from "../../evidence/words.ts";
import { methodSource, spaceOf } from "../../lab/method-source.ts";
import { findProtocol } from "../../lab/protocols.ts";
import { configurations } from "../../lab/tuning.ts";
import { availableDatasets, conditionOf, type DataChoice } from "../datasets.ts";
import { describeFailure, meritOf, runTrials } from "../experiment/trials.ts";
import { metricsFor } from "../planning/contract-parts.ts";
import type { Step } from "../study.ts";
import { Unworkable } from "../unworkable.ts";
import { Direction } from "./direction.ts";

/** The directions, the best first, and how many candidate methods were screened. */
export const Shortlist = z.object({ directions: z.array(Direction), screened: z.number().int() });
export type Shortlist = z.infer<typeof Shortlist>;

/** The mean over data sets of the best configuration's score, on the metric's scale. */
function meanMerit(trials: Trial[], metric: Metric): number | null {
  const best = [...Map.groupBy(trials, ({ dataset }) => dataset).values()].map((own) => {
    const merit = Math.max(...own.flatMap((trial) => meritOf(trial, metric) ?? []));
    return metric.scale === "log-ratio" && Number.isFinite(merit)
      ? Math.sign(merit) * Math.log(Math.abs(merit))
      : merit;
  });
  const mean = best.reduce((sum, merit) => sum + merit, 0) / best.length;
  return Number.isFinite(mean) ? mean : null;
}

/** Orders the directions by cheap trials on development rows, where they differ in the method that was left open. */
export const screen: Step<{ question: Question; directions: Direction[]; data: DataChoice }, Shortlist> = {
  name: "screen",
  title: "Screening directions",
  output: Shortlist,
  async run(study, { question, directions, data }) {
    const open = question.arms.findIndex(({ candidates }) => candidates.length > 1);
    const standing = directions.filter(({ pruned }) => !pruned);
    const candidates = new Map(standing.map(({ arms }) => [arms[open]?.recipe ?? "", arms[open]?.label ?? ""]));
    if (candidates.size < 2) return { directions, screened: 0 };

    const protocol = findProtocol(study.settings, question.protocol);
    const condition = conditionOf(protocol, question);
    const metric = metricOfSkill(metricsFor(protocol, condition, question.metric));
    const bench = {
      protocol,
      condition,
      executor: await study.executor(protocol),
      datasets: await availableDatasets(study, protocol),
      maxRows: data.maxRows,
      metrics: [metric.name],
    };
    const merits = new Map<string, number | null>();
    let failure: string | undefined;
    for (const [text, label] of candidates) {
      const recipe = parseRecipe(text, protocol.parts);
      const shared = { phase: "screen" as const, arm: slug(label), source: methodSource(protocol, recipe), seed: 0 };
      const plans = data.datasets.flatMap(({ name }) =>
        configurations(spaceOf(recipe, protocol.parts), protocol.budget.screening).map((params) => ({
          ...shared,
          dataset: name,
          level: condition?.primary ?? NONE,
          params,
        })),
      );
      const trials = await runTrials(study, bench, `Screening ${label}`, plans);
      failure ??= trials.map(describeFailure).find(Boolean);
      merits.set(text, meanMerit(trials, metric));
    }
    if ([...merits.values()].every((merit) => merit === null))
      throw new Unworkable(`No candidate method ran on the data. ${failure ?? ""}`, "Try other data or another topic.");
    const scored = standing.map((direction) => {
      const merit = merits.get(direction.arms[open]?.recipe ?? "") ?? null;
      return { ...direction, merit, pruned: merit === null ? "Its method failed in screening." : null };
    });
    const ran = scored.filter(({ pruned }) => !pruned).sort((a, b) => (b.merit ?? 0) - (a.merit ?? 0));
    const out = [...scored, ...directions].filter(({ pruned }) => pruned);
    return { directions: [...ran, ...out], screened: merits.size };
  },
};
