import { z } from "zod";
import type { Model } from "../../inference/model.ts";
import { arbiterOf } from "../../machine/arbiter/arbiter.ts";
import { readLeases } from "../../machine/arbiter/board.ts";
import type { GpuLease } from "../../machine/arbiter/gpu-lease.ts";
import { CUDA_CONTEXT_MB, totalOf } from "../../machine/arbiter/placement.ts";
import { readInventory } from "../../machine/gpu-inventory.ts";
import { readUsage } from "../../machine/gpu-usage.ts";
import { type Gpu, modelGpus, NO_GPU, visibleGpus } from "../../machine/gpus.ts";
import { ensureLayer } from "../../machine/layers.ts";
import type { Context } from "../../platform/context.ts";
import { Failure } from "../../platform/errors.ts";
import type { Executor } from "../executor.ts";
import { openExecutor } from "../local-executor.ts";
import { COUNT_GPUS, holding, runAsTrial } from "./trials.ts";

/** What a step found, or why this machine cannot show it. A step that fails throws. */
export type Found = string | { notRun: string };

const REPORT = "This is a fault in research: please report it, with the output of `research doctor --json`.";
const OVERLAP_SECONDS = 3;

export class GpuSteps {
  private readonly said: string[] = [];
  private readonly ctx: Context;
  private gpus: Gpu[] = [];
  private usedAtFirst = new Map<string, number>();
  private opened: Model | undefined;

  constructor(
    ctx: Context,
    private readonly layerName: string,
    private readonly openModel: (ctx: Context) => Promise<Model>,
  ) {
    const report: Context["report"] = (progress) => {
      if (!progress.count) this.said.push(progress.label);
      ctx.report(progress);
    };
    this.ctx = { ...ctx, report, settings: { ...ctx.settings, cores: Math.max(2, ctx.settings.cores) } };
  }

  async driver(): Promise<Found> {
    const { gpus, driverVersion, problem = NO_GPU } = visibleGpus();
    if (gpus.length === 0) {
      const remedy =
        "Install NVIDIA's driver, or reboot if it was just updated, until nvidia-smi lists a card. Check CUDA_VISIBLE_DEVICES.";
      throw new Failure(`There is no GPU to use: ${problem}.`, remedy);
    }
    if (readLeases(this.ctx.settings.home).some(({ resource }) => resource === "gpu")) {
      throw new Failure(
        "Studies are using the GPUs, and the check would fill them.",
        "Run it when `research gpus` lists none.",
      );
    }
    this.gpus = gpus;
    this.usedAtFirst = await readUsage(gpus);
    const listed = gpus.map((gpu) => `${gpu.name} (${this.freeOn(gpu)} of ${gpu.memoryMb} MiB free)`);
    return `driver ${driverVersion}; ${listed.join(", ")}`;
  }

  async layer(): Promise<Found> {
    const { name, gpu } = await ensureLayer(this.ctx, this.layerName);
    if (gpu) return name;
    throw new Failure(
      `The layer that was picked, ${name}, cannot use a GPU.`,
      `\`research layers build ${this.layerName}\` says why.`,
    );
  }

  async sandbox(): Promise<Found> {
    this.said.length = 0;
    const { sandbox, device } = await this.withExecutor(1, undefined, async ({ environment }) => environment);
    const failures = this.said.filter((label) => label.includes("failed its test"));
    if (device && failures.length === 0) return `the layer's test passed on ${device}, in the sandbox (${sandbox})`;
    const remedy =
      "Try the other sandbox with --sandbox. If only `--sandbox none` passes, the sandbox lacks something that CUDA needs: please report it.";
    throw new Failure(failures.join("; ") || (this.said.at(-1) ?? "No GPU was accepted."), remedy);
  }

