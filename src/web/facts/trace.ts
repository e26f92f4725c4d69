import { segmentsOf } from "../../evidence/facts.ts";
import { formatFact } from "../../evidence/formats.ts";
import { capitalised } from "../../evidence/words.ts";
import type { Document, FactValue } from "../../paper/document.ts";
import { factsIn } from "../../stages/review/mentions.ts";
import type { Basis } from "./basis.ts";
import { contrasts, crossings, ranking, reversed, verdict } from "./comparisons.ts";
import * as course from "./course.ts";
import { entryOf, type Family, type Meaning, scoreOn } from "./meaning.ts";
import { contract, hashes } from "./planned.ts";
import * as measured from "./scores.ts";

type Value = FactValue["value"];
type Quote = ReturnType<typeof factsIn>[number];

const RESULTS: Record<string, Family> = { ...measured, ...course, contrasts, crossings, ranking, verdict };
const TOLERANCE = 1e-12;

/** One fact: what the paper says of it, and what the ledger gives now. */
export interface Fact {
  id: string;
  words: string;
  how: string;
  source: "ledger" | "contract";
  /** Recomputed. Absent if the paper quotes a fact that the study does not have. */
  value?: Value;
  /** Null if the paper does not quote it. A figure stores a value and prints none. */
  paper: { printed: string[]; stored: Value[]; agrees: boolean } | null;
}

export interface Trace extends Required<Pick<Meaning, "trials" | "measure">> {
  fact: Fact;
  related: { id: string; label: string; value: Value }[];
}

const quoted = new WeakMap<Document, Map<string, Quote[]>>();

/** By fact, in the order of the paper. */
export function quotesIn(document: Document): Map<string, Quote[]> {
  const quotes = quoted.get(document) ?? Map.groupBy(factsIn(document), ({ fact }) => fact);
  quoted.set(document, quotes);
  return quotes;
}

/** Undefined for an id that neither the study nor its paper has. */
export function traceOf(basis: Basis, document: Document | undefined, id: string): Trace | undefined {
  const quotes = document && quotesIn(document).get(id);
  const value = basis.facts.get(id);
  if (value === undefined && !quotes) return undefined;
  const { words, how, trials = [], measure = scoreOn(basis.contract.metrics[0]), related = [] } = meaningOf(basis, id);
  const paper = quotes && {
    printed: [...new Set(quotes.flatMap(({ text }) => text || []))],
    stored: [...new Set(quotes.map((quote) => quote.value))],
    agrees: quotes.every((quote) => agrees(quote, value)),
  };
  const source = /^(contract|hashes)\//.test(id) ? "contract" : "ledger";
  return {
    fact: { id, words: capitalised(words), how, source, value, paper: paper ?? null },
    trials,
    measure,
    related: related.flatMap((one) =>
      basis.facts.has(one.id) ? [{ ...one, value: basis.facts.get(one.id) ?? null }] : [],
    ),
  };
}

function meaningOf(basis: Basis, id: string): Meaning {
  if (!basis.facts.has(id)) return { words: id, how: "The paper quotes it, but the study has no such fact." };
  const [root, ...path] = segmentsOf(id);
  const outer = entryOf({ contract, hashes, reversed }, root);
  if (outer) return outer(basis, path);
  return entryOf(RESULTS, path[0])?.(basis, path.slice(1)) ?? { words: id, how: "It is part of the results." };
}

/** As `verify` holds a paper to its ledger. */
function agrees({ value, format, text }: Quote, computed: Value | undefined): boolean {
  const same =
    typeof value === "number" && typeof computed === "number"
      ? Math.abs(value - computed) <= TOLERANCE * Math.max(Math.abs(value), Math.abs(computed)) + 1e-15
      : value === computed;
  return same && (format === undefined || format === "phrase" || text === formatFact(value, format));
}
