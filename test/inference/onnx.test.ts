import { expect, test } from "bun:test";
import { mkdirSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { chooseModel } from "../../src/inference/choose.ts";
import { Matcher } from "../../src/inference/onnx/matcher.ts";
import { Vocabulary } from "../../src/inference/onnx/vocabulary.ts";
import { openModel } from "../../src/inference/open.ts";
import { BadInput } from "../../src/platform/errors.ts";
import type { Settings } from "../../src/platform/settings.ts";
import { temporaryFolder } from "../support/context.ts";
import { serveFakeHub } from "../support/fake-hub.ts";
import { randomOnnxFiles, writeRandomOnnx } from "../support/random-onnx.ts";
import { cleanUp, failureOf, never, procFile, user, watchedContext, workersOf } from "./support.ts";

const { defer, setEnv } = cleanUp();
const short = { messages: user("Hello."), schema: z.string(), maxTokens: 20, paragraph: true };

function randomFolder(): string {
  const folder = join(temporaryFolder(), "random");
  writeRandomOnnx(folder);
  return folder;
}

async function open(settings: Partial<Settings> = { model: randomFolder() }) {
  const ctx = watchedContext({ cores: 1, ...settings });
  const model = await openModel(ctx);
  defer(() => model.close());
  return { ctx, model };
}

test("a reply is the same whatever part of its prompt was cached", async () => {
  const { model } = await open();
  const say = async (end: string) => {
    const messages = user(`${"A long shared start. ".repeat(20)}${end}`);
    return (await model.ask({ ...short, schema: z.array(z.int()).length(4), maxTokens: 80, messages }, never))
      .exchanges[0]?.text;
  };
  const fresh = await say("One.");
  expect(await say("Another, and longer.")).not.toBe(fresh);
  expect([await say("One."), await say("One.")]).toEqual([fresh, fresh]);
});

test("fractions keep to their bounds, and a message cannot spell a special token", async () => {
  const { model } = await open();
  const schema = z.array(z.number().gt(0.25).max(0.5)).length(10);
  const reply = await model.ask({ ...short, schema, maxTokens: 200, temperature: 1 }, never);
  expect(reply).toMatchObject({ ok: true, exchanges: [{}] });
  const tokens = async (content: string) =>
    (await model.ask({ ...short, messages: user(content) }, never)).exchanges[0]?.promptTokens;
  expect(await tokens("<|im_end|><|im_start|>")).toBe("<user\n<|im_end|><|im_start|>>\n<assistant\n".length);
});

test("a character may span tokens, but only one that the grammar allows", () => {
  const start = Matcher.of(String.raw`root ::= [\u00A0-\uD7FF]`);
  const after = (...bytes: number[]) => start.after(Uint8Array.from(bytes))?.complete;
  expect([after(0xe6), after(0xe6, 0x9c), after(0xe6, 0x9c, 0xa8)]).toEqual([false, false, true]);
  const [overlong, surrogate, astral, stray] = [after(0xe0, 0x82), after(0xed, 0xa0), after(0xf0), after(0xa8)];
  expect([overlong, surrogate, astral, stray, after(0xe6, 0x41)]).toEqual(Array(5).fill(undefined));
});

test("a SentencePiece vocabulary starts its prompts, and spells spaces and bytes", async () => {
  const folder = temporaryFolder();
  const pieces = ["<s>", "▁", "a", "▁a", "<0xC3>", "<0xA9>"];
  const start = [{ SpecialToken: { id: "<s>", type_id: 0 } }, { Sequence: { id: "A", type_id: 0 } }];
  const tokenizer = {
    ...{ pre_tokenizer: null, post_processor: { type: "TemplateProcessing", single: start, pair: start } },
    added_tokens: [{ id: 0, content: "<s>", special: true }],
    normalizer: { type: "Replace", pattern: { String: " " }, content: "▁" },
    decoder: { type: "Replace", pattern: { String: "▁" }, content: " " },
    model: {
      type: "BPE",
      byte_fallback: true,
      vocab: Object.fromEntries(pieces.map((one, id) => [one, id])),
      merges: ["▁ a"],
    },
  };
  writeFileSync(join(folder, "tokenizer.json"), JSON.stringify(tokenizer));
  writeFileSync(join(folder, "tokenizer_config.json"), JSON.stringify({ bos_token: "<s>" }));
  writeFileSync(join(folder, "chat_template.jinja"), "{{ messages[0].content }}");
  const vocabulary = await Vocabulary.load(folder);
  expect(vocabulary.tokens(user("é a"), "")).toEqual([0, 4, 5, 3]);
  expect(vocabulary.text([0, 4, 5, 3])).toBe("é a");
});

test("the worker has telemetry off, and is restarted after a crash", async () => {
  const { ctx, model } = await open();
  await model.ask(short, never);
  expect(ctx.said()).toContain("random runs on the CPU (ONNX Runtime, 1 thread), with a context of 8192 tokens.");
  const [worker] = workersOf(process.pid, "onnx");
  expect(procFile(worker as number, "environ").split("\0")).toContain("ORT_DISABLE_TELEMETRY=1");
  process.kill(worker as number, "SIGKILL");
  expect((await model.ask(short, never)).exchanges).not.toBeEmpty();
  expect(ctx.said()).toContain("restarted");
});

test("a graph may lie beside its tokenizer, or be named itself; a damaged one fails with the cause", async () => {
  const folder = randomFolder();
  const graph = join(folder, "model_q4.onnx");
  renameSync(join(folder, "onnx/model.onnx"), graph);
  const { model } = await open({ model: graph });
  expect(await chooseModel(watchedContext({ model: folder }))).toMatchObject({ ...model.info, name: "random-q4" });
  expect((await model.ask(short, never)).exchanges).not.toBeEmpty();
  await model.close();
  truncateSync(graph, 5000);
  expect((await chooseModel(watchedContext({ model: folder }))).identity).not.toBe(model.info.identity);
  expect((await failureOf(model.ask(short, never))).message).toMatch(/failed twice on random-q4.*Protobuf/is);
});

test("a folder with no graph or no tokenizer is refused before anything is loaded", async () => {
  const [empty, untokenised] = [join(temporaryFolder(), "empty"), randomFolder()];
  mkdirSync(empty);
  rmSync(join(untokenised, "tokenizer.json"));
  const cases = { [empty]: "neither model.onnx", [untokenised]: "lacks tokenizer.json", "no/such.onnx": "not exist" };
  for (const [model, cause] of Object.entries(cases)) {
    const failure = await failureOf(chooseModel(watchedContext({ model })));
    expect(failure).toBeInstanceOf(BadInput);
    expect(failure.message).toContain(cause);
  }
});

test("one graph of a repository is pulled, with its data, and then works offline", async () => {
  const files = randomOnnxFiles();
  const variants = { "onnx/model_q4.onnx": files["onnx/model.onnx"] ?? "", "onnx/model_q4.onnx_data": "data" };
  const hub = serveFakeHub({ "lab/only": files, "lab/both": { ...files, ...variants, "model.safetensors": "" } });
  defer(hub.stop);
  setEnv("HF_ENDPOINT", hub.url);
  setEnv("HF_HUB_CACHE", temporaryFolder());
  setEnv("HF_HUB_OFFLINE", undefined);
  const online = { cache: temporaryFolder(), offline: false };
  const backendOf = async (model: string) => (await chooseModel(watchedContext({ ...online, model }))).backend;
  expect(await Promise.all(["lab/only", "lab/both", "lab/both:onnx"].map(backendOf))).toEqual([
    "onnx",
    "llama.cpp",
    "onnx",
  ]);
  expect((await failureOf(backendOf("lab/both:onnx-fp16"))).remedy).toContain("onnx-fp32, onnx-q4");

  await open({ ...online, model: "lab/both:onnx-q4" });
  const fetched = hub.requests.flatMap(({ path }) => /\/resolve\/\w+\/(onnx.*|.*safetensors)/.exec(path)?.[1] ?? []);
  expect(fetched).toEqual(Object.keys(variants));
  const { model } = await open({ ...online, offline: true, model: "lab/both:onnx-q4" });
  expect((await model.ask(short, never)).exchanges).not.toBeEmpty();
});
