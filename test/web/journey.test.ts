import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../src/platform/hash.ts";
import { issueToken } from "../../src/web/tokens.ts";
import { openLab, readLines, withLab } from "../pipeline/lab.ts";
import { testContext } from "../support/context.ts";
import { serveFakeApi } from "../support/fake-api.ts";
import { NO_LITERATURE } from "../support/no-literature.ts";
import { browse, withBrowser } from "./browser.ts";
import { closeSitesAfterAll, openSite, type Site } from "./site.ts";

closeSitesAfterAll();

const TOPIC = "Does knn beat a decision tree?";
const SCORES = { overall: 6, soundness: 3, presentation: 3, contribution: 2, confidence: 4 };

function contentsOf(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  // SQLite's readers share memory through the first of these, and make the second, empty.
  const paths = files.map((file) => join(file.parentPath, file.name)).filter((path) => !path.endsWith("-shm"));
  const held = paths.map((path) => [path, readFileSync(path)] as const);
  return Object.fromEntries(held.flatMap(([path, bytes]) => (bytes.length > 0 ? [[path, sha256(bytes)]] : [])));
}

/** Follows links from the front page, a few of each kind, and asks for each page's JSON too. */
async function crawl(site: Site): Promise<Map<string, number>> {
  const statuses = new Map<string, number>();
  const kinds = new Map<string, number>();
  const waiting = new Set(["/studies"]);
  for (const path of waiting) {
    const response = await site.request(path);
    statuses.set(path, response.status);
    const text = await response.text();
    if (!response.headers.get("content-type")?.startsWith("text/html")) continue;
    statuses.set(`/api${path}`, (await site.request(`/api${path}`)).status);
    for (const [, link = ""] of text.matchAll(/(?:href|src)="(\/[^"#]*)/g)) {
      const kind = link.replace(/=[^&]*/g, "").replace(/(trials|commits|transcript|files|raw|sets|skills)\/.+/, "$1/");
      const address = link.replaceAll("&amp;", "&");
      if (waiting.has(address) || (kinds.get(kind) ?? 0) >= 3) continue;
      kinds.set(kind, (kinds.get(kind) ?? 0) + 1);
      waiting.add(address);
    }
  }
  return statuses;
}

const withBoth = withBrowser === test ? withLab : withBrowser;

withBoth("from the form to a review, and no GET changes anything", async () => {
  const { home, research } = openLab();
  await research("data", "add", "plants.csv", "--name", "plants", "--target", "label");
  const api = serveFakeApi(({ schema }) =>
    schema ? JSON.stringify({ objection: "None.", remedy: "None.", weight: "minor" }) : "No.",
  );
  const ctx = testContext({ home });
  const model = { RESEARCH_API_URL: api.url, RESEARCH_API_MODEL: "fake", RESEARCH_ABILITIES: "none" };
  const site = await openSite(ctx, { variables: { ...NO_LITERATURE, ...model } });
  const token = await issueToken(home, "Reviewer One", ctx.signal);

  await browse({ ...site, token }, async (page) => {
    await page.getByRole("link", { name: "New study" }).first().click();
    await page.getByRole("textbox", { name: "Topic" }).fill(TOPIC);
    await page.locator("[name=data]").selectOption("plants");
    await page.getByLabel("the plan").check();
    await page.getByText("More choices").click();
    await page.getByLabel("Seeds").fill("2");
    await page.getByRole("button", { name: "Start", exact: true }).click();
    await page.getByRole("heading", { name: TOPIC, exact: true }).waitFor();

    let loads = 0;
    page.on("load", () => loads++);
    await page.getByRole("button", { name: "Approve" }).waitFor();
    expect(loads).toBeLessThanOrEqual(1);
    const [{ id, path, state, stage }] = (await research("list")).json;
    expect([state, stage]).toEqual(["waiting", "planning"]);
    await page.getByRole("button", { name: "Approve" }).click();
    await page.locator(".heading").getByText("draft", { exact: true }).waitFor();

    await page.getByRole("link", { name: "Paper", exact: true }).click();
    const number = page.locator('.paper-glance a[href*="/facts?id=results/scores"]').first();
    const printed = Number(await number.textContent());
    await number.click();
    const panel = page.getByRole("dialog");
    await panel.getByText("agrees with the ledger").waitFor();
    const keys = await panel.locator('a[href*="/trials/"]').allTextContents();
    const scores = readLines({ path }, "experiment/ledger.jsonl")
      .flatMap(({ event }) => event.trial ?? [])
      .filter((trial) => keys.includes(trial.key.slice(0, 7)))
      .map(({ outcome }) => outcome.scores.accuracy.value);
    expect(scores).toHaveLength(2);
    expect((scores[0] + scores[1]) / 2).toBeCloseTo(printed, 2);
    await panel.locator('a[href*="/trials/"]').first().click();
    await page.getByRole("heading", { name: "Log" }).waitFor();
    expect(await page.locator("main").textContent()).toContain("def build(");

    await page.getByRole("link", { name: "Review", exact: true }).click();
    for (const name of ["summary", "ethics", "reproducibility"]) await page.locator(`[name=${name}]`).fill("It holds.");
    for (const [name, score] of Object.entries(SCORES))
      await page.locator(`[name="scores.${name}"][value="${score}"]`).check();
    for (const no of await page.locator("#review [value=no]").all()) await no.check();
    await page.getByRole("button", { name: "Submit review" }).click();
    await page.getByText("Reviewer One's review is recorded.").waitFor();
    expect((await research("show", id)).json.standing).toBe("reviewed");
    expect((await research("verify", id)).json.ok).toBe(true);
  }).finally(() => api.stop());

  const before = contentsOf(home);
  const statuses = await crawl(site);
  expect(contentsOf(home)).toEqual(before);
  expect(statuses.size).toBeGreaterThan(100);
  expect([...statuses].filter(([, status]) => status >= 400)).toEqual([]);
});
