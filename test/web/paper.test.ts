import { describe, expect, test } from "bun:test";
import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { mean } from "../../src/evidence/distributions.ts";
import { factId, factsOf } from "../../src/evidence/facts.ts";
import { indexSets, isUnder, trialSets, trialsBehind } from "../../src/evidence/trial-sets.ts";
import type { Document, Inline } from "../../src/paper/document.ts";
import { FILES } from "../../src/stages/artifacts.ts";
import { factsIn } from "../../src/stages/review/mentions.ts";
import { basisOf } from "../../src/web/facts/basis.ts";
import { traceOf } from "../../src/web/facts/trace.ts";
import { FILE_POLICY } from "../../src/web/guards/headers.ts";
import type { FactData } from "../../src/web/routes/facts.tsx";
import { openStudy } from "../../src/web/workspace.ts";
import { newStudy } from "../engine/script.ts";
import { emptyDocument, reference, text } from "../paper/sample.ts";
import { testContext } from "../support/context.ts";
import { browse, withBrowser } from "./browser.ts";
import { addressesIn, DATASETS, studyWithPaper } from "./papers.ts";
import { closeSitesAfterAll, HOSTILE, isEscaped, openSite } from "./site.ts";

closeSitesAfterAll();

const ctx = testContext();
const { id, url, path, document, contract, results, events, decoys, copy } = await studyWithPaper(ctx);
const site = await openSite(ctx);
const factAt = (fact: string, study = url, more = ""): Promise<FactData> =>
  site.json(`${study}/facts?id=${encodeURIComponent(fact)}${more}`);
const [contrast] = contract.contrasts as [(typeof contract.contrasts)[number]];
const MEAN = factId("results", "scores", "accuracy", contrast.a.level, contrast.a.arm, "mean");
const valuesOf = (trials: FactData["trials"]) => trials.map(({ value }) => Number(value));

