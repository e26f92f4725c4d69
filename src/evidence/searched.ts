import type { Freeze } from "./ledger.ts";
import type { ParamValue } from "./part.ts";
import type { Results } from "./results.ts";
import type { Trial } from "./trial.ts";

/** Only trials of the code that was frozen count: an earlier version may have had other parameters. */
export function searchedValues({ code }: Pick<Freeze, "code">, trials: Trial[]): Results["searched"] {
  const tuning = trials.filter(({ phase, arm, hashes }) => phase === "tune" && hashes.code === code[arm]);
  return Object.fromEntries(
    Object.keys(code).map((name) => [name, valuesIn(tuning.filter(({ arm }) => arm === name))]),
  );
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
