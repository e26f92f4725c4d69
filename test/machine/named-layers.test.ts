import { expect, setDefaultTimeout, test } from "bun:test";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openExecutor } from "../../src/lab/local-executor.ts";
import { layerNames } from "../../src/machine/layer-manifest.ts";
import { ensureLayer, layerStatus } from "../../src/machine/layers.ts";
import { assetPath } from "../../src/platform/assets.ts";
import { needsDownloads, temporaryFolder, testContext } from "../support/context.ts";
import { airGapped, bareJob } from "../support/machine.ts";
import { measure, never, SLOW, withLayer } from "../support/trials.ts";
import { writeLayer, writeWheel } from "../support/wheels.ts";

setDefaultTimeout(SLOW);
const needing = (name: string) => needsDownloads(`the ${name} layer`, (settings) => layerStatus(settings, name).built);

test("every lock pins its packages with hashes, names no address, and repeats nothing of the base", () => {
  const cwd = assetPath("env-layers");
  const pins = (file: string): string[] =>
    readFileSync(join(cwd, file), "utf8").replaceAll("\\\n", "").trim().split("\n");
  const names = (file: string) => new Set(pins(file).map((pin) => pin.split("==")[0]));
  const locks = [...new Bun.Glob("*/*.txt").scanSync(cwd)];
  expect(locks).toContain("torch/cuda.txt");
  for (const lock of locks) {
    for (const pin of pins(lock)) expect(pin).toMatch(/^[\w-]+==[^/]+ --hash=sha256:\w{64}$/);
    const repeated = [...names(lock).intersection(names("base/requirements.txt"))];
    if (!lock.startsWith("base/")) expect(repeated).toEqual(lock === "vllm/requirements.txt" ? ["numpy"] : []);
  }
});

test("a layer that is unknown, malformed, circular or named like a built-in one is refused", () => {
  const { settings } = testContext();
  writeLayer(settings.home, "typo", { "layer.toml": "version = 1\npreloads = []" });
  writeLayer(settings.home, "greedy", { "layer.toml": 'version = 1\nremove = ["../**"]' });
  writeLayer(settings.home, "loop", { "layer.toml": 'version = 1\nextends = "loop"' });
  writeLayer(settings.home, "llm");
  expect(layerNames(settings)).toEqual(["base", "greedy", "gymnasium", "llm", "loop", "torch", "typo", "vllm"]);
  expect(() => layerStatus(settings, "../base")).toThrow("No layer is named");
  expect(() => layerStatus(settings, "typo")).toThrow("preloads");
  expect(() => layerStatus(settings, "greedy")).toThrow("must stay inside");
  expect(() => layerStatus(settings, "loop")).toThrow("extends itself");
  expect(() => layerStatus(settings, "llm")).toThrow("name of a built-in layer");
});

withLayer("a lab's own layer is built offline from the wheelhouse, without its data", async () => {
  const ctx = await airGapped();
  const files = { "own/__init__.py": "import numpy", "own/unused.py": "", "own/labels.csv": "1" };
  writeLayer(ctx.settings.home, "own", {
    "layer.toml": 'version = 1\nremove = ["**/*.csv"]\npreload = ["own"]\ncompile = "imported"',
    "requirements.txt": writeWheel(ctx.wheelhouse, "own==1.0", files),
    "accept.py": "import own",
  });
  const { path, packages } = await ensureLayer(ctx, "own");
  expect(packages).toMatchObject({ own: "1.0", numpy: expect.any(String) });
  expect(readdirSync(join(path, "own")).sort()).toEqual(["__init__.py", "__pycache__", "unused.py"]);
  expect(readdirSync(join(path, "own", "__pycache__"))).toHaveLength(1);
  expect(layerStatus(ctx.settings, "own").built).toBe(true);
});

