import { z } from "zod";
import { analyse } from "../../evidence/analyse.ts";
import type { Event } from "../../evidence/ledger.ts";
import type { Metric } from "../../evidence/measures.ts";
import { onScale } from "../../evidence/paired.ts";
import type { ContrastResult } from "../../evidence/results.ts";
import type { Outcome, Trial } from "../../evidence/trial.ts";
import type { Frozen } from "./frozen.ts";

/** Of a metric's smallest effect of interest: two arms' scores that each move by less cannot move a contrast by that effect. */
const TOLERANCE = 0.5;
/** The one metric that is read from a clock. */
const TIMING = "run-time";

export const Agreement = z.object({
  ok: z.boolean(),
  trials: z.int(),
  agreeing: z.int(),
  /** Of those that agree, the ones with the very same predictions and scores. */
  identical: z.int(),
  /** Not run, nor counted in `trials`: the ledger has them as beyond a limit of their machine. */
  exempt: z.int(),
  /** By metric, on its scale. */
  tolerance: z.record(z.string(), z.number()),
  verdict: z.object({ recorded: z.string().nullable(), reproduced: z.string().nullable() }),
  /** The contrasts that read otherwise now. */
  readings: z.array(z.object({ contrast: z.string(), recorded: z.string(), reproduced: z.string() })),
  disagreements: z.array(
    z.object({
      key: z.string(),
      arm: z.string(),
      dataset: z.string(),
      level: z.string(),
      seed: z.int(),
      why: z.string(),
    }),
  ),
});
export type Agreement = z.infer<typeof Agreement>;

/** It tells of the machine as much as of the method. */
export function hitLimit(outcome: Outcome): boolean {
  return outcome.status === "failed" && ["time", "memory", "crash"].includes(outcome.cause);
}

/** `again` holds, by key, the new outcome of every frozen trial that is not exempt. */
export function agreementOf({ contract, events, trials }: Frozen, again: Map<string, Outcome>): Agreement {
  const metrics = contract.metrics.filter(({ name }) => name !== TIMING);
  const compared = trials.flatMap((trial) => {
    const now = again.get(trial.key);
    return now ? [{ trial, now, why: objection(trial.outcome, now, metrics) }] : [];
  });
  const disagreements = compared.flatMap(({ trial: { key, arm, dataset, level, seed }, why }) =>
    why === undefined ? [] : [{ key, arm, dataset, level, seed, why }],
  );
  const timed = contract.metrics[0].name === TIMING;
  const replayed = events.map((event): Event => {
    const now = event.type === "trial" && again.get(event.trial.key);
    return now
      ? { ...event, trial: { ...event.trial, outcome: timed ? now : withOldTiming(event.trial, now) } }
      : event;
  });
  const [before, after] = [analyse(contract, events), analyse(contract, replayed)];
  const readings = Object.entries(before.contrasts)
    .map(([contrast, result]) => ({
      contrast,
      recorded: readingOf(result),
      reproduced: readingOf(after.contrasts[contrast]),
    }))
    .filter(({ recorded, reproduced }) => recorded !== reproduced);
  return {
    ok: compared.length > 0 && disagreements.length === 0 && readings.length === 0 && before.verdict === after.verdict,
    trials: compared.length,
    agreeing: compared.length - disagreements.length,
    identical: compared.filter(({ trial, now, why }) => !why && isIdentical(trial.outcome, now, metrics)).length,
    exempt: trials.length - compared.length,
    tolerance: Object.fromEntries(metrics.map(({ name, effect }) => [name, TOLERANCE * effect])),
    verdict: { recorded: before.verdict, reproduced: after.verdict },
    readings,
    disagreements,
  };
}

/** Scores are compared even when the predictions are equal, or a ledger with invented scores would agree. */
function objection(before: Outcome, now: Outcome, metrics: Metric[]): string | undefined {
  if (now.status === "failed")
    return before.status === "failed" ? undefined : `it fails here: ${now.message.trim().split("\n").at(-1)}`;
  if (before.status === "failed") return "it failed in the study, and runs here";
  if (before.items !== now.items) return `it scores ${now.items} items, not ${before.items}`;
  for (const { name, label, scale, effect } of metrics) {
    const [was, is] = [before.scores[name]?.value ?? null, now.scores[name]?.value ?? null];
    if (was === is || Math.abs(onScale(was, scale) - onScale(is, scale)) <= TOLERANCE * effect) continue;
    return `its ${label} is ${shown(is)}, not ${shown(was)}`;
  }
  return undefined;
}

function isIdentical(before: Outcome, now: Outcome, metrics: Metric[]): boolean {
  if (before.status === "failed" || now.status === "failed") return false;
  const sameScores = metrics.every(({ name }) => before.scores[name]?.value === now.scores[name]?.value);
  return sameScores && before.predictions === now.predictions;
}

/** So that a guard on time cannot turn the verdict. */
function withOldTiming({ outcome: before }: Trial, now: Outcome): Outcome {
  const timing = before.status === "ok" ? before.scores[TIMING] : undefined;
  return timing && now.status === "ok" ? { ...now, scores: { ...now.scores, [TIMING]: timing } } : now;
}

function readingOf(result: ContrastResult | undefined): string {
  return result?.guard ? `guard ${result.guard}` : (result?.reading ?? "absent");
}

const shown = (value: number | null): string => (value === null ? "undefined" : String(Number(value.toPrecision(4))));
