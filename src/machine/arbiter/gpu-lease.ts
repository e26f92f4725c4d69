import type { Gpu } from "../gpus.ts";
import type { Claim, Holding, Share } from "./claims.ts";
import { totalOf } from "./placement.ts";

/** GPU memory that is someone's until they release it. It starts busy, and only a model ever rests. */
export class GpuLease implements Holding {
  readonly grantedAt = Date.now();
  /** When it was granted, or a model had loaded. */
  turnBegan = performance.now();
  /** Absent while it is busy. */
  idleSince: number | undefined;
  /** A model that is unloaded as soon as it rests. */
  leaving = false;
  /** Another trial ran beside it. */
  hadCompany = false;
  endedAt: number | undefined;

  constructor(
    readonly claim: Claim,
    public shares: Share[],
    /** What other programs held on its GPUs when it was granted. */
    readonly foreignMb: number,
    private readonly changed: () => void,
  ) {}

  get gpus(): Gpu[] {
    return this.shares.map(({ gpu }) => gpu);
  }

  /** A model says what it took. llama.cpp spreads its layers in proportion to the memory that is free. */
  settle(mb: number): void {
    const part = Math.min(1, mb / totalOf(this.shares));
    this.shares = this.shares.map((share) => ({ ...share, mb: Math.floor(share.mb * part) }));
    this.turnBegan = performance.now();
    this.changed();
  }

  /** False when it has to leave: it must then be unloaded, and claim anew. */
  resume(): boolean {
    if (this.leaving || this.endedAt !== undefined) return false;
    this.idleSince = undefined;
    this.changed();
    return true;
  }

  rest(): void {
    this.idleSince = performance.now();
    if (this.leaving) this.claim.evict?.();
    this.changed();
  }

  askToLeave(): void {
    if (this.leaving) return;
    this.leaving = true;
    if (this.idleSince !== undefined) this.claim.evict?.();
  }

  release(): void {
    this.endedAt ??= performance.now();
    this.changed();
  }
}
