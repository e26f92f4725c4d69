import { describe, expect, setDefaultTimeout } from "bun:test";
import type { Job, Setting } from "../../src/lab/executor.ts";
import { findProtocol } from "../../src/lab/protocols.ts";
import type { Table } from "../../src/lab/table.ts";
import { testContext } from "../support/context.ts";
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

setDefaultTimeout(SLOW);
const executor = sharedExecutor();
const ROWS = 600;
const classification = madeUpTable("classification", ROWS);
const regression = madeUpTable("regression", ROWS);

type Row = (number | null)[];
interface Seen {
  training: Row[];
  targets: number[];
  scored: Row[];
}

/** What a method is given. Its first column is each row's `id`. */
async function seen(setting: Setting, changes: Partial<Job> = {}, top = ""): Promise<Seen> {
  const source = methodThat({
    top,
    fit: "self.seen = {'training': X.round(3).tolist(), 'targets': y.round(4).tolist()}",
    predict: "print(json.dumps({**self.seen, 'scored': X.round(3).tolist()}).replace('NaN', 'null'))",
  });
  return JSON.parse((await measure(await executor(), jobOf(setting, source, changes))).log);
}

const split = async (setting: Setting) => (await executor()).split(setting, never);
const ids = (rows: Row[]): Set<number> => new Set(rows.map(([id]) => Number(id)));
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const spread = (values: number[]): number => Math.sqrt(mean(values.map((value) => value ** 2)) - mean(values) ** 2);
const classOf = (id: unknown): number => Number(String(classification.target.values[Number(id)]).slice(-1));
const mislabelled = ({ training, targets }: Seen): Set<number> =>
  ids(training.filter(([id], row) => classOf(id) !== targets[row]));

function withRows(table: Table, order: number[]): Table {
  const pick = <T extends { values: unknown[] }>(column: T): T => ({
    ...column,
    values: order.map((row) => column.values[row]),
  });
  return { ...table, features: table.features.map(pick), target: pick(table.target) };
}
const everyRow = Array.from({ length: ROWS }, (_, row) => row);

describe("the split", () => {
  withLayer("seals about 30%, validates on a quarter of the rest, and learns from 90% of what is left", async () => {
    const setting = settingOf(classification);
    const { sealedRows, developmentRows, unfit } = await split(setting);
    const final = await seen(setting);
    const tuning = await seen(setting, { phase: "tune" });
    expect([sealedRows + developmentRows, unfit]).toEqual([ROWS, null]);
    expect(sealedRows / ROWS).toBeCloseTo(0.3, 1);
    expect(tuning.scored.length / developmentRows).toBeCloseTo(0.25, 1);
    expect(ids(final.scored).size).toBe(sealedRows);
    expect(ids(final.training).size).toBe(Math.round(0.9 * developmentRows));
    expect(ids(tuning.training).size).toBe(Math.round(0.9 * (developmentRows - tuning.scored.length)));
    expect(ids(final.scored).isDisjointFrom(ids([...final.training, ...tuning.training, ...tuning.scored]))).toBe(true);
    expect(ids(tuning.scored).isDisjointFrom(ids(tuning.training))).toBe(true);
    expect(mislabelled(final).size).toBe(0);
    for (const phase of ["screen", "pilot"] as const) expect(await seen(setting, { phase })).toEqual(tuning);
  });

  withLayer("does not depend on the order of rows or columns", async () => {
    const reversed = withRows(classification, everyRow.toReversed());
    expect(await seen(settingOf(reversed))).toEqual(await seen(settingOf(classification)));
    const rearranged = { ...reversed, features: reversed.features.toReversed() };
    expect(await split(settingOf(rearranged))).toEqual(await split(settingOf(classification)));
  });

  withLayer("keeps duplicates on one side, and old rows on their side when rows are added", async () => {
    const half = everyRow.slice(0, ROWS / 2);
    const doubled = await seen(settingOf(withRows(classification, [...half, ...half])));
    expect(doubled.scored.length).toBe(2 * ids(doubled.scored).size);
    expect(ids(doubled.scored).isDisjointFrom(ids(doubled.training))).toBe(true);
    expect(ids(doubled.scored).isSubsetOf(ids((await seen(settingOf(classification))).scored))).toBe(true);
  });

  withLayer("shows a method the same, whatever the sealed labels are", async () => {
    const original = await seen(settingOf(classification));
    const sealed = ids(original.scored);
    const values = classification.target.values.map((label, id) => (sealed.has(id) ? "class 0" : String(label)));
    expect(await seen(settingOf({ ...classification, target: { name: "target", values } }))).toEqual(original);
  });

  withLayer("draws other training rows for another seed, and keeps a rare class under the cap", async () => {
    const values = classification.target.values.map((label, id) => (id < 8 ? "rare" : String(label)));
    const setting = settingOf({ ...classification, target: { name: "target", values } });
    const first = await seen(setting, { maxRows: 30 });
    const second = await seen(setting, { maxRows: 30, seed: 2 });
    expect(first.training).toHaveLength(30);
    expect(ids(second.training)).not.toEqual(ids(first.training));
    expect(second.scored).toEqual(first.scored);
    for (const { targets } of [first, second]) expect(new Set(targets)).toEqual(new Set([0, 1, 2, 3]));
  });

  withLayer("leaves each item out of exactly one of 20 replicates, the same for every seed and level", async () => {
    const [id] = ids((await seen(settingOf(classification))).scored);
    const truth = JSON.stringify(everyRow.map(classOf));
    const rightOnce = methodThat({
      predict: `return (np.array(${truth})[X[:, 0].astype(int)] + (X[:, 0] != ${id})) % 3`,
    });
    const score = async (setting: Setting, seed: number) =>
      (await measure(await executor(), jobOf(setting, rightOnce, { seed }))).measured;
    const { scores, items } = await score(settingOf(classification), 1);
    expect(scores.accuracy?.value).toBeCloseTo(1 / items, 8);
    expect(scores.accuracy?.without).toHaveLength(20);
    expect(scores.accuracy?.without.filter((value) => value === 0)).toHaveLength(1);
    expect((await score(settingOf(classification, ["label-noise", 0.3]), 2)).scores).toEqual(scores);
  });

  withLayer("encodes a bounded number of categories, none of them from sealed rows", async () => {
    const names = { name: "name", type: "category" as const, values: everyRow.map((id) => `row ${id}`) };
    const table = withRows(
      { ...classification, features: [...classification.features, names] },
      everyRow.slice(0, 150),
    );
    const { training, scored } = await seen(settingOf(table));
    expect(training[0]).toHaveLength(5 + 32);
    expect(training.some((row) => row.slice(5).includes(1))).toBe(true);
    expect(scored.some((row) => row.slice(5).includes(1))).toBe(false);
  });

  withLayer("says why a table cannot be studied", async () => {
    const constant = { ...regression, target: { name: "target", values: everyRow.map(() => 1) } };
    const categories = { ...classification, features: classification.features.slice(3) };
    expect((await split(settingOf(madeUpTable("classification", 12)))).unfit).toContain("at least");
    expect((await split(settingOf(madeUpTable("classification", 2)))).unfit).not.toBeNull();
    expect((await split(settingOf(constant))).unfit).toContain("two different targets");
    expect((await split(settingOf(categories, ["shift", 1]))).unfit).toContain("no numeric feature");
    expect((await split(settingOf(classification, ["imbalance", 0.01]))).unfit).toContain("rare class");
  });
});

