import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { removeWorks } from "../../src/library/remove.ts";
import { embedLibrary } from "../../src/library/search/embedding.ts";
import { fuse, holdPlaces } from "../../src/library/search/fuse.ts";
import { dot, scoreSigns, toBytes, toSigns, toUnit } from "../../src/library/search/quantise.ts";
import { warmSearch } from "../../src/library/search/search.ts";
import { Failure } from "../../src/platform/errors.ts";
import { failureOf, until } from "../inference/support.ts";
import { childrenRunning } from "../support/children.ts";
import { temporaryFolder } from "../support/context.ts";
import { seeded } from "../support/seeded.ts";
import { fillers, type Sample, sampleLibrary, withEmbedder } from "./search-support.ts";

const noEmbedder = () => ({ cache: temporaryFolder(), offline: true });
const cars: Sample = { key: "cars", title: "Repairing car engines", abstract: "A mechanic mends a broken motor." };
const bread: Sample = { key: "bread", title: "Baking sourdough bread", abstract: "Flour, water and a hot oven." };
const padding = "Nothing else of interest was written down on that day. ".repeat(800);

describe("without an embedder", () => {
  test("keywords find works, a title counts most, and it says so once", async () => {
    await using lab = sampleLibrary(noEmbedder());
    await lab.add(...fillers(9), bread, {
      key: "ovens",
      title: "Ovens of brick",
      abstract: "How to build and fire one.",
    });
    expect(await lab.keys("the oven")).toEqual(["ovens", "bread"]);
    expect(await lab.keys("oven", 1)).toEqual(["ovens"]);
    expect(await lab.keys("zeppelin")).toEqual([]);
    expect(lab.ctx.said().match(/keyword only: the embedding model is not downloaded/g)).toHaveLength(1);
  });

  test("either spelling is found, with or without accents", async () => {
    await using lab = sampleLibrary(noEmbedder());
    await lab.add({ key: "a", title: "Neighbourhood optimisation" }, { key: "b", title: "Naïve guesses" });
    for (const query of ["neighborhood", "optimization"]) expect(await lab.keys(query)).toEqual(["a"]);
    for (const query of ["naive", "nai\u0308ve"]) expect(await lab.keys(query)).toEqual(["b"]);
  });

  test("any text is a safe query", async () => {
    await using lab = sampleLibrary(noEmbedder());
    await lab.add({ ...bread, body: "Knead it well." });
    for (const query of [
      'bread"',
      "NOT bread",
      "title:bread*",
      "NEAR(bread",
      "^bread\0",
      "bread\ud800",
      "bread ".repeat(9999),
    ]) {
      expect(await lab.keys(query)).toEqual(["bread"]);
    }
    for (const query of ["", '"', "the of", "*"]) expect(await lab.keys(query)).toEqual([]);
    const finds = async (text: string) => (await lab.keys(`bread ${text}`)).includes("bread");
    await fc.assert(fc.asyncProperty(fc.oneof(fc.string(), fc.string({ unit: "binary" })), finds), seeded());
  });

  test("similarity fails with a remedy", async () => {
    await using lab = sampleLibrary(noEmbedder());
    const failure = await failureOf(lab.search.similarity("a", ["b"]));
    expect(failure).toBeInstanceOf(Failure);
    expect(failure.message).toContain("embedding model");
  });
});

