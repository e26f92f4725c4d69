import { describe, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as fc from "fast-check";
import { addItems } from "../../src/library/add.ts";
import { aliasesOf } from "../../src/library/browse.ts";
import { removeWorks } from "../../src/library/remove.ts";
import { sameWork } from "../../src/library/same-work.ts";
import { readStarter } from "../../src/library/starter.ts";
import type { Found } from "../../src/library/work.ts";
import type { Context } from "../../src/platform/context.ts";
import { sha256 } from "../../src/platform/hash.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { seeded } from "../support/seeded.ts";
import { add, holding, paper, reading } from "./sample-works.ts";

const starters = readStarter().works.length;
const get = (ctx: Context, key: string) => reading(ctx, (library) => library.get(key));
const bytesOf = ({ settings }: Context) => sha256(readFileSync(join(settings.home, "library.db")));

type Pair = [what: string, first: Partial<Found>, second: Partial<Found>];
const preprint = { type: "misc", venue: "arXiv" } as const;

describe("duplicates", () => {
  test.each<Pair>([
    ["a DOI in another case", { doi: "10.5555/ABC" }, { doi: "10.5555/abc", title: "Pebbles, Sorted" }],
    ["a DOI in a link", { doi: "10.5555/abc" }, { url: "https://doi.org/10.5555/abc", title: "Pebbles" }],
    ["an arXiv DOI", { arxiv: "2001.00001" }, { doi: "10.48550/arXiv.2001.00001", title: "Pebbles" }],
    ["an arXiv link", { arxiv: "2001.00001" }, { url: "https://arxiv.org/pdf/2001.00001v3.pdf", title: "Pebbles" }],
    ["case, accents and punctuation", {}, { title: "Sörting imaginary-pebbles, by weight." }],
    ["initials", {}, { authors: ["Sample, A.", "others"] }],
    ["a given name spelt otherwise", { authors: ["Matthaeus Sample"] }, { authors: ["Matthäus Sample"] }],
    ["authors in another order", {}, { authors: ["Bo Placeholder", "Ada Sample", "Cy Dummy"] }],
    ["a long title with no authors", {}, { authors: [], year: undefined }],
    [
      "a preprint with arXiv's DOI",
      { doi: "10.5555/a" },
      { ...preprint, year: 2017, doi: "10.48550/arXiv.1701.00001" },
    ],
    ["a preface on the same pages", { title: "Preface", pages: "1–2" }, { title: "Preface", pages: "1–2" }],
  ])("are merged: %s", async (_what, first, second) => {
    const ctx = testContext();
    expect(await add(ctx, paper(first), paper({ ...second, key: "other" }))).toMatchObject({ added: 1, duplicates: 1 });
    expect(get(ctx, "other")?.key).toBe("sample2020");
  });

  test.each<Pair>([
    ["other authors", {}, { authors: ["Cy Dummy"] }],
    ["a shared family name", { authors: ["Ada Sample"] }, { authors: ["Zed Sample"] }],
    ["one author in common", {}, { authors: ["Cy Dummy", "Bo Placeholder"] }],
    ["a co-author's own piece", {}, { authors: ["Bo Placeholder"] }],
    ["other DOIs", { doi: "10.5555/a" }, { doi: "10.5555/b" }],
    ["other arXiv ids", { arxiv: "2001.00001" }, { arxiv: "2001.00002" }],
    ["a later edition", {}, { year: 2024 }],
    ["two introductions", { title: "Introduction" }, { title: "Introduction", venue: "Sample Letters" }],
    ["two issues' front matter", { title: "Front Matter", authors: [] }, { title: "Front matter", authors: [] }],
    ["a short title with no authors", { title: "Pebble Sorting" }, { title: "Pebble Sorting", authors: [] }],
    [
      "no authors and other abstracts",
      { abstract: "We weigh each pebble on a spring." },
      { authors: [], abstract: "Sand is poured through three sieves." },
    ],
    ["a plus sign", { title: "Sorting in C" }, { title: "Sorting in C++" }],
    ["titles in another script", { title: "石の重さ" }, { title: "石の色" }],
    ["chapters with a book's DOI", { doi: "10.5555/b" }, { doi: "10.5555/b", title: "Sand", authors: ["Cy Dummy"] }],
    ["a note on a paper", {}, { type: "note" }],
  ])("are not: %s", (_what, first, second) => {
    const [a, b] = [paper(first), paper({ ...second, key: "other" })];
    expect([sameWork(a, b), sameWork(b, a)]).toEqual([false, false]);
  });

  test("fill in what is missing, and only new text gives a new id", async () => {
    const ctx = testContext();
    const ids = () => reading(ctx, (library) => library.after(starters, 9).map(({ id }) => id));
    await add(ctx, paper());
    await add(ctx, paper({ key: "b", pages: "1–9", venue: "J. Samp." }));
    expect(ids()).toEqual([starters + 1]);
    await add(ctx, { ...paper({ key: undefined, abstract: "We weigh them." }), body: "Zymurgy." });
    expect(ids()).toEqual([starters + 2]);
    reading(ctx, (library) => {
      expect(library.get("b")).toEqual({ ...paper({ pages: "1–9", abstract: "We weigh them." }), key: "sample2020" });
      expect([library.bodyOf("b"), holding(library, "zymurgy")]).toEqual(["Zymurgy.", ["sample2020"]]);
      expect(library.count()).toEqual({ works: starters + 1, described: starters + 1, fullText: 1 });
    });
  });

  test("take where and when it was published from one record", async () => {
    const ctx = testContext();
    await add(
      ctx,
      paper({ ...preprint, year: 2018, pages: "1–30", arxiv: "1801.00001" }),
      paper({ key: "b", volume: "7" }),
    );
    await add(ctx, paper({ key: "c", type: "inproceedings", venue: "SampleConf", year: 2019, pages: "5–6" }));
    expect(get(ctx, "c")).toEqual({ ...paper({ volume: "7", arxiv: "1801.00001" }), key: "sample2020" });
  });

  test("an entry with both identifiers joins two works", async () => {
    const ctx = testContext();
    await add(ctx, paper({ doi: "10.5555/a" }), {
      ...paper({ key: "b", title: "Old", arxiv: "2001.00001" }),
      body: "Text.",
    });
    await add(ctx, paper({ key: "c", doi: "10.5555/a", arxiv: "2001.00001" }));
    reading(ctx, (library) => {
      expect([library.count().works, aliasesOf(library, "sample2020")]).toEqual([starters + 1, ["b", "c"]]);
      expect(library.bodyOf("sample2020")).toBe("Text.");
    });
  });

  test("an entry edited under its key corrects the work", async () => {
    const ctx = testContext();
    await add(ctx, paper({ pages: "1–2" }));
    expect(await add(ctx, paper({ pages: "11–12" }))).toMatchObject({ added: 0, duplicates: 1, updated: 1 });
    expect(get(ctx, "sample2020")?.pages).toBe("11–12");
    const url = "https://example.org/pebbles";
    expect(await add(ctx, paper({ url }), paper({ url, title: "Sorting Pebbles" }))).toMatchObject({ updated: 2 });
    expect(get(ctx, "sample2020")?.title).toBe("Sorting Pebbles");
  });
});

describe("keys", () => {
  test("a clash gives a suffix and a warning", async () => {
    const ctx = testContext();
    const { warnings } = await add(ctx, paper(), paper({ title: "Sand" }));
    expect(warnings).toEqual([{ place: "sample.bib:2", warning: expect.stringContaining("this one is sample2020-2") }]);
    expect([get(ctx, "sample2020")?.title, get(ctx, "sample2020-2")?.title]).toEqual([paper().title, "Sand"]);
  });

  test("any number of works may ask for one", async () => {
    const works = Array.from({ length: 60 }, (_, n) => paper({ title: "Editorial", volume: String(n) }));
    expect(await add(testContext(), ...works)).toMatchObject({ added: 60, warned: 59 });
  });

  test("a work with none gets a readable one, which stays as an alias when the lab's arrives", async () => {
    const ctx = testContext();
    const unnamed = [{}, { title: "Sorting the Sand" }, { title: "石", authors: [], year: undefined }];
    await add(ctx, ...unnamed.map((changes) => paper({ key: undefined, venue: undefined, ...changes })));
    const keys = reading(ctx, (library) => library.after(starters, 9).map(({ work }) => work.key));
    expect(keys).toEqual(["sample2020sorting", "sample2020sortingsand", "work"]);
    await add(ctx, paper({ key: "Mine:2020", title: "Sorting imaginary pebbles by weight" }));
    expect(get(ctx, "sample2020sorting")).toMatchObject({
      key: "Mine:2020",
      title: "Sorting imaginary pebbles by weight",
    });
  });
});

describe("notes", () => {
  const note = (path: string, body: string) =>
    ({ type: "note", title: "Lab notes", authors: [], url: pathToFileURL(path).href, body }) satisfies Found & {
      body: string;
    };

  test("are told apart by their files, and follow edits there and back", async () => {
    const ctx = testContext();
    expect(await add(ctx, note("/a.md", "Zymurgy."), note("/b.md", "Other."))).toMatchObject({ added: 2 });
    expect(await add(ctx, note("/a.md", "Quux."))).toMatchObject({ added: 0, updated: 1 });
    expect(reading(ctx, (library) => holding(library, "zymurgy"))).toEqual([]);
    await add(ctx, note("/a.md", "Zymurgy."));
    expect(reading(ctx, (library) => holding(library, "zymurgy"))).toEqual(["note-lab-notes"]);
  });

  test("a moved one is the same note, and a copy is not", async () => {
    const [ctx, kept] = [testContext(), join(temporaryFolder(), "kept.md")];
    writeFileSync(kept, "Text.");
    await add(ctx, note(`${kept}.gone`, "Text."));
    expect(await add(ctx, note(kept, "Text."))).toMatchObject({ added: 0, updated: 1 });
    expect(await add(ctx, note(`${kept}.copy`, "Text."))).toMatchObject({ added: 1 });
  });
});

test("whatever the entries, adding them again changes no byte, and every key names a work", async () => {
  const maybe = <T>(...values: T[]) => fc.constantFrom(undefined, ...values);
  const entry = fc.record({
    key: maybe("a", "b", "a-2", "breiman2001random"),
    type: fc.constantFrom("article" as const, "misc" as const),
    title: fc.constantFrom("Preface", "Sorting Imaginary Pebbles", "Random Forests"),
    authors: fc.constantFrom<string[]>([], ["Ada Sample"], ["Leo Breiman"]),
    year: maybe(2001, 2002, 2020),
    venue: maybe("arXiv", "Samples"),
    doi: maybe("10.5555/a", "10.5555/b"),
    arxiv: maybe("2001.00001", "2001.00002"),
    body: maybe("Text.", "More text."),
  });
  const property = fc.asyncProperty(fc.array(entry, { minLength: 5, maxLength: 40, size: "max" }), async (entries) => {
    const ctx = testContext();
    await add(ctx, ...entries);
    const before = bytesOf(ctx);
    expect(await add(ctx, ...entries)).toMatchObject({ added: 0, updated: 0, duplicates: entries.length });
    expect(bytesOf(ctx)).toBe(before);
    reading(ctx, ({ db, get }) => {
      expect(entries.filter(({ key }) => key && !get(key))).toEqual([]);
      expect(get("breiman2001random")?.summary).toBeString();
      const pointers = "SELECT work FROM marks UNION SELECT work FROM aliases UNION SELECT rowid FROM words";
      expect(db.query(pointers).values()).toEqual(db.query("SELECT id FROM works ORDER BY id").values());
      expect(db.query("SELECT key FROM aliases JOIN works USING (key)").all()).toEqual([]);
    });
  });
  await fc.assert(property, seeded(25));
}, 60_000);

test("broken entries are listed with their places, and escapes are not stored", async () => {
  const ctx = testContext();
  const result = await addItems(ctx, [
    { place: "a.bib:1", problem: "Bad \x1b[2Jbrace." },
    { place: "a.bib:2", work: paper({ title: " \x07" }) },
    { place: "a.bib:3", work: paper({ year: 20.5 }) },
    {
      place: "a.bib:4",
      work: paper({ title: "A \x1b]0;x\x07b\u009b\u202e\nc", venue: "" }),
      body: "\x1b[31mRed\0.\n\nNext.",
    },
  ]);
  expect(result).toMatchObject({ added: 1, skipped: 3 });
  expect(result.problems).toEqual([
    { place: "a.bib:1", problem: "Bad brace." },
    { place: "a.bib:2", problem: "It has no title." },
    { place: "a.bib:3", problem: 'Its field "year" is not valid.' },
  ]);
  expect(get(ctx, "sample2020")?.title).toBe("A b c");
  expect(reading(ctx, (library) => library.bodyOf("sample2020"))).toBe("Red.\n\nNext.");
});

test("a removed work leaves nothing behind, and an unknown key removes nothing", async () => {
  const ctx = testContext();
  await add(ctx, paper({ abstract: "Zymurgy." }), paper({ key: "b" }));
  reading(ctx, (library) => {
    expect(() => removeWorks(library, ["b", "nothing"])).toThrow("no work with the key nothing");
    expect(removeWorks(library, ["b", "sample2020"])).toMatchObject([{ key: "sample2020" }]);
    expect([library.get("b"), holding(library, "zymurgy")]).toEqual([undefined, []]);
  });
  expect(await add(ctx, paper({ key: "b" }))).toMatchObject({ added: 1 });
  expect(reading(ctx, (library) => library.after(starters, 9))).toMatchObject([{ id: starters + 2 }]);
});
