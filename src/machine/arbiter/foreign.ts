import { readUsage } from "../gpu-usage.ts";
import type { Gpu } from "../gpus.ts";
import { type Holding, heldOn, sharesOn } from "./claims.ts";

/** Less than this share of a GPU is a desktop, and not worth waiting for. */
const NOTABLE = 0.1;

/**
 * The memory that other programs hold. It is what the leases do not explain: the driver's list of processes would
 * not do, since containers and WSL hide or renumber them.
 */
export class ForeignMemory {
  private readonly known = new Map<string, { mb: number; floor: number; grewAt: number; readAt: number }>();

  constructor(private readonly freshMs: number) {}

  on({ uuid }: Gpu): number {
    return this.known.get(uuid)?.mb ?? 0;
  }

  /** Another program took much of it so lately that it may soon be done. */
  arrivedWithin(ms: number, { uuid, memoryMb }: Gpu): boolean {
    const seen = this.known.get(uuid);
    return seen !== undefined && seen.mb > memoryMb * NOTABLE && performance.now() - seen.grewAt < ms;
  }

  async refresh(gpus: Gpu[], holdings: () => Holding[]): Promise<void> {
    const stale = ({ uuid }: Gpu): boolean =>
      performance.now() - (this.known.get(uuid)?.readAt ?? Number.NEGATIVE_INFINITY) > this.freshMs;
    if (!gpus.some(stale)) return;
    const before = holdings();
    const usage = await readUsage(gpus);
    const during = [...new Set([...before, ...holdings()])];
    const readAt = performance.now();
    for (const gpu of gpus) {
      const last = this.known.get(gpu.uuid) ?? { mb: 0, floor: 0, grewAt: readAt };
      const used = usage.get(gpu.uuid) ?? last.mb;
      const unexplained = Math.max(0, used - heldOn(gpu, during));
      // A trial may use less than its lease, which must not hide what was there before it.
      const exact =
        sharesOn(
          gpu,
          during.filter(({ claim }) => claim.kind !== "model"),
        ).length === 0;
      const floor = exact ? unexplained : Math.min(last.floor, used);
      const mb = Math.max(floor, unexplained);
      const grewAt = mb > last.mb + gpu.memoryMb * NOTABLE ? readAt : last.grewAt;
      this.known.set(gpu.uuid, { mb, floor, grewAt, readAt });
    }
  }
}
