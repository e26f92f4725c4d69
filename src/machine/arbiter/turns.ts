import type { Gpu } from "../gpus.ts";
import { type Claim, type Holding, heldOn, isTrial, type Share, sharesOn } from "./claims.ts";
import type { ForeignMemory } from "./foreign.ts";
import type { GpuLease } from "./gpu-lease.ts";
import { place } from "./placement.ts";

export interface Timing {
  /** How long one side may keep the other waiting, before it only finishes what it has begun. */
  turnMs: number;
  /** A pause shorter than this, between two calls or two trials, does not end a turn. */
  pauseMs: number;
}

export interface Scene extends Timing {
  /** Those that ended less than a pause ago are among them. */
  leases: GpuLease[];
  /** Kept for claims that came earlier. */
  promised: Gpu[];
  foreign: ForeignMemory;
}

export type Decision = { grant: Share[] } | { wait: string; evict?: GpuLease[]; promise?: Share[] };

/** What to do now about a claim that has waited this long. */
export function decide(claim: Claim, waitedMs: number, scene: Scene): Decision {
  const { leases, promised, foreign, turnMs, pauseMs } = scene;
  const now = performance.now();
  const overdue = waitedMs >= turnMs;
  const live = leases.filter(({ endedAt }) => endedAt === undefined);
  const fixed = live.filter((one) => claim.usesSubject && one.claim.kind === "subject" && one.idleSince === undefined);
  const room = (gpu: Gpu): number => Math.max(0, gpu.memoryMb - foreign.on(gpu) - heldOn(gpu, fixed));
  if (!overdue && crowdedOut(claim, scene)) return { wait: "other programs hold the GPU's memory" };

  const models = live.filter((one) => !isTrial(one) && !fixed.includes(one));
  // A claim that came earlier may be waiting for this trial's subject, so such a trial does not wait for that claim.
  const trials = [...live.filter(isTrial), ...(claim.usesSubject ? [] : promised.map(wholeOf))];
  const expected = claim.kind === "trial" || overdue ? [] : justEnded(claim.gpus, leases);
  const beside = (staying: Holding[]): Share[] | undefined =>
    place(claim, [...trials, ...expected, ...staying], room) && place(claim, [...trials, ...staying], room);
  const grant = beside(models);
  if (grant) return { grant };

  const amongModels = place(claim, models, room);
  const mayGo = ({ leaving, idleSince = now, turnBegan }: GpuLease): boolean => {
    if (leaving) return true;
    if (amongModels) return now - idleSince >= turnMs;
    return now - idleSince >= pauseMs || (overdue && now - turnBegan >= turnMs);
  };
  const wait = amongModels ? "trials are using the GPU" : "a language model is using the GPU";
  const without = (gone: GpuLease[]): GpuLease[] => models.filter((one) => !gone.includes(one));
  let evict = models.filter(mayGo).sort((a, b) => Number(a.leaving) - Number(b.leaving) || lastUse(b) - lastUse(a));
  if (!beside(without(evict))) return { wait, promise: overdue ? (amongModels ?? place(claim, [], room)) : [] };
  for (const spared of evict) {
    const fewer = evict.filter((one) => one !== spared);
    if (beside(without(fewer))) evict = fewer;
  }
  return { wait, evict, promise: beside(without(evict)) };
}

/** A trial that would fit, but for another program that has just come. */
function crowdedOut({ kind, gpus, needMb, count = 1 }: Claim, { foreign, turnMs }: Scene): boolean {
  if (kind !== "trial" || needMb === undefined) return false;
  const large = gpus.filter(({ memoryMb }) => memoryMb >= needMb);
  const free = large.filter((gpu) => gpu.memoryMb - foreign.on(gpu) >= needMb);
  return free.length < count && large.some((gpu) => foreign.arrivedWithin(turnMs, gpu));
}

/** On each GPU that has no trial now, the last one: its study is likely to send the next. */
function justEnded(gpus: Gpu[], leases: GpuLease[]): GpuLease[] {
  const last = gpus.flatMap((gpu) => {
    const here = leases.filter((one) => isTrial(one) && sharesOn(gpu, [one]).length > 0);
    return here.every(({ endedAt }) => endedAt !== undefined) ? here.slice(-1) : [];
  });
  return [...new Set(last)];
}

function wholeOf(gpu: Gpu): Holding {
  return { claim: { kind: "trial", gpus: [gpu] }, shares: [{ gpu, mb: gpu.memoryMb, exclusive: true }] };
}

function lastUse({ idleSince }: GpuLease): number {
  return idleSince ?? Number.MAX_SAFE_INTEGER;
}
