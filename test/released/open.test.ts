import { Database } from "bun:sqlite";
import { beforeAll, describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as data from "../../src/cli/data.ts";
import { findings } from "../../src/cli/findings.ts";
import { importFile } from "../../src/cli/import.ts";
import * as library from "../../src/cli/library.ts";
import { search } from "../../src/cli/library-search.ts";
import { list } from "../../src/cli/list.ts";
import type { Cli } from "../../src/cli/output.ts";
import { show } from "../../src/cli/show.ts";
import { verify } from "../../src/cli/verify.ts";
import { openLab, readText, withLab } from "../pipeline/lab.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { serveFakeApi } from "../support/fake-api.ts";
import { closeSitesAfterAll, openSite } from "../web/site.ts";
import { model, PERSON, type Printed, RELEASES, STAND_INS, WORK } from "./scene.ts";

closeSitesAfterAll();

/** Later releases may word these otherwise. */
const factsOnly = (key: string, value: unknown) => (/^(cause|remedy|openQuestions)$/.test(key) ? undefined : value);

type Command = (cli: Cli, operand: string) => Promise<unknown>;

/** By the words before their operand. They run in this process, which saves a start for each. */
const COMMANDS: Record<string, Command> = {
  list,
  show,
  findings: (cli, id) => findings(cli, id, { dismiss: [] }),
  "data show": (cli, name) => data.show(cli, name, { text: [], drop: [] }),
  "library show": (cli, key) => library.show(cli, key, { text: false }),
};

async function printedBy(home: string, command: Command | undefined, operand = ""): Promise<unknown> {
  let json = "null";
  const print = (value: unknown) => {
    json = JSON.stringify(value);
  };
  await command?.({ ...testContext({ home }), json: true, print, printPages: async () => {} }, operand);
  return JSON.parse(json);
}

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
    for (const [words, before] of Object.entries(printed.commands)) {
      const [, name = "", operand] = /^(.+?)(?: (\S+))?$/.exec(words) ?? [];
      expect({ [words]: await printedBy(home, COMMANDS[name], operand) }).toMatchObject({ [words]: before });
    }
  });

  test("verifies", async () => {
    expect(await printedBy(home, verify, finished)).toEqual({ ok: true, problems: [] });
  });

  test("is imported from its crate into a new home", async () => {
    const other = temporaryFolder();
    expect(await printedBy(other, importFile, stored("study.zip"))).toMatchObject({
      id: finished,
      state: "finished",
    });
    expect(readText({ path: join(other, "studies", finished) }, "review/reviews.jsonl")).toContain(PERSON);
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
    const hits = await printedBy(home, (cli) => search(cli, "Ada Sample seedlings", { limit: 1 }));
    expect(hits).toMatchObject([{ key: WORK.id, title: WORK.title }]);
  });

  test("names the file to edit at its gate where it is now", async () => {
    const file = join(home, "studies", waiting, "plan/contract.json");
    expect(await printedBy(home, show, waiting)).toMatchObject({ remedy: expect.stringContaining(`edit ${file},`) });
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
    expect(await printedBy(home, verify, waiting)).toEqual({ ok: true, problems: [] });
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
