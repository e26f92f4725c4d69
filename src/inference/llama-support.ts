import { dirname } from "node:path";
import { findCudaLibraries } from "../machine/cuda-libraries.ts";
import { readInventory } from "../machine/gpu-inventory.ts";
import { type Gpu, modelGpus, NO_GPU, visibleGpus } from "../machine/gpus.ts";
import { systemLibraries } from "../machine/libraries.ts";
import { type GpuBuild, llamaGpuBuilds } from "../platform/native.ts";
import type { Settings } from "../platform/settings.ts";

/** What llama.cpp may try here, as far as can be told without starting it. */
export interface LlamaSupport {
  /** The best first. None: the CPU. */
  builds: GpuBuild[];
  /** The NVIDIA GPUs among which the arbiter chooses. Those of other makers are not shared out. */
  gpus: Gpu[];
  /** For the loader. */
  folders: string[];
  /** Why it runs on the CPU, if it does. */
  whyCpu: string;
}

const OFF = ["false", "off", "none", "disable", "disabled"];

export function llamaSupport(settings: Settings, packed = llamaGpuBuilds()): LlamaSupport {
  const { gpus: visible, problem, driverVersion } = visibleGpus();
  const gpus = modelGpus(visible);
  const onCpu = (whyCpu: string): LlamaSupport => ({ builds: [], gpus: [], folders: [], whyCpu });
  const wish = process.env.NODE_LLAMA_CPP_GPU || "auto";
  if (OFF.includes(wish)) return onCpu(`NODE_LLAMA_CPP_GPU is ${wish}`);
  if (problem) return onCpu(problem);
  const offered = packed.filter((build) => wish === "auto" || wish === build);
  const vulkan = systemLibraries().some(({ name }) => name === "libvulkan.so.1");
  if (gpus.length === 0) {
    if (!offered.includes("vulkan") || !vulkan) return onCpu(NO_GPU);
    return { ...onCpu(`${NO_GPU}, and Vulkan found no other`), builds: ["vulkan"] };
  }
  if (packed.length === 0) return onCpu("this is the CPU flavour of research (build it with `--flavour cuda`)");

  const computeCapability = Math.min(...gpus.map((gpu) => gpu.computeCapability ?? Number.POSITIVE_INFINITY));
  const cuda = findCudaLibraries(settings, { driverVersion, computeCapability });
  const obstacles = {
    cuda: "problem" in cuda ? cuda.problem : undefined,
    vulkan: !vulkan
      ? "libvulkan.so.1 is missing"
      : areAll(gpus)
        ? undefined
        : "Vulkan cannot be kept to some of the GPUs",
  };
  const builds = offered.filter((build) => !obstacles[build]);
  if (builds.length === 0)
    return onCpu(offered.map((build) => obstacles[build]).join(", and ") || `there is no ${wish} build`);
  // node-llama-cpp looks for the driver in only a few folders, and WSL's is not among them.
  const driver = systemLibraries().flatMap(({ name, path }) => (name === "libcuda.so.1" ? [dirname(path)] : []));
  const found = "problem" in cuda || builds[0] !== "cuda" ? undefined : cuda;
  const libraries = found ? ` (with CUDA ${found.cuda} from ${found.folders.join(", ")})` : "";
  const whyCpu = `llama.cpp's ${builds[0]} build could not start on the GPU${libraries}`;
  return { builds, gpus, folders: found ? [...found.folders, ...driver] : [], whyCpu };
}

/** How to start a worker that uses these GPUs and no others. Vulkan pays no heed to CUDA_VISIBLE_DEVICES. */
export function confinedTo(gpus: Gpu[], support: LlamaSupport): { builds: GpuBuild[]; env: Record<string, string> } {
  const usable = (build: GpuBuild): boolean => (build === "vulkan" ? areAll(gpus) : gpus.length > 0);
  const folders = [...support.folders, process.env.LD_LIBRARY_PATH].filter(Boolean);
  return {
    builds: support.builds.filter(usable),
    env: {
      CUDA_VISIBLE_DEVICES: gpus.map(({ uuid }) => uuid).join(","),
      ...(folders.length > 0 && { LD_LIBRARY_PATH: folders.join(":") }),
    },
  };
}

function areAll(gpus: Gpu[]): boolean {
  return readInventory().cards.every(({ gpu }) => gpus.some(({ uuid }) => uuid === gpu.uuid));
}
