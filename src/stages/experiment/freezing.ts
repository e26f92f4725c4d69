import type { Contract } from "../../evidence/contract.ts";
import { levelNames, primaryContrasts } from "../../evidence/grid.ts";
import { type Event, type Sizing, unsealedFreeze } from "../../evidence/ledger.ts";
import { sizeStudy } from "../../evidence/sizing.ts";
import { listed } from "../../evidence/words.ts";
import { configurations } from "../../lab/tuning.ts";
import { hashOf, sha256 } from "../../platform/hash.ts";
import { isFallBack } from "../ideation/runner-up.ts";
import { lastOf, record } from "../ledger.ts";
import { splitAt } from "../splits.ts";
import type { Study } from "../study.ts";
import type { Method } from "./methods.ts";
import { type Bench, datasetNamed, keyOf, runTrials } from "./trials.ts";
import { type Cell, withSeeds } from "./tuning.ts";
import { twinsIn } from "./twins.ts";

const EDITED = "The plan, or what it rests on, was edited.";
const RUNNER_UP =
  "A method of the chosen direction could not be made to run, or failed a check, so the runner-up was taken.";

/** Once, however often the study is resumed. */
export function amend(study: Study, amendment: Omit<Extract<Event, { type: "amendment" }>, "type">): void {
  const event = { type: "amendment" as const, ...amendment };
  const earlier = study.ledger.events().filter(({ type }) => type === "amendment");
  if (!earlier.some((one) => hashOf(one) === hashOf(event))) study.ledger.append(event);
}

export function register(study: Study, contract: Contract): void {
  const hash = hashOf(contract);
  const earlier = lastOf(study, "contract");
  const last = study.ledger.events().at(-1);
  const announced = last?.type === "amendment" && last.contract === hash;
  if (earlier?.type === "contract" && earlier.hash !== hash && !announced) {
    const when = lastOf(study, "unseal") ? "after" : "before";
    const change = `The contract was replaced ${when} the data was unsealed.`;
    const explained = study.ledger.events().filter((event) => event.type === "amendment" && event.reason === RUNNER_UP);
    const reason = study.sentBack("ideation").filter(isFallBack).length > explained.length ? RUNNER_UP : EDITED;
    study.ledger.append({ type: "amendment", change, reason });
  }
  record(study, { type: "contract", hash });
}

export async function sealedItems(
  study: Study,
  bench: Bench,
  contract: Contract,
): Promise<Record<string, Record<string, number>>> {
  const items: Record<string, Record<string, number>> = {};
  for (const { name } of [...contract.datasets, ...contract.reserve]) {
    const byLevel: Record<string, number> = {};
    for (const level of levelNames(contract)) {
      const split = await splitAt(study, bench.protocol, datasetNamed(bench, name), bench.condition, level);
      byLevel[level] = split.sealedRows;
    }
    items[name] = byLevel;
  }
  return items;
}

function pilotCells(contract: Contract, cells: Cell[]): Cell[] {
  const sides = primaryContrasts(contract).flatMap(({ a, b }) => [a, b]);
  return cells.filter((cell) => sides.some(({ arm, level }) => arm === cell.arm && level === cell.level));
}

/** Runs the pilot. Gives the size that it calls for, under this contract or one with fewer seeds or no reserve. */
export async function pilot(
  study: Study,
  bench: Bench,
  contract: Contract,
  cells: Cell[],
): Promise<(contract: Contract) => Sizing> {
  const plans = withSeeds(pilotCells(contract, cells), "pilot", contract.budget.pilotSeeds);
  const trials = await runTrials(study, bench, "Piloting", plans);
  const items = await sealedItems(study, bench, contract);
  return (allowed) => sizeStudy(allowed, trials, items);
}

/** Once sealed scores exist, repaired code is measured on the seeds and data sets that were fixed without them. */
export function sizingAsUnsealed(study: Study, contract: Contract): Sizing | undefined {
  const freeze = unsealedFreeze(study.ledger.events());
  return freeze?.contract === hashOf(contract) ? freeze.sizing : undefined;
}

/** The reserve data sets that the power needs, which join by an amendment. */
export function enlist(study: Study, contract: Contract, sizing: Sizing): string[] {
  const added = sizing.datasets.slice(contract.datasets.length);
  if (added.length > 0) {
    const change = `Before unsealing, ${listed(added)} joined the study from the reserve list.`;
    amend(study, { change, reason: "The pilot showed too little power without more data." });
  }
  return added;
}

function unlessEmpty<T extends object>(value: T): T | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}

/** Fixes every arm and every sealed trial, and only then opens the sealed rows. */
export function freezeAndUnseal(
  study: Study,
  bench: Bench,
  contract: Contract,
  methods: Map<string, Method>,
  cells: Cell[],
  sizing: Sizing,
): void {
  const perArm = <T>(of: (method: Method) => T | undefined): Record<string, T> =>
    Object.fromEntries(
      [...methods].flatMap(([arm, method]) => {
        const value = of(method);
        return value === undefined ? [] : [[arm, value]];
      }),
    );
  record(study, {
    type: "freeze",
    contract: hashOf(contract),
    code: perArm(({ source }) => sha256(source)),
    tried: perArm(({ space }) => configurations(space, contract.budget.tuning).length),
    sizing,
    trials: withSeeds(cells, "sealed", sizing.seeds).map((plan) => keyOf(bench, plan)),
    development: unlessEmpty(perArm(({ development }) => development)),
    overlays: unlessEmpty(perArm(({ overlay }) => overlay?.packages)),
    twins: unlessEmpty(
      twinsIn(
        contract,
        perArm(({ source }) => source),
      ),
    ),
  });
  if (lastOf(study, "unseal")) return;
  const used = [...contract.datasets, ...contract.reserve].filter(({ name }) => sizing.datasets.includes(name));
  study.ledger.append({ type: "unseal", earlierStudies: study.unseal(used.map(({ sealedHash }) => sealedHash)) });
}
