import type { Gpu } from "../gpus.ts";
import { type Claim, isTrial, type Share, sharesOn } from "./claims.ts";
import { ForeignMemory } from "./foreign.ts";
import { GpuLease } from "./gpu-lease.ts";
import { Line } from "./line.ts";
import { decide, type Timing } from "./turns.ts";

const TIMING: Timing = { turnMs: 120_000, pauseMs: 2000 };

/** Shares GPU memory between language models and trials. Claims are looked at in their order of arrival. */
export class GpuArbiter {
  private leases: GpuLease[] = [];
  private readonly line = new Line<Claim, GpuLease>(() => this.wake());
  private readonly told = new WeakSet<Claim>();
  private readonly foreign: ForeignMemory;
  private looking = false;
  private nextLook: NodeJS.Timeout | undefined;

  constructor(
    private readonly changed: () => void = () => {},
    private readonly timing = TIMING,
  ) {
    this.foreign = new ForeignMemory(timing.pauseMs / 2);
  }

  get held(): GpuLease[] {
    return this.leases.filter(({ endedAt }) => endedAt === undefined);
  }

  get waiting(): { wish: Claim; since: number }[] {
    return this.line.all;
  }

  lease(claim: Claim, signal: AbortSignal): Promise<GpuLease> {
    return this.line.join(claim, signal);
  }

  private wake(): void {
    this.changed();
    if (this.looking) return;
    clearTimeout(this.nextLook);
    if (this.line.all.length > 0) void this.look();
  }

  private async look(): Promise<void> {
    this.looking = true;
    try {
      const now = performance.now();
      this.leases = this.leases.filter(({ endedAt = now }) => now - endedAt < this.timing.pauseMs);
      const waiters = this.line.all;
      const gpus = new Map(waiters.flatMap(({ wish }) => wish.gpus).map((gpu) => [gpu.uuid, gpu]));
      // A trial's memory may be freed a moment after its process has gone.
      await this.foreign.refresh([...gpus.values()], () => this.leases.filter((one) => isTrial(one) || !one.endedAt));
      this.serve((gpu) => gpus.has(gpu.uuid));
    } catch (error) {
      for (const waiter of this.line.all) waiter.refuse(error);
    } finally {
      this.looking = false;
      this.changed();
      if (this.line.all.length > 0) this.nextLook = setTimeout(() => this.wake(), this.timing.pauseMs / 8);
    }
  }

  private serve(wasRead: (gpu: Gpu) => boolean): void {
    const promised: Gpu[] = [];
    for (const { wish: claim, since, grant } of this.line.all) {
      if (!claim.gpus.every(wasRead)) return;
      const waitedMs = performance.now() - since;
      const scene = { ...this.timing, leases: this.leases, promised, foreign: this.foreign };
      const decision = decide(claim, waitedMs, scene);
      if ("grant" in decision) {
        grant(this.open(claim, decision.grant));
        continue;
      }
      promised.push(...(decision.promise ?? []).map(({ gpu }) => gpu));
      for (const model of decision.evict ?? []) model.askToLeave();
      if (waitedMs < 2 * this.timing.pauseMs || this.told.has(claim)) continue;
      this.told.add(claim);
      claim.onWait?.(decision.wait);
    }
  }

  private open(claim: Claim, shares: Share[]): GpuLease {
    const foreignMb = shares.reduce((sum, { gpu }) => sum + this.foreign.on(gpu), 0);
    const lease = new GpuLease(claim, shares, foreignMb, () => this.wake());
    const beside = this.held.filter((one) => isTrial(one) && shares.some(({ gpu }) => sharesOn(gpu, [one]).length > 0));
    if (isTrial(lease) && beside.length > 0) for (const one of [lease, ...beside]) one.hadCompany = true;
    this.leases.push(lease);
    return lease;
  }
}
