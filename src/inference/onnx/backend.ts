import type { Context } from "../../platform/context.ts";
import { Failure } from "../../platform/errors.ts";
import type { Backend, Call, Completion, OnText } from "../backend.ts";
import type { ModelInfo } from "../model.ts";
import { serially, WorkerFault, WorkerProcess } from "../worker.ts";
import type { OnnxCalls } from "./worker.ts";

interface Loaded {
  worker: WorkerProcess<OnnxCalls>;
  context: number;
}

/** ONNX Runtime on the CPU, in a worker process that the first call starts. */
export class OnnxBackend implements Backend {
  private loaded: Loaded | undefined;
  private announced = false;
  private readonly inTurn = serially();

  constructor(
    private readonly ctx: Context,
    readonly info: ModelInfo,
    private readonly path: string,
  ) {}

  complete(call: Call, signal: AbortSignal, onText?: OnText): Promise<Completion> {
    return this.using(({ worker }) => worker.call("complete", call, signal, onText), signal);
  }

  contextSize(signal: AbortSignal): Promise<number> {
    return this.using(async ({ context }) => context, signal);
  }

  close(): Promise<void> {
    return this.inTurn(() => this.unload());
  }

  private using<T>(use: (loaded: Loaded) => Promise<T>, signal: AbortSignal): Promise<T> {
    const attempt = async (onFault: (cause: string) => Promise<T>): Promise<T> => {
      signal.throwIfAborted();
      try {
        return await use(this.loaded ?? (await this.load(signal)));
      } catch (error) {
        await this.unload();
        if (error instanceof WorkerFault) return onFault(error.message);
        throw error;
      }
    };
    const giveUp = (cause: string): never => {
      const remedy = "If memory ran out, free some. Otherwise export the model again, or choose another with --model.";
      throw new Failure(`ONNX Runtime failed twice on ${this.info.name}: ${cause}`, remedy);
    };
    const again = (cause: string) => {
      this.ctx.report({ label: `ONNX Runtime failed, and is being restarted: ${cause}` });
      return attempt(giveUp);
    };
    return this.inTurn(() => attempt(again), signal);
  }

  private async load(signal: AbortSignal): Promise<Loaded> {
    const threads = this.ctx.settings.cores;
    const loading = { worker: new WorkerProcess<OnnxCalls>("onnx", { ORT_DISABLE_TELEMETRY: "1" }), context: 0 };
    this.loaded = loading;
    const { context, hasTemplate } = await loading.worker.call("load", { path: this.path, threads }, signal);
    loading.context = context;
    const device = `the CPU (ONNX Runtime, ${threads === 1 ? "1 thread" : `${threads} threads`})`;
    const plain = hasTemplate ? "" : " It has no chat template, so prompts are plain text.";
    const label = `${this.info.name} runs on ${device}, with a context of ${context} tokens.${plain}`;
    if (!this.announced) this.ctx.report({ label, lasting: true });
    this.announced = true;
    return loading;
  }

  private async unload(): Promise<void> {
    await this.loaded?.worker.close();
    this.loaded = undefined;
  }
}
