import type { Contract } from "../../evidence/contract.ts";
import { type Facts, factsOf } from "../../evidence/facts.ts";
import { Grid, type Side } from "../../evidence/grid.ts";
import { type Freeze, unsealedFreeze } from "../../evidence/ledger.ts";
import type { Metric } from "../../evidence/measures.ts";
import type { Results } from "../../evidence/results.ts";
import type { Trial } from "../../evidence/trial.ts";
import { type Ledger, ledgerOf, resultsOf } from "../ledger.ts";
import type { OpenStudy } from "../workspace.ts";

/** What a study's facts are computed from, and the words that it has for things. */
export class Basis {
  readonly facts: Facts;
  /** As the results count them: each once, but a failure still counts after a retry has succeeded. */
  readonly trials: Trial[];
  readonly freeze: Freeze;
  private readonly grid: Grid;

  constructor(
    readonly contract: Contract,
    readonly results: Results,
    readonly ledger: Ledger,
  ) {
    this.facts = factsOf(contract, results);
    this.trials = [
      ...new Map(ledger.trials.map((one) => [`${one.phase} ${one.outcome.status} ${one.key}`, one])).values(),
    ];
    this.freeze = ledger.events.findLast((event) => event.type === "freeze") as Freeze;
    this.grid = this.gridOf(this.freeze);
  }

  /** The trials that count for these arms at these levels, on one data set or on all. */
  sealed(sides: Side[], dataset?: string, grid = this.grid): Trial[] {
    const datasets = dataset === undefined ? grid.datasets : [dataset];
    return [...new Set(sides.flatMap((side) => datasets.flatMap((name) => grid.trials(side, name))))];
  }

  /** Those that counted when the data was unsealed. */
  firstSealed(side: Side): Trial[] {
    return this.sealed([side], undefined, this.gridOf(unsealedFreeze(this.ledger.events) ?? this.freeze));
  }

  arm(name: string | undefined): string {
    return this.contract.arms.find((arm) => arm.name === name)?.label ?? String(name);
  }

  /** Empty in a study with no condition. */
  level(name: string | undefined): string {
    return this.contract.condition?.levels.find((level) => level.name === name)?.label ?? "";
  }

  side({ arm, level }: Side): string {
    return this.level(level) ? `${this.arm(arm)} with ${this.level(level)}` : this.arm(arm);
  }

  metric(name: string | undefined): Metric {
    return this.contract.metrics.find((metric) => metric.name === name) ?? this.contract.metrics[0];
  }

  private gridOf({ trials: keys, sizing }: Freeze): Grid {
    const frozen = new Set(keys);
    const counted = this.ledger.trials.filter(({ phase, key }) => phase === "sealed" && frozen.has(key));
    return new Grid(counted, sizing.datasets, sizing.seeds);
  }
}

const known = new WeakMap<Results, Basis>();

/** Undefined until the arms are frozen. */
export async function basisOf(study: OpenStudy): Promise<Basis | undefined> {
  const analysed = await resultsOf(study);
  if (!analysed) return undefined;
  const { contract, results } = analysed;
  if (!known.has(results)) known.set(results, new Basis(contract, results, await ledgerOf(study)));
  return known.get(results);
}
