import { Database } from "bun:sqlite";
import { beforeAll, describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openLab, readText, withLab } from "../pipeline/lab.ts";
import { testContext } from "../support/context.ts";
import { serveFakeApi } from "../support/fake-api.ts";
import { closeSitesAfterAll, openSite } from "../web/site.ts";
import { model, PERSON, type Printed, RELEASES, STAND_INS, WORK } from "./scene.ts";

closeSitesAfterAll();

/** Later releases may word these otherwise. */
const factsOnly = (key: string, value: unknown) => (/^(cause|remedy|openQuestions)$/.test(key) ? undefined : value);

describe.each(readdirSync(RELEASES))("what release %s stored", (release) => {
  const { home, research } = openLab();
  const stored = (name: string) => join(RELEASES, release, name);
  const printed: Printed = JSON.parse(
    readFileSync(stored("printed.json"), "utf8").replaceAll("$HOME", home),
    factsOnly,
  );
  const { finished, waiting } = printed;
  const filesOf = (pattern: string) =>
    new Map(
      [...new Bun.Glob(pattern).scanSync({ cwd: home })].sort().map((file) => [file, readFileSync(join(home, file))]),
    );

  beforeAll(() => {
    const stdin = Bun.zstdDecompressSync(readFileSync(stored("home.tar.zst")));
    expect(Bun.spawnSync(["tar", "-x", "--no-same-owner", "-C", home], { stdin }).success).toBe(true);
  });

  test("is printed as that release printed it, with more fields at most", async () => {
    for (const [words, before] of Object.entries(printed.commands))
      expect({ [words]: (await research(...words.split(" "))).json }).toMatchObject({ [words]: before });
  });

  test("verifies", async () => {
    expect((await research("verify", finished)).json).toEqual({ ok: true, problems: [] });
  });

  test("is imported from its crate into a new home", async () => {
    const other = openLab();
    expect((await other.research("import", stored("study.zip"))).json).toMatchObject({
      id: finished,
      state: "finished",
    });
    expect(readText({ path: join(other.home, "studies", finished) }, "review/reviews.jsonl")).toContain(PERSON);
  });

  test("is on the web pages, for a person with a token of that time", async () => {
    const site = await openSite(testContext({ home }));
    const [batch = ""] = readdirSync(join(home, "batches")).map((name) => name.replace(/\.\w+$/, ""));
    const pages = {
      "/studies": waiting,
      [`/batches/${batch}`]: finished,
      [`/studies/${waiting}`]: "waiting",
      [`/studies/${finished}/paper`]: "References",
      [`/studies/${finished}/facts?id=contract/datasets/0/rows`]: "400",
      [`/studies/${finished}/trials`]: "sealed",
      [`/studies/${finished}/findings`]: "It has one data set.",
      [`/studies/${finished}/history`]: PERSON,
      [`/studies/${finished}/commits`]: "Finish the study",
      [`/studies/${finished}/transcript`]: "reviewer",
      [`/studies/${finished}/paper/pdf`]: "%PDF",
      "/library?q=seedlings": WORK.id,
      "/data/sets/plants": "height",
    };
    for (const [path, words] of Object.entries(pages)) {
      const page = await site.request(path, { headers: { authorization: `Bearer ${STAND_INS.person}` } });
      expect([path, page.status, await page.text()]).toEqual([path, 200, expect.stringContaining(words)]);
    }
    expect(site.token).toBe(STAND_INS.operator);
    await site.close();
  });

  test("is found in the library", async () => {
    const { json } = await research("library", "search", "Ada Sample seedlings", "--limit", "1");
    expect(json).toMatchObject([{ key: WORK.id, title: WORK.title }]);
  });

  withLab("goes on from its gate to a paper, and repeats no model call", async () => {
    const api = serveFakeApi(model);
    using _ = { [Symbol.dispose]: api.stop };
    const calls = () => filesOf(`studies/${waiting}/transcript/*`);
    const before = calls();
    const { json, stderr } = await research("approve", waiting, "--api-url", api.url);
    expect({ ...json, stderr }).toMatchObject({ state: "finished", standing: "draft" });
    expect(before.size).toBeGreaterThan(3);
    expect([...calls()].slice(0, before.size)).toEqual([...before]);
    const stages = [...calls().values()].slice(before.size).map((call) => JSON.parse(`${call}`).path[0]);
    expect(stages).toContain("review");
    expect(stages.filter((stage) => ["ideation", "planning"].includes(stage))).toEqual([]);
    expect((await research("verify", waiting)).json).toEqual({ ok: true, problems: [] });
  });

  test("and all that has been added to it says its version", () => {
    const unversioned = [...filesOf("**/*.{json,jsonl}")].filter(([file, content]) => {
      const values = file.endsWith(".json") ? [`${content}`] : `${content}`.split("\n").filter(Boolean);
      return values.some((value) => !Number.isInteger(JSON.parse(value).version));
    });
    expect(unversioned.map(([file]) => file)).toEqual([]);
    // The database of vectors has its version in its name.
    const databases = [...filesOf("*.db").keys()].map((file) => {
      using database = new Database(join(home, file));
      return database.query("PRAGMA user_version").values()[0]?.[0];
    });
    expect(databases).toEqual([expect.any(Number), expect.any(Number)]);
    expect(databases).not.toContain(0);
  });
});
