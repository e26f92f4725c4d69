import { CsvError, parse } from "csv-parse/sync";
import { BadInput } from "../platform/errors.ts";
import { tally } from "./csv-words.ts";
import { stopPastRows } from "./readers/limits.ts";

export interface Row {
  line: number;
  /** Trimmed, on one line, and in Unicode's compatibility form. */
  cells: string[];
  /** As they were stored. */
  raw: unknown[];
}

/** The earlier wins a tie. */
const separators = ["\t", ";", "|", ","];

/** The rows that are not blank. */
export function splitRows(text: string): { separator: string; rows: Row[] } {
  const body = text.replace(/^"?sep=."?(?=\n)/i, "");
  const separator = findSeparator(body);
  // A spreadsheet that took a semicolon file for a comma file pads its lines with commas, the header too.
  const [header = ""] = /^(?:"[^"]*"|[^\n])*/.exec(body) ?? [];
  const padded = separator === ";" && /;.*,$/s.test(header);
  const lines = padded ? body.replace(/,+$/gm, "") : body;
  return { separator, rows: parseRows(lines, separator, !(separator === "\t" && quotesAreText(body))) };
}

/** Whether nearly all of its first lines have the same number of some separator. */
export function looksDelimited(text: string): boolean {
  const lines = text
    .slice(0, 200_000)
    .replace(/"[^"]*"/g, '""')
    .split("\n")
    .filter((line) => line.trim())
    .slice(0, 200);
  return separators.some((separator) => {
    const [width = 0, count = 0] = tally(lines.map((line) => line.split(separator).length))[0] ?? [];
    const sentences = separator === "\t" ? /^\t/ : /[.!?]$/;
    return width > 1 && count >= Math.max(2, 0.9 * lines.length) && !lines.every((line) => sentences.test(line));
  });
}

export function rowOf(line: number, raw: unknown[]): Row {
  return { line, raw, cells: raw.map((value) => tidy(textOf(value))) };
}

/** A value of a typed format, as a CSV file would hold it. */
export function textOf(value: unknown): string {
  if (value === null || value === undefined) return "";
  if (typeof value !== "object") return String(value);
  if (value instanceof Date) return value.toJSON()?.replace(/(T00:00:00)?\.000Z$/, "") ?? "";
  if (value instanceof Uint8Array) return `binary-${Bun.hash(value).toString(36)}`;
  return JSON.stringify(value, (_, inner) => (typeof inner === "bigint" ? Number(inner) : inner));
}

/** Much TSV is written with no quoting: every line has the same tabs, and some field only begins with a quotation. */
function quotesAreText(text: string): boolean {
  if (!/(^|\t)"(?!([^"\t\n]|"")*" *(\t|$))/m.test(text)) return false;
  const lines = text.split("\n").filter((line) => line.trim());
  return new Set(lines.map((line) => line.split("\t").length)).size === 1;
}

/** The one that splits the most lines, and most evenly. Commas between digits count only when nothing else does. */
function findSeparator(text: string): string {
  const sample = text.slice(0, 200_000).replace(/"[^"]*"/g, '""');
  const lines = sample
    .replace(/(?<=\d),(?=\d)|,+$/gm, "")
    .split("\n")
    .filter((line) => line.trim())
    .slice(0, 200);
  const scored = separators.map((separator) => {
    const widths = lines.map((line) => line.split(separator).length).filter((width) => width > 1);
    return { separator, score: widths.length + (tally(widths)[0]?.[1] ?? 0) };
  });
  const best = scored.reduce((a, b) => (b.score > a.score ? b : a));
  if (best.score < lines.length && sample.includes(",")) return ",";
  if (best.score > 0) return best.separator;
  throw new BadInput(
    "No commas, semicolons, tabs or bars separate its columns.",
    "Save it as CSV, with at least one feature column and the target column.",
  );
}

function parseRows(text: string, delimiter: string, quoting: boolean): Row[] {
  const rows: Row[] = [];
  let line = 1;
  const keep = (record: string[], { lines }: { lines: number }): null => {
    const row = rowOf(line, record);
    if (row.cells.some(Boolean)) stopPastRows(rows.push(row));
    line = lines + 1;
    return null;
  };
  try {
    parse(text, {
      delimiter,
      quote: quoting && '"',
      record_delimiter: "\n",
      relax_column_count: true,
      relax_quotes: true,
      trim: true,
      on_record: keep,
    });
  } catch (cause) {
    if (!(cause instanceof CsvError)) throw cause;
    throw new BadInput(
      `Line ${line} has a quotation mark that is not closed where its field ends.`,
      'Close it, and write a quotation mark inside a quoted field as "".',
      { cause },
    );
  }
  return rows;
}

export function tidy(cell: string): string {
  if (/^[!-~]*$/.test(cell)) return cell;
  return Bun.stripANSI(cell)
    .normalize("NFKC")
    .replace(/[\s\p{Cc}\u200b]+/gu, " ")
    .trim();
}
