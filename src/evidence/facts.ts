import { hashOf } from "../platform/hash.ts";
import type { Contract } from "./contract.ts";
import type { Results } from "./results.ts";
import { reversed } from "./reversed.ts";

export type Facts = Map<string, number | string | boolean | null>;

/** Escapes as a JSON pointer does, since a data set's name may hold a slash. */
export function factId(...segments: (string | number)[]): string {
  return segments.map((segment) => escaped(String(segment))).join("/");
}

/** Undoes `factId`. */
export function segmentsOf(fact: string): string[] {
  const segments = fact.split("/");
  return fact.includes("~") ? segments.map((one) => one.replaceAll("~1", "/").replaceAll("~0", "~")) : segments;
}

function escaped(segment: string): string {
  return segment.includes("~") || segment.includes("/") ? segment.replaceAll("~", "~0").replaceAll("/", "~1") : segment;
}

/** Every leaf of the results and the contract by its path, the length of every list, each contrast reversed,
 * and the contract's hash. */
export function factsOf(contract: Contract, results: Results): Facts {
  const facts: Facts = new Map();
  collect(facts, "results", results);
  collect(facts, "contract", contract);
  collect(facts, "hashes", { contract: hashOf(contract) });
  for (const [id, result] of Object.entries(results.contrasts))
    collect(facts, factId("reversed", id), reversed(result));
  return facts;
}

function collect(facts: Facts, id: string, value: unknown): void {
  if (value === null || typeof value === "number" || typeof value === "string" || typeof value === "boolean") {
    facts.set(id, value);
    return;
  }
  if (Array.isArray(value)) facts.set(`${id}/length`, value.length);
  for (const [key, inner] of Object.entries(value ?? {})) collect(facts, `${id}/${escaped(key)}`, inner);
}

/** The facts of one stored value, under `root`. */
export function leavesOf(root: string, value: unknown): Facts {
  const facts: Facts = new Map();
  collect(facts, root, value);
  return facts;
}
