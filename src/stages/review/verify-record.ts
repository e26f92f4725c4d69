import { z } from "zod";
import { analyse } from "../../evidence/analyse.ts";
import { Contract } from "../../evidence/contract.ts";
import { type Facts, factsOf, leavesOf } from "../../evidence/facts.ts";
import { formatFact } from "../../evidence/formats.ts";
import { type Event, parseLedger } from "../../evidence/ledger.ts";
import { Document } from "../../paper/document.ts";
import { Failure } from "../../platform/errors.ts";
import { hashOf, sha256 } from "../../platform/hash.ts";
import { FILES, methodFile, parseJson } from "../artifacts.ts";
import { bareCitationsIn, citationsIn, factsIn, supportsIn } from "./mentions.ts";
import { blueprintProblems } from "./verify-blueprint.ts";

type Read = (path: string) => string | undefined;

/** Allows for the last bits of a logarithm on another machine, and for nothing that prints. */
const TOLERANCE = 1e-12;

function same(stored: unknown, computed: unknown): boolean {
  if (typeof stored !== "number" || typeof computed !== "number") return stored === computed;
  return Math.abs(stored - computed) <= TOLERANCE * Math.max(Math.abs(stored), Math.abs(computed)) + 1e-15;
}

function load<T>(read: Read, path: string, schema: z.ZodType<T>): T {
  const text = read(path);
  if (text === undefined) throw new Failure(`${path}: is missing`, "");
  return parseJson(text, schema, `${path}:`);
}

function frozenProblems(read: Read, contract: Contract, events: Event[]): string[] {
  const freeze = events.findLast((event) => event.type === "freeze");
  if (!freeze) return [];
  const frozen = new Set(freeze.trials);
  const trials = events.flatMap((event) =>
    event.type === "trial" && frozen.has(event.trial.key) ? [event.trial] : [],
  );
  return [
    ...(freeze.contract === hashOf(contract) ? [] : [`${FILES.contract}: is not the contract that the ledger froze`]),
    ...Object.entries(freeze.code).flatMap(([arm, hash]) => {
      if (sha256(read(methodFile(arm)) ?? "") !== hash)
        return [`${methodFile(arm)}: is not the code that the ledger froze`];
      const stray = trials.some((trial) => trial.arm === arm && trial.hashes.code !== hash);
      return stray ? [`${FILES.ledger}: a sealed trial of ${arm} ran other code than was frozen`] : [];
    }),
  ];
}

function resultProblems(stored: Facts, computed: Facts): string[] {
  return [...stored]
    .filter(([id, value]) => !same(value, computed.get(id)))
    .map(([id, value]) => `${FILES.results}: ${id} is ${value}, but the ledger gives ${computed.get(id)}`);
}

function documentProblems(document: Document, facts: Facts, events: Event[]): string[] {
  const { references: sources = {}, supports } = events.findLast((event) => event.type === "sources") ?? {};
  const wrongFacts = factsIn(document).flatMap(({ fact, value, format, text }) => {
    if (!facts.has(fact)) return [`it quotes ${fact}, which is no fact`];
    if (!same(value, facts.get(fact))) return [`it gives ${fact} as ${value}, but the ledger gives ${facts.get(fact)}`];
    if (format === undefined || format === "phrase" || text === formatFact(value, format)) return [];
    return [`it prints ${fact} as "${text}", but the ledger gives "${formatFact(value, format)}"`];
  });
  const wrongCitations = citationsIn(document).flatMap((key) => {
    const reference = document.references.find((one) => one.key === key);
    if (!reference) return [`it cites ${key}, which is not among its references`];
    return sources[key] === hashOf(reference) ? [] : [`its reference ${key} is not the one that the ledger recorded`];
  });
  const altered = supportsIn(document).filter((support) => !supports?.includes(hashOf(support)));
  const unsupported = [...(supports ? bareCitationsIn(document) : []), ...altered.map(({ key }) => key)].map(
    (key) => `its citation of ${key} lacks the passage that the ledger recorded`,
  );
  return [...new Set([...wrongFacts, ...wrongCitations, ...unsupported])].map(
    (problem) => `${FILES.document}: ${problem}`,
  );
}

/** Recomputes the results from the ledger, and holds the stored results and the paper's document to them. */
export function recordProblems(read: Read): string[] {
  const { entries, problems } = parseLedger(read(FILES.ledger) ?? "");
  const events = entries.map(({ event }) => event);
  return problems.length > 0 ? problems.map((one) => `${FILES.ledger}: ${one}`) : problemsGiven(events, read);
}

/** For a running study, whose ledger was checked on opening and is held to its hash at every commit. */
export function problemsGiven(events: Event[], read: Read): string[] {
  try {
    const contract = load(read, FILES.contract, Contract);
    const results = analyse(contract, events);
    const facts = factsOf(contract, results);
    const document = load(read, FILES.document, Document);
    return [
      ...frozenProblems(read, contract, events),
      ...resultProblems(
        leavesOf("results", load(read, FILES.results, z.looseObject({ version: z.literal(1) }))),
        facts,
      ),
      ...documentProblems(document, facts, events),
      ...blueprintProblems(read(FILES.blueprint), { contract, results, events, document }),
    ];
  } catch (error) {
    if (error instanceof Failure) return [error.message];
    throw error;
  }
}
