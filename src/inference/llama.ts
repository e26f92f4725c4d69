import { type Hardware, readHardware } from "../machine/hardware.ts";
import type { Context } from "../platform/context.ts";
import { Failure } from "../platform/errors.ts";
import type { Backend, Call, Completion, OnText } from "./backend.ts";
import { type LlamaEngine, LlamaSeat, type LlamaWorker, llamaEngine } from "./llama-seat.ts";
import { confinedTo } from "./llama-support.ts";
import type { LlamaCalls } from "./llama-worker.ts";
import type { ModelInfo } from "./model.ts";
import { serially, WorkerFault } from "./worker.ts";

type Loaded = Awaited<ReturnType<LlamaCalls["load"]>>;

/** Starts llama.cpp but loads no weights, which could take the memory of a running study. */
export async function probeLlama(ctx: Context): Promise<{ gpu: string | false; devices: string[]; whyCpu: string }> {
  const support = llamaEngine.support(ctx.settings);
  const { builds, env } = confinedTo(support.gpus, support);
  const worker = llamaEngine.start(env);
  try {
    return { ...(await worker.call("probe", builds, ctx.signal)), whyCpu: support.whyCpu };
  } catch (error) {
    if (!(error instanceof WorkerFault)) throw error;
    throw new Failure(
      `llama.cpp cannot start: ${error.message}`,
      "To keep it off the GPU, set NODE_LLAMA_CPP_GPU=false. `research doctor` checks the rest.",
    );
  } finally {
    await worker.close();
  }
}

/** The machine as llama.cpp can use it: a model sized for a GPU that it cannot reach would take days on the CPU. */
export async function usableHardware(ctx: Context): Promise<Hardware> {
  const machine = readHardware(ctx.settings);
  if (machine.gpuGib === 0) return machine;
  const { gpu, whyCpu } = await probeLlama(ctx);
  if (gpu) return machine;
  ctx.report({ label: `llama.cpp cannot use this machine's GPU: ${whyCpu}.` });
  return { ...machine, gpuGib: 0 };
}

/** llama.cpp in a worker process, started by the first call. */
export class LlamaBackend implements Backend {
  private readonly seat: LlamaSeat<Loaded>;
  private announced = "";
  private context = 0;
  private readonly inTurn = serially();

  constructor(
    private readonly ctx: Context,
    readonly info: ModelInfo,
    path: string,
    engine?: LlamaEngine,
  ) {
    this.seat = new LlamaSeat(
      ctx,
      {
        kind: "model",
        name: info.name,
        path,
        load: (worker, input, signal) => worker.call("load", input, signal),
        loaded: (loaded, whyCpu) => this.announce(loaded, whyCpu),
      },
      engine,
    );
  }

  complete(call: Call, signal: AbortSignal, onText?: OnText): Promise<Completion> {
    return this.seated((worker) => worker.call("complete", call, signal, onText), signal);
  }

  /** Once it is known, to ask for it does not bring the model back. */
  async contextSize(signal: AbortSignal): Promise<number> {
    return this.context || this.seated(async () => this.context, signal);
  }

  close(): Promise<void> {
    return this.inTurn(() => this.seat.stop());
  }

  private seated<T>(use: (worker: LlamaWorker) => Promise<T>, signal: AbortSignal): Promise<T> {
    return this.inTurn(() => this.seat.keep(() => this.attempt(use, signal, false), signal), signal);
  }

  private async attempt<T>(
    use: (worker: LlamaWorker) => Promise<T>,
    signal: AbortSignal,
    restarted: boolean,
  ): Promise<T> {
    signal.throwIfAborted();
    try {
      return await use(await this.seat.worker(signal));
    } catch (error) {
      await this.seat.stop();
      if (!(error instanceof WorkerFault)) throw error;
      if (restarted) {
        throw new Failure(
          `llama.cpp failed twice on ${this.info.name}: ${error.message}`,
          "If memory ran out, free some or choose a smaller model with --model. `research doctor` checks the engine.",
        );
      }
      this.ctx.report({ label: `llama.cpp failed, and is being restarted: ${error.message}` });
      return this.attempt(use, signal, true);
    }
  }

  private announce({ gpu, gpuLayers, layers, context, hasTemplate }: Loaded, whyCpu: string): void {
    this.context = context;
    const { cores } = this.ctx.settings;
    const device = gpu
      ? `the GPU (${gpu}, ${Math.min(gpuLayers, layers)} of ${layers} layers)`
      : `the CPU (${cores === 1 ? "1 thread" : `up to ${cores} threads`})`;
    const notes = [`${this.info.name} runs on ${device}, with a context of ${context} tokens.`];
    if (!gpu) notes.push(`It uses no GPU, since ${whyCpu}.`);
    if (!hasTemplate) notes.push("Its file has no chat template, so prompts are plain text.");
    const label = notes.join(" ");
    if (label !== this.announced) this.ctx.report({ label, lasting: true });
    this.announced = label;
  }
}
