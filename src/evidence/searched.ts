import type { Freeze } from "./ledger.ts";
import type { ParamValue } from "./part.ts";
import type { Results } from "./results.ts";
import type { Trial } from "./trial.ts";

/** An arm's tuning trials with the code that was frozen. An earlier version may have had other parameters. */
export function frozenTuning({ code }: Freeze, trials: Trial[], arm: string): Trial[] {
  return trials.filter((one) => one.phase === "tune" && one.arm === arm && one.hashes.code === code[arm]);
}

export function searchedValues(freeze: Freeze, trials: Trial[]): Results["searched"] {
  return Object.fromEntries(Object.keys(freeze.code).map((arm) => [arm, valuesIn(frozenTuning(freeze, trials, arm))]));
}

function valuesIn(trials: Trial[]): Record<string, ParamValue[]> {
  const values = new Map<string, Set<ParamValue>>();
  for (const { params } of trials)
    for (const [key, value] of Object.entries(params)) values.set(key, (values.get(key) ?? new Set()).add(value));
  return Object.fromEntries([...values].map(([key, all]) => [key, [...all].sort(numbersFirst)]));
}

/** Trials end in any order, which must not show. */
function numbersFirst(a: ParamValue, b: ParamValue): number {
  if (typeof a === "number") return typeof b === "number" ? a - b : -1;
  return typeof b === "number" || JSON.stringify(a) > JSON.stringify(b) ? 1 : -1;
}
