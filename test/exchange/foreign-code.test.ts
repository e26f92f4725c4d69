import { describe, expect, test } from "bun:test";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { openExecutor } from "../../src/lab/local-executor.ts";
import { Design, writtenFiles } from "../../src/lab/protocol-design.ts";
import { writeFiles } from "../../src/lab/protocol-frozen.ts";
import { readRepository } from "../../src/lab/repository.ts";
import { repositoryProtocol } from "../../src/lab/repository-protocol.ts";
import { sha256 } from "../../src/platform/hash.ts";
import { protocolFor } from "../../src/stages/exchange/carried-protocol.ts";
import type { Source } from "../../src/stages/exchange/source.ts";
import { withLab } from "../pipeline/lab.ts";
import { temporaryFolder, testContext } from "../support/context.ts";

const ROOT = join(import.meta.dir, "../..");
const scaffold = (file: string): string => readFileSync(join(ROOT, "src/lab/protocol-scaffold", file), "utf8");
const design = Design.parse({ ...parse(scaffold("design.toml")), name: "theirs" });
const WRITTEN = writtenFiles("theirs", {
  design,
  evaluator: scaffold("evaluator.py"),
  baseline: scaffold("baseline.py"),
  author: "lab",
  accepts: [],
});

/** Loads a protocol as `reproduce` would, from a crate that carries these folders. */
function carrying(name: string, folders: Record<string, Record<string, string | Uint8Array>>) {
  const [home, crate] = [temporaryFolder(), temporaryFolder()];
  for (const [folder, files] of Object.entries(folders)) writeFiles(join(crate, "protocols", folder), files);
  const source = { name: "crate", crate, own: false, files: {}, record: { id: "s" } } as Source;
  return {
    home,
    crate,
    load: () => protocolFor(home, source, { name, hash: "of another release" }, temporaryFolder()),
  };
}

describe("a protocol that came in a crate", () => {
  const including = (folder: string) => WRITTEN["protocol.toml"].replace('"_written"', JSON.stringify(folder));

  test.each([
    ["its own harness", { theirs: { ...WRITTEN, "harness.py": "" } }],
    ["a module that hides the shipped harness's", { theirs: { ...WRITTEN, "items/__init__.py": "" } }],
    ["a compiled module", { theirs: { ...WRITTEN, "items.pyc": "" } }],
    ["an addition to the shipped harness", { theirs: WRITTEN, _written: { "pyarrow.py": "" } }],
    ["a harness that it names by a path", { theirs: { ...WRITTEN, "protocol.toml": including("./_written") } }],
  ])("is not run with %s, until a person has copied it into the home", (_name, folders) => {
    const { home, crate, load } = carrying("theirs", folders);
    expect(load).toThrow("would run outside the sandbox");
    cpSync(join(crate, "protocols"), join(home, "protocols"), { recursive: true });
    expect(load().name).toBe("theirs");
  });

  test("brings its lab's training budget, and leaves out this lab's", () => {
    const { home, load } = carrying("image-classification", { "image-classification": { "training.json": "theirs" } });
    writeFiles(join(home, "protocols/image-classification"), { "training.json": "ours" });
    expect(readFileSync(join(load().folders.at(-1) ?? "", "training.json"), "utf8")).toBe("theirs");
  });

  test("may be a repository, but not without its sealed files", async () => {
    const { name, files } = repositoryProtocol(await readRepository({}, join(ROOT, "docs/example-repository")));
    expect(carrying(name, { [name]: files }).load().include).toBe("_repository");
    const open = Object.entries(files).filter(([path]) => !path.startsWith("sealed/"));
    expect(carrying(name, { [name]: Object.fromEntries(open) }).load).toThrow("lacks sealed/data/test.csv");
  });

  withLab("has its evaluator run in the sandbox", async () => {
    const ctx = testContext();
    const [marker, data] = [join(ctx.settings.home, "marker"), join(ctx.settings.home, "data.json")];
    const evaluator = `open(${JSON.stringify(marker)}, "w").close()\n${WRITTEN["evaluator.py"]}`;
    const protocol = carrying("theirs", { theirs: { ...WRITTEN, "evaluator.py": evaluator } }).load();
    const content = JSON.stringify({ version: 1, task: "theirs", settings: { name: "few", count: 40 } });
    writeFiles(ctx.settings.home, { "data.json": content });
    const executor = await openExecutor(ctx, protocol);
    try {
      const setting = { protocol, dataset: { path: data, hash: sha256(content) }, condition: null };
      expect((await executor.split(setting, ctx.signal)).unfit).toMatch(/(FileNotFound|Permission)Error.*marker/);
      expect(existsSync(marker)).toBe(false);
    } finally {
      await executor.close();
    }
  });
});
