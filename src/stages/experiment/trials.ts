import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Dataset } from "../../evidence/dataset.ts";
import type { Condition } from "../../evidence/measures.ts";
import type { Params } from "../../evidence/part.ts";
import type { Outcome, Phase, Trial } from "../../evidence/trial.ts";
import type { Executor, Job, Overlay, Setting } from "../../lab/executor.ts";
import type { Protocol } from "../../lab/protocol.ts";
import { Failure } from "../../platform/errors.ts";
import { hashOf, sha256 } from "../../platform/hash.ts";
import { sideBySide } from "../../platform/side-by-side.ts";
import type { Study } from "../study.ts";
import { Pace } from "./pace.ts";

/** What all the trials of a study share. */
export interface Bench {
  protocol: Protocol;
  executor: Executor;
  datasets: Dataset[];
  condition: Condition | null;
  maxRows: number;
  /** The primary metric first. */
  metrics: string[];
  /** Development trials are scored on the guards too, since variants are kept or reverted by them. */
  guarded?: boolean;
  /** How many trials the whole study is expected to hold, for the time left. */
  expectedTrials?: number;
}

export interface TrialPlan {
  phase: Phase;
  arm: string;
  source: string;
  overlay?: Overlay;
  dataset: string;
  level: string;
  seed: number;
  params: Params;
}

export function settingOf(
  protocol: Protocol,
  dataset: Pick<Dataset, "path" | "hash">,
  condition: Condition | null,
  level: string,
): Setting {
  const value = condition?.levels.find(({ name }) => name === level)?.value;
  return {
    protocol: { name: protocol.name, folders: protocol.folders },
    dataset: { path: dataset.path, hash: dataset.hash },
    condition: condition && value !== undefined ? { name: condition.name, level, value } : null,
  };
}

export function datasetNamed(bench: Bench, name: string): Dataset {
  const dataset = bench.datasets.find((one) => one.name === name);
  if (dataset) return dataset;
  throw new Failure(`The plan names a data set, ${name}, that this study does not have.`, "Mend plan/contract.json.");
}

function prepare(bench: Bench, plan: TrialPlan): { job: Job; trial: Omit<Trial, "outcome"> } {
  const { source, overlay, ...identity } = plan;
  const setting = settingOf(bench.protocol, datasetNamed(bench, plan.dataset), bench.condition, plan.level);
  const metrics = plan.phase === "sealed" || bench.guarded ? bench.metrics : bench.metrics.slice(0, 1);
  const { maxRows, executor, protocol } = bench;
  const hashes = {
    code: sha256(source),
    data: setting.dataset.hash,
    environment: hashOf([executor.environment.hash, protocol.hash, ...(overlay ? [overlay.hash] : [])]),
  };
  const key = hashOf({ identity, hashes, condition: setting.condition, maxRows, metrics }).slice(0, 24);
  return {
    job: { ...setting, source, overlay, params: plan.params, seed: plan.seed, phase: plan.phase, maxRows, metrics },
    trial: { key, ...identity, hashes, layer: executor.environment.layer, ...(overlay && { overlay: overlay.hash }) },
  };
}

export function keyOf(bench: Bench, plan: TrialPlan): string {
  return prepare(bench, plan).trial.key;
}

export function recordedTrials(study: Study): Trial[] {
  return study.ledger.events().flatMap((event) => (event.type === "trial" ? [event.trial] : []));
}

export function logFile({ arm, phase, key }: Omit<Trial, "outcome">): string {
  return `experiment/logs/${arm}/${phase}-${key}.log`;
}

export function developmentLog(study: Study, trial: Trial): string {
  if (trial.phase === "sealed") throw new Error("The log of a sealed trial is not for an author");
  return study.read(logFile(trial)) ?? "";
}

/** Beside the studies and so outside git. It lasts from an interruption until its trial is recorded. */
function checkpointsOf(study: Study, key = ""): string {
  return join(study.settings.home, "checkpoints", study.record.id, key);
}

export function clearCheckpoints(study: Study, key?: string): void {
  rmSync(checkpointsOf(study, key), { recursive: true, force: true });
}

/** Only intervals need the left-out scores, only the paper needs curves, and most of a ledger is tuning. */
function slim(outcome: Outcome, phase: Phase): Outcome {
  if (outcome.status === "failed" || phase === "sealed") return outcome;
  const { curve: _, ...bare } = outcome;
  if (phase === "pilot") return bare;
  const scores = Object.entries(outcome.scores).map(([name, { value }]) => [name, { value, without: [] }]);
  return { ...bare, scores: Object.fromEntries(scores) };
}

/** Runs those that the ledger lacks, recording each as it ends. Gives all of them, in the order of `plans`. */
export async function runTrials(study: Study, bench: Bench, label: string, plans: TrialPlan[]): Promise<Trial[]> {
  const known = new Map(recordedTrials(study).map((trial) => [trial.key, trial]));
  const prepared = plans.map((plan) => prepare(bench, plan));
  const waiting = prepared.filter(({ trial }) => !known.has(trial.key));
  const total = waiting.length;
  const pace = new Pace(known.values());
  let done = 0;

  await sideBySide(waiting, bench.executor.slots, async (next) => {
    const checkpoints = checkpointsOf(study, next.trial.key);
    const tag = { study: study.record.id, item: label };
    const { outcome, log } = await bench.executor.run({ ...next.job, checkpoints, tag }, study.signal);
    const trial = { ...next.trial, outcome: slim(outcome, next.trial.phase) };
    if (log.trim()) study.write(logFile(trial), log);
    study.ledger.append({ type: "trial", trial });
    clearCheckpoints(study, trial.key);
    known.set(trial.key, trial);
    study.report({ label, count: { done: ++done, total, unit: "trials" } });
    pace.add(trial);
    const { expectedTrials: expected, executor } = bench;
    if (expected) study.expect(pace.secondsLeft({ expected, atLeast: total - done, slots: executor.slots }));
  });
  return prepared.flatMap(({ trial }) => known.get(trial.key) ?? []);
}

/** The metric's value, turned so that higher is better. Undefined for a failed trial or an undefined metric. */
export function meritOf(trial: Trial, metric: { name: string; better: "higher" | "lower" }): number | undefined {
  const value = trial.outcome.status === "ok" ? trial.outcome.scores[metric.name]?.value : null;
  if (value === null || value === undefined) return undefined;
  return metric.better === "higher" ? value : -value;
}

export function describeFailure(trial: Trial): string | undefined {
  if (trial.outcome.status === "ok") return undefined;
  return `On ${trial.dataset} (${trial.outcome.cause}): ${trial.outcome.message}`;
}
