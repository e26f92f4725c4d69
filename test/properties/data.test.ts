import { describe, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { parquetWriteBuffer } from "hyparquet-writer";
import { parseNumber } from "../../src/lab/csv-numbers.ts";
import { splitRows } from "../../src/lab/csv-rows.ts";
import { readArff } from "../../src/lab/readers/arff.ts";
import { temporaryFolder } from "../support/context.ts";
import { type Content, fileOf, readPath, refusal } from "../support/data-files.ts";
import { damaged, holds, mutated, readOrRefused, textFrom } from "./support.ts";

const cell = textFrom([..."a1 ,;|\t\"'\\%{é\n"], 5).map((middle) => `x${middle}x`);
const grid = fc
  .integer({ min: 2, max: 4 })
  .chain((width) => fc.array(fc.array(cell, { minLength: width, maxLength: width }), { minLength: 2, maxLength: 5 }));

holds(
  "quoted cells read back, and their separator is found",
  fc.tuple(grid, fc.constantFrom(...",;|\t")),
  ([drawn, separator]) => {
    // Tab-separated text with as many tabs on every line is taken to have no quoting.
    const plain = [
      drawn[0]?.map(() => "name") ?? [],
      ...drawn.map((row) => row.map((one) => one.replaceAll("\t", ""))),
    ];
    const rows = separator === "\t" ? plain : drawn;
    const text = rows.map((row) => row.map((one) => `"${one.replaceAll('"', '""')}"`).join(separator)).join("\n");
    const read = splitRows(text);
    expect([read.separator, read.rows.map(({ raw }) => raw)]).toEqual([separator, rows]);
  },
  {
    examples: [
      [
        [
          ["a", "b,\nc"],
          ["d", "e"],
        ],
        ";",
      ],
    ],
  },
);

holds("ARFF's cells and names read back", grid, ([names = [], ...rows]) => {
  const quoted = (text: string) => `'${text.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n")}'`;
  const head = names.map((name) => `@attribute ${quoted(name)} string`);
  const columns = readArff(["@relation r", ...head, "@data", ...rows.map((row) => row.map(quoted).join())].join("\n"));
  expect(columns.map(({ raw }) => raw)).toEqual(names.map((_, at) => rows.map((row) => row[at])));
});

holds(
  "a number reads back from the way that each country groups it",
  fc.tuple(fc.integer({ min: -1e9, max: 1e9 }), fc.constantFrom(["en-GB", "."] as const, ["de-DE", ","] as const)),
  ([thousandths, [locale, mark]]) => {
    expect(parseNumber((thousandths / 1000).toLocaleString(locale), mark)).toBe(thousandths / 1000);
  },
);

const records = Array.from({ length: 40 }, (_, row) => ({
  height: 1 + ((row * 7) % 40) / 100,
  soil: ["clay", "sand", "peat"][row % 3] ?? "",
  kind: row % 4 < 2 ? "fern" : "moss",
}));
const names = ["height", "soil", "kind"] as const;
const rows = records.map((record) => Object.values(record));
const columnData = names.map((name) => ({ name, data: records.map((record) => record[name]) }));
const lines = (some: object[]) => some.map((one) => JSON.stringify(one)).join("\n");
const sentence = (row: number) => `The plant in bed ${row} grew ${row % 2 ? "tall and green" : "slowly, if at all"}.`;

const TEXTS = {
  "table.csv": [names, ...rows].join("\n"),
  "table.arff": `@relation r\n@attribute height numeric\n@attribute soil string\n@attribute kind {fern,moss}\n@data\n${rows.join("\n")}`,
  "records.json": JSON.stringify({ items: records }),
  "columns.json": JSON.stringify(Object.fromEntries(columnData.map(({ name, data }) => [name, data]))),
  "split.json": JSON.stringify({ columns: names, data: rows }),
  "texts.jsonl": lines(records.map(({ kind }, row) => ({ text: sentence(row), label: kind }))),
  "questions.jsonl": lines(records.map((_, row) => ({ question: `What is ${row} plus one?`, answer: `${row + 1}` }))),
};

const OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const sheetCell = (value: unknown, place: string) =>
  typeof value === "number"
    ? `<c r="${place}"><v>${value}</v></c>`
    : `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
const SHEET = `<worksheet><sheetData>${[names, ...rows]
  .map(
    (row, at) =>
      `<row r="${at + 1}">${row.map((one, column) => sheetCell(one, `${"ABC"[column]}${at + 1}`)).join("")}</row>`,
  )
  .join("")}</sheetData></worksheet>`;
const workbook = (sheet: string) =>
  zipSync(
    {
      "xl/workbook.xml": strToU8(
        `<workbook xmlns:r="${OFFICE}"><sheets><sheet name="A" sheetId="1" r:id="s"/></sheets></workbook>`,
      ),
      "xl/_rels/workbook.xml.rels": strToU8(
        `<Relationships><Relationship Id="s" Type="${OFFICE}/worksheet" Target="worksheets/s.xml"/></Relationships>`,
      ),
      "xl/worksheets/s.xml": strToU8(sheet),
    },
    { mtime: "2030-01-01" },
  );

const BINARIES = {
  "table.parquet": new Uint8Array(parquetWriteBuffer({ columnData })),
  "table.csv.gz": gzipSync(TEXTS["table.csv"]),
  "table.xlsx": workbook(SHEET),
};

describe("a data file is read whole, and when spoilt is read or refused", () => {
  const folder = temporaryFolder();
  const check = (name: string, valid: Content, spoilt: fc.Arbitrary<Content>, title = name) =>
    holds(
      title,
      spoilt,
      async (content) => {
        writeFileSync(join(folder, name), content);
        const read = await readOrRefused(() => readPath(join(folder, name)));
        if (content === valid) expect(read).toBeDefined();
        if (!read || !("features" in read.data)) return;
        const { features, target } = read.data;
        for (const { values } of [...features, target]) {
          expect(values).toHaveLength(target.values.length);
          expect(
            values.filter((one) => one === undefined || (typeof one === "number" && !Number.isFinite(one))),
          ).toEqual([]);
        }
      },
      { runs: 25, examples: [valid] },
    );
  const syntax = ["@data", "@attribute", "[]", "{}", '"a":', "true", "1e308", "NA", "2020-01-01"];
  for (const [name, text] of Object.entries(TEXTS)) check(name, text, mutated([text], syntax));
  for (const [name, bytes] of Object.entries(BINARIES)) check(name, bytes, damaged(bytes));
  const sheets = mutated([SHEET], ["<c>", "</row>", ' t="e"', ' t="s"', "<f>", "ZZ9"]).map(workbook);
  check("table.xlsx", BINARIES["table.xlsx"], sheets, "a workbook's sheet");
});

test.each([
  ['<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>', "With the value in cell XFD1048576"],
  ['<row r="50"><c r="AAAAAAAAA50"><v>1</v></c></row>', "not a readable workbook"],
  ['<row r="99999999999"/>', "not a readable workbook"],
])("a workbook with %s is refused before it fills the memory", async (row, words) => {
  const path = fileOf("far.xlsx", workbook(SHEET.replace("</sheetData>", `${row}</sheetData>`)));
  expect(await refusal(readPath(path))).toContain(words);
});

test("a far cell that has only a style is no part of the table", async () => {
  const sheet = SHEET.replace("</sheetData>", '<row r="9000"><c r="XFD9000" s="0"/></row></sheetData>');
  expect((await readPath(fileOf("far.xlsx", workbook(sheet)))).target).toBe("kind");
});
