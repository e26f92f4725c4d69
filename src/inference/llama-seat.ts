import { statSync } from "node:fs";
import { arbiterOf } from "../machine/arbiter/arbiter.ts";
import type { Tag } from "../machine/arbiter/claims.ts";
import type { GpuLease } from "../machine/arbiter/gpu-lease.ts";
import { CUDA_CONTEXT_MB, totalOf } from "../machine/arbiter/placement.ts";
import type { Context } from "../platform/context.ts";
import type { Settings } from "../platform/settings.ts";
import type { Loading, Placed } from "./llama-load.ts";
import { confinedTo, type LlamaSupport, llamaSupport } from "./llama-support.ts";
import type { LlamaCalls } from "./llama-worker.ts";
import { serially, WorkerProcess } from "./worker.ts";

export type LlamaWorker = WorkerProcess<LlamaCalls>;

export interface LlamaEngine {
  support(settings: Settings): LlamaSupport;
  start(env: Record<string, string>): LlamaWorker;
}

export const llamaEngine: LlamaEngine = { support: llamaSupport, start: (env) => new WorkerProcess("llama", env) };

export interface Occupant<Loaded extends Placed> {
  kind: "model" | "subject";
  name: string;
  path: string;
  load(worker: LlamaWorker, input: Loading, signal: AbortSignal): Promise<Loaded>;
  /** `whyCpu` is the reason, should it be on the CPU. */
  loaded(loaded: Loaded, whyCpu: string): void;
}

/** For contexts, beside the weights. A subject makes its own later, so that it cannot be measured on loading. */
const WORKING_MB = { model: 2048, subject: 4096 };
/** How long one that found no memory free stays on the CPU before it tries again. */
const CROWDED_MS = 600_000;
const NO_MEMORY = "other programs leave no free memory on the GPU";

/** A llama.cpp worker with its lease of GPU memory. The arbiter may unload it whenever nobody keeps it. */
export class LlamaSeat<Loaded extends Placed> {
  private running: LlamaWorker | undefined;
  private stopping: Promise<void> = Promise.resolve();
  private support: LlamaSupport | undefined;
  private lease: GpuLease | undefined;
  private keepers = 0;
  private retryAt = Number.POSITIVE_INFINITY;
  private needMb: number | undefined;
  private readonly inTurn = serially();

  constructor(
    private readonly ctx: Context,
    private readonly occupant: Occupant<Loaded>,
    private readonly engine = llamaEngine,
  ) {}

  /** Waits for its place, which it then keeps until the work is done. Work may nest. */
  async keep<T>(work: () => Promise<T>, signal: AbortSignal, tag?: Tag): Promise<T> {
    await this.inTurn(async () => {
      if (this.keepers === 0) await this.sitDown(signal, tag);
      this.keepers++;
    }, signal);
    try {
      return await work();
    } finally {
      if (--this.keepers === 0) await this.getUp();
    }
  }

  /** While it is kept. It loads the model if need be. */
  async worker(signal: AbortSignal): Promise<LlamaWorker> {
    if (this.running) return this.running;
    const { lease, occupant } = this;
    const support = this.support ?? this.engine.support(this.ctx.settings);
    const gpus = lease?.gpus ?? [];
    const { builds, env } = confinedTo(gpus, support);
    const overhead = CUDA_CONTEXT_MB * gpus.length;
    if (occupant.kind === "subject" && gpus.length > 0) lease?.settle(this.need() + overhead);
    const gpuMb = lease && gpus.length > 0 ? totalOf(lease.shares) - overhead : undefined;
    const worker = this.engine.start(env);
    this.running = worker;
    const loaded = await occupant.load(
      worker,
      { path: occupant.path, threads: this.ctx.settings.cores, builds, gpuMb },
      signal,
    );
    void worker.exited.then(() => this.keepers === 0 && this.lease === lease && lease?.release());
    const takenMb = occupant.kind === "model" ? loaded.gpuMb + overhead : this.need() + overhead;
    if (occupant.kind === "model" && loaded.whole) this.needMb = takenMb;
    if (loaded.gpu) lease?.settle(takenMb);
    else this.release();
    const crowded = loaded.reachable || (lease && gpus.length === 0);
    this.retryAt = !loaded.gpu && crowded ? performance.now() + CROWDED_MS : Number.POSITIVE_INFINITY;
    occupant.loaded(loaded, crowded ? NO_MEMORY : support.whyCpu);
    return worker;
  }

  /** Ends the worker. Its place is given up too, unless someone keeps it. */
  async stop(): Promise<void> {
    const { running, lease } = this;
    this.running = undefined;
    if (running) this.stopping = running.close();
    const unwanted = this.keepers === 0;
    if (unwanted) this.lease = undefined;
    await this.stopping;
    if (unwanted) lease?.release();
  }

  private async sitDown(signal: AbortSignal, tag: Tag | undefined): Promise<void> {
    if (this.lease ? this.lease.resume() : this.running && performance.now() < this.retryAt) return;
    await this.stop();
    // Asked at each load, since a layer that was built meanwhile may have brought CUDA's libraries.
    this.support = this.engine.support(this.ctx.settings);
    const { gpus, builds } = this.support;
    if (gpus.length === 0) return;
    const { kind, name } = this.occupant;
    const claim = {
      ...{ kind, name, tag, gpus, needMb: this.need(), spread: !builds.includes("cuda") },
      evict: () => void this.stop(),
      onWait: (reason: string) => this.ctx.report({ label: `${name} is waiting its turn: ${reason}.` }),
    };
    this.lease = await arbiterOf(this.ctx.settings).gpus.lease(claim, signal);
  }

  private async getUp(): Promise<void> {
    if (this.running) this.lease?.rest();
    else await this.stop();
  }

  private release(): void {
    this.lease?.release();
    this.lease = undefined;
  }

  private need(): number {
    const { path, kind } = this.occupant;
    return (
      this.needMb ?? Math.ceil((statSync(path, { throwIfNoEntry: false })?.size ?? 0) / 2 ** 20) + WORKING_MB[kind]
    );
  }
}
