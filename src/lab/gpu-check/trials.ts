import type { Gpu } from "../../machine/gpus.ts";
import { assetPath } from "../../platform/assets.ts";
import { Failure } from "../../platform/errors.ts";
import type { Executor } from "../executor.ts";

/** Prints how many GPUs CUDA finds, and how many cards' device files open. */
export const COUNT_GPUS = `
def opens(path):
    try:
        os.close(os.open(path, os.O_RDWR))
    except OSError:
        return False
    return True
torch.cuda.init()
print("found", torch.cuda.device_count(), sum(opens(f"/dev/nvidia{minor}") for minor in range(255)))`;

/** Holds so many MiB of each of its GPUs for a while. */
export function holding(gpus: Gpu[], mbOf: (gpu: Gpu) => number, seconds = 0): string {
  const sizes = Object.fromEntries(gpus.map((gpu) => [gpu.uuid, Math.max(1, Math.floor(mbOf(gpu)))]));
  return `
sizes = ${JSON.stringify(sizes)}
held = [
    torch.empty(sizes[uuid] * 2**20, dtype=torch.uint8, device=f"cuda:{index}")
    for index, uuid in enumerate(os.environ["CUDA_VISIBLE_DEVICES"].split(","))
]
time.sleep(${seconds})`;
}

/** Runs Python as a trial, and gives its log. */
export async function runAsTrial(executor: Executor, code: string, signal: AbortSignal): Promise<string> {
  const { outcome, log } = await executor.run(
    {
      protocol: { name: "gpu-check", folders: [assetPath("src/lab/gpu-check")] },
      dataset: { path: "", hash: "" },
      condition: null,
      source: `import os, time\nimport torch\ndef build(): pass\n${code}\n`,
      params: {},
      seed: 0,
      phase: "screen",
      maxRows: 0,
      metrics: [],
      tag: { study: "gpus check", item: "trial" },
    },
    signal,
  );
  if (outcome.status === "ok") return log;
  const remedy =
    "See with nvidia-smi whether another program is using the GPU, and run the check again once it is free.";
  throw new Failure(`A trial failed: ${outcome.message.split("\n").at(-1)}`, remedy);
}
