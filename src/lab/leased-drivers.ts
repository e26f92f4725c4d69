import { z } from "zod";
import { Outcome } from "../evidence/trial.ts";
import { type Arbiter, arbiterOf } from "../machine/arbiter/arbiter.ts";
import type { Claim } from "../machine/arbiter/claims.ts";
import type { GpuLease } from "../machine/arbiter/gpu-lease.ts";
import { CUDA_CONTEXT_MB } from "../machine/arbiter/placement.ts";
import type { Context } from "../platform/context.ts";
import { hashOf } from "../platform/hash.ts";
import { Driver, type Verb, type View, type Workplace } from "./driver.ts";
import { DriverPool } from "./driver-pool.ts";
import { namesOf, slotsOf, type TrialGpus } from "./driver-slots.ts";
import type { Job } from "./executor.ts";

const Ran = z.object({ outcome: Outcome, log: z.string() });
const Measured = z.object({ outcome: z.object({ gpuMb: z.number().nonnegative() }) });
type Ran = z.infer<typeof Ran>;
type Wish = Pick<Claim, "needMb" | "tag" | "usesSubject">;

/** As PyTorch, CUDA's runtime, cuBLAS, cuDNN, CuPy and XLA say it. */
const OUT_OF_GPU_MEMORY =
  /(CUDA|GPU).{0,40}out of memory|OutOfMemoryError|cudaErrorMemoryAllocation|_ALLOC_FAILED|RESOURCE_EXHAUSTED/i;
const MARGIN = 1.25;
const ALL = Number.POSITIVE_INFINITY;

/** An executor's drivers, which work only under the arbiter's leases. No time limit runs before those are granted. */
export class LeasedDrivers {
  private readonly pool: DriverPool;
  private readonly arbiter: Arbiter;
  private readonly said = new Set<string>();

  constructor(
    private readonly ctx: Context,
    workplace: Workplace,
    private readonly on: TrialGpus,
  ) {
    const most = slotsOf(ctx.settings, on, CUDA_CONTEXT_MB);
    this.pool = new DriverPool(most, (view, gpus) => new Driver(workplace, view, gpus));
    this.arbiter = arbiterOf(ctx.settings);
  }

  /** Only a script is expected to compute on the GPU. To inspect a method is to import it, and a split is the harness's. */
  ask(verb: Exclude<Verb, "run">, argument: unknown, caller: AbortSignal, view?: View): Promise<unknown> {
    const wish = { needMb: verb === "script" ? this.ctx.settings.trialGpuMb : CUDA_CONTEXT_MB };
    return this.pool.inSlot(caller, async (signal) => (await this.leased(verb, argument, signal, view, wish)).answer);
  }

  /** A trial that may have failed for want of a GPU to itself is given one, once. */
  run(job: Job, caller: AbortSignal, view: View): Promise<Ran> {
    return this.pool.inSlot(caller, async (signal) => {
      const needMb = this.ctx.settings.trialGpuMb ?? this.arbiter.needs.get(kindOf(job));
      const first = await this.attempt(job, signal, view, needMb);
      if (!first.crowded) return first.ran;
      const { ran, foreignMb } = await this.attempt(job, signal, view, ALL);
      const others = foreignMb >= CUDA_CONTEXT_MB ? ` Other programs held ${Math.round(foreignMb)} MiB of it.` : "";
      const note = `[The first attempt ${first.crowded}. This is the second, alone on the GPU.${others}]`;
      return { outcome: ran.outcome, log: `${note}\n${ran.log}` };
    });
  }

  rest(): Promise<void> {
    return this.pool.rest();
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  private async attempt(job: Job, signal: AbortSignal, view: View, needMb: number | undefined) {
    const wish = { needMb, tag: job.tag, usesSubject: job.proxy !== undefined };
    const { answer, lease } = await this.leased("run", job, signal, view, wish);
    const ran = Ran.parse(answer);
    if (!lease) return { ran, foreignMb: 0 };
    const { outcome } = ran;
    let crowded: string | undefined;
    if (outcome.status === "ok") {
      outcome.cost.device = namesOf(lease.gpus);
      const measured = Measured.safeParse(answer).data?.outcome.gpuMb;
      if (measured !== undefined) this.learn(job, Math.ceil(measured * MARGIN) + CUDA_CONTEXT_MB);
      else if (needMb === ALL) this.learn(job, ALL);
    } else if (OUT_OF_GPU_MEMORY.test(outcome.message)) {
      outcome.cause = "memory";
      crowded = "ran out of GPU memory";
      if (needMb === ALL) this.learn(job, ALL);
    } else if (outcome.cause === "time" && lease.hadCompany) crowded = "ran out of time beside another trial";
    return { ran, crowded, foreignMb: lease.foreignMb };
  }

  private learn(job: Job, mb: number): void {
    this.arbiter.needs.set(kindOf(job), Math.max(mb, this.arbiter.needs.get(kindOf(job)) ?? 0));
  }

  /** The GPU comes first: a wait for it may be long, and must not keep a core from other studies. */
  private async leased(verb: Verb, argument: unknown, signal: AbortSignal, view: View | undefined, wish: Wish) {
    const { gpus, each: count } = this.on;
    const onWait = (reason: string): void => this.sayOnce(`A trial is waiting its turn: ${reason}.`);
    let lease: GpuLease | undefined;
    if (count > 0 && view)
      lease = await this.arbiter.gpus.lease({ kind: "trial", gpus, count, onWait, ...wish }, signal);
    try {
      const core = await this.arbiter.cores.lease({ cores: this.ctx.settings.cores, tag: wish.tag }, signal);
      return { answer: await this.pool.ask(verb, argument, signal, view, lease?.gpus).finally(core.release), lease };
    } finally {
      lease?.release();
    }
  }

  private sayOnce(label: string): void {
    if (!this.said.has(label)) this.ctx.report({ label });
    this.said.add(label);
  }
}

/** One method on one data set. Should other parameters need more, the second attempt shows it. */
function kindOf({ protocol, dataset, source, weights }: Job): string {
  return hashOf([protocol.name, dataset.hash, source, weights?.name]);
}
