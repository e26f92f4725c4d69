import { sum } from "../../evidence/distributions.ts";
import { correlation } from "../csv-features.ts";
import { listed, quoted, tally } from "../csv-words.ts";
import type { Table } from "../table.ts";

type Value = string | number | null;

const mostRows = 3_000;
const mostPairedColumns = 200;
/** The share of a constant guess's errors, or of the target's variance, that one column alone removes. */
const suspicious = { classification: 0.85, regression: 0.9 };
const operations: Record<string, (a: number, b: number) => number> = {
  plus: (a, b) => a + b,
  minus: (a, b) => a - b,
  times: (a, b) => a * b,
  "divided by": (a, b) => a / b,
};

/** Sentences about columns that all but settle the target, alone or as a pair. */
export function giveaways(table: Table): string[] {
  const { length } = table.target.values;
  // Steps of the golden ratio, so that no cycle in the rows is in step with the sample.
  const spread = Array.from({ length: mostRows }, (_, index) => Math.floor(((index * 0.6180339887) % 1) * length));
  const rows = [...new Set(spread)];
  const sampled = (values: Value[]) => (length > mostRows ? rows.map((row) => values[row] ?? null) : values);
  const target = sampled(table.target.values);
  const features = table.features.map(({ name, values }) => ({ name, values: sampled(values) }));
  const [quantities, ranked] = table.task === "regression" ? [target.map(Number), ranks(target.map(Number))] : [];
  const strength = (values: Value[]) =>
    quantities && ranked
      ? Math.max(varianceRemoved(groupsOf(values), ranked), straightness(values, quantities))
      : errorsRemoved(groupsOf(values), target);

  const names = features.filter(({ values }) => strength(values) >= suspicious[table.task]).map(({ name }) => name);
  const subject = names.length === 1 ? `The column ${listed(names)}` : `Each of ${listed(names)}`;
  const alone =
    names.length > 0 ? [`${subject} predicts the target almost perfectly alone, and may give it away.`] : [];
  return [...alone, ...(quantities ? formulas(features, quantities).slice(0, 1) : [])];
}

/** The rows that share a value, or for many numbers a narrow range. Being missing is a value too. */
function groupsOf(values: Value[]): number[][] {
  const numbers = values.filter((value) => typeof value === "number");
  const width = Math.max(5, Math.ceil(numbers.length / 100));
  const sorted = new Set(numbers).size > numbers.length / width ? numbers.toSorted((a, b) => a - b) : [];
  const ranges = new Map<Value, number>(sorted.map((value, index) => [value, Math.floor(index / width)]));
  const keys = values.map((value) => ranges.get(value) ?? value);
  return [...Map.groupBy(keys.keys(), (row) => keys[row]).values()];
}

/** Each row is guessed from the others of its group, so a group of one earns nothing. */
function errorsRemoved(groups: number[][], labels: Value[]): number {
  const right = groups.map((rows) => {
    const [[, most] = [0, 0], [, next] = [0, 0]] = tally(rows.map((row) => labels[row]));
    return most - 1 > next ? most : 0;
  });
  const constant = tally(labels)[0]?.[1] ?? 0;
  return (sum(right) - constant) / (labels.length - constant);
}

function varianceRemoved(groups: number[][], target: number[]): number {
  const squares = (values: number[]) => {
    const mean = sum(values) / values.length;
    return sum(values.map((value) => (value - mean) ** 2));
  };
  const total = squares(target);
  const left = groups.map((rows) => {
    if (rows.length === 1) return total / target.length;
    return squares(rows.map((row) => target[row] ?? 0)) * (rows.length / (rows.length - 1)) ** 2;
  });
  return 1 - sum(left) / total;
}

function straightness(values: Value[], target: number[]): number {
  const numbers = values.filter((value) => typeof value === "number");
  if (numbers.length < values.length / 2) return 0;
  return (
    correlation(
      numbers,
      target.filter((_, row) => values[row] !== null),
    ) ** 2 || 0
  );
}

/** Such as a total beside its two parts. One row in twenty may be off. */
function formulas(features: { name: string; values: Value[] }[], target: number[]): string[] {
  const numeric = features.filter(({ values }) => values.some((value) => typeof value === "number"));
  const rows = [...target.keys()].filter((row) => target[row] !== 0).slice(0, 60);
  if (numeric.length > mostPairedColumns || new Set(rows.map((row) => target[row])).size < 10) return [];
  const mostlyHolds = (test: (row: number) => boolean) => {
    let misses = 0;
    return rows.every((row) => test(row) || ++misses <= rows.length / 20);
  };
  const equals = (value: number, row: number) => Math.abs(value / (target[row] ?? 0) - 1) < 1e-3;
  const telling = numeric.filter(({ values }) => !mostlyHolds((row) => equals(Number(values[row]), row)));
  return telling.flatMap((a) =>
    telling.flatMap((b) =>
      Object.entries(operations)
        .filter(([, apply]) => mostlyHolds((row) => equals(apply(Number(a.values[row]), Number(b.values[row])), row)))
        .map(([word]) => `The target equals ${quoted(a.name)} ${word} ${quoted(b.name)}, which gives it away.`),
    ),
  );
}

function ranks(values: number[]): number[] {
  const positions = new Map(values.toSorted((a, b) => a - b).map((value, index) => [value, index]));
  return values.map((value) => positions.get(value) ?? 0);
}