  async isolation(): Promise<Found> {
    if (readInventory().cards.flatMap(({ gpu, instances }) => instances ?? [gpu]).length < 2) {
      return { notRun: "this machine has no second GPU to hide" };
    }
    const log = await this.withExecutor(1, undefined, (executor) => runAsTrial(executor, COUNT_GPUS, this.ctx.signal));
    const [, found, opened] = log.match(/^found (\d+) (\d+)$/m) ?? [];
    if (found === "1" && Number(opened) <= 1) return "a trial finds its own GPU, and can open no other card";
    const remedy = "Use `--sandbox bubblewrap` or `--sandbox landlock`. If you did, please report it.";
    throw new Failure(`A trial that leased one GPU found ${found}, and opened ${opened} cards.`, remedy);
  }

  async model(): Promise<Found> {
    if (this.ctx.settings.apiUrl) return { notRun: "the model runs on a server; name a local one with --model" };
    this.opened = await this.openModel(this.ctx);
    const { shares } = await this.askModel();
    return `${this.opened.info.name} answered from the GPU, and holds ${totalOf(shares)} MiB`;
  }

  async eviction(): Promise<Found> {
    const before = await this.askModel();
    // Unified memory is the whole machine's, and must not be filled.
    const most = (gpu: Gpu): number => this.freeOn(gpu) * (gpu.unified ? 0.25 : 0.9) - 2 * CUDA_CONTEXT_MB;
    await this.onModelsGpus(Number.MAX_SAFE_INTEGER, (executor) =>
      runAsTrial(executor, holding(this.gpus, most), this.ctx.signal),
    );
    if (before.endedAt === undefined)
      throw new Failure("A trial took a whole GPU, and the model stayed on it.", REPORT);
    await this.askModel();
    return "the model made way for a trial that filled the GPU, and came back";
  }

  /** Two trials say that they need little, and each takes over half. */
  async retry(): Promise<Found> {
    await this.close();
    if (this.gpus.some(({ unified }) => unified))
      return { notRun: "to exhaust unified memory would endanger the machine" };
    const greedy = holding(this.gpus, (gpu) => this.freeOn(gpu) * 0.6, OVERLAP_SECONDS);
    const logs = await this.onModelsGpus(CUDA_CONTEXT_MB, async (executor) => {
      const twice = (code: string) =>
        Promise.all([code, code].map((one) => runAsTrial(executor, one, this.ctx.signal)));
      // Both sandboxes are warm afterwards, so that the next two overlap.
      await twice("");
      return twice(greedy);
    });
    if (logs.some((log) => log.includes("ran out of GPU memory")))
      return "a trial ran out of memory beside another, and passed alone";
    return { notRun: "neither of two trials ran out of memory, as where the driver spills into the machine's" };
  }

  async close(): Promise<void> {
    await this.opened?.close();
  }

  private freeOn({ uuid, memoryMb }: Gpu): number {
    return memoryMb - (this.usedAtFirst.get(uuid) ?? 0);
  }

  private async askModel(): Promise<GpuLease> {
    const messages = [{ role: "user" as const, content: "Name a colour." }];
    await this.opened?.ask({ messages, schema: z.string(), maxTokens: 16, paragraph: true }, this.ctx.signal);
    const lease = arbiterOf(this.ctx.settings).gpus.held.find(({ claim }) => claim.kind === "model");
    if (lease) return lease;
    const where = this.said.findLast((label) => label.includes(" runs on ")) ?? "The model is not on the GPU.";
    throw new Failure(
      where,
      "Mend that, or name a GGUF model with --model. docs/gpus.md lists each reason with its remedy.",
    );
  }

  /** Each trial takes all the GPUs that a model may be on, so that none can step aside. */
  private async onModelsGpus<T>(trialGpuMb: number, work: (executor: Executor) => Promise<T>): Promise<T> {
    const gpus = modelGpus(this.gpus);
    return this.withExecutor(gpus.length, trialGpuMb, work, gpus);
  }

  private async withExecutor<T>(
    gpus: number,
    trialGpuMb: number | undefined,
    work: (executor: Executor) => Promise<T>,
    among?: Gpu[],
  ): Promise<T> {
    const ctx = { ...this.ctx, settings: { ...this.ctx.settings, trialGpuMb } };
    const executor = await openExecutor(ctx, { layer: this.layerName, gpus }, among);
    return work(executor).finally(() => executor.close());
  }
}
