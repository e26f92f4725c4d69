import { z } from "zod";
import { analyse } from "../../evidence/analyse.ts";
import { AGENT_BUDGET, type Arm, type Contract, type Item } from "../../evidence/contract.ts";
import { versionsScored } from "../../evidence/development.ts";
import { primaryContrasts } from "../../evidence/grid.ts";
import { beforeUnsealing, type Sizing } from "../../evidence/ledger.ts";
import type { Results } from "../../evidence/results.ts";
import { findProtocol } from "../../lab/protocols.ts";
import { Failure } from "../../platform/errors.ts";
import { hashOf } from "../../platform/hash.ts";
import { FILES, methodFile, writeJson } from "../artifacts.ts";
import { examineTrials } from "../checks/examine.ts";
import { availableDatasets } from "../datasets.ts";
import { lastOf } from "../ledger.ts";
import { isFreeCode } from "../planning/arms.ts";
import { readContract } from "../planning/planning.ts";
import type { StageOutcome, Study } from "../study.ts";
import { hasEffect } from "./effectiveness.ts";
import { withRepairs } from "./free-code/repair.ts";
import { writeFreeCode } from "./free-code/write.ts";
import { enlist, freezeAndUnseal, pilot, register, sizingAsUnsealed } from "./freezing.ts";
import { fitContract, fitSizing } from "./hours.ts";
import { matchVariants } from "./matching.ts";
import { firstTrials, Method, recipeOrFile } from "./methods.ts";
import { type Bench, clearCheckpoints, datasetNamed, runTrials } from "./trials.ts";
import { type Cell, levelsOf, tune, withSeeds } from "./tuning.ts";

/** What the items build up. It is rebuilt from the ledger on every run, which costs no trial twice. */
interface Work {
  study: Study;
  contract: Contract;
  bench: Bench;
  methods: Map<string, Method>;
  cells: Cell[];
  seeds: number;
  /** Whether the effectiveness check found an effect for the ablations to explain. */
  explains: boolean;
  /** As last measured. Whatever runs trials after that measures again. */
  results?: Results;
  /** Where the checks on the pilot send the study, with the data still sealed. */
  back?: StageOutcome;
}

const WALK: Record<Item["category"], (work: Work, item: Item) => Promise<void>> = {
  async environment(work) {
    const { study, contract, bench } = work;
    for (const { name, hash } of [...contract.datasets, ...contract.reserve]) {
      if (datasetNamed(bench, name).hash === hash) continue;
      throw new Failure(`The data set ${name} has changed since the plan was made.`, "Start a new study.");
    }
    recordEnvironment(work);
    await timeMethods(work);
    await readClock(work, "timings");
    work.contract = await fitContract(study, bench, contract);
    bench.expectedTrials = expectedTrials(work.contract);
  },

  async baseline(work, item) {
    await writeCode(work, armsOf(work, item));
    await tuneArms(work, armsOf(work, item));
  },

  async main(work) {
    const { study, contract, bench } = work;
    await writeCode(work, contract.arms);
    await study.restModel();
    await matchFreeCode(work);
    const cells = await tuneArms(work, contract.arms);
    const size = await pilot(study, bench, contract, cells);
    work.back = lastOf(study, "unseal") ? undefined : examineTrials(study, contract);
    if (work.back) return;
    await readClock(work, "pilot");
    const sizing = sizingAsUnsealed(study, contract) ?? (await fitSizing(study, bench, contract, size));
    bench.expectedTrials = expectedTrials(contract, sizing);
    work.cells = [...cells, ...(await tuneArms(work, contract.arms, enlist(study, contract, sizing)))];
    work.seeds = sizing.seeds;
    recordEnvironment(work);
    freezeAndUnseal(study, bench, contract, work.methods, work.cells, sizing);
    await commit(work, "freeze", "Freezing the arms");
    await runSealed(
      work,
      "Running the grid",
      contract.arms.filter(({ role }) => role !== "ablation"),
    );
  },

  async effectiveness(work) {
    work.explains = hasEffect(work.contract, measure(work));
  },

  async analysis(work, item) {
    if (!work.explains) return;
    await runSealed(work, "Running the ablations", armsOf(work, item));
    measure(work);
  },
};

