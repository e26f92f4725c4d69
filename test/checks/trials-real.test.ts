import { describe, expect } from "bun:test";
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Trial } from "../../src/evidence/trial.ts";
import type { Setting } from "../../src/lab/executor.ts";
import { install } from "../../src/lab/protocol-frozen.ts";
import { findProtocol } from "../../src/lab/protocols.ts";
import { readRepository } from "../../src/lab/repository.ts";
import { repositoryProtocol } from "../../src/lab/repository-protocol.ts";
import type { Table } from "../../src/lab/table.ts";
import { sha256 } from "../../src/platform/hash.ts";
import { datasetRef } from "../evidence/study.ts";
import { temporaryFolder } from "../support/context.ts";
import {
  jobOf,
  madeUpTable,
  measure,
  methodThat,
  never,
  SLOW,
  settingOf,
  sharedExecutor,
  uniform,
  withLayer,
} from "../support/trials.ts";
import { contractWith, raisedIn, SOUND, TABULAR } from "./trials-scene.ts";

const executor = sharedExecutor();
const home = temporaryFolder();
const CLEAN = madeUpTable("classification", 700);
const range = (length: number) => Array.from({ length }, (_, index) => index);

/** Tunes and pilots free code on a table, and checks it as the experiment does. */
async function piloted(table: Table, source: string): Promise<string[]> {
  const setting = settingOf(table);
  const { overlap } = await (await executor()).split({ ...setting, overlap: true }, never);
  const depths = source.includes("SPACE") ? [2, 3, 4].map((depth) => ({ depth })) : [{}];
  const plans = [
    ...depths.map((params) => ({ phase: "tune" as const, seed: 0, params })),
    ...[1, 2].map((seed) => ({ phase: "pilot" as const, seed, params: depths.at(-1) ?? {} })),
  ];
  const trials: Trial[] = [];
  for (const plan of plans) {
    const { outcome } = await (await executor()).run(jobOf(setting, source, plan), never);
    expect(outcome.status).toBe("ok");
    const hashes = { code: "", data: "", environment: "" };
    trials.push({ ...plan, key: JSON.stringify(plan), arm: "a", dataset: "one", level: "none", hashes, outcome });
  }
  const whole = contractWith({ contract: { datasets: [{ ...datasetRef("one"), overlap }] } });
  const contract = { ...whole, arms: whole.arms.slice(0, 1) };
  return raisedIn({ contract, protocol: TABULAR, chosenByPerson: false, sources: { a: source }, trials });
}

/** Each row twice, the second time under a new id, with its numbers moved by up to `jitter`. */
function doubled({ features, target, ...table }: Table, jitter: number): Table {
  const again = (name: string) => (value: string | number | null, row: number) => {
    if (typeof value === "string") return ` ${value.toUpperCase()}`;
    return Number(value) + (name === "id" ? 9000 : jitter * uniform(name, row, "jitter"));
  };
  const twice = features.map((one) => ({ ...one, values: [...one.values, ...one.values.map(again(one.name))] }));
  return { ...table, features: twice, target: { ...target, values: [...target.values, ...target.values] } } as Table;
}

describe("through real trials", () => {
  const leak = { name: "code", type: "category", values: CLEAN.target.values.map(String) } as const;
  withLayer.each<[string, Table, string, string[]]>([
    ["sound code on sound data", CLEAN, SOUND, []],
    ["one class for every row", CLEAN, methodThat({}), ["serious constant-predictions:a"]],
    [
      "a column that names the class",
      { ...CLEAN, features: [...CLEAN.features, leak] },
      SOUND,
      ["serious perfect-score:one"],
    ],
    ["rows that repeat under new ids", doubled(CLEAN, 0), SOUND, ["serious overlap:one"]],
    ["rows that repeat with jitter", doubled(CLEAN, 0.0003), SOUND, ["serious overlap:one"]],
    ["a parameter that is not used", CLEAN, SOUND.replace("=depth", "=3"), ["serious ignored-parameter:a"]],
    [
      "a parameter that is overruled",
      CLEAN,
      SOUND.replace("=depth", "=min(depth, 2)"),
      ["serious ignored-parameter:a"],
    ],
    ["a seed that is written in", CLEAN, SOUND.replace("=seed", "=0"), ["minor collapsed-seeds:a"]],
  ])("%s", async (_name, table, source, raised) => expect(await piloted(table, source)).toEqual(raised), SLOW);

  withLayer("one class with varying probabilities is told from a constant output, in regression too", async () => {
    const constancy = async (table: Table, source: string) =>
      (await measure(await executor(), jobOf(settingOf(table), source))).measured.constant;
    const odds = "    def predict_proba(self, X):\n        return np.c_[X[:, 1], 1 - X[:, 1], 0 * X[:, 1]]\ndef build";
    expect(await constancy(CLEAN, methodThat({}).replace("def build", odds))).toBe("class");
    const numbers = madeUpTable("regression", 100);
    expect(await constancy(numbers, methodThat({}))).toBe("output");
    expect(await constancy(numbers, methodThat({ predict: "return X[:, 1]" }))).toBeUndefined();
  });
});

