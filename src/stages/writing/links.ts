import { z } from "zod";
import { Finding } from "../../evidence/finding.ts";
import type { Event } from "../../evidence/ledger.ts";
import { indexSets, trialSets, trialsBehind } from "../../evidence/trial-sets.ts";
import { type Block, type Document, Sentence } from "../../paper/document.ts";
import { numberingOf } from "../../paper/numbering.ts";
import { citationsIn, factsIn, sentencesIn } from "../review/mentions.ts";
import type { Blueprint } from "./blueprint.ts";
import type { Evidence } from "./evidence.ts";
import { plainText } from "./sentence.ts";

const Names = z.array(z.string());

/** `paper/blueprint.json`. Version 1 had only the facts and citations of each paragraph. */
export const Links = z.object({
  version: z.literal(2),
  sections: z.array(z.object({ title: z.string(), claims: Names, exhibits: Names })),
  /** Each sentence that holds a fact or a citation, once, however often it is said. */
  claims: z.array(
    z.object({
      id: z.string(),
      author: Sentence.shape.author,
      text: z.string(),
      facts: Names,
      trials: Names,
      exhibits: Names,
      references: Names,
    }),
  ),
  /** Figures and tables. Their facts are in the document. */
  exhibits: z.array(z.object({ id: z.string(), name: z.string(), trials: Names })),
  /** What had to give way for the paper to be set. */
  typesetting: z.array(Finding),
  trials: z.record(z.string(), Names),
});
export type Links = z.infer<typeof Links>;

type Exhibit = Extract<Block, { id: string }>;

export const factIdsIn = (content: unknown): string[] => [...new Set(factsIn(content).map(({ fact }) => fact))];

/** What a measured fact is about. A contrast's reading, bounds and reverse are one subject, on a data set or pooled. */
function subjectOf(fact: string): string[] {
  const contrast = /^(?:results\/contrasts|reversed)\/([^/]+(?:\/byDataset\/[^/]+)?)/.exec(fact)?.[1];
  return contrast ? [contrast] : fact.startsWith("results/") ? [fact] : [];
}

export function linksOf(
  { front, opening, sections, appendices }: Blueprint,
  document: Document,
  { contract, results }: Evidence,
  events: readonly Event[],
  typesetting: Finding[] = [],
): Links {
  const trials = trialSets(events);
  const index = indexSets(trials);
  const behind = (facts: string[]) => trialsBehind(facts, contract, results, index);
  const title: Sentence = { author: "harness", inlines: front.title };
  const pageOne = [title, front.notice, front.abstract, front.glance].map((block) => ({ block }));
  const outlines = [{ title: "Page one", entries: [...pageOne, ...opening] }, ...sections, ...appendices];
  const exhibitsOf = (entries: { block: object }[]) =>
    entries.flatMap(({ block }) => ("caption" in block ? [block as Exhibit] : []));
  const exhibits = exhibitsOf(outlines.flatMap(({ entries }) => entries));
  const shows = exhibits.map(({ id, caption: _, ...body }) => ({
    id,
    subjects: new Set(factIdsIn(body).flatMap(subjectOf)),
  }));

  const claims = new Map<string, Links["claims"][number]>();
  const claimOf = (sentence: Sentence): string[] => {
    const [facts, references] = [factIdsIn(sentence), citationsIn(sentence)];
    if (facts.length === 0 && references.length === 0) return [];
    const key = JSON.stringify(sentence);
    const subjects = facts.flatMap(subjectOf);
    const pointed = sentence.inlines.flatMap((inline) => (inline.kind === "ref" ? [inline.target] : []));
    const claim = claims.get(key) ?? {
      id: `claim-${claims.size + 1}`,
      author: sentence.author,
      text: plainText([sentence]).replace(/ +(?=[ ,.;])/g, ""),
      facts,
      trials: behind(facts),
      exhibits: shows
        .filter((one) => pointed.includes(one.id) || subjects.some((subject) => one.subjects.has(subject)))
        .map(({ id }) => id),
      references,
    };
    claims.set(key, claim);
    return [claim.id];
  };
  const linked = outlines.map(({ title, entries }) => {
    const prose = entries.filter(({ block }) => !("caption" in block));
    const own = sentencesIn(prose).flatMap(claimOf);
    return { title, claims: [...new Set(own)], exhibits: exhibitsOf(entries).map(({ id }) => id) };
  });
  const numbering = numberingOf(document);
  return {
    version: 2,
    sections: linked,
    claims: [...claims.values()],
    exhibits: exhibits.map((one) => ({
      id: one.id,
      name: numbering.exhibit(one.id).name,
      trials: behind(factIdsIn(one)),
    })),
    typesetting,
    trials,
  };
}

/** JSON with one line for each section, claim, exhibit and set of trials, which is short and diffs well. */
export function printLinks({ version, trials, ...lists }: Links): string {
  const field = (name: string, [open, close]: string, lines: string[]) =>
    `  "${name}": ${open}${lines.map((line) => `\n    ${line}`).join(",")}\n  ${close}`;
  const fields = [
    `  "version": ${version}`,
    ...Object.entries(lists).map(([name, items]) =>
      field(
        name,
        "[]",
        items.map((item) => JSON.stringify(item)),
      ),
    ),
    field(
      "trials",
      "{}",
      Object.entries(trials).map(([name, keys]) => `${JSON.stringify(name)}: ${JSON.stringify(keys)}`),
    ),
  ];
  return `{\n${fields.join(",\n")}\n}\n`;
}
