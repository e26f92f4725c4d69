import { expect, test } from "bun:test";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { linesOf } from "../../src/machine/command.ts";
import { temporaryFolder } from "../support/context.ts";
import { runProcess, userEnvironment } from "../support/process.ts";
import { foreignProject } from "../support/project-folder.ts";
import { writeRandomGguf } from "../support/random-gguf.ts";
import { typeset } from "../support/sample-pdf.ts";

// The built executable as a new user gets it: alone in someone's project, with an empty home and cache.
const folder = foreignProject();
const env = { RESEARCH_HOME: temporaryFolder(), RESEARCH_CACHE: temporaryFolder() };
copyFileSync(process.env.SMOKE_EXECUTABLE ?? join(import.meta.dir, "../../dist/research"), join(folder, "research"));
await writeRandomGguf(join(folder, "random.gguf"));

const run = (...args: string[]) => runProcess(["./research", ...args], { cwd: folder, env });

async function json(...args: string[]) {
  const { status, stdout, stderr } = await run(...args, "--json");
  expect(status, `${stdout}\n${stderr}`).toBe(0);
  return JSON.parse(stdout);
}

/** A grid of points on either side of a line, with some on the wrong side. */
function writeTable(name: string): void {
  const rows = Array.from({ length: 900 }, (_, index) => {
    const [x, y] = [index % 30, Math.floor(index / 30)];
    return `${x + 0.5},${y + 0.5},${x + y > 29 !== (index % 17 === 0) ? "above" : "below"}`;
  });
  writeFileSync(join(folder, name), `x,y,side\n${rows.join("\n")}\n`);
}

test("--version", async () => {
  expect(await run("--version")).toEqual({ status: 0, stdout: `${version}\n`, stderr: "" });
});

test("doctor passes in several processes that unpack at once", async () => {
  const reports = await Promise.all([1, 2, 3].map(() => json("doctor", "--model", "random.gguf")));
  expect(reports.map((report) => report.ok)).toEqual([true, true, true]);
  expect(readdirSync(join(env.RESEARCH_CACHE, "program")).filter((name) => name.endsWith(".part"))).toEqual([]);
});

test("compare writes a PDF that verifies, until the ledger changes", async () => {
  writeTable("points.csv");
  const study = await json(
    ..."compare --data points.csv --target side --method linear --baseline dummy --seeds 3".split(" "),
  );
  expect(study).toMatchObject({ state: "finished", trials: { failed: 0 } });
  expect(study.comparisons[0].low).toBeGreaterThan(0.2);
  expect(readFileSync(study.pdf, "latin1")).toStartWith("%PDF-");
  expect(await json("verify", study.id)).toMatchObject({ ok: true, problems: [] });

  const ledger = join(study.path, "experiment/ledger.jsonl");
  writeFileSync(ledger, readFileSync(ledger, "utf8").replace("0.", "1."));
  expect(await run("verify", study.id)).toMatchObject({ status: 1, stdout: expect.stringContaining("ledger.jsonl") });
});

test("serve has every asset inside, and site writes the studies", async () => {
  const server = Bun.spawn(["./research", "serve", "--port", "0"], { cwd: folder, env: userEnvironment(env) });
  try {
    const { origin, searchParams } = new URL((await linesOf(server.stdout).next()).value ?? "");
    const headers = { authorization: `Bearer ${searchParams.get("token")}` };
    const page = await (await fetch(`${origin}/studies`, { headers })).text();
    expect(page).toContain("New study");
    const assets = [...page.matchAll(/"(\/assets\/[^"]+)"/g)].map(([, path]) => new URL(path ?? "", origin));
    const sheet = assets.find(({ pathname }) => pathname.endsWith(".css")) as URL;
    const fonts = [...(await (await fetch(sheet)).text()).matchAll(/url\("?([^")]+\.woff2)/g)];
    expect([assets.length > 2, fonts.length > 2]).toEqual([true, true]);
    for (const url of [...assets, ...fonts.map(([, name]) => new URL(name ?? "", sheet))])
      expect((await fetch(url)).status, url.href).toBe(200);
  } finally {
    server.kill();
  }
  expect(await json("site", "public")).toMatchObject({ studies: (await json("list")).length });
});

test("the library reads BibTeX and a PDF, and finds them by words and by meaning", async () => {
  const title = String.raw`Mat{\'e}rn Kernels for Forecasting Rainfall`;
  writeFileSync(join(folder, "refs.bib"), `@article{mine, title={${title}}, author={Sample, Ada}, year=2020}`);
  writeFileSync(
    join(folder, "pebbles.pdf"),
    typeset(`#text(20pt)[Sorting Imaginary Pebbles]\n\n${"We weigh gravel. ".repeat(60)}`),
  );
  expect(await json("library", "add", "refs.bib", "pebbles.pdf")).toMatchObject({ added: 2, skipped: 0 });
  expect((await json("library", "search", "gravel"))[0].title).toBe("Sorting Imaginary Pebbles");
  await json("library", "embed");
  expect((await json("library", "search", "precipitation forecasts"))[0]).toMatchObject({
    key: "mine",
    title: "Matérn Kernels for Forecasting Rainfall",
  });
});
