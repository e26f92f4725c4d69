import { expect, test } from "bun:test";
import { chmodSync, existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { loadCatalogue } from "../../src/inference/catalogue.ts";
import { chooseModel, obtainModel } from "../../src/inference/choose.ts";
import { addDataset, resolveDataset } from "../../src/lab/datasets.ts";
import { addedNames } from "../../src/lab/datasets-added.ts";
import { findSkill, loadSkills } from "../../src/lab/skills.ts";
import { addItems } from "../../src/library/add.ts";
import { openLibrary } from "../../src/library/library.ts";
import { shelveStudy } from "../../src/library/studies.ts";
import type { Found } from "../../src/library/work.ts";
import type { Context } from "../../src/platform/context.ts";
import { loadSettings } from "../../src/platform/settings.ts";
import { abilitiesPath } from "../../src/scope/abilities.ts";
import { temporaryFolder } from "../support/context.ts";
import { serveFakeHub } from "../support/fake-hub.ts";
import { writeRandomGguf } from "../support/random-gguf.ts";
import { bundleOf, emptyMachine, importInto, snapshot, write } from "./support.ts";

const KEY = "a-key-0123456789-of-the-lab";
const skill = (name: string, text: string) => `---\nname: ${name}\ndescription: Ours.\nlicense: MIT\n---\n${text}\n`;
const entry = (name: string, repo: string) => `[[models]]\nname = "${name}"\nrepo = "${repo}"\n`;
const work = (key: string, title: string, more: Partial<Found> = {}): Found => {
  return { key, type: "article", title, authors: ["Ada Sample"], year: 2020, ...more };
};
const reloaded = (ctx: Context): Context => {
  const { home, cache } = ctx.settings;
  return { ...ctx, settings: loadSettings({ home, cache }, {}) };
};

async function addTable(ctx: Context, name: string, rows: number): Promise<void> {
  const folder = temporaryFolder();
  const lines = Array.from({ length: rows }, (_, row) => `${(row * 7) % 13},${(row * 5) % 11},${row % 3 ? "a" : "b"}`);
  write(folder, { "t.csv": `x,y,side\n${lines.join("\n")}\n` });
  await addDataset(ctx, join(folder, "t.csv"), { name, target: "side" });
}

async function furnished(who: string, rows: number) {
  const ctx = emptyMachine();
  write(ctx.settings.home, {
    [`skills/${who}/both/SKILL.md`]: skill("both", who),
    [`skills/lab/${who}/SKILL.md`]: skill(who, who),
    "env-layers/both/layer.toml": `version = 1 # ${who}`,
    "models/catalogue.toml": `# ${who}\nversion = 1\n${entry("both", `${who}/model`)}${entry(who, "lab/model")}`,
    "protocols/_shared/notes.md": "The same.",
  });
  await addTable(ctx, "both", rows);
  await addTable(ctx, who, rows + 1);
  return ctx;
}

test("a bundle merges into a home that is in use, and nothing of the user's is lost", async () => {
  const [from, to] = [await furnished("theirs", 300), await furnished("mine", 400)];
  const pebbles = "Sorting Imaginary Pebbles by Weight";
  await addItems(from, [
    { place: "", work: work("pebbles", pebbles, { venue: "Theirs", abstract: "We weigh." }), body: "A longer text." },
    { place: "", work: work("clash", "Counting Clouds over Water"), body: "Clouds." },
  ]);
  await addItems(to, [
    { place: "", work: work("pebbles", pebbles, { venue: "Mine" }), body: "Short." },
    { place: "", work: work("clash", "An Atlas of Puddles") },
  ]);
  const config = `# Ours\napi-key = "${KEY}"\n[role]\npeer = "mine"\n`;
  write(to.settings.home, { "config.toml": config });
  chmodSync(join(to.settings.home, "config.toml"), 0o600);
  const { path } = await bundleOf(from, ["data", "library", "skills", "definitions"]);
  const before = snapshot(to.root).filter((line) => !/library\.db|catalogue\.toml|config\.toml/.test(line));

  const { parts, fingerprint } = await importInto(to, path);
  expect(snapshot(to.root)).toEqual(expect.arrayContaining(before));
  const kept = parts.filter(({ status }) => status === "kept").map(({ kind }) => kind);
  expect(kept).toEqual(["layer definition", "catalogue", "skill"]);
  const aside = join(to.settings.home, "bundles", fingerprint.slice(0, 16), "skills/theirs/both/SKILL.md");
  expect(readFileSync(aside, "utf8")).toBe(skill("both", "theirs"));
  const skills = loadSkills(to.settings);
  expect(["both", "theirs"].map((name) => findSkill(skills, name).text.trim())).toEqual(["mine", "theirs"]);
  const repos = loadCatalogue(to.settings).map(({ name, repo }) => `${name} ${repo}`);
  expect(repos.slice(0, 3)).toEqual(["both mine/model", "mine lab/model", "theirs lab/model"]);
  const tables = await Promise.all(addedNames(to.settings.home).map((name) => resolveDataset(to, name)));
  expect(tables.map(({ rows }) => rows)).toEqual([400, 300, 401, 301]);

  const library = openLibrary(to.settings);
  expect(library.get("pebbles")).toMatchObject({ venue: "Mine", abstract: "We weigh." });
  expect(library.bodyOf("pebbles")).toBe("Short.");
  expect(library.get("clash")?.title).toBe("An Atlas of Puddles");
  const clouds = library.after(0, 1000).filter((one) => one.work.title.includes("Counting Clouds"));
  expect(clouds.map((one) => library.bodyOf(one.work.key))).toEqual(["Clouds."]);
  library.close();
  expect(readFileSync(join(to.settings.home, "config.toml"), "utf8")).toBe(`offline = true\n${config}`);
  expect(statSync(join(to.settings.home, "config.toml")).mode & 0o777).toBe(0o600);

  const after = snapshot(to.root);
  expect((await importInto(to, path)).outcome).toBe("unchanged");
  expect(snapshot(to.root)).toEqual(after);
  const again = await importInto(to, path, { again: true });
  expect(again.parts.filter(({ status }) => status === "installed")).toEqual([]);
});

test("no key, setting, study or hidden file goes into a bundle", async () => {
  const from = await furnished("theirs", 300);
  from.settings.apiKey = KEY;
  const secrets = ["config.toml", "keys/signing.pem", "studies/one/notes.md", "protocols/_shared/.env"];
  write(from.settings.home, Object.fromEntries(secrets.map((path) => [path, `api-key = "${KEY}"`])));
  write(from.settings.home, { "skills/lab/leaky/SKILL.md": skill("leaky", KEY) });
  const library = openLibrary(from.settings);
  shelveStudy(library, { id: "one", title: `A study of ${KEY}`, standing: "draft", imported: false });
  library.close();
  const all = ["data", "library", "skills", "definitions"] as const;
  const { path, warnings } = await bundleOf(from, [...all]);
  expect(readFileSync(path, "utf8")).not.toContain(KEY);
  expect(warnings).toEqual([expect.stringContaining("The skill leaky is left out")]);
  const licences = Bun.spawnSync(["tar", "-xOf", path, "LICENCES.txt"]).stdout.toString();
  expect(licences).toContain("skill: both (home/skills/theirs/both)\n  both: MIT");
  expect(licences).toContain("(home/datasets)\n  both: unknown");

  write(from.settings.home, { "env-layers/both/accept.py": `key = "${KEY}"` });
  await expect(bundleOf(from, [...all])).rejects.toThrow(/Line 1 of .*accept.py holds a secret/);
});

test("models arrive with their abilities, and the first becomes the default of a home that has none", async () => {
  const [from, to, file] = [emptyMachine(), emptyMachine(), join(temporaryFolder(), 'our "own".gguf')];
  await writeRandomGguf(file);
  const hub = serveFakeHub({ "lab/small": { "small-Q8_0.gguf": readFileSync(file) } });
  const { HF_ENDPOINT = "" } = process.env;
  process.env.HF_ENDPOINT = hub.url;
  from.settings.offline = false;
  try {
    const { identity } = await chooseModel({ ...from, settings: { ...from.settings, model: "lab/small" } });
    write("/", { [abilitiesPath(from.settings, identity)]: "measured" });
    const planned = await bundleOf(from, ["models"], { models: ["lab/small"], dryRun: true });
    expect(planned.parts).toContainEqual({
      kind: "model",
      name: "lab/small",
      bytes: statSync(file).size,
      estimated: true,
    });
    expect([planned.path, join(from.settings.cache, "models")].filter(existsSync)).toEqual([]);

    const pulled = await bundleOf(from, ["models"], { models: ["lab/small"] });
    const own = await bundleOf(from, ["models"], { models: [file] });
    hub.requests.length = 0;
    expect((await importInto(to, pulled.path, { keepOnline: true })).settings).toEqual({ model: "lab/small" });
    const { info, path } = await obtainModel(reloaded(to));
    expect(readFileSync(abilitiesPath(to.settings, info.identity), "utf8")).toBe("measured");
    rmSync(path);
    expect((await importInto(reloaded(to), pulled.path)).outcome).toBe("installed");
    expect(readFileSync(path)).toEqual(readFileSync(file));

    await importInto(reloaded(to), own.path);
    expect(await chooseModel(reloaded(to))).toMatchObject({
      name: 'our "own"',
      description: expect.stringContaining(to.root),
    });
    write(to.settings.home, { "config.toml": 'model = "lab/small"\noffline = false\n' });
    const last = await importInto(reloaded(to), own.path, { again: true });
    expect(last.settings).toEqual({});
    expect(last.warnings).toHaveLength(2);
    expect(hub.requests).toEqual([]);
  } finally {
    process.env.HF_ENDPOINT = HF_ENDPOINT;
    hub.stop();
  }
});
