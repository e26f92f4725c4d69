import { afterEach, expect, setDefaultTimeout, test } from "bun:test";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type LayerTarget, plansFor } from "../../src/machine/layer-plan.ts";
import { ensureLayer, layerStatus } from "../../src/machine/layers.ts";
import { assetPath } from "../../src/platform/assets.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { airGapped } from "../support/machine.ts";
import { fakeNvidiaSmi } from "../support/nvidia-smi.ts";
import { runProcess } from "../support/process.ts";
import { SLOW, withLayer } from "../support/trials.ts";
import { writeLayer, writeWheel } from "../support/wheels.ts";

setDefaultTimeout(SLOW);
const { PATH } = process.env;
afterEach(() => Object.assign(process.env, { PATH }));

const machine = (driverVersion: string, ...capabilities: number[]): LayerTarget => ({
  driverVersion,
  gpus: capabilities.map((computeCapability) => ({ computeCapability })),
});

test.each([
  ["cuda", machine("580.82.07", 8.9)],
  ["cuda", machine("590.44", 12.1)],
  ["cuda", { gpus: [{}] }],
  ["cuda12", machine("535.183.01", 9.0)],
  ["cuda12", machine("580.82.07", 8.6, 7.0)],
  ["cuda12-legacy", machine("580.82.07", 8.6, 6.1)],
  ["cpu", machine("580.82.07", 12.0, 6.1)],
  ["cpu", machine("470.256.02", 8.0)],
  ["cpu", machine("580.82.07", 3.7)],
  ["cpu", { gpus: [] }],
])("the %s build of torch is for %j", (build, target) => {
  const { settings } = testContext({ cache: temporaryFolder(), offline: false });
  expect(plansFor(settings, "torch", { target })[0].build?.name).toBe(build);
});

test("layers that earlier releases built keep their names, and another machine's build is not decided by them", () => {
  const { settings } = testContext({ cache: temporaryFolder(), offline: false });
  const { name } = layerStatus(settings, "torch", { build: "cuda" });
  expect(name).toStartWith("torch-cuda-56dac33a-cpython-3");
  expect(layerStatus(settings, "torch", { build: "cpu" }).name).toStartWith("torch-cpu-1d94e49c-cpython-3");
  mkdirSync(join(settings.cache, "layers", name), { recursive: true });
  process.env.PATH = fakeNvidiaSmi([], { fault: "no devices" }).PATH;
  expect(layerStatus(settings, "torch").name).toBe(name);
  expect(layerStatus(settings, "torch", { target: { gpus: [] } }).name).toStartWith("torch-cpu-");
  process.env.PATH = fakeNvidiaSmi([{ uuid: "GPU-a" }], { driverVersion: "535.183.01" }).PATH;
  expect(layerStatus(settings, "torch").name).toBe(name);
  const fitting = layerStatus(settings, "torch", { build: "cuda12" }).name;
  mkdirSync(join(settings.cache, "layers", fitting));
  expect(layerStatus(settings, "torch").name).toBe(fitting);
  expect(() => layerStatus(settings, "torch", { build: "rocm" })).toThrow('no build named "rocm"');
});

test("layers list says which build this machine gets, and why not the others", async () => {
  const { PATH } = fakeNvidiaSmi([{ uuid: "GPU-a", name: "P100", computeCapability: "6.0" }], {
    driverVersion: "550.54",
  });
  const { stdout } = await runProcess([process.execPath, assetPath("src/main.ts"), "layers", "list"], {
    env: { PATH, RESEARCH_CACHE: temporaryFolder(), RESEARCH_OFFLINE: "false" },
  });
  expect(stdout).toMatch(
    /torch-cuda12-legacy-\S+ +not built .* fits the GPUs \(driver 550.54, compute capability 6.0\)/,
  );
  expect(stdout).toMatch(/torch-cuda-\S+ +passed over .* needs driver 580 or later, and this is 550.54/);
  expect(stdout).toMatch(/torch-cuda12-\w+-cpython\S+ +passed over .* 7.0 to 12.0, and P100 has 6.0/);
});

async function withGpuBuilds(acceptance: string) {
  const ctx = await airGapped();
  const lock = (version: string) => writeWheel(ctx.wheelhouse, `own==${version}`, { "own.py": `VERSION = ${version}` });
  writeLayer(ctx.settings.home, "own", {
    "layer.toml":
      'version = 1\nbuilds = [{ name = "cpu" }, { name = "new", gpu = true }, { name = "old", gpu = true }]',
    "cpu.txt": lock("1"),
    "old.txt": lock("2"),
    "new.txt": lock("3"),
    "accept_gpu.py": `import os, own\nassert os.environ["CUDA_VISIBLE_DEVICES"] == "GPU-a"\n${acceptance}`,
  });
  process.env.PATH = fakeNvidiaSmi([{ uuid: "GPU-a" }]).PATH;
  return { ctx, kept: () => readdirSync(join(ctx.settings.cache, "layers")).filter((name) => name.startsWith("own-")) };
}

withLayer("a build that fails on the GPU is not kept, and not tried again until the driver changes", async () => {
  const { ctx, kept } = await withGpuBuilds("if own.VERSION == 3: raise RuntimeError('no kernel image')");
  const { name, packages } = await ensureLayer(ctx, "own");
  expect([packages.own, kept()]).toEqual(["2", [name]]);
  expect(ctx.said.join("\n")).toContain("(RuntimeError: no kernel image). Taking the old build instead.");
  const verdict = () => plansFor(ctx.settings, "own", { build: "new" })[0].why;
  expect(verdict()).toContain("no kernel image");
  process.env.PATH = fakeNvidiaSmi([{ uuid: "GPU-a" }], { driverVersion: "590.1" }).PATH;
  expect(verdict()).toContain("it fits");
  expect(layerStatus(ctx.settings, "own").name).toBe(name);
});

withLayer("a full GPU is not held against a build, and one for another machine is not tried on it", async () => {
  const { ctx, kept } = await withGpuBuilds("raise RuntimeError('CUDA error: out of memory')");
  await expect(ensureLayer(ctx, "own")).rejects.toHaveProperty("remedy", expect.stringContaining("when a GPU is free"));
  expect([kept(), plansFor(ctx.settings, "own")[0].build?.name]).toEqual([[], "new"]);
  expect((await ensureLayer(ctx, "own", { target: machine("580", 9) })).packages.own).toBe("3");
});

withLayer("a layer replaces a package below it, and is refused to a Python that it has no wheels for", async () => {
  const ctx = await airGapped();
  writeLayer(ctx.settings.home, "top", {
    "layer.toml": 'version = 1\nreplaces = ["joblib"]\npaths = ["inner"]',
    "requirements.txt": writeWheel(ctx.wheelhouse, "joblib==0.1", {
      "joblib.py": "from deep import OURS",
      "inner/deep.py": "OURS = True",
    }),
    "accept.py": "from joblib import OURS",
  });
  expect((await ensureLayer(ctx, "top")).packages.joblib).toBe("0.1");
  writeLayer(ctx.settings.home, "dated", { "layer.toml": "version = 1\npython = { oldest = 7, newest = 8 }" });
  await expect(ensureLayer(ctx, "dated")).rejects.toThrow("needs Python 3.7 to 3.8");
});
