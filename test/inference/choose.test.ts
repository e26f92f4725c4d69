import { beforeAll, expect, test } from "bun:test";
import { existsSync, mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { fits, loadCatalogue } from "../../src/inference/catalogue.ts";
import { chooseModel, obtainModel } from "../../src/inference/choose.ts";
import { usableHardware } from "../../src/inference/llama.ts";
import { openModel } from "../../src/inference/open.ts";
import { removeModel } from "../../src/inference/pulled.ts";
import { readHardware } from "../../src/machine/hardware.ts";
import { BadInput } from "../../src/platform/errors.ts";
import { writeAtomic } from "../../src/platform/files.ts";
import { sha256 } from "../../src/platform/hash.ts";
import { selfCommand } from "../../src/platform/self.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { REVISION, serveFakeHub } from "../support/fake-hub.ts";
import { fakeNvidiaSmi } from "../support/nvidia-smi.ts";
import { runProcess } from "../support/process.ts";
import { writeRandomGguf } from "../support/random-gguf.ts";
import { cleanUp, failureOf, never, user, watchedContext } from "./support.ts";
import { tinyTransformersModel } from "./tiny-safetensors.ts";

const { defer, setEnv } = cleanUp();
let weights: Buffer;

beforeAll(async () => {
  const path = join(temporaryFolder(), "random.gguf");
  await writeRandomGguf(path);
  weights = readFileSync(path);
});

function setUp(repos: Parameters<typeof serveFakeHub>[0] = { "lab/tiny-GGUF": { "tiny-Q4_K_M.gguf": weights } }) {
  const hub = serveFakeHub(repos);
  defer(hub.stop);
  const [home, cache, shared] = [temporaryFolder(), temporaryFolder(), temporaryFolder()];
  setEnv("HF_ENDPOINT", hub.url);
  setEnv("HF_HUB_CACHE", shared);
  setEnv("HF_HUB_OFFLINE", undefined);
  setEnv("HF_TOKEN", "made-up-token");
  const context = (model?: string, offline = false) => watchedContext({ home, cache, model, offline, cores: 1 });
  const fetched = () => hub.requests.flatMap(({ path }) => /\/resolve\/\w+\/(.*)/.exec(path)?.[1] ?? []);
  return { hub, home, cache, shared, context, fetched };
}

function fileWith(content: Uint8Array | string, name = "model.gguf"): string {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content);
  return path;
}

test.each([
  [{ gpuGib: 79, cores: 16, ramGib: 128 }, "qwen3.8-27b-q8"],
  [{ gpuGib: 23.9, cores: 4, ramGib: 32 }, "qwen3.8-27b"],
  [{ gpuGib: 15.9, cores: 4, ramGib: 32 }, "qwen3.8-27b-iq3"],
  [{ gpuGib: 0, cores: 16, ramGib: 32 }, "gemma-4-12b"],
  [{ gpuGib: 0, cores: 16, ramGib: 8 }, "qwen3.5-4b"],
  [{ gpuGib: 0, cores: 2, ramGib: 64 }, "smollm2-360m"],
])("the default for %j is %s", (machine, name) => {
  expect(loadCatalogue(testContext().settings).find((entry) => fits(entry, machine))?.name).toBe(name);
});

test("counts visible GPUs only, and none that llama.cpp cannot use", async () => {
  setEnv("PATH", fakeNvidiaSmi([{ uuid: "GPU-aaaa" }, { uuid: "GPU-bbbb", memoryMb: 8192 }]).PATH);
  const ctx = watchedContext();
  const seen = ["1", "GPU-aa", "", undefined].map((visible) => {
    setEnv("CUDA_VISIBLE_DEVICES", visible);
    return readHardware(ctx.settings).gpuGib;
  });
  expect(seen).toEqual([8, 24, 0, 32]);
  setEnv("NODE_LLAMA_CPP_GPU", "false");
  expect((await usableHardware(ctx)).gpuGib).toBe(0);
  expect(ctx.said()).toContain("cannot use this machine's GPU");
});

test("a pinned model is chosen by either name, in any case, without the hub", async () => {
  const { context, hub } = setUp();
  const choice = await chooseModel(context("huggingfacetb/smollm2-360M-instruct"));
  expect(choice).toMatchObject({ name: "smollm2-360m", downloadBytes: 725_784_078 });
  expect(await chooseModel(context("SmolLM2-360M"))).toEqual(choice);
  expect(hub.requests).toEqual([]);
  expect((await failureOf(openModel(context("smollm2-360m", true)))).message).toContain("Offline");
});

test("unknown names, repositories and quantisations are bad input", async () => {
  const { context } = setUp();
  const remedies = {
    qwen2: "smollm2-360m",
    "a/b/c": "owner/repo",
    "lab/none": "HF_TOKEN",
    "lab/tiny-GGUF:Q2_K": "Q4_K_M",
  };
  for (const [name, remedy] of Object.entries(remedies)) {
    const failure = await failureOf(chooseModel(context(name)));
    expect(failure).toBeInstanceOf(BadInput);
    expect(failure.remedy).toContain(remedy);
  }
});

test("a missing, foreign or truncated file is bad input before any loading", async () => {
  const problemOf = async (model: string) => {
    const failure = await failureOf(chooseModel(testContext({ model })));
    expect(failure).toBeInstanceOf(BadInput);
    return failure.message;
  };
  expect(await problemOf(join(temporaryFolder(), "none.gguf"))).toContain("does not exist");
  expect(await problemOf(fileWith("<html>"))).toContain("not a GGUF");
  expect(await problemOf(fileWith(weights, "m-00001-of-00002.gguf"))).toContain("00002-of-00002.gguf does not exist");
  for (const length of [4, 20, 1000, 5000, 50_000, weights.length - 32]) {
    expect(await problemOf(fileWith(weights.subarray(0, length)))).toContain("truncated");
  }
});

