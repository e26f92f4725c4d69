import { z } from "zod";
import type { Contract } from "../../evidence/contract.ts";
import type { Event } from "../../evidence/ledger.ts";
import type { Results } from "../../evidence/results.ts";
import { indexSets, setsUnder, trialSets, trialsBehind } from "../../evidence/trial-sets.ts";
import type { Document } from "../../paper/document.ts";
import { blocksOf } from "../../paper/elements.ts";
import { FILES, parseJson } from "../artifacts.ts";
import { factIdsIn, Links } from "../writing/links.ts";

const Stored = z.discriminatedUnion("version", [z.object({ version: z.literal(1) }), Links]);

interface Recomputed {
  contract: Contract;
  results: Results;
  events: Event[];
  document: Document;
}

/** Holds the blueprint's trials to the ledger, and its other links to the document. The first version has no links. */
export function blueprintProblems(
  text: string | undefined,
  { contract, results, events, document }: Recomputed,
): string[] {
  const links = text === undefined ? undefined : parseJson(text, Stored, `${FILES.blueprint}:`);
  if (links?.version !== 2) return [];
  const sets = trialSets(events);
  const wrongSets = Object.keys({ ...sets, ...links.trials }).flatMap((name) => {
    const [stored, recorded] = [new Set(links.trials[name]), new Set(sets[name])];
    return [
      ...[...stored.difference(recorded)]
        .slice(0, 1)
        .map((key) => `its set ${name} has the trial ${key}, which the ledger does not put there`),
      ...[...recorded.difference(stored)].slice(0, 1).map((key) => `its set ${name} lacks the ledger's trial ${key}`),
    ];
  });
  const blocks = new Map(blocksOf(document).flatMap((block) => ("id" in block ? [[block.id, block]] : [])));
  const linked = [
    ...links.claims.map(({ id, facts, trials }) => ({ id, facts, trials })),
    ...links.exhibits.map(({ id, trials }) => ({ id, facts: factIdsIn(blocks.get(id)), trials })),
  ];
  const index = indexSets(sets);
  const wrongTrials = linked.flatMap(({ id, facts, trials }) => {
    const due = trialsBehind(facts, contract, results, index);
    const differing = setsUnder(trials, index).symmetricDifference(setsUnder(due, index));
    const same = differing.size === 0 && trials.every((name) => index.has(name));
    return same
      ? []
      : [`it rests ${id} on ${trials.join(", ") || "no trial"}, but its facts come from ${due.join(", ") || "none"}`];
  });
  const absent = (what: string, named: string[], known: Iterable<string>) =>
    [...new Set(named).difference(new Set(known))].map(
      (name) => `it links to ${name}, which is no ${what} of the paper`,
    );
  const dangling = [
    ...absent(
      "claim",
      links.sections.flatMap(({ claims }) => claims),
      links.claims.map(({ id }) => id),
    ),
    ...absent(
      "figure or table",
      [
        ...[...links.sections, ...links.claims].flatMap(({ exhibits }) => exhibits),
        ...links.exhibits.map(({ id }) => id),
      ],
      blocks.keys(),
    ),
    ...absent(
      "reference",
      links.claims.flatMap(({ references }) => references),
      document.references.map(({ key }) => key),
    ),
  ];
  return [...wrongSets, ...wrongTrials, ...dangling].map((problem) => `${FILES.blueprint}: ${problem}`);
}