describe("with embeddings", () => {
  withEmbedder("meaning finds what shares no word, nonsense finds nothing, and scores fall", async () => {
    await using lab = sampleLibrary();
    await lab.add(...fillers(5), cars, bread);
    expect(await lab.keys("automobile maintenance")).toEqual([]);
    expect(lab.ctx.said()).toContain("keyword only");
    await embedLibrary(lab.ctx, lab.library);
    expect(await lab.keys("automobile maintenance")).toEqual(["cars"]);
    expect(await lab.keys("zqxjk vwpfh")).toEqual([]);
    const scores = (await lab.search.find("ledger", 3)).map(({ score }) => score);
    expect(scores).toEqual([1, 61 / 62, 61 / 63]);
    removeWorks(lab.library, ["cars"]);
    expect(await lab.keys("automobile maintenance")).toEqual([]);
  });

  withEmbedder("reranking lifts a work that resembles the first results", async () => {
    await using lab = sampleLibrary();
    const sweets = ["cake", "tart", "pudding"].map((dish) => ({
      key: dish,
      title: `Apple ${dish} recipe for dessert, baked with sugar`,
    }));
    await lab.add(...fillers(20), ...sweets.map((work) => ({ ...work, abstract: "Apple." })));
    await lab.add({ key: "phone", title: "Smartphone" }, { key: "fruit", title: "Orchard fruit" });
    await embedLibrary(lab.ctx, lab.library);
    expect((await lab.keys("apple", 5, { rerank: false })).slice(3)).toEqual(["phone", "fruit"]);
    expect((await lab.keys("apple", 5)).slice(3)).toEqual(["fruit", "phone"]);
  });

  withEmbedder("a key, a whole title and an author come first", async () => {
    await using lab = sampleLibrary();
    await lab.add(
      ...fillers(12, "Deep wells, deep wells and a rose garden", "wells"),
      { key: "title", title: "Deep Wells", abstract: padding },
      { key: "stops", title: "To be or not to be" },
      { key: "old", title: "Tides", authors: ["Garden, Rose"], year: 1990, abstract: padding },
      { key: "new", title: "Moons", authors: ["Al Sample", "Rosé Garden"], year: 2020 },
      { key: "pair", title: "Stars", authors: ["Al Rose", "Garden Sample"] },
      { key: "garden", title: "Comets" },
    );
    await embedLibrary(lab.ctx, lab.library);
    expect(await lab.keys("deep wells.", 1)).toEqual(["title"]);
    expect(await lab.keys("To be, or not to be")).toEqual(["stops"]);
    expect(await lab.keys("Rose Garden", 3)).toEqual(["new", "old", expect.stringMatching(/^wells/)]);
    expect(await lab.keys("garden", 1)).toEqual(["garden"]);
  });

  withEmbedder("a passage, a family name and part of a title are not buried by works that look closer", async () => {
    await using lab = sampleLibrary();
    const body = `${padding}\n\nThe quillometer needs calibration.\n\n${padding}`;
    await lab.add(...fillers(60), ...fillers(15, "Calibration of instruments", "near"));
    await lab.add({ key: "diary", type: "note", title: "Diary", body }, { ...bread, authors: ["Al Exampleton"] });
    await lab.add({ ...cars, title: "Zorbix instruments" });
    await embedLibrary(lab.ctx, lab.library);
    expect(await lab.keys("instruments of Zorbix", 1)).toEqual(["cars"]);
    expect(await lab.keys("quillometer calibration", 1)).toEqual(["diary"]);
    expect(await lab.keys("Exampleton calibration", 1)).toEqual(["bread"]);
  });

  withEmbedder("works that are not embedded yet keep their keyword places", async () => {
    await using lab = sampleLibrary();
    await lab.add(...fillers(40), ...fillers(12, "Notes on the repair of old engines", "early"));
    await embedLibrary(lab.ctx, lab.library);
    await lab.add(
      { key: "best", title: "Engine repair" },
      { key: "worst", title: "Boats", abstract: "One has an engine." },
    );
    const keys = await lab.keys("repairing engines", 14);
    expect([keys[0], keys[13]]).toEqual(["best", "worst"]);
    expect(lab.ctx.said()).toContain("2 of 54 works by keyword only");
  });

  withEmbedder("similarity is the cosine", async () => {
    await using lab = sampleLibrary();
    const [same, near, far] = await lab.search.similarity("wrong labels", ["wrong labels", "label noise", "Rome"]);
    expect(same).toBeCloseTo(1, 4);
    expect(near).toBeGreaterThan(Number(far) + 0.2);
  });
});

describe("arithmetic", () => {
  test("fusion favours what both rankings hold, and then the first ranking", () => {
    expect(fuse([1, 2, 3], [4, 5, 3])).toEqual([3, 1, 4, 2, 5]);
  });

  test("holding places loses no work, and lowers no held one", async () => {
    const ids = fc.uniqueArray(fc.nat(20));
    const holds = (byKeywords: number[], fused: number[], held: number[]) => {
      const result = holdPlaces(byKeywords, fused, (id) => held.includes(id));
      expect(result.toSorted()).toEqual([...new Set([...byKeywords, ...fused])].sort());
      for (const [place, id] of byKeywords.entries())
        if (held.includes(id)) expect(result.indexOf(id)).toBeLessThanOrEqual(place);
    };
    await fc.assert(fc.property(ids, ids, ids, holds), seeded());
  });

  test("quantised vectors keep their direction and their signs", () => {
    const wave = (step: number) => toUnit(Float32Array.from({ length: 384 }, (_, at) => Math.sin(at * at * step)));
    const [query, vector] = [wave(1), wave(2)];
    expect(dot(toUnit(toBytes(vector)), vector)).toBeCloseTo(1, 4);
    const positive = vector.map((value) => Number(value > 0));
    expect(scoreSigns(query, toSigns(vector), 1)[0]).toBeCloseTo(dot(query, positive), 4);
  });
});

describe("a warmed search", () => {
  const workers = () => childrenRunning("__worker\0embed");

  withEmbedder("uses the worker that is waiting", async () => {
    await using lab = sampleLibrary();
    await lab.add(cars, bread);
    await embedLibrary(lab.ctx, lab.library);
    await using _warm = warmSearch(lab.ctx);
    await until(() => workers().length > 0);
    const waiting = workers();
    expect((await lab.keys("automobile maintenance"))[0]).toBe("cars");
    expect(workers()).toEqual(waiting);
  });

  withEmbedder("leaves no worker if nothing was searched", async () => {
    await using lab = sampleLibrary();
    {
      await using _warm = warmSearch(lab.ctx);
      await until(() => workers().length > 0);
    }
    expect(workers()).toEqual([]);
  });

  test("does not download the embedder", async () => {
    await using lab = sampleLibrary({ cache: temporaryFolder() });
    expect(warmSearch(lab.ctx)).toBeUndefined();
  });
});
