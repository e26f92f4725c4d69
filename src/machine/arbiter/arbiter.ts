import type { Settings } from "../../platform/settings.ts";
import { Board, type Lease } from "./board.ts";
import type { Claim } from "./claims.ts";
import { Cores } from "./cores.ts";
import { GpuArbiter } from "./gpu-arbiter.ts";

const arbiters = new Map<string, Arbiter>();

/** The one that all of a home's executors and models in this process share. */
export function arbiterOf({ home }: Pick<Settings, "home">): Arbiter {
  const arbiter = arbiters.get(home) ?? new Arbiter(home);
  arbiters.set(home, arbiter);
  return arbiter;
}

export class Arbiter {
  readonly gpus = new GpuArbiter(() => this.post());
  readonly cores = new Cores(() => this.post());
  /** The most GPU memory that each kind of trial has needed. */
  readonly needs = new Map<string, number>();
  /** The tests that GPUs have passed. To repeat one could unload a model. */
  readonly passed = new Set<string>();
  private readonly board: Board;

  constructor(home: string) {
    this.board = new Board(home, () => this.leases());
  }

  leases(): Lease[] {
    const entry = ({ kind = "trial", name, tag }: Partial<Claim>, at: number) => ({
      kind,
      name,
      ...tag,
      gpus: [],
      since: new Date(at).toISOString(),
      pid: process.pid,
    });
    const waiting = (resource: Lease["resource"], waiters: { wish: Partial<Claim>; since: number }[]): Lease[] =>
      waiters.map(({ wish, since }) => ({
        ...entry(wish, performance.timeOrigin + since),
        resource,
        state: "waiting",
      }));
    return [
      ...this.gpus.held.map(
        ({ claim, grantedAt, idleSince, shares }): Lease => ({
          ...entry(claim, grantedAt),
          resource: "gpu",
          state: idleSince === undefined ? "running" : "idle",
          gpus: shares.map(({ gpu, mb }) => ({ uuid: gpu.uuid, memoryMb: Math.round(mb) })),
        }),
      ),
      ...this.cores.held.map(
        ({ wish, grantedAt }): Lease => ({ ...entry(wish, grantedAt), resource: "core", state: "running" }),
      ),
      ...waiting("gpu", this.gpus.waiting),
      ...waiting("core", this.cores.waiting),
    ];
  }

  private post(): void {
    this.board.update([this.gpus, this.cores].every(({ held, waiting }) => held.length + waiting.length === 0));
  }
}