withLayer("a layer with a changed wheel or a failed test is not kept, nor is what a killed build left", async () => {
  const ctx = await airGapped();
  const layers = join(ctx.settings.cache, "layers");
  mkdirSync(join(layers, ".workshop-killed"));
  writeLayer(ctx.settings.home, "changed", { "requirements.txt": writeWheel(ctx.wheelhouse, "own==1.0", {}) });
  writeWheel(ctx.wheelhouse, "own==1.0", { "own.py": "" });
  writeLayer(ctx.settings.home, "broken", { "accept.py": "import absent" });
  await expect(ensureLayer(ctx, "changed")).rejects.toThrow(/hash mismatch/i);
  await expect(ensureLayer(ctx, "broken")).rejects.toThrow(/failed its test[\s\S]*No module named 'absent'/);
  expect(readdirSync(layers).sort()).toEqual([".lock", layerStatus(ctx.settings).name]);
});

withLayer("a build comes from its page when that offers it, and else the next one is taken", async () => {
  const ctx = await airGapped({ offline: false });
  const offered = temporaryFolder();
  const small = writeWheel(offered, "own==1.0+small", { "own.py": "" });
  const [wheel = ""] = readdirSync(offered);
  await using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: {
      "/full/": new Response(`<a href="/wheels/${wheel}">${wheel}</a>`, { headers: { "content-type": "text/html" } }),
      "/wheels/*": () => new Response(Bun.file(join(offered, wheel))),
    },
    fetch: () => new Response("", { status: 404 }),
  });
  const versions = [];
  for (const name of ["full", "empty"]) {
    const builds = `{ name = "small", wheel = "own-1.0+small-", links = "${server.url}${name}/" }, { name = "large", wheel = "own-1.0-" }`;
    writeLayer(ctx.settings.home, name, {
      "layer.toml": `version = 1\nbuilds = [${builds}]`,
      "small.txt": small,
      "large.txt": writeWheel(ctx.wheelhouse, "own==1.0", { "own.py": "" }),
    });
    versions.push((await ensureLayer(ctx, name)).packages.own);
  }
  expect(versions).toEqual(["1.0+small", "1.0"]);
  expect(ctx.said.join("\n")).toContain("Taking the large build instead");
  expect(layerStatus(ctx.settings, "empty")).toMatchObject({ name: expect.stringContaining("-large-"), built: true });
});

needing("gymnasium")("only the harness can import gymnasium, or have it installed", async () => {
  const ctx = testContext({ cores: 1 });
  await expect(openExecutor(ctx, { layer: "gymnasium", gpus: 0 })).rejects.toThrow("Only a protocol's harness");
  const { path, hash } = await ensureLayer(ctx, "gymnasium");
  const executor = await openExecutor(ctx, { layer: "base", driverLayer: "gymnasium", gpus: 0 });
  try {
    expect((await measure(executor, bareJob(""))).measured.predictions).toBe("cpu gymnasium");
    const { outcome } = await executor.run(bareJob(`import sys; sys.path.append("${path}"); import gymnasium`), never);
    expect(outcome).toMatchObject({ message: expect.stringContaining("No module named 'gymnasium'") });
    expect(await executor.install(["Gymnasium[box2d]"], never)).toMatchObject({ ok: false });
    expect([hash, (await ensureLayer(ctx)).hash]).not.toContain(executor.environment.hash);
  } finally {
    await executor.close();
  }
});

needing("torch")("torch follows the trial's seed, on one thread, and its layer holds no data files", async () => {
  const ctx = testContext({ cores: 1 });
  const { path } = await ensureLayer(ctx, "torch");
  expect([...new Bun.Glob("**/*.{csv,gz,arff,jpg,png,pkl,npy,npz,pt,mat,dat,parquet}").scanSync(path)]).toEqual([]);
  const code = `import torch
model = torch.nn.Sequential(torch.nn.Conv2d(3, 8, 3), torch.nn.Dropout())
optimiser = torch.optim.AdamW(model.parameters())
for _ in range(3): model(torch.randn(16, 3, 8, 8)).square().mean().backward(); optimiser.step()
print(torch.get_num_threads(), model[0].weight.sum().item())`;
  const executor = await openExecutor(ctx, { layer: "torch", gpus: 0 });
  const log = async (seed: number): Promise<string> => (await measure(executor, bareJob(code, { seed }))).log;
  const [first, other, again] = await Promise.all([1, 2, 1].map(log)).finally(() => executor.close());
  expect(first).toMatch(/^1 \S+\n$/);
  expect(again).toBe(first);
  expect(other).not.toBe(first);
});
