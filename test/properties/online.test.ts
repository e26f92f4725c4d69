import { describe, expect } from "bun:test";
import * as fc from "fast-check";
import { itemOf } from "../../src/library/formats/entry.ts";
import { arxiv } from "../../src/library/online/arxiv.ts";
import { openalex } from "../../src/library/online/openalex.ts";
import { semanticScholar } from "../../src/library/online/semantic-scholar.ts";
import type { Results, Service } from "../../src/library/online/service.ts";
import { messageOf } from "../../src/platform/errors.ts";
import { testContext } from "../support/context.ts";
import { answerOf, type SamplePaper, samplePapers } from "../support/fake-literature.ts";
import { CRASH, holds, mutated } from "./support.ts";

const search = { words: ["trees"], size: 10 };
const { settings } = testContext();

const words = fc
  .array(fc.constantFrom("the", "naïve", "R&D", "5%", "it's", '"so"', "中", "constructor", "1"), {
    maxLength: 12,
  })
  .map((chosen) => ["Pruned", ...chosen, "trees"].join(" "));
const name = fc.constantFrom("Ada Sample", "Bo Åberg-Example", "Zoë O'Test");
const paper = fc.record({
  title: words,
  abstract: words,
  authors: fc.uniqueArray(name, { minLength: 1 }),
  year: fc.integer({ min: 1950, max: 2025 }),
});

const SYNTAX = [
  "null",
  "[]",
  "{}",
  '"a":',
  "-1",
  "1.5",
  "<entry>",
  "</entry>",
  "<![CDATA[",
  "&#0;",
  "&amp;",
  "\\u0000",
];
const SERVICES = { arxiv, openalex, "semantic-scholar": semanticScholar };

/** A reply that is not as documented may throw, but not by a crash. */
function parsed(service: Service, body: string): Results | undefined {
  try {
    return service.parse(body, search);
  } catch (error) {
    expect(messageOf(error)).not.toMatch(CRASH);
    return undefined;
  }
}

const itemsOf = (results?: Results) =>
  (results?.entries ?? []).flatMap((entry) => (entry ? itemOf("result", entry) : []));

for (const source of ["arxiv", "openalex", "semantic-scholar"] as const) {
  const service = SERVICES[source];
  const replyWith = (papers: SamplePaper[]) => answerOf(source, papers, service.request(settings, search).url).text();
  const valid = await replyWith(samplePapers(2));

  describe(`a reply of ${service.name}`, () => {
    holds("gives its papers as they were written", fc.array(paper, { maxLength: 4 }), async (papers) => {
      const items = itemsOf(service.parse(await replyWith(papers), search));
      expect(items).toMatchObject(papers.map((work) => ({ work })));
    });

    holds(
      "that was spoilt is refused, or gives works and problems",
      mutated([valid], SYNTAX),
      (body) => {
        for (const item of itemsOf(parsed(service, body))) {
          if ("problem" in item) expect(item.problem).not.toMatch(CRASH);
          else for (const text of [item.work.title, ...item.work.authors]) expect(text).toMatch(/^[^\p{Cc}]+$/u);
        }
      },
      { runs: 300 },
    );
  });
}
