import { analyse } from "../evidence/analyse.ts";
import type { Contract } from "../evidence/contract.ts";
import type { Event } from "../evidence/ledger.ts";
import type { Results } from "../evidence/results.ts";
import { hashOf } from "../platform/hash.ts";
import type { Study } from "./study.ts";

export function lastOf(study: Study, type: Event["type"]): Event | undefined {
  return study.ledger.events().findLast((event) => event.type === type);
}

/** Appends unless it would only repeat the last event of its type, as when a study is resumed. */
export function record(study: Study, event: Event): void {
  if (hashOf(lastOf(study, event.type) ?? null) !== hashOf(event)) study.ledger.append(event);
}

const analysed = new WeakMap<readonly Event[], { key: string; results: Results }>();

/** Three stages ask for the same results. A ledger only grows, and the paper's sources are no part of them. */
export function resultsOf(study: Pick<Study, "ledger">, contract: Contract): Results {
  const events = study.ledger.events();
  const measured = events.filter(({ type }) => type !== "sources");
  const key = hashOf([contract, measured.length]);
  const known = analysed.get(events);
  const results = known?.key === key ? known.results : analyse(contract, measured);
  analysed.set(events, { key, results });
  return results;
}
