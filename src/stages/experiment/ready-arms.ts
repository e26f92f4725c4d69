import { AGENT_BUDGET, type Arm } from "../../evidence/contract.ts";
import { versionsScored } from "../../evidence/development.ts";
import { beforeUnsealing } from "../../evidence/ledger.ts";
import { methodFile } from "../artifacts.ts";
import { isFreeCode } from "../planning/arms.ts";
import type { Study } from "../study.ts";
import { withRepairs } from "./free-code/repair.ts";
import { writeFreeCode } from "./free-code/write.ts";
import { matchVariants } from "./matching.ts";
import { firstTrials, Method, recipeOrFile } from "./methods.ts";
import { runTrials } from "./trials.ts";
import { type Cell, tune } from "./tuning.ts";
import type { Work } from "./work.ts";

function adopt({ study, methods }: Work, arm: Arm, method: Method): void {
  study.write(methodFile(arm.name), method.source);
  methods.set(arm.name, method);
}

/** Arms differ a hundredfold in cost, so the time left means little until each has run. */
export async function timeMethods(work: Work): Promise<void> {
  const { study, bench, contract } = work;
  const plans = [];
  for (const arm of contract.arms.filter((one) => !isFreeCode(one))) {
    const method = await recipeOrFile(study, bench, contract, arm);
    adopt(work, arm, method);
    plans.push(...firstTrials(contract, arm, method));
  }
  await runTrials(
    study,
    bench,
    "Timing the methods",
    plans.toSorted((a, b) => a.dataset.localeCompare(b.dataset)),
  );
}

export async function writeCode(work: Work, arms: Arm[]): Promise<void> {
  const { study, bench, contract, methods } = work;
  for (const arm of arms) {
    if (arm.method.kind !== "code" || methods.has(arm.name)) continue;
    const { description } = arm.method;
    const commission = { bench, contract, arm, description, others: methods };
    const step = {
      name: `code-${arm.name}`,
      title: `Writing the code of ${arm.label}`,
      output: Method,
      run: (inner: Study) => writeFreeCode(inner, commission),
    };
    const budget = contract.budget.agent ?? AGENT_BUDGET;
    const written = await study.step(step, { description, interface: bench.protocol.interface, budget });
    adopt(work, arm, await withRepairs(study, commission, written));
  }
}

/** A repair after unsealing earns the other arms nothing, or it would replace sealed scores that have been seen. */
export async function matchFreeCode({ study, bench, contract, methods }: Work): Promise<void> {
  const events = beforeUnsealing(study.ledger.events());
  const versions = contract.arms.filter(isFreeCode).map(({ name }) => versionsScored(events, name));
  const extra = Math.max(0, ...versions) - 1;
  if (extra < 1) return;
  for (const arm of contract.arms.filter((one) => !isFreeCode(one) && one.shownAs !== "dummy")) {
    const method = methods.get(arm.name);
    if (method) methods.set(arm.name, await matchVariants(study, bench, contract, arm, method, extra));
  }
}

export async function tuneArms(
  { study, bench, contract, methods }: Work,
  arms: Arm[],
  datasets = contract.datasets.map(({ name }) => name),
): Promise<Cell[]> {
  const cells: Cell[] = [];
  for (const arm of arms) {
    const method = methods.get(arm.name);
    if (method) cells.push(...(await tune(study, bench, contract, arm, method, datasets)));
  }
  return cells;
}
