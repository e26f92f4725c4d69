import { afterAll, describe, expect, test } from "bun:test";
import { cpSync, existsSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { create } from "../../src/cli/protocols-check.ts";
import type { Dataset } from "../../src/evidence/dataset.ts";
import { builtInDatasets, resolveDataset } from "../../src/lab/datasets.ts";
import type { Executor, Job } from "../../src/lab/executor.ts";
import { openExecutor } from "../../src/lab/local-executor.ts";
import type { Protocol } from "../../src/lab/protocol.ts";
import { checkProtocol } from "../../src/lab/protocol-check.ts";
import { Design, writtenFiles } from "../../src/lab/protocol-design.ts";
import { frozen, install, writeFiles } from "../../src/lab/protocol-frozen.ts";
import { findProtocol } from "../../src/lab/protocols.ts";
import { readRepository } from "../../src/lab/repository.ts";
import { changedMethod, methodOfFiles, patchOf } from "../../src/lab/repository-method.ts";
import { repositoryProtocol } from "../../src/lab/repository-protocol.ts";
import { layerStatus } from "../../src/machine/layers.ts";
import { needsDownloads, temporaryFolder, testContext } from "../support/context.ts";
import { answering, BASELINE, changed, DESIGN, EVALUATOR } from "./written.ts";

const withLayer = needsDownloads("the base layer", (settings) => layerStatus(settings).built);
const ctx = testContext({ cores: 1 });
let opening: Promise<Executor> | undefined;
const executor = () => {
  opening ??= openExecutor(ctx);
  return opening;
};
afterAll(async () => (await opening)?.close());

function installed({ name, files }: ReturnType<typeof frozen>): Protocol {
  install(ctx.settings.home, name, files);
  return findProtocol(ctx.settings, name);
}

function written(evaluator: string, baseline = BASELINE, text = DESIGN): Protocol {
  const design = Design.parse(parse(text));
  return installed(
    frozen("made", (as) => writtenFiles(as, { design, evaluator, baseline, author: "machine", accepts: [] })),
  );
}

async function check(protocol: Protocol, own?: Dataset) {
  const datasets = own ? [own] : await builtInDatasets(ctx, protocol);
  return checkProtocol(protocol, await executor(), datasets, ctx.signal);
}

async function trial(protocol: Protocol, source: string, more: Partial<Job> = {}) {
  const [dataset] = await builtInDatasets(ctx, protocol);
  const metrics = [protocol.metric, ...protocol.guards];
  const job = { protocol, dataset, condition: null, source, params: {}, seed: 1, maxRows: 100, metrics, phase: "tune" };
  return (await executor()).run({ ...job, ...more } as Job, ctx.signal);
}

describe("a written protocol", () => {
  const ERRORS = "errors = np.abs(np.array(answer) - truth)";
  withLayer.each([
    ["takes its truth from the answer", ERRORS, `truth = answer\n    ${ERRORS}`, "takes its truth from the answer"],
    ["divides by its own maximum", ERRORS, `${ERRORS}\n    errors /= errors.max() + 1e-12`, "their own maximum"],
    [
      "divides by the largest so far",
      ERRORS,
      `${ERRORS}\n    score.most = max(getattr(score, "most", 1e-9), errors.max())\n    errors /= score.most`,
      "another order",
    ],
    ["gives the answer away", 'wave + rng.normal(0, settings["noise"], 24)', '{"hint": wave}', "`problem['hint']`"],
    ["makes other items each time", "rng.normal", "np.random.default_rng().normal", "other items the second time"],
    ["scores the wrong way round", "errors.mean()", "3 - errors.mean()", "do not score better in `error`"],
    ["raises", "return np.zeros(24)", "return 1 / 0", 'File "evaluator.py", line 17'],
    ["gives NaN", "errors.max()}", "np.nan}", "finite"],
  ])("is refused if its evaluator %s", async (_, old, next, finding) => {
    const report = await check(written(changed(EVALUATOR, old, next)));
    expect(report.ok).toBe(false);
    expect(report.problems.join("\n")).toContain(finding);
  });

  withLayer("from `protocols new` passes the check", async () => {
    await create({ ...ctx, print: () => {} } as never, "mine");
    const report = await check(findProtocol(ctx.settings, "mine"));
    expect(report).toMatchObject({ ok: true, scores: { "many-outliers": { truth: { "absolute-error": 0 } } } });
    expect(create(ctx as never, "mine")).rejects.toThrow("already");
  });

  withLayer("keeps its evaluator from the host's files and from the method", async () => {
    const outside = join(temporaryFolder(), "escaped");
    const probe = `import os\nopen("note", "w").close()\ntry:\n    open(${JSON.stringify(outside)}, "w")\nexcept OSError:\n    pass\nassert os.listdir() == ["note"]\n`;
    const source = answering('import os\nopen("mine", "w").close()\nassert os.listdir() == ["mine"]\nreturn problem');
    const { outcome } = await trial(written(probe + EVALUATOR), source, { phase: "sealed" });
    expect(outcome).toMatchObject({ status: "ok", items: 100 });
    expect(outcome.status === "ok" && new Set(outcome.scores.error?.without).size).toBe(20);
    expect(existsSync(outside)).toBe(false);
  });

  withLayer("records one answer to every problem as constant", async () => {
    const outcomeOf = async (body: string) => (await trial(written(EVALUATOR), answering(body))).outcome;
    expect(await outcomeOf("return np.zeros(len(problem))")).toMatchObject({ constant: "output" });
    expect(await outcomeOf("return problem")).not.toHaveProperty("constant");
  });

  withLayer("fails a malformed answer without showing the scorer", async () => {
    const { outcome } = await trial(written(EVALUATOR), answering("return problem[:3]"));
    expect(outcome).toMatchObject({ cause: "invalid-output", message: expect.stringContaining("has 24 numbers") });
    expect(JSON.stringify(outcome)).not.toContain("raise");
  });

  withLayer("answers queries, and holds a method to their budget", async () => {
    const evaluator = `import numpy as np
QUERIES = 4
def make_items(settings, rng, table):
    return [{"problem": 3, "truth": rng.normal(size=3)} for _ in range(settings["count"])]
def respond(problem, truth, query, history, rng):
    return truth[query] + rng.normal()
def score(problem, truth, answer, history):
    return {"error": max(truth) - truth[answer], "worst-error": 1 + len(history)}
def best_answer(problem, truth, ask):
    return np.argmax(truth)
def constant_answer(problem, ask):
    return 0
def random_answer(problem, rng, ask):
    return rng.integers(3)
`;
    const best = "class Best:\n    def answer(self, problem, ask):\n        return max(range(problem), key=ask)\n";
    const protocol = written(evaluator, `${best}def standard(seed):\n    return Best()\n`);
    expect(await check(protocol)).toMatchObject({
      problems: [],
      scores: { sines: { standard: { "worst-error": 4 } } },
    });
    const { outcome } = await trial(protocol, answering("while True:\n    ask(0)", "problem, ask"));
    expect(outcome).toMatchObject({ status: "failed", message: expect.stringContaining("at most 4 times") });
  });

  withLayer("cuts a user's series in order", async () => {
    const file = join(temporaryFolder(), "levels.csv");
    writeFileSync(
      file,
      ["tide,level", ...Array.from({ length: 240 }, (_, t) => `${t % 7},${t + (t % 3) / 4}`)].join("\n"),
    );
    const dataset = await resolveDataset(ctx, file, { target: "level" });
    const protocol = written(`ORDERED = True
def make_items(settings, rng, table):
    return [{"problem": a, "truth": b} for a, b in zip(table["target"], table["target"][1:])]
def score(problem, truth, answer):
    return {"error": abs(truth - answer), "worst-error": truth}
best_answer = constant_answer = random_answer = score
`);
    const seen = async (phase: Job["phase"]) => {
      const { log } = await trial(protocol, answering("print(int(problem))\nreturn problem"), { dataset, phase });
      return log.trim().split("\n").map(Number);
    };
    const [validation, sealed] = [await seen("tune"), await seen("sealed")];
    expect([...validation, ...sealed]).toEqual(Array.from({ length: 179 }, (_, index) => 60 + index));
  });

  test("cannot be used once a frozen file has changed", () => {
    const { name, folders } = written(`${EVALUATOR}# Another.\n`);
    writeFileSync(join(folders[0] ?? "", "evaluator.py"), EVALUATOR);
    expect(() => findProtocol(ctx.settings, name)).toThrow("evaluator.py has changed since the protocol was frozen");
  });
});

withLayer("a shipped protocol passes the check", async () => {
  const protocol = findProtocol(ctx.settings, "tabular-regression");
  const file = join(temporaryFolder(), "line.csv");
  writeFileSync(file, ["x,y", ...Array.from({ length: 200 }, (_, x) => `${(x * 37) % 211}.5,${x / 3}`)].join("\n"));
  expect(await check(protocol, await resolveDataset(ctx, file, { target: "y" }))).toMatchObject({ problems: [] });
});

describe("a repository", () => {
  const MANIFEST = `version = 1
editable = ["guess.py"]
command = "python run.py"
sealed = ["held/"]
items = { development = 10, sealed = 10 }
metrics = [{ name = "hits", better = "higher", effect = 0.1 }]
`;
  const RUN = `import json, os
import guess
print(os.environ["RESEARCH_SPLIT"], os.environ["RESEARCH_SEED"], sorted(os.listdir()))
json.dump(guess.RESULTS, open(os.environ["RESEARCH_RESULTS"], "w"))
`;
  const GUESS = 'RESULTS = {"hits": [1] * 9 + [0]}\n';
  function folder(more: Record<string, string> = {}): string {
    const root = temporaryFolder();
    writeFiles(root, { "research.toml": MANIFEST, "run.py": RUN, "guess.py": GUESS, "held/test.txt": "x", ...more });
    return root;
  }
  const read = (root: string) => readRepository(ctx.settings, root);
  const protocolOf = async (root: string) => installed(repositoryProtocol(await read(root)));
  const guessing = (text: string) => methodOfFiles({ "guess.py": text });

  withLayer("shows sealed files to sealed trials alone, and hidden files and links to none", async () => {
    const root = folder({ ".env": "A=1", ".git/config": "", "server.pem": "" });
    symlinkSync(folder(), join(root, "elsewhere"));
    expect((await read(root)).leftOut).toEqual(["elsewhere (a link)", "server.pem (named like a secret)"]);
    const protocol = await protocolOf(root);
    const { log } = await trial(protocol, guessing(GUESS), { phase: "pilot" });
    expect(log).toBe("development 1 ['guess.py', 'research.toml', 'run.py']\n");
    const sealed = await trial(protocol, guessing(`print("hits: 1.0")\n${GUESS}`), { phase: "sealed", seed: 2 });
    expect(sealed.log).toContain("sealed 2 ['guess.py', 'held', ");
    expect(sealed.outcome).toMatchObject({
      scores: { hits: { value: 0.9, without: [...Array(9).fill(0.8888889), 1] } },
    });
  });

  withLayer.each([
    ["exits 0 having measured nothing", guessing('print("hits: 1.0")\nraise SystemExit(0)'), "measured nothing"],
    ["yields NaN", guessing('RESULTS = {"hits": [float("nan")] * 10}'), "NaN"],
    ["drops items", guessing('RESULTS = {"hits": [1] * 9}'), "promises 10"],
    ["raises", guessing("1 / 0"), 'File "guess.py", line 1'],
    ["changes a frozen file", methodOfFiles({ "run.py": "" }), "run.py may not be changed"],
    ["holds code outside its files", `${guessing(GUESS)}import os\n`, "form of starter.py"],
  ])("fails a method that %s", async (_, source, message) => {
    const { outcome } = await trial(await protocolOf(folder()), source);
    expect(outcome).toMatchObject({ status: "failed", message: expect.stringContaining(message) });
  });

  withLayer("weighs groups by their sizes, and counts one number as one item", async () => {
    const groups = guessing('RESULTS = {"hits": [1, 0, 0, 0, 0], "sizes": [6, 1, 1, 1, 1]}');
    const { outcome } = await trial(await protocolOf(folder()), groups);
    expect(outcome).toMatchObject({
      items: 10,
      scores: { hits: { value: 0.6, without: [0, ...Array(4).fill(0.6666667)] } },
    });
    const total = await protocolOf(folder({ "research.toml": MANIFEST.replace(/^items.*$/m, "") }));
    expect((await trial(total, guessing('RESULTS = {"hits": 0.5}'))).outcome).toMatchObject({ status: "ok", items: 1 });
    expect(total.wording.limits.join()).toContain("seeds alone");
  });

  test.each([
    [{ "research.toml": changed(MANIFEST, '["guess.py"]', '["*.py"]') }, "run.py takes part in the evaluation"],
    [{ "research.toml": changed(MANIFEST, "held/", "hold/") }, '"hold/" matches no file'],
    [{ "research.toml": changed(MANIFEST, "guess.py", "../guess.py") }, "inside the repository"],
    [{ "research.toml": changed(MANIFEST, "python run.py", "make test") }, "only Python"],
    [{ "backup.txt": "x" }, "backup.txt is a copy of held/test.txt"],
    [{ "notes.md": `Key:\nghp_${"wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"}` }, "Line 2 of notes.md"],
  ])("is refused with its cause: %#", (files, cause) => {
    expect(read(folder(files))).rejects.toThrow(cause);
  });

  test("is refused for a huge file, unless that is excluded", async () => {
    const root = folder({ "weights.bin": "" });
    truncateSync(join(root, "weights.bin"), 5e9);
    expect(read(root)).rejects.toThrow("weights.bin");
    writeFileSync(join(root, "research.toml"), `exclude = ["*.bin"]\n${MANIFEST}`);
    expect((await read(root)).files.has("weights.bin")).toBe(false);
  });

  test("takes a changed folder, and gives a patch with awkward text intact", async () => {
    const [root, copy] = [folder(), temporaryFolder()];
    const repository = await read(root);
    cpSync(root, copy, { recursive: true });
    expect(() => changedMethod(repository, copy)).toThrow("changes nothing");
    writeFileSync(join(copy, "guess.py"), "'''a\\n'''\r\nb = ''");
    expect(patchOf(testContext().settings, await protocolOf(root), changedMethod(repository, copy))).toBe(
      `--- a/guess.py\n+++ b/guess.py\n@@ -1 +1,2 @@\n-${GUESS}+'''a\\n'''\r\n+b = ''\n\\ No newline at end of file\n`,
    );
    writeFileSync(join(copy, "run.py"), `${readFileSync(join(root, "run.py"))}pass\n`);
    expect(() => changedMethod(repository, copy)).toThrow("run.py, which is not editable");
  });
});
