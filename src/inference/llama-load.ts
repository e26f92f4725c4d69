import type { Llama, LlamaModel } from "node-llama-cpp";
import { messageOf } from "../platform/errors.ts";
import { GPU_BUILDS, type GpuBuild, importNative } from "../platform/native.ts";

/** Layers go to the GPU only as far as they leave room for this much context. */
const GPU_CONTEXT = 8192;
const LOG_DELAY_MS = 200;

export interface Loading {
  path: string;
  threads: number;
  /** Those that it may try. */
  builds: GpuBuild[];
  /** The most GPU memory that it may take. */
  gpuMb?: number;
}

export interface Placed {
  /** The build that runs it, or false on the CPU. */
  gpu: string | false;
  /** A GPU answered, whether or not it had room. */
  reachable: boolean;
  /** Every layer is on the GPU. */
  whole: boolean;
  gpuMb: number;
}

let firstError = "";

async function startLlama(builds: GpuBuild[]): Promise<Llama> {
  const { getLlama, LlamaLogLevel } = await importNative("node-llama-cpp");
  const logger = (_level: unknown, message: string) => {
    firstError ||= message.trim();
  };
  const exclude = GPU_BUILDS.filter((build) => !builds.includes(build));
  return getLlama({
    gpu: builds.length > 0 && { type: "auto", exclude },
    build: "never",
    skipDownload: true,
    progressLogs: false,
    logLevel: LlamaLogLevel.error,
    logger,
  });
}

/** The error says only that loading failed. The reason is in the log, which arrives a moment later. */
export async function withLoggedCause(error: unknown): Promise<never> {
  await Bun.sleep(LOG_DELAY_MS);
  throw firstError ? new Error(`${messageOf(error)} (${firstError})`) : error;
}

/** Starts llama.cpp, and loads no weights. */
export async function probe(builds: GpuBuild[]): Promise<{ gpu: string | false; devices: string[] }> {
  const llama = await startLlama(builds);
  return { gpu: llama.gpu, devices: llama.gpu ? await llama.getGpuDeviceNames() : [] };
}

export async function placeOf({ llama, gpuLayers, fileInsights }: LlamaModel): Promise<Placed> {
  const { gpuVram } = await llama.getLlamaMemoryUsage();
  const whole = gpuLayers >= fileInsights.totalLayers;
  return {
    gpu: gpuLayers > 0 && llama.gpu,
    reachable: llama.gpu !== false,
    whole,
    gpuMb: Math.ceil(gpuVram / 2 ** 20),
  };
}

export async function loadModel({ path, threads, builds, gpuMb }: Loading): Promise<LlamaModel> {
  const llama = await startLlama(builds);
  if (llama.gpu && gpuMb !== undefined) await llama.setVramCap(gpuMb * 2 ** 20);
  llama.maxThreads = threads;
  const gpuLayers = { fitContext: { contextSize: GPU_CONTEXT } };
  return llama.loadModel({ modelPath: path, gpuLayers }).catch(withLoggedCause);
}