describe("a fact", () => {
  test("that is a mean lists the trials that average to it, and no others", async () => {
    const means = [...factsOf(contract, results)].filter(([fact, value]) => /^results\/scores/.test(fact) && value);
    expect(means.length).toBeGreaterThan(30);
    for (const [fact, value] of means) {
      const { trials } = await factAt(fact);
      expect(trials).toHaveLength(fact.endsWith("/mean") ? 6 : 3);
      expect(mean(valuesOf(trials))).toBeCloseTo(Number(value), 12);
      expect(trials.filter(({ key }) => decoys.some((decoy) => decoy.key === key))).toEqual([]);
    }
  });

  test("that is a difference lists both sides, in the order in which they are subtracted", async () => {
    for (const root of [["results", "contrasts"], ["reversed"]]) {
      for (const within of [[], ["byDataset", DATASETS[1] as string]]) {
        const { fact, trials } = await factAt(factId(...root, contrast.id, ...within, "difference"));
        const [first, second] = [trials.slice(0, trials.length / 2), trials.slice(trials.length / 2)];
        expect(mean(valuesOf(first)) - mean(valuesOf(second))).toBeCloseTo(Number(fact.value), 12);
      }
    }
  });

  test("of time, of a curve or of a count follows from its trials too", async () => {
    const time = await factAt(factId("results", "cost", contrast.a.arm, "seconds"));
    expect(Math.exp(mean(valuesOf(time.trials).map(Math.log)))).toBeCloseTo(Number(time.fact.value), 12);
    const point = await factAt(factId("results", "curves", "one", contrast.a.arm, 1, 1));
    expect(mean(valuesOf(point.trials))).toBeCloseTo(Number(point.fact.value), 12);
    for (const count of ["trials/ok", "trials/failed", "trials/byPhase/tune/ok", "failures/0/count"]) {
      const { fact, paging } = await factAt(`results/${count}`);
      expect(fact.value).toBe(paging.total);
      expect(paging.total).toBeGreaterThan(0);
    }
  });

  test("of any family has words, and only trials that the blueprint rests it on", async () => {
    const basis = await basisOf(openStudy(ctx.settings.home, id));
    const sets = trialSets(events);
    const index = indexSets(sets);
    for (const fact of [...factsOf(contract, results).keys()].filter((one) => one !== "results/version")) {
      const trace = basis && traceOf(basis, document, fact);
      expect(trace?.fact.words).not.toMatch(/undefined|NaN|^results\//i);
      expect(trace?.fact.how).not.toBe("");
      if (!/^(results\/(scores|contrasts|cost|curves|sizes|params)|reversed)\//.test(fact)) continue;
      const names = trialsBehind([fact], contract, results, index);
      const due = Object.entries(sets).flatMap(([set, keys]) => (names.some((name) => isUnder(set, name)) ? keys : []));
      expect(trace?.trials.filter(({ key }) => !due.includes(key))).toEqual([]);
    }
  });

  test("pages its trials, and links to each and to its code", async () => {
    const pages = [await factAt("results/trials/ok"), await factAt("results/trials/ok", url, "&page=2")];
    expect(new Set(pages.flatMap(({ trials }) => trials.map(({ key }) => key))).size).toBe(results.trials.ok);
    const links = addressesIn(await site.html(`${url}/facts?id=${MEAN}`)).filter((to) => /\/(trials|files)\//.test(to));
    expect(links).toHaveLength(7);
    for (const link of links) expect((await site.request(link)).status).toBe(200);
  });

  test("of the contract points there, and one that does not exist is not found", async () => {
    expect(await factAt("contract/budget/tuning")).toMatchObject({
      fact: { source: "contract", value: 4 },
      trials: [],
    });
    expect(await site.html(`${url}/facts?id=contract/budget/tuning`)).toContain(`${url}/files/plan/contract.json`);
    for (const fact of ["", "results/constructor", "results/scores"])
      expect((await site.request(`${url}/facts?id=${fact}`)).status).toBe(404);
  });

  test("differs when the paper's value, its printing or the ledger was changed", async () => {
    expect((await factAt(MEAN)).fact.paper?.agrees).toBe(true);
    const changed = copy("changed");
    for (const change of [{ value: 0.99 }, { text: "0.999" }]) {
      const quoting = (_: string, one: { fact?: string }) => (one?.fact === MEAN ? { ...one, ...change } : one);
      changed.write(FILES.document, JSON.stringify(document, quoting));
      expect(await site.html(`${changed.url}/facts?id=${MEAN}`)).toContain("differs from the ledger");
    }
    changed.write(FILES.document, document);
    const key = (await factAt(MEAN)).trials[0]?.key;
    const lines = readFileSync(join(path, FILES.ledger), "utf8").split("\n");
    const raised = lines.map((line) =>
      line.includes(`"key":"${key}"`) ? line.replace('"value":0.', '"value":1.') : line,
    );
    changed.write(FILES.ledger, raised.join("\n"));
    expect((await factAt(MEAN, changed.url)).fact.paper?.agrees).toBe(false);
  });
});

describe("the paper", () => {
  test("leads to every fact that it quotes, those in figures too, and each agrees", async () => {
    const html = await site.html(`${url}/paper`);
    expect(isEscaped(html)).toBe(true);
    const figures = addressesIn(html).filter((to) => /\/figures\/[^/]+$/.test(to));
    const pages = [html, ...(await Promise.all(figures.map((to) => site.html(to))))];
    const links = new Set(pages.flatMap(addressesIn).filter((to) => to.includes("/facts?")));
    const reached: FactData[] = await Promise.all([...links].map((to) => site.json(to)));
    const quoted = factsIn(document).filter(({ text }) => text !== "");
    expect(new Set(reached.map(({ fact }) => fact.id))).toEqual(new Set(quoted.map(({ fact }) => fact)));
    expect(reached.map(({ fact }) => fact).filter(({ paper }) => !paper?.agrees)).toEqual([]);
  });

  test("shows the passage of each sentence, marks a summary, and escapes all of it", async () => {
    const cited = copy("cited");
    const cite = (kind: "source" | "model-summary"): Inline[] => [
      text(HOSTILE),
      { kind: "cite", keys: ["one"], passages: [{ kind, text: `${kind} ${HOSTILE}` }] },
    ];
    const abstract: Document["abstract"] = [
      { author: "model", inlines: cite("model-summary") },
      { author: "person", inlines: cite("source") },
    ];
    const references = [reference("one", { title: HOSTILE, url: "javascript:alert(1)" })];
    const sections = [{ title: HOSTILE, blocks: [{ kind: "code" as const, language: HOSTILE, text: HOSTILE }] }];
    cited.write(
      FILES.document,
      emptyDocument({ title: [text(HOSTILE)], byline: [HOSTILE], abstract, references, sections }),
    );
    const html = await site.html(`${cited.url}/paper`);
    const links = addressesIn(html).filter((to) => to.includes("/citations/"));
    const [summary = "", source = ""] = await Promise.all(links.map((to) => site.html(to)));
    expect(summary).toContain("a summary written by a model");
    expect(source).not.toContain("summary");
    expect(source).toContain("Written by a person");
    for (const page of [html, summary, source])
      expect(isEscaped(page) && !page.includes('href="javascript')).toBe(true);
  });

  test("that is not written yet, or is damaged, says so", async () => {
    const early = `/studies/${await newStudy(ctx)}`;
    expect(await site.html(`${early}/paper`)).toContain("No paper yet");
    for (const part of ["facts?id=results/verdict", "paper/pdf", "paper/latex", "paper/figures/figure-1"])
      expect((await site.request(`${early}/${part}`)).status).toBe(404);
    const damaged = copy("damaged");
    damaged.write(FILES.document, "{");
    expect(await site.html(`${damaged.url}/paper`)).toContain("paper/document.json cannot be read");
  });

  test("downloads with every file that its source names, and never through a link", async () => {
    const bytes = async (part: string) => (await site.request(`${url}/paper/${part}`)).bytes();
    expect(readFileSync(join(path, "paper/paper.pdf")).equals(await bytes("pdf"))).toBe(true);
    for (const [format, files] of Object.entries({ latex: ["paper.tex", "references.bib"], markdown: ["paper.md"] })) {
      const zip = unzipSync(await bytes(format));
      const figures = new TextDecoder().decode(zip[files[0] as string]).match(/figures\/figure-\d+\.\w+/g) ?? [];
      expect(figures.length).toBeGreaterThan(1);
      expect(Object.keys(zip)).toEqual([...files, ...figures]);
    }
    const image = await site.request(`${url}/paper/figures/figure-1/image`);
    expect(image.headers.get("content-security-policy")).toBe(FILE_POLICY);
    const linked = copy("linked");
    for (const [file, part] of Object.entries({
      "paper.pdf": "pdf",
      "paper.tex": "latex",
      "figures/figure-1.svg": "figures/figure-1/image",
    })) {
      rmSync(join(linked.path, "paper", file));
      symlinkSync(join(ctx.settings.home, "tokens.json"), join(linked.path, "paper", file));
      expect((await site.request(`${linked.url}/paper/${part}`)).status).toBe(403);
    }
  });

  test("is verified by the command, and one that fails gives no crate", async () => {
    expect(await (await site.post(`/api${url}/paper/verify`)).json()).toEqual({ ok: true, problems: [] });
    const edited = copy("edited");
    edited.write("paper/paper.md", "Other words");
    expect(await (await site.post(`${edited.url}/paper/verify`)).text()).toMatch(
      /Not verified.*paper\/paper.md: has changed/,
    );
    expect((await (await site.post(`/api${edited.url}/paper/crate`)).json()).error).toContain("does not verify");
  });

  withBrowser("opens a number beside it by keyboard, and Escape returns there", async () => {
    await browse(site, async (page) => {
      await page.goto(`${url}/paper`);
      const focused = () => page.locator(":focus").getAttribute("href");
      const numbers = page.locator(".paper > p", { hasText: "Abstract" }).locator("a");
      await numbers.first().focus();
      await page.keyboard.press("ArrowRight");
      const second = await numbers.nth(1).getAttribute("href");
      expect(await focused()).toBe(second);
      await page.keyboard.press("Enter");
      await page.locator(".trace-panel[open] h2:focus").waitFor();
      expect(await page.getByRole("dialog").textContent()).toContain("agrees with the");
      await page.keyboard.press("Escape");
      expect(await page.getByRole("dialog").count()).toBe(0);
      expect([await focused(), page.url()]).toEqual([second, `${site.url}${url}/paper`]);
      await page.keyboard.press("Tab");
      expect(await page.locator(".paper-glance :focus").count()).toBe(1);
    });
  });
});
