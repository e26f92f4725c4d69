import type { Dataset } from "../../evidence/dataset.ts";
import type { Outcome, Trial } from "../../evidence/trial.ts";
import type { Executor, Job } from "../../lab/executor.ts";
import type { Protocol } from "../../lab/protocol.ts";
import type { Context } from "../../platform/context.ts";
import { Failure } from "../../platform/errors.ts";
import { sideBySide } from "../../platform/side-by-side.ts";
import { settingOf } from "../experiment/trials.ts";
import type { Frozen } from "./frozen.ts";

/** A frozen trial as a job, on its own data or on any other that the protocol reads. */
export function jobOf(
  { contract, methods }: Frozen,
  { arm, level, seed, params }: Pick<Trial, "arm" | "level" | "seed" | "params">,
  protocol: Protocol,
  dataset: Pick<Dataset, "path" | "hash">,
): Job {
  const method = methods.get(arm);
  if (!method) throw new Failure(`The study froze no code for the arm ${arm}.`, "Run `research verify` on it.");
  return {
    ...settingOf(protocol, dataset, contract.condition, level),
    ...method,
    params,
    seed,
    phase: "sealed",
    maxRows: contract.budget.maxRows,
    metrics: contract.metrics.map(({ name }) => name),
  };
}

/** The outcomes, in the order of `jobs`. Nothing is recorded. If `inspect` throws, no further job is begun. */
export async function runJobs(
  ctx: Context,
  executor: Executor,
  label: string,
  jobs: Job[],
  inspect?: (outcome: Outcome, index: number) => void,
): Promise<Outcome[]> {
  let done = 0;
  const report = () => ctx.report({ label, count: { done, total: jobs.length, unit: "trials" } });
  report();
  return sideBySide(jobs, executor.slots, async (job, { index }) => {
    const { outcome } = await executor.run(job, ctx.signal);
    inspect?.(outcome, index);
    done++;
    report();
    return outcome;
  });
}
