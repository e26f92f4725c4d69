import type { Contract, Contrast } from "./contract.ts";
import { factId, segmentsOf } from "./facts.ts";
import { primaryContrasts, primaryLevel } from "./grid.ts";
import type { Event } from "./ledger.ts";
import type { Results } from "./results.ts";
import type { Trial } from "./trial.ts";

/** The keys of trials, under names that are paths. A name stands for itself and for every set under it. */
export type TrialSets = Record<string, string[]>;

/**
 * `sealed/ARM/LEVEL/DATASET` holds the trials that the last freeze counts, and `superseded/ARM` the other sealed ones.
 * The rest are in `PHASE/ARM`. A trial that failed is also in `failed/PHASE/ARM/CAUSE`.
 */
export function trialSets(events: readonly Event[]): TrialSets {
  const frozen = new Set(events.findLast((event) => event.type === "freeze")?.trials);
  const namesOf = ({ key, phase, arm, level, dataset, outcome }: Trial): string[] => [
    phase !== "sealed"
      ? factId(phase, arm)
      : frozen.has(key)
        ? factId(phase, arm, level, dataset)
        : factId("superseded", arm),
    ...(outcome.status === "failed" ? [factId("failed", phase, arm, outcome.cause)] : []),
  ];
  const named = events.flatMap((event) =>
    event.type === "trial" ? namesOf(event.trial).map((name) => ({ name, key: event.trial.key })) : [],
  );
  const sets = [...Map.groupBy(named, ({ name }) => name)].sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(sets.map(([name, all]) => [name, [...new Set(all.map(({ key }) => key))].sort()]));
}

export function isUnder(set: string, name: string): boolean {
  return set.startsWith(name) && (set.length === name.length || set[name.length] === "/");
}

/** The sets that each name stands for. */
export type SetIndex = Map<string, string[]>;

export function indexSets(sets: TrialSets): SetIndex {
  const pairs = Object.keys(sets).flatMap((set) => namesOver(set).map((name) => ({ name, set })));
  return new Map([...Map.groupBy(pairs, ({ name }) => name)].map(([name, all]) => [name, all.map(({ set }) => set)]));
}

/** The widest first, and its own last. */
function namesOver(set: string): string[] {
  return set.split("/").map((_, index, path) => path.slice(0, index + 1).join("/"));
}

export function setsUnder(names: string[], index: SetIndex): Set<string> {
  return new Set([...new Set(names)].flatMap((name) => index.get(name) ?? []));
}

/** The names of the sets that these facts are computed from, with none that another covers. The contract's facts have none. */
export function trialsBehind(facts: string[], contract: Contract, results: Results, index: SetIndex): string[] {
  const behind = setsUnder(
    facts.flatMap((fact) => sourcesOf(fact, contract, results, index)),
    index,
  );
  const isWhole = (name: string): boolean => index.get(name)?.every((set) => behind.has(set)) === true;
  const widest: string[] = [];
  for (const set of behind) {
    if (!widest.some((name) => isUnder(set, name))) widest.push(namesOver(set).find(isWhole) ?? set);
  }
  return widest.sort();
}

function sourcesOf(fact: string, contract: Contract, results: Results, index: SetIndex): string[] {
  const [root, ...rest] = segmentsOf(fact);
  if (root !== "results" && root !== "reversed") return [];
  const [field, first = "", second = "", third = "", fourth, fifth] =
    root === "reversed" ? ["contrasts", ...rest] : rest;
  const sealed = (arm: string, level: string, dataset?: string) =>
    factId("sealed", arm, level, ...(dataset ? [dataset] : []));
  const sides = (contrasts: Contrast[], dataset?: string) =>
    contrasts.flatMap(({ a, b }) => [a, b]).map(({ arm, level }) => sealed(arm, level, dataset));
  const primary = primaryLevel(contract);
  switch (field) {
    case "scores":
      return [sealed(third, second, fourth === "byDataset" ? fifth : undefined)];
    case "contrasts":
      return sides(
        contract.contrasts.filter(({ id }) => id === first),
        second === "byDataset" ? third : undefined,
      );
    case "superseded":
      return [factId("superseded", first)];
    case "verdict":
    case "ranking":
    case "crossings":
      return sides(primaryContrasts(contract));
    case "cost":
      return [sealed(first, primary), ...(second === "relative" ? sides(primaryContrasts(contract).slice(0, 1)) : [])];
    case "curves":
      return [sealed(second, primary, first)];
    case "params":
      return [sealed(first, third, second), factId("tune", first)];
    case "sizes":
      return contract.arms.map(({ name }) => sealed(name, second, first));
    case "tried":
    case "searched":
    case "development":
      return [factId("tune", first)];
    case "sizing":
      return first === "datasets" ? [] : ["pilot"];
    case "failures":
      return results.failures
        .slice(Number(first), Number(first) + 1)
        .map(({ phase, arm, cause }) => factId("failed", phase, arm, cause));
    case "trials":
      if (first === "byPhase") return second === "sealed" ? [second, "superseded"] : [second];
      return first === "failed" ? ["failed"] : [...index.keys()].filter((name) => !isUnder(name, "failed"));
    default:
      return [];
  }
}
