import { describe, expect, test } from "bun:test";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomic } from "../../src/platform/files.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { serveFakeHub } from "../support/fake-hub.ts";
import { writeRandomGguf } from "../support/random-gguf.ts";
import { closeSitesAfterAll, HOSTILE, isEscaped, openSite } from "./site.ts";
import { formWith } from "./uploading.ts";

closeSitesAfterAll();

const ctx = testContext({ cache: temporaryFolder() });
const { home, cache } = ctx.settings;
const variables: Record<string, string> = { RESEARCH_OFFLINE: "true", CUDA_VISIBLE_DEVICES: "" };
const site = await openSite(ctx, { variables });

describe("data", () => {
  const rows = Array.from({ length: 90 }, (_, row) => `${["cat", "dog", "eel"][row % 3]},${(row * 7) % 11},${row % 4}`);
  const table = [`kind,"${HOSTILE.replaceAll('"', '""')}",legs`, ...rows].join("\n");
  const upload = async (fields: Record<string, string>) =>
    site.finish(await site.post("/api/data/upload", formWith("file", [["../pets.csv", table]], fields)));

  test("that is uploaded is listed, and its page shows its columns and starts a study", async () => {
    expect((await upload({ name: "pets", target: "kind", drop: "legs" })).outcome.url).toBe("/data/sets/pets");
    const facts = { name: "pets", target: "kind", rows: 90, columns: 1, classes: 3, source: "Own file, pets.csv" };
    expect((await site.json("/data")).own).toMatchObject([facts]);
    expect(await site.html("/data/sets/pets")).toContain("Reading its content");
    expect((await site.json("/data/sets/pets")).content.value.features).toMatchObject([{ values: "0 to 10" }]);
    const html = await site.html("/data/sets/pets");
    expect(isEscaped(html)).toBe(true);
    expect(html).toContain('href="/start?data=pets"');
    expect(html).not.toContain("Reading its content");
  });

  test("takes no name that is in use unasked, and a failed form comes back as it was typed", async () => {
    expect((await upload({ name: "pets" })).failure.error).toContain("already");
    const { failure, back } = await upload({ name: "pets", replace: "yes", target: `no ${HOSTILE}` });
    expect(failure.error).toStartWith("Cannot use pets.csv");
    expect((await site.json(back)).typed).toMatchObject({ name: "pets", target: `no ${HOSTILE}` });
    expect(isEscaped(await site.html(back))).toBe(true);
  });

  test("that is built in is not fetched by a look at it, and a path is no name", async () => {
    const { name, protocol } = (await site.json("/data")).builtIn[0];
    expect((await site.json(`/data/sets/${name}?protocol=${protocol}`)).content).toBeNull();
    expect(readdirSync(cache)).not.toContain("datasets");
    const path = `/data/sets/${encodeURIComponent(join(home, "pets.csv"))}`;
    expect([(await site.request(path)).status, (await site.post(`${path}/pull`)).status]).toEqual([404, 404]);
  });

  test("that is damaged hides no other", async () => {
    writeAtomic(join(home, "datasets/names/broken.json"), "{");
    expect(await site.json("/data")).toMatchObject({ own: [{ name: "pets" }], unreadable: [{}] });
  });
});

test("every protocol has a page, with its baseline, metrics, conditions and parameters", async () => {
  for (const { name } of (await site.json("/protocols")).protocols)
    expect((await site.request(`/protocols/${name}`)).status).toBe(200);
  const html = await site.html("/protocols/tabular-classification");
  for (const text of ["Standard baseline", "Brier score", "Label noise", "max_depth=", "tuned from"])
    expect(html).toContain(text);
  expect((await site.request("/protocols/none")).status).toBe(404);
});

test("a skill is found once it is added, and only the structure of its Markdown is kept", async () => {
  expect((await site.json("/skills?q=wombat")).skills).toEqual([]);
  const text = `# Wombats\n\n**Dig.** ${HOSTILE}\n\n[a](javascript:alert(1)) ![b](https://example.org/b.png)\n\n${"> ".repeat(5000)}deep`;
  writeAtomic(join(home, "skills/digging/SKILL.md"), `---\nname: digging\ndescription: How to dig.\n---\n${text}`);
  writeAtomic(join(home, "skills/digging/dig.py"), HOSTILE);
  expect((await site.json("/skills?q=wombat")).skills).toMatchObject([{ name: "digging", own: true }]);
  const html = await site.html("/skills/digging");
  expect(html).toContain("<h2>Wombats</h2><p><strong>Dig.</strong>");
  expect([isEscaped(html), /javascript:|example\.org/.test(html)]).toEqual([true, false]);
  expect(isEscaped(await site.html("/skills/digging?file=dig.py"))).toBe(true);
  expect((await site.request("/skills/digging?file=../../config.toml")).status).toBe(400);
});

describe("models", () => {
  test("of the catalogue are downloaded, and then shown as present", async () => {
    const file = join(temporaryFolder(), "tiny.gguf");
    await writeRandomGguf(file);
    const hub = serveFakeHub({ "lab/tiny": { "tiny-Q8_0.gguf": readFileSync(file) } });
    const entry = 'name = "tiny"\nrepo = "lab/tiny"\nquant = "Q8_0"';
    writeAtomic(join(home, "models/catalogue.toml"), `version = 1\n[[models]]\n${entry}`);
    const online = await openSite(ctx, {
      variables: { ...variables, RESEARCH_OFFLINE: "false", HF_HUB_OFFLINE: "0", HF_ENDPOINT: hub.url },
    });
    const tiny = async () => (await online.json("/models")).models.value[0];
    expect(await tiny()).toMatchObject({ name: "tiny", present: false });
    const task = await online.finish(await online.post("/api/models/pull", { name: "tiny" }));
    hub.stop();
    expect([task.state, await tiny()]).toMatchObject(["done", { name: "tiny", present: true }]);
  });

  test("that are not in it are refused", async () => {
    for (const verb of ["pull", "check"])
      for (const name of ["", "lab/other", join(home, "own.gguf")])
        expect((await site.post(`/api/models/${verb}`, { name })).status).toBe(400);
  });

  test("show what was measured", async () => {
    const mark = (passed: boolean) => ({ passed, notes: [] });
    const record = { version: 1, model: { name: HOSTILE }, measured: "2026-01-02T03:04:05Z" };
    writeAtomic(join(home, "abilities/a.json"), JSON.stringify({ ...record, code: mark(true), judge: mark(false) }));
    writeAtomic(join(home, "abilities/b.json"), "{");
    expect(await site.json("/models")).toMatchObject({ measured: [{ code: true, judge: false }], unreadable: [{}] });
    expect(isEscaped(await site.html("/models"))).toBe(true);
  });
});

test("layers say which build this machine gets, and one that cannot be built says why", async () => {
  mkdirSync(join(cache, "layers/overlay-1"), { recursive: true });
  const html = await site.html("/layers?wait=yes");
  for (const text of ["This machine gets this build", "passed over", "overlay-1"]) expect(html).toContain(text);
  expect(await site.html("/layers")).toBe(html.replaceAll("?wait=yes", ""));
  expect((await site.post("/api/layers/build", { layer: "../base" })).status).toBe(400);
  const { failure } = await site.finish(await site.post("/api/layers/build", { layer: "base" }));
  expect(failure.error).toContain("The base layer has not been built");
});
