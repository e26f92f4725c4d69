import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { SETTING_NAMES } from "../../src/platform/settings.ts";
import { filesLike, PAGES, type Page, parsePage, ROOT, read } from "./pages.ts";
import { commandsUnder, flagsIn, flagsOf, nameOf, PROGRAM, usageIn } from "./usage.ts";

/** Flags of other programs, which pages name without a command before them. */
const FOREIGN_FLAGS =
  "--array --constraint --gpus --gres --mem --network --privileged --time --export --update-timings";

const pageAt = (path: string): Page | undefined => PAGES.find((page) => page.path === path);
const rowsOf = (path: string): Page[] => pageAt(path)?.rows.map((row) => parsePage(path, row)) ?? [];
const inAllPages = (faultsOf: (page: Page) => string[]): string[] =>
  PAGES.flatMap((page) => faultsOf(page).map((fault) => `${page.path}: ${fault}`));
const variablesIn = (text: string): string[] => text.match(/\bRESEARCH_[A-Z_]*[A-Z]/g) ?? [];
const variableOf = (setting: string): string => `RESEARCH_${setting.replaceAll("-", "_").toUpperCase()}`;

const COMMANDS = commandsUnder(PROGRAM);
const TOOLS = filesLike("{scripts,bench}/**/*.{ts,sh}").map(read).join("\n");

describe("the manual covers", () => {
  test("every command, and each of its flags in its row or on a page that the row links to", () => {
    const rows = rowsOf("docs/commands.md");
    const missing = COMMANDS.flatMap((command) => {
      const row = rows.find(({ code }) => code.some((one) => usageIn(one)?.command === command));
      if (!row) return [nameOf(command)];
      const named = [row, ...row.links.map(({ path }) => pageAt(path))].flatMap((page) => flagsIn(`${page?.code}`));
      return flagsOf(command)
        .filter((flag) => !named.includes(flag) && !SETTING_NAMES.includes(flag.slice(2)))
        .map((flag) => `${nameOf(command)} ${flag}`);
    });
    expect(COMMANDS.length).toBeGreaterThan(60);
    expect(missing).toEqual([]);
  });

  test("every setting, and no other", () => {
    const table = read("docs/settings.md").match(/^\| Setting \|.*?\n\n/ms)?.[0] ?? "";
    const firstCells = table.split("\n").map((row) => row.split("|")[1] ?? "");
    const listed = firstCells.flatMap((cell) => parsePage("", cell).code);
    expect(listed.sort()).toEqual(SETTING_NAMES.toSorted());
  });

  test("every variable, and no other", () => {
    const settings = SETTING_NAMES.map(variableOf);
    const used = new Set(filesLike("{src,protocols}/**/*.{ts,py,sh}").map(read).flatMap(variablesIn));
    const named = PAGES.flatMap(({ code }) => code.flatMap(variablesIn));
    expect([...used].filter((name) => !named.includes(name) && !settings.includes(name))).toEqual([]);
    const known = [...used, ...settings, ...variablesIn(TOOLS + filesLike("test/support/*.ts").map(read).join("\n"))];
    expect(named.filter((name) => !known.includes(name))).toEqual([]);
  });

  test("every page, by links from the README", () => {
    const reached = new Set(["README.md"]);
    for (const path of reached) for (const link of pageAt(path)?.links ?? []) reached.add(link.path);
    expect(PAGES.map(({ path }) => path).filter((path) => !reached.has(path))).toEqual([]);
  });
});

describe("the manual names only", () => {
  test("commands that exist, with flags that they take", () => {
    expect(inAllPages(({ code }) => code.flatMap((one) => usageIn(one)?.faults ?? []))).toEqual([]);
  });

  test("flags that exist", () => {
    const known = ["--help", ...[PROGRAM, ...COMMANDS].flatMap(flagsOf), ...flagsIn(`${FOREIGN_FLAGS} ${TOOLS}`)];
    const alone = ({ code }: Page) => code.filter((one) => one.startsWith("--")).flatMap(flagsIn);
    expect(inAllPages((page) => alone(page).filter((flag) => !known.includes(flag)))).toEqual([]);
  });

  test("source files that exist", () => {
    const paths = ({ code }: Page) => code.join(" ").match(/(?<!\S)(src|views|test|bench|scripts|deploy)\/[\w./-]*/g);
    expect(inAllPages((page) => paths(page)?.filter((path) => !existsSync(join(ROOT, path))) ?? [])).toEqual([]);
  });

  test("pages and headings that exist", () => {
    const broken = ({ links }: Page) =>
      links.flatMap(({ path, anchor }) => {
        if (!existsSync(join(ROOT, path))) return [path];
        return anchor && pageAt(path)?.anchors.includes(anchor) === false ? [`${path}#${anchor}`] : [];
      });
    expect(inAllPages(broken)).toEqual([]);
  });
});

test("a page is read for its commands, links and headings", () => {
  const page = parsePage(
    "docs/a.md",
    [
      "# A `lab's` --page",
      "# A `lab's` --page",
      "`models pul`, `verify ID --fast`, `git log --oneline`, [b](sub/b.md#c), ![d](../d.png) and [e](https://e.org)",
      "```sh\n./research strat  # research --no\ncat f | research data add f \\\n --name '--x' --rows 3 | tee --append\n```",
    ].join("\n\n"),
  );
  expect(page.anchors).toEqual(["a-labs---page", "a-labs---page-1"]);
  expect(page.links).toEqual([{ path: "docs/sub/b.md", anchor: "c" }, { path: "d.png" }]);
  expect(page.code.flatMap((one) => usageIn(one)?.faults ?? [])).toEqual([
    "models has no command pul",
    "verify has no flag --fast",
    "research has no command strat",
    "data add has no flag --rows",
  ]);
});
