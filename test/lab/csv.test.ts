import { describe, expect, test } from "bun:test";
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import type { ReadOptions } from "../../src/lab/readers/intake.ts";
import { Table } from "../../src/lab/table.ts";
import { BadInput } from "../../src/platform/errors.ts";
import { temporaryFolder } from "../support/context.ts";
import { readPath, refusal } from "../support/data-files.ts";
import { seeded } from "../support/seeded.ts";

const path = join(temporaryFolder(), "plants.csv");
const range = Array.from({ length: 40 }, (_, row) => row);
const heights = range.map((row) => 10.25 + ((row * 7) % 40) / 2);
const masses = range.map((row) => 1000 + ((row * 11) % 40) * 37);
const soils = range.map((row) => ["clay", "loam", "sablé"][row % 3] ?? "");
const kinds = range.map((row) => (row % 4 < 2 ? "fern" : "moss"));
const grid = [
  ["height", "mass", "soil", "kind"],
  ...range.map((row) => [heights[row], masses[row], soils[row], kinds[row]].map(String)),
];

const write = (rows: string[][], separator = ",") => `${rows.map((row) => row.join(separator)).join("\n")}\n`;
const plain = write(grid);
const withCell = (line: number, column: number, cell: string) =>
  write(grid.with(line - 1, grid[line - 1]?.with(column, cell) ?? []));
const mapColumn = (rows: string[][], column: number, change: (cell: string, row: number) => string) =>
  rows.map((cells, line) => (line === 0 ? cells : cells.with(column, change(cells[column] ?? "", line - 1))));
const withColumn = (name: string, cell: (row: number) => string | number | undefined) =>
  write(grid.map((cells, line) => [line === 0 ? name : String(cell(line - 1)), ...cells]));
