import { basename } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { readSheet } from "read-excel-file/universal";
import { SaxesParser } from "saxes";
import { BadInput, Failure, messageOf } from "../../platform/errors.ts";
import { columnsOf } from "../csv-header.ts";
import { rowOf } from "../csv-rows.ts";
import { counted, listed, quoted } from "../csv-words.ts";
import { addWith, type Intake, type Source } from "./intake.ts";
import { LIMITS, requireBytes, stopPastRows } from "./limits.ts";

const LAST_ROW = 2 ** 20;
const PLACED = /<(?:\w+:)?(?:c|row)\b[^>]*?\sr\s*=\s*["']([^"']*)[^>]*>(\s*<(?:\w+:)?(?:v|is|f)\b)?/g;

/** What the library does not tell: whether a sheet is hidden, and its formulas, errors and merged cells. */
interface Sheet {
  name: string;
  hidden: boolean;
  xml: string;
  rows: number;
}

export async function readWorkbook(bytes: Uint8Array, intake: Intake): Promise<Source> {
  try {
    const sheet = chooseSheet(sheetsOf(bytes), intake);
    stopPastRows(sheet.rows);
    checkPlaces(sheet);
    checkFormulas(sheet, intake.notes);
    const grid: unknown[][] = await readSheet(new Uint8Array(bytes).buffer, sheet.name, { trim: false });
    fillMerged(grid, sheet, intake.notes);
    const filled = grid.map((values, index) => rowOf(index + 1, values)).filter(({ cells }) => cells.some(Boolean));
    if (filled.length === 0) throw new BadInput(`Its sheet ${quoted(sheet.name)} is empty.`, "Choose another.");
    const margin = filled.reduce((least, { cells }) => Math.min(least, cells.findIndex(Boolean)), Infinity);
    const rows = filled.map(({ line, cells, raw }) => ({ line, cells: cells.slice(margin), raw: raw.slice(margin) }));
    const layout = { header: intake.options.header, place: (line: number) => `Row ${line}` };
    return { columns: columnsOf(rows, intake.notes, layout) };
  } catch (cause) {
    if (cause instanceof Failure) throw cause;
    throw new BadInput(`It is not a readable workbook (${messageOf(cause)}).`, "Save it again as .xlsx.", { cause });
  }
}

function sheetsOf(bytes: Uint8Array): Sheet[] {
  const sizes = new Map<string, number>();
  unzipSync(bytes, { filter: ({ name, originalSize }) => !sizes.set(name, originalSize) });
  if (!sizes.has("xl/workbook.xml")) {
    throw new BadInput("It is a ZIP archive, and not an .xlsx workbook.", "Unpack it, or save it as .xlsx or CSV.");
  }
  const size = [...sizes.values()].reduce((sum, one) => sum + one, 0);
  requireBytes(size, LIMITS.unpackedBytes, "Unpacked, it is");
  const files = unzipSync(bytes, { filter: ({ name }) => /^xl\/(workbook|_rels\/|worksheets\/[^/]+$)/.test(name) });
  const text = (path: string) => strFromU8(files[path] ?? new Uint8Array());
  const relations = elements(text("xl/_rels/workbook.xml.rels"), "Relationship");
  return elements(text("xl/workbook.xml"), "sheet").map(({ name = "", state = "visible", id }) => {
    const xml = text(`xl/worksheets/${basename(relations.find(({ Id }) => Id === id)?.Target ?? "")}`);
    const rows = xml.split(/<\/(?:\w+:)?row>/).filter((row) => /<(\w+:)?(v|is|f)[ >]/.test(row)).length;
    return { name, hidden: state !== "visible", xml, rows };
  });
}

/** The attributes of each element of a name, without their prefixes. */
function elements(xml: string, wanted: string): Record<string, string | undefined>[] {
  const found: Record<string, string>[] = [];
  const parser = new SaxesParser({ xmlns: true });
  parser.on("opentag", ({ local, attributes }) => {
    if (local === wanted) found.push(Object.fromEntries(Object.values(attributes).map((a) => [a.local, a.value])));
  });
  parser.write(xml).close();
  return found;
}

/** Unasked, the only visible sheet that is long enough to study. */
function chooseSheet(sheets: Sheet[], { options, notes }: Intake): Sheet {
  const asked = options.sheet?.trim().toLowerCase();
  const visible = sheets.filter(({ hidden, rows }) => !hidden && rows > 0);
  const long = visible.filter(({ rows }) => rows >= LIMITS.fewestRows);
  const named = sheets.find(({ name }) => name.trim().toLowerCase() === asked) ?? sheets[Number(asked) - 1];
  const candidates = long.length > 0 ? long : visible;
  const sheet = asked === undefined ? candidates.length === 1 && candidates[0] : named;
  if (sheet && sheets.length > 1) notes.push(`Read the sheet ${quoted(sheet.name)}, of ${sheets.length}.`);
  if (sheet) return sheet;
  if (sheets.every(({ rows }) => rows === 0)) throw new BadInput("It is empty.", "Export the data again.");
  const names = listed(
    sheets.map(({ name }) => name),
    20,
  );
  const problem = asked === undefined ? "More than one sheet could be meant" : `It has no sheet ${quoted(asked)}`;
  throw new BadInput(`${problem}. Its sheets are ${names}.`, `Choose one with ${addWith("--sheet NAME")}.`);
}

/** The library fills in every cell up to the last row and column that hold a value, however far away they are. */
function checkPlaces({ xml }: Sheet): void {
  let [rows, columns] = [0, 0];
  for (const [, place = "", filled] of xml.matchAll(PLACED)) {
    const [, letters = "", row] = /^([A-Z]{0,3})(\d+)$/.exec(place) ?? [];
    if (!(Number(row) <= LAST_ROW)) throw new Error(`it has a cell or row at ${quoted(place)}`);
    if (!filled) continue;
    [rows, columns] = [Math.max(rows, Number(row)), Math.max(columns, columnAt(letters) + 1)];
    if (rows * columns <= LIMITS.cells) continue;
    throw new BadInput(
      `With the value in cell ${place}, its sheet spans more than the limit of ${counted(LIMITS.cells, "cell")}.`,
      "Delete what lies outside the table, or use a sample of it.",
    );
  }
}

function columnAt(letters: string): number {
  return [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

function checkFormulas({ xml }: Sheet, notes: string[]): void {
  const formulas = xml.matchAll(/<c ([^>]*)>\s*<f(?: [^>]*)?(?:\/>|>[^<]*<\/f>)\s*(<v>[^<])?/g);
  for (const [, attributes = "", value] of formulas) {
    if (value || attributes.includes('t="str"')) continue;
    throw new BadInput(
      `The formula in cell ${/\br="(\w+)"/.exec(attributes)?.[1] ?? "?"} was saved without its value.`,
      "Open the workbook in a spreadsheet program and save it again.",
    );
  }
  const errors = xml.match(/<c [^>]*\bt="e"/g)?.length ?? 0;
  if (errors > 0) notes.push(`Read ${counted(errors, "error")} such as #DIV/0! as missing.`);
}

/** Only the top cell of a merged stretch of a column holds its value. */
function fillMerged(grid: unknown[][], { xml }: Sheet, notes: string[]): void {
  const stretches = [...xml.matchAll(/mergeCell ref="([A-Z]+)(\d+):\1(\d+)"/g)];
  for (const [, letters = "", first, last] of stretches) {
    const column = columnAt(letters);
    for (const row of grid.slice(Number(first), Number(last))) row[column] = grid[Number(first) - 1]?.[column];
  }
  if (stretches.length > 0)
    notes.push(`Gave the value of ${counted(stretches.length, "merged cell")} to all its rows.`);
}
