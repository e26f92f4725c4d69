import { existsSync } from "node:fs";
import { NO_GPU, visibleGpus } from "../../machine/gpus.ts";
import { LayerTarget } from "../../machine/layer-fit.ts";
import { findPython } from "../../machine/python-choice.ts";
import type { Context } from "../../platform/context.ts";
import { Failure } from "../../platform/errors.ts";
import type { Executor, Job } from "../executor.ts";
import { openExecutor } from "../local-executor.ts";
import { pause } from "./commands.ts";
import { type Order, type Request, requireAlike, traitsOf } from "./order.ts";

const SIGNAL_MS = 1000;

/** Answers a task's requests, if this machine is as the order expects. It downloads and builds nothing. */
export class Node {
  private readonly ctx: Context;
  private readonly said: string[] = [];
  private executor: Executor | undefined;

  constructor(
    { settings, signal }: Context,
    private readonly order: Order,
  ) {
    const report: Context["report"] = ({ label }) => void this.said.push(label);
    this.ctx = { settings: { ...settings, ...order.settings, offline: true, cores: 1 }, signal, report };
  }

  async answer(request: Request): Promise<unknown> {
    if (request === "gpus") {
      const visible = visibleGpus();
      if (visible.gpus.length === 0) throw unusableGpu(`${visible.problem ?? NO_GPU}.`);
      return LayerTarget.parse(visible);
    }
    const executor = this.executor ?? (await this.open());
    return request === "environment" ? executor.environment : this.run(executor, request.job);
  }

  async close(): Promise<void> {
    await this.executor?.close();
  }

  private async open(): Promise<Executor> {
    const { ctx, order } = this;
    // Another Python would look for another layer, and be reported as a layer that is missing.
    requireAlike(order, { Python: findPython(ctx.settings).version });
    this.executor = await openExecutor(ctx, order.needs);
    if (order.needs.gpus > 0 && !this.executor.environment.device) throw unusableGpu(this.said.join(" "));
    requireAlike(order, traitsOf(this.executor.environment));
    return this.executor;
  }

  private async run(executor: Executor, job: Job): ReturnType<Executor["run"]> {
    const unseen = [job.dataset.path, ...job.protocol.folders, job.weights?.path].find(
      (path) => path && !existsSync(path),
    );
    if (unseen) throw new Failure(`It cannot see ${unseen}.`, "Put that on a file system that the nodes share.");
    const ran = await executor.run(job, this.ctx.signal);
    if (ran.outcome.status === "failed" && ran.outcome.cause === "crash") await outwaitSignal(this.ctx);
    return ran;
  }
}

function unusableGpu(reason: string): Failure {
  return new Failure(
    `Its job was given a GPU that trials cannot use: ${reason}`,
    "See what `srun --gres=gpu:1 research doctor` says. `research layers build NAME --build BUILD` adds a layer's CUDA build, and --slurm-gpus 0 runs on the CPU.",
  );
}

/** Slurm signals every process of a job, in any order. What dies of that before we hear of it is nobody's fault. */
export function outwaitSignal({ signal }: Context): Promise<void> {
  return pause(SIGNAL_MS, signal);
}