const decimalCommas = mapColumn(grid, 0, (cell) => cell.replace(".", ","));
const grouped = (mark: string) => (cell: string) => `${cell[0]}${mark}${cell.slice(1)}`;
const quoteAll = (rows: string[][]) => rows.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`));

async function read(content: string | Uint8Array, options: ReadOptions = { target: "kind" }) {
  writeFileSync(path, content);
  const { data, notes, warnings } = await readPath(path, options);
  return { table: Table.parse(data), notes, warnings };
}

describe("the same table, however it was saved", () => {
  test.each<[string, string | Uint8Array]>([
    ["plain", plain],
    ["tabs", write(grid, "\t")],
    ["bars", write(grid, "|")],
    ["padded cells", write(grid, " , ")],
    ["quoted cells", write(quoteAll(grid), ", ")],
    ["CRLF", plain.replaceAll("\n", "\r\n")],
    ["CR", plain.replaceAll("\n", "\r")],
    ["a byte-order mark", `\ufeff${plain}`],
    ["UTF-16", Buffer.from(`\ufeff${plain}`, "utf16le")],
    ["big-endian UTF-16 with no mark", Buffer.from(plain, "utf16le").swap16()],
    ["Latin-1", Buffer.from(plain, "latin1")],
    ["decomposed accents", plain.replace("é", "e\u0301")],
    ["decimal commas", write(decimalCommas, ";")],
    ["decimal commas under a title with commas", `Plants, 2020\nLab, north\n${write(decimalCommas, ";")}`],
    ["thousands points", write(mapColumn(decimalCommas, 1, grouped(".")), ";")],
    ["thousands commas", write(quoteAll(mapColumn(grid, 1, grouped(","))))],
    ["thousands spaces", write(mapColumn(grid, 1, grouped("\u00a0")))],
    ["Excel's separator line", `sep=;\n${write(grid, ";")}`],
    ["title rows", `Plants,,,\n\nExported,today\n${plain}`],
    ["blank rows", `${plain.replace("\n", "\n\n  \n")},,,\n`],
    ["trailing separators", plain.replaceAll("\n", ",,\n")],
    ["commas after semicolons", write(decimalCommas, ";").replaceAll("\n", ";;,,\n")],
    ["a repeated header", write(grid.toSpliced(20, 0, grid[0] ?? []))],
    ["pandas' index", withColumn("", (row) => row * 3)],
  ])("%s", async (_, content) => {
    expect((await read(content)).table).toEqual({
      version: 1,
      task: "classification",
      features: [
        { name: "height", type: "number", values: heights },
        { name: "mass", type: "number", values: masses },
        { name: "soil", type: "category", values: soils },
      ],
      target: { name: "kind", values: kinds },
    });
  });

  test("every finite number comes back exactly", async () => {
    await fc.assert(
      fc.asyncProperty(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.boolean(), async (number, commas) => {
        const rows = mapColumn(grid, 0, (cell, row) => (row === 0 ? String(number) : cell));
        const text = commas ? write(rows, ";").replaceAll(".", ",") : write(rows);
        return (await read(text)).table.features[0]?.values[0] === number;
      }),
      seeded(),
    );
  });

  test("any damage is read or refused, and never crashes", async () => {
    const scraps = fc.array(fc.constantFrom('"', ",", ";", "\n", "\t", "\0", "-", "e", "9", " "), { maxLength: 6 });
    await fc.assert(
      fc.asyncProperty(fc.nat(plain.length), fc.nat(30), scraps, async (at, cut, scrap) => {
        try {
          const { table } = await read(plain.slice(0, at) + scrap.join("") + plain.slice(at + cut));
          return table.features.every(({ values }) => values.length === table.target.values.length);
        } catch (error) {
          return error instanceof BadInput;
        }
      }),
      seeded(300),
    );
  });
});

describe("decisions, each with a note", () => {
  test("the last column is the default target", async () => {
    expect((await read(plain, {})).notes).toEqual(['No target was named, so the last column, "kind", is the target.']);
    expect((await read(plain, { target: " KIND" })).notes).toEqual([]);
  });

  test.each(["NA", "?", "n/a", "NaN", "None", "-"])("%s among numbers is missing", async (marker) => {
    const { table, notes } = await read(withCell(3, 0, marker));
    expect(table.features[0]?.values.slice(0, 3)).toEqual([10.25, null, 17.25]);
    expect(notes).toEqual([`Read "${marker}" as missing, in 1 cell.`]);
  });

  test("an empty cell between tabs keeps its place", async () => {
    const { features } = (await read(withCell(2, 1, "").replaceAll(",", "\t"))).table;
    expect(features.map(({ values }) => values[0])).toEqual([10.25, null, "clay"]);
  });

  test('"none" and "-" are labels among labels', async () => {
    const { table } = await read(plain.replaceAll("clay", "none").replaceAll("fern", "-"));
    expect([table.features[2]?.values[0], table.target.values[0]]).toEqual(["none", "-"]);
  });

  test("a row with no target is dropped whole", async () => {
    const { table, notes } = await read(withCell(2, 3, ""));
    expect(table.target.values).toEqual(kinds.slice(1));
    expect(table.features[1]?.values).toEqual(masses.slice(1));
    expect(notes).toEqual(["Dropped 1 row with no target."]);
  });

  test.each<[string, string, (row: number) => string | number | undefined]>([
    ["n", "row numbers or identifiers", (row) => 100 + ((row * 7) % 40)],
    ["plantId", "row numbers or identifiers", (row) => 5000 + row * 13],
    ["remark", "free text or too many categories", (row) => `seen by team ${row}`],
    ["day", "dates or times", (row) => `2020-03-1${row % 5}`],
    ["site", "empty or constant", () => "north"],
    ["is_fern", "a copy of the target", (row) => Number(kinds[row] === "fern")],
  ])("%s is dropped as %s", async (name, reason, cell) => {
    const { table, notes } = await read(withColumn(name, cell));
    expect(table.features.map((feature) => feature.name)).toEqual(["height", "mass", "soil"]);
    expect(notes).toEqual([`Dropped "${name}": ${reason}.`]);
  });

  test("a quantity in other units is a copy of the target", async () => {
    const text = withColumn("inches", (row) => (heights[row] ?? 0) / 2.54);
    expect((await read(text, { target: "height" })).notes).toEqual(['Dropped "inches": a copy of the target.']);
  });

  test.each<[string, (row: number) => string | number | undefined]>([
    ["doors", (row) => ["2", "3", "4", "5+", "2"][row % 5]],
    ["plot_id", (row) => row % 5],
  ])("%s is a category", async (name, cell) => {
    const { table, notes } = await read(withColumn(name, cell));
    expect(table.features[0]?.type).toBe("category");
    expect(notes).toEqual([`Read "${name}" as categories.`]);
  });

  test("a few whole numbers are classes, unless the task says otherwise", async () => {
    const text = withColumn("grade", (row) => ["1", "2.0", "2", "1.0", "3"][row % 5]);
    const guessed = await read(text, { target: "grade" });
    expect(guessed.table.target.values.slice(0, 5)).toEqual(["1", "2", "2", "1", "3"]);
    expect(guessed.notes).toEqual(['The target "grade" holds 3 different numbers, read as classes.']);
    expect((await read(text, { target: "grade", task: "regression" })).table.target.values.slice(0, 3)).toEqual([
      1, 2, 2,
    ]);
    expect(
      (
        await read(
          withColumn("score", (row) => 3 + (row % 5)),
          { target: "score" },
        )
      ).table.task,
    ).toBe("regression");
    expect((await read(text, { target: "height" })).table.task).toBe("regression");
  });

  test("a class of a few rows is dropped, and named", async () => {
    const { table, notes } = await read(write(mapColumn(grid, 3, (cell, row) => ["reed", "reed", ""][row] ?? cell)));
    expect(table.target.values).toEqual(kinds.slice(3));
    expect(table.features[0]?.values).toEqual(heights.slice(3));
    expect(notes).toEqual([
      "Dropped 1 row with no target.",
      'Dropped 2 rows of the class "reed": a class needs at least 5 rows.',
    ]);
  });

  test("a number that may stand for a gap is kept, and pointed out", async () => {
    const text = write(mapColumn(grid, 0, (cell, row) => (row < 3 ? "-999.0" : cell)));
    const { table, warnings } = await read(text);
    expect(table.features[0]?.values[0]).toBe(-999);
    expect(warnings[0]?.note).toBe(
      'The value -999 in "height" may stand for a missing value, but was read as a number.',
    );
    expect((await read(text, { missing: ["-999"] })).table.features[0]?.values.slice(2, 4)).toEqual([null, 20.75]);
  });

  test("rising numbers can be names", async () => {
    const { features } = (await read(write(grid.with(0, ["400", "410", "420", "kind"])))).table;
    expect(features.map(({ name }) => name)).toEqual(["400", "410", "420"]);
  });
});

describe("options settle what the file cannot", () => {
  test("no header, columns to drop and codes", async () => {
    const options = { header: false, drop: ["column2"], categories: ["column1"] };
    const { table } = await read(write(mapColumn(grid, 0, (_, row) => `${row % 5}`).slice(1)), options);
    expect(table.features.map(({ name, type }) => `${name} ${type}`)).toEqual(["column1 category", "column3 category"]);
    expect(table.target).toEqual({ name: "column4", values: kinds });
  });

  test("the decimal mark", async () => {
    const text = write(
      mapColumn(grid, 1, grouped(".")).map((cells) => cells.slice(1)),
      ";",
    );
    expect((await read(text, { decimal: "," })).table.features[0]?.values).toEqual(masses);
    expect((await read(text, { decimal: "." })).table.features[0]?.values[1]).toBe(1.407);
  });
});

describe("warnings", () => {
  const many = Array.from({ length: 300 }, (_, row) => row);
  const noise = (row: number, salt: string) => Number(Bun.hash(`${salt}${row}`) % 10_000_000n) / 10_000;
  const ill = (row: number) => noise(row, "ill") < 400;
  const cost = (row: number) => noise(row, "a") + noise(row, "b");
  async function warnings(target: (row: number) => unknown, extra: (row: number) => unknown, rows = many) {
    const lines = rows.map((row) => [noise(row, "a"), extra(row), target(row)].join());
    return (await read(`a,extra,y\n${lines.join("\n")}`, {})).warnings.map(({ note }) => note);
  }

  test("none for columns that are merely useful", async () => {
    expect(await warnings(ill, (row) => noise(row, "b") + (ill(row) ? 500 : 0))).toEqual([]);
    expect(await warnings(cost, (row) => noise(row, "b") + noise(row, "c"))).toEqual([]);
  });

  test.each<[string, (row: number) => unknown, (row: number) => unknown]>([
    ["a copy with a few errors", ill, (row) => ill(row) !== (row % 50 === 0)],
    ["finer categories", ill, (row) => `${ill(row) ? "ward" : "home"}${row % 3}`],
    ["the score that a class was cut from", ill, (row) => noise(row, "ill")],
    ["a value that only one class has", ill, (row) => (ill(row) ? noise(row, "b") : "")],
    ["a logarithm", cost, (row) => Math.log(1 + cost(row))],
    ["bands of a quantity", cost, (row) => `band ${"ABCDEFGH"[Math.floor(cost(row) / 250)]}`],
  ])("%s gives the target away", async (_, target, extra) => {
    expect(await warnings(target, extra)).toEqual([expect.stringContaining('"extra" predicts the target')]);
  });

  test("two columns that add up to the target", async () => {
    expect(await warnings(cost, (row) => noise(row, "b"))).toEqual([expect.stringContaining('"a" plus "extra"')]);
  });

  test("duplicates, unnamed identifiers and rows in the order of time", async () => {
    const twice = [...many, 1, 2];
    expect(await warnings(ill, (row) => noise(row, "b"), twice)).toEqual(["It has 2 duplicate rows, of 302."]);
    expect(await warnings(ill, (row) => Math.round(530000 + noise(row, "b") * 9))).toEqual([
      expect.stringContaining("identifiers"),
    ]);
    const day = (row: number) => `${1 + (row % 28)}/${1 + Math.floor(row / 28)}/2020`;
    expect(await warnings(ill, day)).toEqual([expect.stringContaining('a series by "extra"')]);
  });
});

describe("refusals name the cause", () => {
  const wholeNumbers = mapColumn(grid, 0, (cell) => cell.slice(0, 2));
  const wide = range.map((row) =>
    Array.from({ length: 2002 }, (_, column) => `${(row * row * (column + 1)) % 2003}.5`),
  );

  test.each<[string, string | Uint8Array, ReadOptions?]>([
    ['Line 7 has "about 12" in column "height"', withCell(7, 0, "about 12")],
    ['Line 9 has "inf"', withCell(7, 0, "inf").replace("clay", '"cl\n\nay"')],
    ['Line 4 has "12,5" in column "height", where a number with "."', withCell(4, 0, '"12,5"')],
    ['Line 2 has "1000 g"', write(mapColumn(grid, 1, (cell) => `${cell} g`))],
    ['Line 2 has "cm"', write(grid.toSpliced(1, 0, ["cm", "g", "", ""]))],
    ['Line 2 has "1,000" in column "mass", and nothing', write(quoteAll(mapColumn(wholeNumbers, 1, grouped(","))))],
    ['Line 2 has "1.000" in column "mass", and nothing', write(mapColumn(wholeNumbers, 1, grouped(".")), ";")],
    ['Line 3 has "Fern" in column "kind", which is "fern"', withCell(3, 3, "Fern")],
    [
      'Line 3 has "moss" in column "kind", a class of 1 row',
      write(mapColumn(grid, 3, (_, row) => (row === 1 ? "moss" : "fern"))),
    ],
    ["each needs at least 5", write(mapColumn(grid, 3, (cell, row) => (row < 5 ? `kind ${row}` : cell)))],
    ["Line 5 has 5 fields", withCell(5, 2, "clay, wet")],
    ["Line 42 has 2 fields", `${plain}12.5,1200`],
    ["Line 5 has a quotation mark", withCell(5, 2, '"clay')],
    ['Line 42 ("Total") sums up', `${plain}800,68860,Total,\n`],
    ["Line 1 holds values", write(grid.slice(1)), {}],
    ['Line 1 names 2 columns "mass"', withCell(1, 0, "mass")],
    ['"height", "mass", "soil", "kind". Did you mean --target "kind"?', plain, { target: "knd" }],
    ['has one value only, "fern"', plain.replaceAll("moss", "fern")],
    ["regression needs a number", plain, { target: "kind", task: "regression" }],
    ["--protocol tabular-regression", plain, { target: "height", task: "classification" }],
    ["It has 9 rows, and a study needs at least 30", write(grid.slice(0, 10))],
    ["the limit is 100,000 rows", `a,kind\n${"1,x\n".repeat(100_001)}`],
    ["the limit is 2,000 columns", write([Array.from({ length: 2002 }, (_, column) => `c${column}`), ...wide]), {}],
    ["No column is left", write(grid.map((cells, line) => [`plant ${line}`, cells[3] ?? ""]))],
    ["a header and no rows", write(grid.slice(0, 1))],
    ["No commas, semicolons, tabs or bars", write(grid, " ")],
    ["is empty", " \n"],
    ["not a readable workbook", "PK\x03\x04rest"],
    ["not a readable Parquet file", "PAR1rest"],
    ["is a PDF", "%PDF-1.7"],
    ["too many rows", `a,kind\n${"1,x\n".repeat(102_000)}"never parsed`],
    ["is a binary file", Uint8Array.from({ length: 999 }, (_, index) => (index * 37 + 5) % 256)],
  ])("%s", async (message, content, options = { target: "kind" }) => {
    expect(await refusal(read(content, options))).toContain(message);
  });

  test("a missing file, a folder and a file that is too large", async () => {
    expect(await refusal(readPath(`${path}.gone`, {}))).toContain("There is no file");
    expect(await refusal(readPath(temporaryFolder(), {}))).toContain("is a folder with no");
    writeFileSync(path, plain);
    truncateSync(path, 51e6);
    expect(await refusal(readPath(path, {}))).toContain("is 51 MB, and the limit is 50 MB");
  });
});