test("a file's identity follows its content, not its name", async () => {
  const identity = async (model: string) => (await chooseModel(testContext({ model }))).identity;
  const changed = Buffer.from(weights).fill(1, 90_000, 90_004);
  expect(await identity(fileWith(weights, "other name"))).toBe(await identity(fileWith(weights)));
  expect(await identity(fileWith(changed))).not.toBe(await identity(fileWith(weights)));
});

test("pulls the named quantisation with all its shards, once, and notices later damage", async () => {
  const names = ["mmproj-Q8_0", "t-Q4_K_M", "Q8_0/t-Q8_0-00002-of-00002", "Q8_0/t-Q8_0-00001-of-00002"];
  const { context, hub, fetched } = setUp({
    "lab/t": Object.fromEntries(names.map((name) => [`${name}.gguf`, weights])),
  });
  const before = await chooseModel(context("lab/t:q8_0"));
  expect([before.downloadBytes, fetched()]).toEqual([2 * weights.length, []]);
  const { path } = await obtainModel(context("lab/t:q8_0"));
  expect(path).toEndWith("00001-of-00002.gguf");
  expect(fetched()).toEqual([`${names[3]}.gguf`, `${names[2]}.gguf`]);
  expect(new Set(hub.requests.map(({ authorization }) => authorization))).toEqual(new Set(["Bearer made-up-token"]));
  expect(await chooseModel(context("lab/t:Q8_0", true))).toMatchObject({ identity: before.identity, downloadBytes: 0 });
  truncateSync(path, 60_000);
  expect((await failureOf(chooseModel(context("lab/t:q8_0")))).remedy).toContain("models rm lab/t:q8_0");
});

test("converts a safetensors repository and runs it, or refuses it before its weights are fetched", async () => {
  const odd = tinyTransformersModel({ hidden_act: "gelu" });
  const { context, fetched } = setUp({ "lab/tiny": tinyTransformersModel(), "lab/odd": odd });
  expect((await failureOf(openModel(context("lab/odd")))).message).toContain("hidden_act");
  expect(fetched()).not.toContain("model.safetensors");
  const model = await openModel(context("lab/tiny"));
  defer(() => model.close());
  expect(await model.ask({ messages: user("?"), schema: z.boolean(), maxTokens: 9 }, never)).toMatchObject({
    ok: true,
  });
});

test("reuses Hugging Face's cache under HF_HUB_OFFLINE, and never deletes from it", async () => {
  const { context, shared, hub } = setUp();
  const repo = join(shared, "models--lab--tiny-GGUF");
  const [blob, link] = [join(repo, "blobs", sha256(weights)), join(repo, "snapshots", REVISION, "tiny-Q4_K_M.gguf")];
  writeAtomic(blob, weights);
  writeAtomic(join(repo, "refs", "main"), REVISION);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(blob, link);
  setEnv("HF_HUB_OFFLINE", "1");
  const ctx = context("lab/tiny-GGUF");
  expect((await chooseModel(ctx)).downloadBytes).toBe(0);
  expect(readFileSync((await obtainModel(ctx)).path).equals(weights)).toBe(true);
  expect((await failureOf(chooseModel(context("lab/other")))).message).toContain("Offline");
  expect(hub.requests).toEqual([]);
  expect([removeModel(ctx.settings, "lab/tiny-GGUF"), existsSync(blob)]).toEqual([true, true]);
});

test("the default passes over a refused model, and offline is the best that is present", async () => {
  const { context, home } = setUp();
  const entry = (name: string, repo: string) =>
    `[[models]]\nname = "${name}"\nrepo = "${repo}"\ndefault_for = { cpu = { cores = 1, ram_gib = 0 } }\n`;
  const catalogue = `version = 1\n${entry("gated", "lab/gated")}${entry("tiny", "lab/tiny-GGUF")}`;
  writeAtomic(join(home, "models", "catalogue.toml"), catalogue);
  expect((await chooseModel(context(undefined, true))).name).toBe("smollm2-360m");
  const ctx = context();
  expect((await obtainModel(ctx)).info.name).toBe("tiny");
  expect(ctx.said()).toMatch(/refused lab\/gated.*Trying tiny/);
  expect(await chooseModel(context(undefined, true))).toMatchObject({ name: "tiny", downloadBytes: 0 });
});

test("research models pull, list and rm", async () => {
  const { cache } = setUp();
  const env = { RESEARCH_CACHE: cache, RESEARCH_OFFLINE: "false" };
  const models = (...args: string[]) => runProcess(selfCommand(["models", ...args, "--json"]), { env });
  const [{ path }] = JSON.parse((await models("pull", "lab/tiny-GGUF")).stdout);
  const listed: { present: boolean }[] = JSON.parse((await models("list")).stdout);
  expect(listed.filter(({ present }) => present)).toMatchObject([
    { name: "lab/tiny-GGUF", bytes: weights.length, path },
  ]);
  expect((await models("rm", "lab/tiny-GGUF")).status).toBe(0);
  expect(existsSync(path)).toBe(false);
  expect((await models("rm", "lab/tiny-GGUF")).status).toBe(2);
});
