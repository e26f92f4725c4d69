import { join } from "node:path";
import { validatingModel } from "../../src/inference/ask.ts";
import { LlamaBackend } from "../../src/inference/llama.ts";
import type { Loading } from "../../src/inference/llama-load.ts";
import type { LlamaEngine } from "../../src/inference/llama-seat.ts";
import type { Model, ModelInfo } from "../../src/inference/model.ts";
import { WorkerProcess } from "../../src/inference/worker.ts";
import { visibleGpus } from "../../src/machine/gpus.ts";
import type { Context } from "../../src/platform/context.ts";
import { workersOf } from "../inference/support.ts";
import { temporaryFolder } from "../support/context.ts";
import type { FakeNvidiaSmi } from "../support/nvidia-smi.ts";
import { writeRandomGguf } from "../support/random-gguf.ts";
import { writeLayer, writeWheel } from "../support/wheels.ts";

export const CARD_MB = 20_000;
export const WEIGHTS = join(temporaryFolder(), "random.gguf");
export const INFO: ModelInfo = { name: "random", identity: "random", backend: "llama.cpp" };
await writeRandomGguf(WEIGHTS);

/** The layer "fake", whose `torch` takes memory from the stand-in's cards, and fails when they are full. It needs `--sandbox none`. */
export function writeFakeTorch(ctx: Context & { wheelhouse: string }, { holdings }: FakeNvidiaSmi): void {
  const torch = `import fcntl, os, pathlib, types
uint8, peak, holdings = None, 0, pathlib.Path(${JSON.stringify(holdings)})
class OutOfMemoryError(RuntimeError): pass
def manual_seed(seed): pass
def use_deterministic_algorithms(on, warn_only): pass
def visible(): return os.environ["CUDA_VISIBLE_DEVICES"].split(",")
def empty(size, dtype=None, device="cuda:0"):
    global peak
    uuid = visible()[int(device[5:])]
    with open(holdings / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        used = sum(int(file.read_text()) for file in holdings.glob(uuid + ".*") if os.path.exists("/proc/" + file.suffix[1:]))
        if used + (size >> 20) > ${CARD_MB}: raise OutOfMemoryError(f"CUDA out of memory. Tried to allocate {size >> 20} MiB.")
        (holdings / f"{uuid}.{os.getpid()}").write_text(str(size >> 20))
    peak = size
cuda = types.SimpleNamespace(
    init=lambda: None, is_initialized=lambda: peak > 0, device_count=lambda: len(visible()), max_memory_reserved=lambda index: peak)`;
  writeLayer(ctx.settings.home, "fake", {
    "requirements.txt": writeWheel(ctx.wheelhouse, "torch==1.0", { "torch.py": torch }),
    "accept_gpu.py": "import torch",
  });
}

/** The real llama.cpp on the CPU, whose worker claims to have put this much on the first GPU that it was given. */
export function engineHolding(smi: FakeNvidiaSmi, mb: number): LlamaEngine & { loads: Loading[] } {
  const loads: Loading[] = [];
  return {
    loads,
    support: () => ({ builds: ["cuda"], gpus: visibleGpus().gpus, folders: [], whyCpu: "" }),
    start(env) {
      const before = workersOf(process.pid, "llama");
      const worker = new WorkerProcess("llama", env);
      const call = worker.call.bind(worker) as (name: string, input: unknown, signal: AbortSignal) => Promise<object>;
      return Object.assign(worker, {
        async call(name: string, input: Loading, signal: AbortSignal) {
          if (!name.startsWith("load")) return call(name, input, signal);
          loads.push(input);
          const loaded = await call(name, { ...input, builds: [] }, signal);
          if (!env.CUDA_VISIBLE_DEVICES) return loaded;
          smi.hold(
            env.CUDA_VISIBLE_DEVICES,
            mb,
            workersOf(process.pid, "llama").find((pid) => !before.includes(pid)),
          );
          return { ...loaded, gpu: "cuda", reachable: true, whole: true, gpuMb: mb - 512 };
        },
      }) as never;
    },
  };
}

export function modelOn(ctx: Context, engine: LlamaEngine): Model {
  return validatingModel(new LlamaBackend(ctx, INFO, WEIGHTS, engine));
}
