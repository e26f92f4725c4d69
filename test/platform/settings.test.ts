import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { BadInput } from "../../src/platform/errors.ts";
import { loadSettings, parseFlags } from "../../src/platform/settings.ts";
import { temporaryFolder } from "../support/context.ts";

function homeWith(config: string): string {
  const home = temporaryFolder();
  writeFileSync(join(home, "config.toml"), config);
  return home;
}

test("a flag beats a variable, which beats the file, which beats the default", () => {
  const env = {
    RESEARCH_HOME: homeWith('cores = 3\ntrial-seconds = 30\nsandbox = "none"'),
    RESEARCH_CORES: "5",
    RESEARCH_TRIAL_SECONDS: "50",
  };
  const expected = { cores: 7, trialSeconds: 50, sandbox: "none", executor: "local" };
  expect(loadSettings(parseFlags({ cores: "7", topic: "not a setting" }), env)).toMatchObject(expected);
});

test("the file may state its version, and a later one is refused", () => {
  expect(loadSettings({ home: homeWith("version = 1\ncores = 3") }, {})).toEqual(expect.objectContaining({ cores: 3 }));
  expect(() => loadSettings({ home: homeWith("version = 2\nkernels = 3") }, {})).toThrow("has version 2");
});

test("an undefined flag and an empty variable set nothing", () => {
  const env = { RESEARCH_HOME: homeWith("offline = true"), RESEARCH_OFFLINE: "" };
  expect(loadSettings({ offline: undefined }, env).offline).toBe(true);
  expect(loadSettings({}, { ...env, RESEARCH_OFFLINE: "0" }).offline).toBe(false);
});

test("folders follow XDG, which ignores relative paths", () => {
  const data = temporaryFolder();
  expect(loadSettings({}, { XDG_DATA_HOME: data, XDG_CACHE_HOME: "relative" })).toMatchObject({
    home: join(data, "research"),
    cache: join(homedir(), ".cache/research"),
  });
});

test("a cache in the file is relative to the home, or to ~", () => {
  const home = homeWith('cache = "big"');
  expect(loadSettings({ home }, {}).cache).toBe(join(home, "big"));
  expect(loadSettings({ home: homeWith('cache = "~/big"') }, {}).cache).toBe(join(homedir(), "big"));
});

test("OpenAI's own variables name no server", () => {
  const env = { OPENAI_BASE_URL: "http://127.0.0.1:1/v1", OPENAI_API_KEY: "theirs", RESEARCH_API_KEY: "ours" };
  const { apiUrl, apiKey } = loadSettings({ home: temporaryFolder() }, env);
  expect({ apiUrl, apiKey }).toEqual({ apiUrl: undefined, apiKey: "ours" });
});

test("naming a model overrides a configured server, and the other way round", () => {
  const served = homeWith('api-url = "http://127.0.0.1:1/v1"\napi-model = "big"');
  expect(loadSettings({ home: served, model: "small" }, {})).not.toHaveProperty("apiUrl");
  expect(loadSettings({ home: served, apiModel: "other" }, {})).toHaveProperty("apiUrl");
  const local = homeWith('model = "small"');
  expect(loadSettings({ home: local, apiUrl: "http://127.0.0.1:1/v1" }, {})).not.toHaveProperty("model");
});

test.each([
  ["none", false, false],
  ["code", true, false],
  ["judge, code", true, true],
])("--abilities %s", (abilities, code, judge) => {
  expect(parseFlags({ abilities })).toEqual({ abilities: { code, judge } });
});

test.each([
  ["cores", "0", "--cores"],
  ["cores", "1.5", "--cores"],
  ["abilities", "code,fly", "--abilities"],
  ["apiUrl", "localhost:8080", "--api-url"],
  ["executor", "cloud", "--executor"],
  ["model", " ", "--model"],
])("%s cannot be %p", (key, value, flag) => {
  expect(() => parseFlags({ [key]: value })).toThrow(BadInput);
  expect(() => parseFlags({ [key]: value })).toThrow(flag);
});

test("a bad value is blamed on its source", () => {
  expect(() => loadSettings({}, { RESEARCH_SANDBOX: "jail" })).toThrow('RESEARCH_SANDBOX cannot be "jail"');
  expect(() => loadSettings({ home: homeWith("cores = -1") }, {})).toThrow(/"cores" in .*config\.toml/);
  expect(() => loadSettings({ home: homeWith("corse = 2") }, {})).toThrow('unknown setting "corse"');
  expect(() => loadSettings({ home: homeWith("cores = = 2") }, {})).toThrow("cannot be read as TOML");
});

test("online literature is off until sources are named, in a list or with commas", () => {
  expect(loadSettings({ home: temporaryFolder() }, {}).literature).toEqual([]);
  const home = homeWith('literature = ["openalex", "arxiv"]');
  expect(loadSettings({ home }, {}).literature).toEqual(["openalex", "arxiv"]);
  expect(loadSettings({ home }, { RESEARCH_LITERATURE: "none" }).literature).toEqual([]);
  expect(parseFlags({ literature: "arxiv, arxiv" })).toEqual({ literature: ["arxiv"] });
  expect(() => parseFlags({ literature: "scholar" })).toThrow("--literature");
});

test.each([
  ["RESEARCH_OPENALEX_URL", "http://127.0.0.1:1/?api_key=hidden"],
  ["RESEARCH_ARXIV_URL", "http://me:hidden@127.0.0.1:1/"],
  ["RESEARCH_SEMANTIC_SCHOLAR_KEY", "hidden words"],
])("%s is refused without repeating it", (name, value) => {
  expect(() => loadSettings({ home: temporaryFolder() }, { [name]: value })).toThrow(`${name} cannot be that value.`);
});
