import type { Freeze } from "../../evidence/ledger.ts";
import type { Trial } from "../../evidence/trial.ts";
import type { Visit } from "../lab.ts";
import type { Ledger } from "../ledger.ts";

/** Empty for any. `status` is `ok`, `failed`, or `superseded`: a sealed trial that the last freeze does not count. */
export type Query = Record<"phase" | "arm" | "dataset" | "level" | "status", string>;

/** What every view of one ledger needs. */
export interface Index {
  /** Each once, in the order in which they ended. */
  trials: Trial[];
  freeze: Freeze | undefined;
  isSuperseded(trial: Trial): boolean;
  /** In the order in which they first appear. */
  seen: Record<"phase" | "arm" | "dataset" | "level", string[]>;
}

const indexes = new WeakMap<Ledger, Index>();

export function indexOf(ledger: Ledger): Index {
  const known = indexes.get(ledger);
  if (known) return known;
  const trials = [...ledger.byKey.values()];
  const freeze = ledger.events.findLast((event) => event.type === "freeze");
  const frozen = new Set(freeze?.trials);
  const seen = (field: keyof Index["seen"]) => [...new Set(trials.map((trial) => trial[field]))];
  const index: Index = {
    trials,
    freeze,
    isSuperseded: ({ phase, key }) => phase === "sealed" && freeze !== undefined && !frozen.has(key),
    seen: { phase: seen("phase"), arm: seen("arm"), dataset: seen("dataset"), level: seen("level") },
  };
  indexes.set(ledger, index);
  return index;
}

export function queryOf(c: Visit): Query {
  const { phase = "", arm = "", dataset = "", level = "", status = "" } = c.req.query();
  return { phase, arm, dataset, level, status };
}

export function isAt(query: Query, { arm, dataset, level }: Pick<Trial, "arm" | "dataset" | "level">): boolean {
  return (
    (!query.arm || query.arm === arm) &&
    (!query.dataset || query.dataset === dataset) &&
    (!query.level || query.level === level)
  );
}

export function selected({ trials, isSuperseded }: Index, query: Query): Trial[] {
  const { phase, status } = query;
  return trials.filter(
    (trial) =>
      isAt(query, trial) &&
      (!phase || trial.phase === phase) &&
      (!status || (status === "superseded" ? isSuperseded(trial) : trial.outcome.status === status)),
  );
}
