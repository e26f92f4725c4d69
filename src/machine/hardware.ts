import type { Settings } from "../platform/settings.ts";
import { modelGpus, visibleGpus } from "./gpus.ts";
import { ramMb } from "./ram.ts";

export interface Hardware {
  cores: number;
  ramGib: number;
  /** Over all the NVIDIA GPUs that one language model may use. */
  gpuGib: number;
}

export function readHardware(settings: Settings): Hardware {
  const gpuMb = modelGpus(visibleGpus().gpus).reduce((sum, { memoryMb }) => sum + memoryMb, 0);
  return { cores: settings.cores, ramGib: ramMb() / 1024, gpuGib: gpuMb / 1024 };
}
