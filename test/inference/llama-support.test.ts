import { expect, test } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { confinedTo, llamaSupport } from "../../src/inference/llama-support.ts";
import { findCudaLibraries } from "../../src/machine/cuda-libraries.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { fakeNvidiaSmi } from "../support/nvidia-smi.ts";
import { cleanUp } from "./support.ts";

const { setEnv } = cleanUp();

function install(folder: string, cuda: number, names = ["libcudart", "libcublas", "libcublasLt"]): string {
  mkdirSync(folder, { recursive: true });
  for (const name of names) writeFileSync(join(folder, `${name}.so.${cuda}`), "");
  return folder;
}

test("CUDA's libraries come from the host or else a layer, in a release that the driver and card can run", () => {
  const cache = temporaryFolder();
  const find = (driverVersion: string, computeCapability = 8.6, host: string[] = []) =>
    findCudaLibraries({ cache }, { driverVersion, computeCapability }, host);
  const wheel = (layer: string, name: string): string => join(cache, "layers", layer, "nvidia", name, "lib");
  for (const untrusted of [".workshop", "overlay-9879"]) install(wheel(untrusted, "cu13"), 13);
  writeFileSync(join(cache, "layers", "note"), "");
  expect(find("580.82")).toEqual({ problem: expect.stringContaining("CUDA 13 or 12 are neither") });
  const newer = install(wheel("torch-13", "cu13"), 13);
  expect(find("580.82")).toEqual({ cuda: 13, folders: [newer] });
  expect(find("570.1")).toEqual({ problem: expect.stringContaining("CUDA 12 are neither") });
  const older = [
    install(wheel("torch-12", "cuda_runtime"), 12, ["libcudart"]),
    install(wheel("torch-12", "cublas"), 12, ["libcublas", "libcublasLt"]),
  ];
  expect([find("570.1"), find("580.82", 7)]).toEqual(Array(2).fill({ cuda: 12, folders: older }));
  const host = install(temporaryFolder(), 13);
  expect(find("580.82", 8.6, [host])).toEqual({ cuda: 13, folders: [host] });
  expect(find("470.1")).toEqual({ problem: expect.stringContaining("too old") });
});

test("the CPU has its reason, and a worker is kept to its GPUs", () => {
  const { settings } = testContext({ cache: temporaryFolder() });
  const cards = [{ uuid: "GPU-aa" }, { uuid: "GPU-bb" }];
  setEnv("NODE_LLAMA_CPP_GPU", undefined);
  setEnv("CUDA_VISIBLE_DEVICES", undefined);
  for (const [smi, packed, why] of [
    [fakeNvidiaSmi([]), ["cuda"], "no NVIDIA GPU"],
    [fakeNvidiaSmi(cards, { fault: "unloaded" }), ["cuda"], "driver does not work"],
    [fakeNvidiaSmi(cards), [], "CPU flavour"],
  ] as const) {
    setEnv("PATH", smi.PATH);
    expect(llamaSupport(settings, [...packed])).toMatchObject({ builds: [], whyCpu: expect.stringContaining(why) });
  }
  const host = install(temporaryFolder(), 13);
  setEnv("LD_LIBRARY_PATH", host);
  const support = { ...llamaSupport(settings, ["cuda"]), builds: ["cuda" as const, "vulkan" as const] };
  expect(confinedTo(support.gpus, support).builds).toEqual(["cuda", "vulkan"]);
  expect(confinedTo(support.gpus.slice(1), support)).toEqual({
    builds: ["cuda"],
    env: { CUDA_VISIBLE_DEVICES: "GPU-bb", LD_LIBRARY_PATH: expect.stringMatching(`^${host}:`) },
  });
  expect(confinedTo([], support).builds).toEqual([]);
});
