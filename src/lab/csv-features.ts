import { sum } from "../evidence/distributions.ts";
import type { Column } from "./csv-header.ts";
import { isMissing, isNumber } from "./csv-numbers.ts";
import type { Target } from "./csv-target.ts";
import { isNumeric, labelsOf, numbersOf, type Reading } from "./csv-values.ts";
import { listed, quoted } from "./csv-words.ts";
import type { Feature } from "./table.ts";

type Value = string | number | null;

const reasons = {
  constant: "empty or constant",
  identifier: "row numbers or identifiers",
  date: "dates or times",
  text: "free text or too many categories",
  leak: "a copy of the target",
};
type Reason = keyof typeof reasons;

const mostCategories = 100;
const dateOrTime = /^(\d{4}-\d\d(-\d\d)?|\d{1,4}([-/.])\w{1,3}\3\d{1,4}|\d\d?:\d\d(:\d\d)?)([T ][\d:.+\-Z APM]+)?$/;
const MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";
const spelledDate = new RegExp(`^(\\d\\d? )?${MONTH}([ -]\\d\\d?,?)?[ -]\\d{4}$`, "i");
const period = /^(\d{4}[ -]?[QMW]\d\d?|\d{4}\/\d\d|\d\d\/\d{4})$/;

/** The columns that a method may learn from. Each that is left out is named in a note. */
export function readFeatures(columns: Column[], target: Target, reading: Reading): Feature[] {
  const outcomes = columns.map((column) => {
    const feature = readFeature(column, reading);
    return typeof feature !== "string" && copies(feature.values, target) ? "leak" : feature;
  });
  for (const [reason, words] of Object.entries(reasons)) {
    const names = columns.filter((_, index) => outcomes[index] === reason).map((column) => column.name);
    if (names.length > 0) reading.notes.push(`Dropped ${listed(names)}: ${words}.`);
  }
  return outcomes.filter((outcome) => typeof outcome !== "string");
}

function readFeature(column: Column, reading: Reading): Feature | Reason {
  const { name } = column;
  const cells = column.cells.filter((cell) => !isMissing(cell));
  const whole = cells.length === column.cells.length;
  if (cells.length === 0 || (whole && cells.every((cell) => cell === cells[0]))) return "constant";
  if (!column.categorical && numbersRows(name, cells)) return "identifier";

  const code = namesIdentifier(name) && !cells.some((cell) => isNumber(cell) && /[.,]\d*[1-9]/.test(cell));
  if (!code && isNumeric(column)) return { name, type: "number", values: numbersOf(column, reading) };
  if (cells.filter(isDate).length > cells.length / 2) return "date";
  const distinct = new Set(cells).size;
  if (distinct > Math.min(mostCategories, Math.max(2, cells.length / 2))) return code ? "identifier" : "text";
  if (!column.categorical && cells.filter(isNumber).length >= cells.length / 2)
    reading.notes.push(`Read ${quoted(name)} as categories.`);
  return { name, type: "category", values: labelsOf(column, reading.notes) };
}

export function isDate(cell: string): boolean {
  return dateOrTime.test(cell) || spelledDate.test(cell) || period.test(cell);
}

export function isIdentifier({ name, cells }: Column): boolean {
  return numbersRows(name, cells) || (namesIdentifier(name) && new Set(cells).size > cells.length / 2);
}

function namesIdentifier(name: string): boolean {
  return /(^|[ _.-])(id|idx|uuid)$/i.test(name) || /[a-z]I[dD]$/.test(name);
}

/** Whole numbers that never repeat, and either leave no gap or are headed like an index. */
function numbersRows(name: string, cells: string[]): boolean {
  if (!cells.every((cell) => /^\d+$/.test(cell)) || new Set(cells).size < cells.length) return false;
  if (/^(index|row|rownames|no\.?|#|Unnamed: \d+|__index_level_\d+__)$/i.test(name)) return true;
  const sorted = Float64Array.from(cells, Number).sort();
  return cells.length > 2 && (sorted.at(-1) ?? 0) - (sorted[0] ?? 0) === cells.length - 1;
}

/** The classes under other names, or the quantity in other units. */
function copies(values: Value[], target: Target): boolean {
  const pairs = values.flatMap((value, row) => {
    const answer = target.values[row] ?? null;
    return value === null || answer === null ? [] : [[value, answer] as const];
  });
  if (pairs.length < target.values.filter((value) => value !== null).length / 2) return false;
  const own = pairs.map(([value]) => value);
  const answers = pairs.map(([, answer]) => answer);
  if (target.task === "regression") return Math.abs(correlation(own.map(Number), answers.map(Number))) > 1 - 1e-9;
  const classes = new Set(answers).size;
  if (new Set(own.slice(0, 1000)).size > classes) return false;
  return classes > 1 && new Set(own).size === classes && new Set(pairs.map((pair) => pair.join("\n"))).size === classes;
}

export function correlation(xs: number[], ys: number[]): number {
  const dot = (a: number[], b: number[]) => sum(a.map((value, index) => value * (b[index] ?? 0)));
  const centred = (values: number[]) => {
    const mean = sum(values) / values.length;
    return values.map((value) => value - mean);
  };
  const [x, y] = [centred(xs), centred(ys)];
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}
