import type { Gpu } from "../gpus.ts";

export interface Tag {
  study: string;
  item: string;
}

/** A wish for GPU memory. A subject is the language model that a trial studies. */
export interface Claim {
  kind: "trial" | "model" | "subject";
  name?: string;
  tag?: Tag;
  /** Those that it could use. */
  gpus: Gpu[];
  /** A trial's on each of its GPUs, or a model's in all. Absent: unknown. Infinity: all that there is. */
  needMb?: number;
  /** How many GPUs a trial takes. */
  count?: number;
  /** A trial that keeps a subject loaded, and so cannot wait for that to leave. */
  usesSubject?: boolean;
  /** A model that cannot be kept to some of its GPUs. */
  spread?: boolean;
  /** Unloads a model, which must then release its lease. It is never called while the model is busy. */
  evict?(): void;
  /** Told once, if the wait is not over at once. */
  onWait?(reason: string): void;
}

export interface Share {
  gpu: Gpu;
  mb: number;
  /** No other trial may run beside it. */
  exclusive?: boolean;
}

export interface Holding {
  claim: Claim;
  shares: Share[];
}

export function sharesOn(gpu: Gpu, holdings: Holding[]): Share[] {
  return holdings.flatMap(({ shares }) => shares.filter((share) => share.gpu.uuid === gpu.uuid));
}

export function heldOn(gpu: Gpu, holdings: Holding[]): number {
  return sharesOn(gpu, holdings).reduce((sum, { mb }) => sum + mb, 0);
}

export function isTrial({ claim }: { claim: Claim }): boolean {
  return claim.kind === "trial";
}
