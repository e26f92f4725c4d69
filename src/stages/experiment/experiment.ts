import { z } from "zod";
import type { Arm, Contract, Item } from "../../evidence/contract.ts";
import { primaryContrasts } from "../../evidence/grid.ts";
import type { Sizing } from "../../evidence/ledger.ts";
import type { Results } from "../../evidence/results.ts";
import { findProtocol } from "../../lab/protocols.ts";
import { press } from "../../paper/press.ts";
import { Failure } from "../../platform/errors.ts";
import { hashOf } from "../../platform/hash.ts";
import { FILES, writeJson } from "../artifacts.ts";
import { examineTrials } from "../checks/examine.ts";
import { availableDatasets } from "../datasets.ts";
import { lastOf, resultsOf } from "../ledger.ts";
import { isFreeCode } from "../planning/arms.ts";
import { readContract } from "../planning/planning.ts";
import type { StageOutcome, Study } from "../study.ts";
import { hasEffect } from "./effectiveness.ts";
import { enlist, freezeAndUnseal, pilot, register, sizingAsUnsealed } from "./freezing.ts";
import { fitContract, fitSizing } from "./hours.ts";
import { matchFreeCode, timeMethods, tuneArms, writeCode } from "./ready-arms.ts";
import { type Bench, clearCheckpoints, datasetNamed, runTrials } from "./trials.ts";
import { levelsOf, withSeeds } from "./tuning.ts";
import type { Work } from "./work.ts";

const WALK: Record<Item["category"], (work: Work, item: Item) => Promise<void>> = {
  async environment(work) {
    const { study, contract, bench } = work;
    for (const { name, hash } of [...contract.datasets, ...contract.reserve]) {
      if (datasetNamed(bench, name).hash === hash) continue;
      throw new Failure(`The data set ${name} has changed since the plan was made.`, "Start a new study.");
    }
    recordEnvironment(work);
    const needsModel = contract.arms.some(isFreeCode);
    await Promise.all([timeMethods(work), needsModel ? undefined : study.restModel()]);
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
    if (contract.arms.every(({ role }) => role !== "ablation")) await endTrials(work);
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
  await endTrials(work);
  clearCheckpoints(study);
  const results = measure(work);
  return examineTrials(study, work.contract, results) ?? { next: "done", verdict: results.verdict };
}

/** The typesetter may have the memory that the trials held, and no sooner. */
async function endTrials({ bench }: Work): Promise<void> {
  await bench.executor.rest?.();
  press.warm();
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

/** A study's running time is brought up to date by a commit. */
async function readClock(work: Work, name: string): Promise<void> {
  if (work.study.settings.hours !== undefined) await commit(work, name, `Recording the ${name}`);
}

async function runSealed({ study, bench, cells, seeds }: Work, label: string, arms: Arm[]): Promise<void> {
  const own = cells.filter((cell) => arms.some(({ name }) => name === cell.arm));
  const byData = own.toSorted((a, b) => a.dataset.localeCompare(b.dataset));
  await runTrials(study, bench, label, withSeeds(byData, "sealed", seeds));
}

function measure({ study, contract }: Work): Results {
  const results = resultsOf(study, contract);
  writeJson(study, FILES.results, results);
  return results;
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
