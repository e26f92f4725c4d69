import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { copyFileSync, cpSync, existsSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attend } from "../../src/engine/attend.ts";
import { openLibrary } from "../../src/library/library.ts";
import type { Context } from "../../src/platform/context.ts";
import { Failure } from "../../src/platform/errors.ts";
import { explain } from "../../src/platform/system-errors.ts";
import { database } from "../../src/store/database.ts";
import { onNotice } from "../../src/store/notices.ts";
import { listStudies } from "../../src/store/studies.ts";
import { research } from "../engine/processes.ts";
import { newStudy, orderOf, scripted, trace, wholeStudy } from "../engine/script.ts";
import { temporaryFolder, testContext } from "../support/context.ts";

const PAGE = 4096;
const engine = scripted(wholeStudy);

function overwrite(path: string, from: (content: Buffer) => number, length: number): void {
  const content = readFileSync(path);
  const start = from(content);
  expect(start).toBeGreaterThanOrEqual(0);
  writeFileSync(path, content.fill("x", start, start + length));
}

/** The log of a copy in which the table was emptied, as a careless restore leaves it. */
function leaveStaleLog(path: string, table: string): void {
  const copy = join(temporaryFolder(), "copy.db");
  copyFileSync(path, copy);
  using other = new Database(copy);
  other.run(`PRAGMA journal_mode = WAL; DELETE FROM ${table}`);
  copyFileSync(`${copy}-wal`, `${path}-wal`);
}

function rootOf(path: string, table: string): number {
  using opened = new Database(path);
  return (Number(opened.query("SELECT rootpage FROM sqlite_master WHERE name = ?").values(table)[0]?.[0]) - 1) * PAGE;
}

const DAMAGE: [string, (path: string, table: string) => void][] = [
  ["a garbage header", (path) => overwrite(path, () => 0, 100)],
  ["its second half missing", (path) => truncateSync(path, statSync(path).size / 2 + 100)],
  ["a damaged page", (path, table) => overwrite(path, () => rootOf(path, table), PAGE)],
];

/** A copy, to which this process has no connection yet. */
function copyOf({ settings }: Context): Context {
  const ctx = testContext();
  cpSync(settings.home, ctx.settings.home, { recursive: true });
  return ctx;
}

function thrownBy(work: () => unknown): Failure {
  try {
    work();
  } catch (error) {
    return explain(error);
  }
  throw new Error("Nothing was thrown");
}

describe("the index and queue", async () => {
  const original = testContext();
  const id = await newStudy(original, "trees", ["plan"]);
  await attend(original, engine, id, orderOf(original));
  const { records } = listStudies(original.settings.home);

  test.each<[string, (path: string, table: string) => void, string | undefined]>([
    ...DAMAGE.map(([name, damage]): [string, typeof damage, string] => [name, damage, "made again from the studies"]),
    ["a garbled row", (path) => overwrite(path, (content) => content.lastIndexOf('"topic":'), 8), "made again"],
    ["a stale write-ahead log", leaveStaleLog, "belonged to another copy"],
    ["no bytes", (path) => truncateSync(path), undefined],
    ["no file", (path) => rmSync(path), undefined],
  ])("with %s lose no study, and one that waited goes on", async (_name, damage, notice) => {
    const ctx = copyOf(original);
    const said: string[] = [];
    onNotice((text) => said.push(text));
    damage(join(ctx.settings.home, "research.db"), "studies");
    expect(listStudies(ctx.settings.home)).toEqual({ records, unreadable: [] });
    expect(said).toEqual(notice ? [expect.stringContaining(notice)] : []);
    expect((await attend(ctx, engine, id, orderOf(ctx, true))).state).toBe("finished");
    expect(trace(ctx).filter((line) => line === "ask trees")).toHaveLength(1);
    expect(database(ctx.settings.home).values("PRAGMA integrity_check")).toEqual([["ok"]]);
  });

  test("are rebuilt once, by commands that find them damaged together", async () => {
    const ctx = copyOf(original);
    const path = join(ctx.settings.home, "research.db");
    overwrite(path, () => 0, 100);
    const damaged = readFileSync(path);
    const runs = await Promise.all([1, 2, 3].map(() => research(ctx, "list", "--json")));
    for (const { stdout } of runs) expect(JSON.parse(stdout)).toMatchObject([{ id, state: "waiting" }]);
    expect(runs.filter(({ stderr }) => stderr.includes("was damaged"))).toHaveLength(1);
    expect(readFileSync(`${path}.damaged`).equals(damaged)).toBe(true);
  });
});

describe("the library", () => {
  const original = testContext();
  const countIn = ({ settings }: Context) => {
    const library = openLibrary(settings);
    try {
      return library.after(0, 10_000).length;
    } finally {
      library.close();
    }
  };
  const works = countIn(original);

  test.each(DAMAGE)("with %s is left as it is, and its remedy works", (_name, damage) => {
    const ctx = copyOf(original);
    const path = join(ctx.settings.home, "library.db");
    damage(path, "works");
    const damaged = readFileSync(path);
    const failure = thrownBy(() => countIn(ctx));
    expect(failure).toBeInstanceOf(Failure);
    expect(failure.remedy).toContain("move it away, run `research library sync`");
    expect(readFileSync(path).equals(damaged)).toBe(true);
    rmSync(path);
    expect(countIn(ctx)).toBe(works);
  });

  test("keeps its works beside a stale write-ahead log", () => {
    const ctx = copyOf(original);
    const path = join(ctx.settings.home, "library.db");
    leaveStaleLog(path, "works");
    expect(countIn(ctx)).toBe(works);
    expect(existsSync(`${path}-wal.stale`)).toBe(true);
  });

  test("keeps the log of a tool that has put it into WAL mode", () => {
    const ctx = copyOf(original);
    using tool = new Database(join(ctx.settings.home, "library.db"));
    tool.run("PRAGMA journal_mode = WAL; DELETE FROM works WHERE id = 1");
    expect(countIn(ctx)).toBe(works - 1);
  });
});