/** A send-back repeats nothing but the repair that it asks for, and the trials of the repaired code. */
export async function experiment(sentBack: Study): Promise<StageOutcome> {
  const study = sentBack.atAttempt(0);
  const contract = readContract(study);
  const protocol = findProtocol(study.settings, contract.question.protocol);
  const bench: Bench = {
    protocol,
    executor: await study.executor(protocol),
    datasets: await availableDatasets(study, protocol),
    condition: contract.condition,
    maxRows: contract.budget.maxRows,
    metrics: contract.metrics.map(({ name }) => name),
    guarded: contract.arms.some(isFreeCode),
    expectedTrials: expectedTrials(contract),
  };
  const work: Work = { study, contract, bench, methods: new Map(), cells: [], seeds: 0, explains: false };
  register(study, contract);
  await commit(work, "register", "Registering the contract");
  for (const item of contract.items) {
    await WALK[item.category](work, item);
    if (work.back) return work.back;
    await commit(work, `item-${item.id}`, `Done: ${item.title}`);
  }
  await bench.executor.rest?.();
  clearCheckpoints(study);
  const results = work.results ?? measure(work);
  return examineTrials(study, work.contract, results) ?? { next: "done", verdict: results.verdict };
}

function armsOf({ contract }: Work, item: Item): Arm[] {
  return contract.arms.filter(({ name }) => item.arms.includes(name));
}

function recordEnvironment({ study, bench: { protocol, executor }, methods }: Work): void {
  const overlays = [...methods].flatMap(([arm, { overlay }]) => (overlay ? [[arm, overlay]] : []));
  writeJson(study, FILES.environment, {
    ...executor.environment,
    protocol: { name: protocol.name, hash: protocol.hash },
    overlays: overlays.length > 0 ? Object.fromEntries(overlays) : undefined,
  });
}

function adopt({ study, methods }: Work, arm: Arm, method: Method): void {
  study.write(methodFile(arm.name), method.source);
  methods.set(arm.name, method);
}

/** Arms differ a hundredfold in cost, so the time left means little until each has run. */
async function timeMethods(work: Work): Promise<void> {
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

async function writeCode(work: Work, arms: Arm[]): Promise<void> {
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
async function matchFreeCode({ study, bench, contract, methods }: Work): Promise<void> {
  const events = beforeUnsealing(study.ledger.events());
  const versions = contract.arms.filter(isFreeCode).map(({ name }) => versionsScored(events, name));
  const extra = Math.max(0, ...versions) - 1;
  if (extra < 1) return;
  for (const arm of contract.arms.filter((one) => !isFreeCode(one) && one.shownAs !== "dummy")) {
    const method = methods.get(arm.name);
    if (method) methods.set(arm.name, await matchVariants(study, bench, contract, arm, method, extra));
  }
}

async function tuneArms(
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

/** A study's running time is brought up to date by a commit. */
async function readClock(work: Work, name: string): Promise<void> {
  if (work.study.settings.hours !== undefined) await commit(work, name, `Recording the ${name}`);
}

async function runSealed({ study, bench, cells, seeds }: Work, label: string, arms: Arm[]): Promise<void> {
  const own = cells.filter((cell) => arms.some(({ name }) => name === cell.arm));
  const byData = own.toSorted((a, b) => a.dataset.localeCompare(b.dataset));
  await runTrials(study, bench, label, withSeeds(byData, "sealed", seeds));
}

function measure(work: Work): Results {
  work.results = analyse(work.contract, [...work.study.ledger.events()]);
  writeJson(work.study, FILES.results, work.results);
  return work.results;
}

/** The ledger is the journal of trials, so this step has nothing to do but be committed. */
async function commit({ study, contract }: Work, name: string, title: string): Promise<void> {
  await study.step({ name, title, output: z.null(), run: async () => null }, { contract: hashOf(contract) });
}

function expectedTrials(contract: Contract, sizing?: Sizing): number {
  const { seeds, datasets } = sizing ?? { seeds: contract.budget.minSeeds, datasets: contract.datasets };
  const cells = contract.arms.reduce((sum, arm) => sum + levelsOf(contract, arm).length, 0);
  const piloted = new Set(primaryContrasts(contract).flatMap(({ a, b }) => [hashOf(a), hashOf(b)])).size;
  return datasets.length * (cells * (contract.budget.tuning + seeds) + piloted * contract.budget.pilotSeeds);
}