describe("overlap is measured", () => {
  const overlapIn = async (setting: Setting) =>
    (await (await executor()).split({ ...setting, overlap: true }, never)).overlap;

  function overlapOf(protocol: string, data: object): Promise<number | undefined> {
    const [path, text] = [join(temporaryFolder(), "data.json"), JSON.stringify({ version: 1, ...data })];
    writeFileSync(path, text);
    const { name, folders } = findProtocol({ home }, protocol);
    return overlapIn({ protocol: { name, folders }, dataset: { path, hash: sha256(text) }, condition: null });
  }

  // An item is made from its `id`, and differs by its `row` only as a copy would.
  const words = (id: number, count = 10) =>
    range(count)
      .map((place) => `w${Math.floor(500 * uniform(id, place))}`)
      .join(" ");
  const target = (ids: number[]) => ({ name: "class", values: ids.map((id) => `class ${id % 4}`) });
  const images = (ids: number[]) => ({
    task: "image-classification",
    shape: [6, 6, 1],
    target: target(ids),
    pixels: Buffer.from(
      ids.flatMap((id, row) => range(36).map((at) => 250 * uniform(id, at) + 3 * uniform(row, at, "grain"))),
    ).toString("base64"),
  });
  const KINDS: Record<string, (ids: number[]) => object> = {
    "text-classification": (ids) => ({
      task: "text-classification",
      texts: ids.map((id, row) => `Ticket ${row + 1000}: ${words(id)}`),
      target: target(ids),
    }),
    "llm-evaluation": (ids) => ({
      task: "question-answering",
      items: ids.map((id, row) => ({
        question: `Q${row}. Is this true: ${words(id)}?`,
        answer: id % 2 ? "yes" : "no",
      })),
    }),
    "image-classification": images,
    "continual-learning": images,
    "language-modelling": (ids) => ({ task: "text", text: ids.map((id) => words(id, 40)).join("\n") }),
  };

  withLayer.each(Object.entries(KINDS))("for %s", async (protocol, made) => {
    expect(await overlapOf(protocol, made(range(300)))).toBe(0);
    expect(await overlapOf(protocol, made([...range(150), ...range(150)]))).toBeGreaterThan(0.3);
  });

  withLayer("but not among rows that are alike because there are few kinds of them", async () => {
    const features = CLEAN.features.map((one) =>
      one.type === "number" && one.name !== "id"
        ? { ...one, values: one.values.map((x) => Math.round(9 * Number(x))) }
        : one,
    );
    expect(await overlapIn(settingOf({ ...CLEAN, features }))).toBeLessThan(0.02);
    const votes = range(16).map((bill) => ({
      name: `bill ${bill}`,
      type: "category" as const,
      values: CLEAN.target.values.map((party, row) => String((party === "class 1") === uniform(bill, row) < 0.9)),
    }));
    const roll = { ...CLEAN, features: [...CLEAN.features.slice(0, 1), ...votes] };
    expect(await overlapIn(settingOf(roll))).toBeLessThan(0.02);
  });

  withLayer("between a repository's sealed files and its others", async () => {
    const root = join(temporaryFolder(), "lab");
    cpSync(join(import.meta.dir, "../../docs/example-repository"), root, { recursive: true });
    const overlap = async () => {
      const { name, files } = repositoryProtocol(await readRepository({ apiKey: undefined }, root));
      install(home, name, files);
      const { folders } = findProtocol({ home }, name);
      return overlapIn({ protocol: { name, folders }, dataset: { path: "", hash: "" }, condition: null });
    };
    expect(await overlap()).toBe(0);
    const lines = readFileSync(join(root, "data/test.csv"), "utf8").split("\n");
    appendFileSync(join(root, "data/train.csv"), lines.slice(1, 101).join("\n").replaceAll(",", ", "));
    expect(await overlap()).toBe(0.5);
  });
});