describe("conditions", () => {
  const under = (name: string, value: number, changes: Partial<Job> = {}, top = ""): Promise<Seen> =>
    seen(settingOf(classification, [name, value]), changes, top);
  const plain = (): Promise<Seen> => seen(settingOf(classification));

  withLayer(
    "each one that a protocol lists runs at its hardest level, and but for imbalance does nothing at none",
    async () => {
      for (const table of [classification, regression]) {
        const untreated = await seen(settingOf(table));
        for (const { name, levels } of findProtocol(testContext().settings, `tabular-${table.task}`).conditions) {
          const at = (level: number): Setting => settingOf(table, [name, Number(levels.at(level)?.value)]);
          if (name !== "imbalance") expect(await seen(at(0))).toEqual(untreated);
          await measure(await executor(), jobOf(at(-1), methodThat({})));
        }
      }
    },
  );

  withLayer("label noise changes that share of training and validation labels, nested, and no sealed one", async () => {
    const [mild, hard] = [await under("label-noise", 0.1), await under("label-noise", 0.4)];
    expect(mislabelled(mild).size).toBe(Math.round(0.1 * mild.training.length));
    expect(mislabelled(hard).size).toBe(Math.round(0.4 * hard.training.length));
    expect(mislabelled(mild).isSubsetOf(mislabelled(hard))).toBe(true);
    const oracle = methodThat({
      predict: `return np.array(${JSON.stringify(everyRow.map(classOf))})[X[:, 0].astype(int)]`,
    });
    const accuracy = async (changes: Partial<Job>) =>
      (await measure(await executor(), jobOf(settingOf(classification, ["label-noise", 0.4]), oracle, changes)))
        .measured.scores.accuracy;
    expect((await accuracy({}))?.value).toBe(1);
    expect((await accuracy({ phase: "tune" }))?.value).toBeCloseTo(0.6, 1);
    expect(await accuracy({ phase: "tune", seed: 2 })).toEqual(await accuracy({ phase: "tune" }));
  });

  withLayer("target noise has the stated spread", async () => {
    const { training, targets } = await seen(settingOf(regression, ["label-noise", 0.5]));
    const truth = regression.target.values.map(Number);
    const noise = targets.map((target, row) => target - Number(truth[Number(training[row]?.[0])]));
    expect(spread(noise) / spread(truth)).toBeCloseTo(0.5, 1);
  });

  withLayer("fewer rows thins training and validation rows, nested, after the cap", async () => {
    const [whole, half, tenth] = [await plain(), await under("fewer-rows", 0.5), await under("fewer-rows", 0.1)];
    expect(tenth.training).toHaveLength(Math.round(0.1 * whole.training.length));
    expect(ids(tenth.training).isSubsetOf(ids(half.training))).toBe(true);
    expect(tenth.scored).toEqual(whole.scored);
    const validation = async (share: number) => (await under("fewer-rows", share, { phase: "tune" })).scored.length;
    expect((await validation(0.5)) / (await validation(1))).toBeCloseTo(0.5, 1);
    expect((await under("fewer-rows", 0.5, { maxRows: 100 })).training).toHaveLength(50);
  });

  withLayer("imbalance makes two sides, and gives every portion the same prevalence", async () => {
    // Class 1 is the largest, so it makes one side, and is a little over half of the rows.
    const prevalence = (rows: Row[]): number => mean(rows.map(([id]) => Number(classOf(id) !== 1)));
    for (const value of [0.5, 0.1]) {
      const [final, tuning] = [await under("imbalance", value), await under("imbalance", value, { phase: "tune" })];
      expect(final.targets).toEqual(final.training.map(([id]) => Number(classOf(id) !== 1)));
      for (const rows of [final.training, final.scored, tuning.training, tuning.scored]) {
        expect(Math.abs(prevalence(rows) - value) * rows.length).toBeLessThanOrEqual(0.5001);
      }
      expect(final.scored).toHaveLength((await split(settingOf(classification, ["imbalance", value]))).sealedRows);
    }
    const capped = await under("imbalance", 0.1, { maxRows: 100, seed: 2 });
    expect([capped.training.length, mean(capped.targets)]).toEqual([100, 0.1]);
    expect(capped.scored).toEqual((await under("imbalance", 0.1)).scored);
  });

  withLayer("missing values blank whole features, and are filled unless the method handles them", async () => {
    const handles = "HANDLES_MISSING = True";
    const [raw, filled] = [await under("missing-values", 0.3, {}, handles), await under("missing-values", 0.3)];
    for (const rows of [raw.training, raw.scored]) {
      expect(mean(rows.flat().map((cell) => Number(cell === null)))).toBeCloseTo(0.3, 1);
      expect(rows.every((row) => (row[3] === null) === (row[4] === null))).toBe(true);
    }
    expect((await under("missing-values", 0.3, { seed: 2 }, handles)).scored).toEqual(raw.scored);
    const known = raw.training.flatMap(([id]) => id ?? []).sort((a, b) => a - b);
    const median = mean([Math.floor, Math.ceil].map((round) => Number(known[round((known.length - 1) / 2)])));
    expect(filled.scored.map(([id]) => id)).toEqual(raw.scored.map(([id]) => id ?? median));
  });

  withLayer("irrelevant features are appended to every row, nested", async () => {
    const [few, many] = [await under("irrelevant-features", 0.5), await under("irrelevant-features", 1)];
    expect(many.training[0]).toHaveLength(5 + 4);
    expect(many.scored.map((row) => row.slice(0, 7))).toEqual(few.scored);
    expect(many.training.map((row) => row.slice(0, 5))).toEqual((await plain()).training);
    expect(spread(many.training.flatMap((row) => row.slice(5).map(Number)))).toBeCloseTo(1, 1);
  });

  withLayer("outliers corrupt that share of training rows, and nothing else", async () => {
    const [clean, corrupt] = [await plain(), await under("outliers", 0.2)];
    const moves = corrupt.training.map((row, index) => Number(row[1]) - Number(clean.training[index]?.[1]));
    expect(moves.filter(Boolean)).toHaveLength(Math.round(0.2 * moves.length));
    expect(spread(moves.filter(Boolean)) / spread(everyRow.map((id) => uniform("x", id))) / 10).toBeCloseTo(1, 0);
    expect([corrupt.targets, corrupt.scored]).toEqual([clean.targets, clean.scored]);
  });

  withLayer("target outliers corrupt that share of training targets, and no feature", async () => {
    const [clean, corrupt] = [
      await seen(settingOf(regression, ["target-outliers", 0])),
      await seen(settingOf(regression, ["target-outliers", 0.2])),
    ];
    const moves = corrupt.targets.map((target, index) => Number(target) - Number(clean.targets[index]));
    expect(moves.filter(Boolean)).toHaveLength(Math.round(0.2 * moves.length));
    expect(spread(moves.filter(Boolean)) / spread(regression.target.values.map(Number)) / 10).toBeCloseTo(1, 0);
    expect([corrupt.training, corrupt.scored]).toEqual([clean.training, clean.scored]);
  });

  withLayer("shift moves the numeric features of scored rows, validation and sealed alike", async () => {
    const moves = [];
    for (const phase of ["sealed", "tune"] as const) {
      const [clean, shifted] = [await under("shift", 0, { phase }), await under("shift", 2, { phase })];
      expect(shifted.training).toEqual(clean.training);
      expect(shifted.scored.map((row) => row.slice(3))).toEqual(clean.scored.map((row) => row.slice(3)));
      moves.push(...shifted.scored.map((row, index) => Number(row[1]) - Number(clean.scored[index]?.[1])));
    }
    expect(Math.max(...moves) - Math.min(...moves)).toBeLessThan(0.003);
    expect(Math.abs(mean(moves))).toBeCloseTo(2 * Math.sqrt(1 / 12), 1);
  });
});
