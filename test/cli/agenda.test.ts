import { expect, test } from "bun:test";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Cli } from "../../src/cli/output.ts";
import { concludeBatch } from "../../src/cli/run-studies.ts";
import { attendAll } from "../../src/engine/attend.ts";
import { createStudy } from "../../src/engine/create.ts";
import { resolveDataset } from "../../src/lab/datasets.ts";
import { Interrupted } from "../../src/platform/errors.ts";
import { createBatch } from "../../src/store/batches.ts";
import { places } from "../../src/store/queue.ts";
import { readRecord, workspaceOf } from "../../src/store/studies.ts";
import { endProcessesAfterEach, research } from "../engine/processes.ts";
import { newStudy, orderOf, scripted, TOKEN, trace, wholeStudy } from "../engine/script.ts";
import { listening, pastStudy, questionFor, withEmbedder } from "../support/agenda.ts";
import { temporaryFolder, testContext } from "../support/context.ts";

endProcessesAfterEach();

const DRY = ["--dry-run", "--json", "--abilities", "none"];

test.each([
  ["--topic trees --proposal idea.md", "cannot be used with"],
  ["--follow-up x --topic trees", "cannot be used with"],
  ["--follow-up x --protocol tabular-regression", "cannot be used with"],
  ["--proposal idea.md --count 2", "one study"],
  ["--proposal idea.md", "secret on line 3"],
  ["--proposal absent.md", "no file absent.md"],
  ["--follow-up absent", 'matches "absent"'],
  ["--count 0", "1 or more"],
  ["--count 101", "at most 100"],
])("start %s is refused before any download", async (flags, cause) => {
  const ctx = testContext({ cache: temporaryFolder(), offline: true });
  writeFileSync(join(ctx.settings.home, "idea.md"), `# Trees\n\nToken: ${TOKEN}\n`);
  const { status, stderr } = await research(ctx, "start", ...flags.split(" "));
  expect(stderr).toContain(cause);
  expect(status).toBe(2);
  expect(readdirSync(ctx.settings.cache)).toEqual([]);
  expect(existsSync(join(ctx.settings.home, "studies"))).toBe(false);
});

withEmbedder("a dry run with a count is a list, says when it is short, and makes nothing", async () => {
  const ctx = testContext();
  const topic = "How much noise can a random forest tolerate?";
  const { status, stdout, stderr } = await research(ctx, "start", "--topic", topic, "--count", "5", ...DRY);
  expect(JSON.parse(stdout)).toMatchObject([
    { testable: true, protocol: "tabular-classification", conditions: ["label-noise"] },
    { testable: true, protocol: "tabular-regression", origin: { kind: "variation" } },
  ]);
  expect(stderr).toContain("only two new hypotheses, not five");
  expect(status).toBe(0);
  expect(readdirSync(ctx.settings.home)).toEqual([]);
});

test("show lists the open questions, and a follow-up takes the first, on the same data", async () => {
  const ctx = testContext();
  const rows = Array.from({ length: 50 }, (_, row) => `${Math.sin(row)},${row % 2 ? "up" : "down"}`);
  writeFileSync(join(ctx.settings.home, "sample.csv"), ["a,y", ...rows].join("\n"));
  const datasets = [await resolveDataset(ctx, join(ctx.settings.home, "sample.csv"), { target: "y" })];
  const id = pastStudy(ctx, questionFor(ctx, { tries: ["pca"] }), { datasets });
  const [first] = JSON.parse((await research(ctx, "show", id, "--json")).stdout).openQuestions;
  expect(JSON.parse((await research(ctx, "start", "--follow-up", id, ...DRY)).stdout)).toMatchObject({
    question: first.question,
    followUp: { id, open: first.why },
    datasets: ["sample"],
  });
});

test("one study's failure does not stop the others, and all are printed as one list", async () => {
  const ctx = listening();
  const ids = [await newStudy(ctx, "first"), await newStudy(ctx, "second"), await newStudy(ctx, "third")];
  const engine = scripted({
    ...wholeStudy,
    planning: async ({ record }) =>
      record.topic === "second" ? { next: "abandon", reason: "No plan.", remedy: "Retry." } : { next: "done" },
  });
  const ends = await attendAll(
    ctx,
    engine,
    ids.map((id) => ({ id, order: orderOf(ctx) })),
  );
  const printed: unknown[] = [];
  const cli: Cli = { ...ctx, json: true, print: (value) => void printed.push(value), printPages: async () => {} };
  expect(await concludeBatch(cli, createBatch(ctx.settings.home, ids), ids, ends)).toBe(1);
  expect(printed).toMatchObject([
    [{ state: "finished" }, { state: "abandoned", cause: "No plan." }, { state: "finished" }],
  ]);
  expect(
    ctx.said
      .filter((line) => line.endsWith("Doing grid"))
      .map((line) => line.slice(0, 3))
      .sort(),
  ).toEqual(["1/3", "3/3"]);
  expect(ctx.said).toContain(`2/3 ${ids[1]} is abandoned.`);
});

test("an interruption stops them all, and hands none to the background", async () => {
  const stopping = new AbortController();
  const ctx = { ...testContext({ parallel: 1 }), signal: stopping.signal };
  const ids = [await newStudy(ctx, "first"), await newStudy(ctx, "second")];
  const engine = scripted({
    ...wholeStudy,
    async planning() {
      stopping.abort(new Interrupted());
      return { next: "done" };
    },
  });
  const ends = await attendAll(
    ctx,
    engine,
    ids.map((id) => ({ id, order: orderOf(ctx) })),
  );
  expect(ends.map(({ state, ending }) => [state, ending?.exitCode])).toEqual(Array(2).fill(["stopped", 130]));
  expect(places(ctx.settings.home)).toEqual([]);
  expect(existsSync(join(ctx.settings.home, "owner.log"))).toBe(false);
  expect(trace(ctx)).not.toContain("ask second");
});

test("the calls that chose a question are kept in its study, without secrets", async () => {
  const ctx = testContext();
  const exchanges = [{ messages: [], text: `q1 ${TOKEN}`, promptTokens: 7, completionTokens: 3, seconds: 0 }];
  const calls = [{ purpose: "choose-questions", model: "echo", exchanges, answer: { ok: true as const, value: "q1" } }];
  const request = { kind: "topic" as const, topic: "trees", datasets: [], gates: [] };
  const id = await createStudy(ctx.settings, { topic: "trees", request, calls }, orderOf(ctx));
  expect(readRecord(ctx.settings.home, id).tokens).toBe(10);
  const kept = Bun.file(join(workspaceOf(ctx.settings.home, id), "transcript/0001-choose-questions.json"));
  expect(await kept.text()).toContain("q1 [secret removed]");
});
