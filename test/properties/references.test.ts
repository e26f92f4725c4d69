import { describe, expect } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { readPaths } from "../../src/library/formats/paths.ts";
import { renderBibtex } from "../../src/paper/bibtex.ts";
import { reference } from "../paper/sample.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { sample } from "../support/read-formats.ts";
import { drawPdf } from "../support/sample-pdf.ts";
import { CRASH, damaged, holds, mutated, readOrRefused, textFrom } from "./support.ts";

const [ctx, folder] = [testContext(), temporaryFolder()];

function itemsOf(name: string, content: string | Uint8Array) {
  writeFileSync(join(folder, name), content);
  return Array.fromAsync(readPaths(ctx, [join(folder, name)]));
}

const phrase = (words: string[]) =>
  fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 6 }).map((chosen) => chosen.join(" "));
const WORDS = ["Trees", "naïve", "Łódź", "5%", "R&D", "a,b", "x;y", '"so"', "it's", "(k)", "[1]", "@home", "α", "#1"];
const works = fc.array(
  fc.record({
    title: phrase(WORDS),
    names: fc.array(
      fc.tuple(fc.constantFrom("Ada", "Bo J.", "Zoë"), fc.constantFrom("Sample", "O'Mock", "Núñez-Test")),
      {
        minLength: 1,
        maxLength: 3,
      },
    ),
    year: fc.integer({ min: 1900, max: 2099 }),
  }),
  { minLength: 1, maxLength: 3 },
);
type Work = (typeof works extends fc.Arbitrary<infer T> ? T : never)[number] & { key: string };

const inverted = ({ names }: Work) => names.map(([given, family]) => `${family}, ${given}`);
const authorsOf = ({ names }: Work) => names.map((name) => name.join(" "));
const csl = ({ key, title, names, year }: Work) => ({
  ...{ id: key, type: "article-journal", title, issued: { "date-parts": [[year]] } },
  author: names.map(([given, family]) => ({ given, family })),
});
const xml = (tag: string, text: unknown) => `<${tag}>${Bun.escapeHTML(String(text))}</${tag}>`;
const row = (cells: unknown[]) => `${cells.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join()}\n`;
const tags = (work: Work) => [`ID  - ${work.key}`, `TI  - ${work.title}`, `PY  - ${work.year}`];
const paper = ({ key, title, year, names }: Work, at: number) =>
  `<paper id="${at}">${xml("bibkey", key)}${xml("title", title)}${xml("year", year)}${names
    .map(([given, family]) => `<author>${xml("first", given)}${xml("last", family)}</author>`)
    .join("")}</paper>\n`;

const WRITERS: Record<string, (all: Work[]) => string> = {
  bib: (all) => renderBibtex(all.map((work) => reference(work.key, { ...work, authors: authorsOf(work) }))),
  ris: (all) =>
    all
      .map((work) =>
        ["TY  - JOUR", ...tags(work), ...inverted(work).map((name) => `AU  - ${name}`), "ER  - \n"].join("\n"),
      )
      .join(""),
  json: (all) => JSON.stringify(all.map(csl), null, 2),
  jsonl: (all) => all.map((work) => `${JSON.stringify(csl(work))}\n`).join(""),
  csv: (all) =>
    [["Key", "Item Type", "Title", "Author", "Year"]]
      .concat(all.map((work) => [work.key, "journalArticle", work.title, inverted(work).join("; "), `${work.year}`]))
      .map(row)
      .join(""),
  xml: (all) => `<collection id="2020.test"><volume id="1">\n${all.map(paper).join("")}</volume></collection>\n`,
};
const ENCODINGS: ((text: string) => string | Uint8Array)[] = [
  (text) => text,
  (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  (text) => gzipSync(text),
];

describe("works read back as they were written, in any encoding", () => {
  for (const [ending, write] of Object.entries(WRITERS)) {
    holds(
      ending,
      fc.tuple(works, fc.constantFrom(...ENCODINGS)),
      async ([drawn, encode]) => {
        const all = drawn.map((work, at) => ({ ...work, key: `key${at}` }));
        expect(await itemsOf(`works.${ending}`, encode(write(all)))).toMatchObject(
          all.map((work) => ({
            work: { key: work.key, title: work.title, year: work.year, authors: authorsOf(work) },
          })),
        );
      },
      { runs: 15 },
    );
  }
});

holds(
  "no title can end its BibTeX entry, or start another",
  textFrom([...'\\{}$%#&_^~"@,= a', "@misc{b,", "\n"], 10).map((middle) => `x${middle}x`),
  async (title) => {
    const items = await itemsOf("ours.bib", renderBibtex([reference("a", { title, year: 2001 }), reference("z")]));
    expect(items).toMatchObject([{ work: { key: "a", year: 2001 } }, { work: { key: "z" } }]);
  },
);

const NOTE =
  "---\ntitle: Trees: a note\nauthors: [Ada Sample, {name: Bo}]\ndate: 2020-01-02\ntags: a\n---\n# Trees\n\nWe *bag* them, [see](x).\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n<h2>More</h2>\n\n```py\nx = 1\n```\n";
const SYNTAX = [
  ...["@string{", "@article{a,", "crossref = {", "title = ", " # ", " and ", "\\url{", "\\frac", "\\char", "\\'"],
  ...[
    "TY  - ",
    "ER  - ",
    "AU  - ",
    '"title": ',
    '"author": ',
    "[[",
    "<paper>",
    "</title>",
    "&#x",
    "&amp;",
    "---",
    "+++",
  ],
];

async function expectWorksOrProblems(name: string, content: string | Uint8Array): Promise<void> {
  for (const item of (await readOrRefused(() => itemsOf(name, content))) ?? []) {
    expect(item.place).toContain(name);
    if ("problem" in item) expect(item.problem).not.toMatch(CRASH);
    else {
      const { title, authors, year = 2000 } = item.work;
      for (const text of [title, ...authors]) expect(text).toMatch(/^[^\p{Cc}]+$/u);
      expect(Number.isInteger(year)).toBe(true);
    }
  }
}

describe("a file that was spoilt gives works and problems", () => {
  const names = "sample.bib sample.ris sample.json sample.jsonl sample.csv anthology.xml arxiv-snapshot.jsonl";
  const files = { ...Object.fromEntries(names.split(" ").map((name) => [name, sample(name)])), "note.md": NOTE };
  for (const [name, text] of Object.entries(files))
    holds(name, mutated([text], SYNTAX), (spoilt) => expectWorksOrProblems(name, spoilt), { runs: 40 });

  holds("gzip", damaged(gzipSync(sample("sample.ris"))), (bytes) => expectWorksOrProblems("works.ris.gz", bytes), {
    runs: 30,
  });

  const placed = fc.tuple(
    fc.constantFrom(
      "Abstract",
      "1 Introduction",
      "References",
      "Ada Sample, Bo Test",
      "[1] A.",
      "bag-",
      "We bag trees.",
    ),
    ...[fc.integer({ min: 0, max: 600 }), fc.integer({ min: 0, max: 800 }), fc.integer({ min: 0, max: 30 })],
  ) as fc.Arbitrary<[string, number, number, number]>;
  holds(
    "a PDF with its text anywhere",
    fc.array(fc.array(placed, { maxLength: 30, size: "max" }), { minLength: 1, maxLength: 2 }),
    (pages) => expectWorksOrProblems("paper.pdf", drawPdf(pages)),
    { runs: 10 },
  );
});
