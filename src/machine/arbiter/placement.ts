import type { Gpu } from "../gpus.ts";
import { type Claim, type Holding, heldOn, isTrial, type Share, sharesOn } from "./claims.ts";

/** More would only take turns at the same cores, each against its clock. */
export const TRIALS_PER_GPU = 4;
/** What a process takes on each GPU before its first tensor. */
export const CUDA_CONTEXT_MB = 512;
const CAUTIOUS_MB = 8192;
const LEAST_FOR_MODEL_MB = 2 * CUDA_CONTEXT_MB;
const NEARLY = 0.9;

/** What a GPU would have free if all that the arbiter can move were gone. */
export type Room = (gpu: Gpu) => number;

/** Where the claim fits beside these holdings. A need that can never be met is cut down to the room that there is. */
export function place(claim: Claim, holdings: Holding[], room: Room): Share[] | undefined {
  return claim.kind === "trial" ? placeTrial(claim, holdings, room) : placeModel(claim, holdings, room);
}

function placeTrial({ gpus, needMb, count = 1 }: Claim, holdings: Holding[], room: Room): Share[] | undefined {
  const need = ({ memoryMb }: Gpu): number => needMb ?? Math.max(memoryMb / 2, Math.min(CAUTIOUS_MB, memoryMb * 0.75));
  const ample = gpus.filter((gpu) => room(gpu) >= need(gpu));
  const largest = gpus.map(room).sort((a, b) => b - a)[count - 1] ?? 0;
  const eligible = ample.length >= count ? ample : gpus.filter((gpu) => room(gpu) >= largest * NEARLY);
  const fitting = eligible
    .map((gpu) => ({
      share: { gpu, mb: Math.min(need(gpu), room(gpu)), exclusive: needMb === undefined || needMb >= room(gpu) },
      trials: sharesOn(gpu, holdings.filter(isTrial)),
      free: room(gpu) - heldOn(gpu, holdings),
    }))
    .filter(({ share, trials, free }) => {
      const most = [share, ...trials].some(({ exclusive }) => exclusive) ? 1 : TRIALS_PER_GPU;
      return share.mb <= free && trials.length < most;
    })
    .sort((a, b) => a.trials.length - b.trials.length || b.free - a.free);
  return fitting.length >= count ? fitting.slice(0, count).map(({ share }) => share) : undefined;
}

/** All that is free on as few GPUs as will do: how much it takes is known only once it is loaded. None: the CPU. */
function placeModel({ gpus, needMb = 0, spread }: Claim, holdings: Holding[], room: Room): Share[] | undefined {
  const usable = gpus.filter((gpu) => room(gpu) >= LEAST_FOR_MODEL_MB);
  if (usable.length === 0) return gpus.some((gpu) => sharesOn(gpu, holdings).length > 0) ? undefined : [];
  const free = usable
    .map((gpu) => ({ gpu, mb: room(gpu) - heldOn(gpu, holdings) }))
    .filter(({ mb }) => mb >= LEAST_FOR_MODEL_MB)
    .sort((a, b) => b.mb - a.mb);
  const wanted = Math.min(needMb, totalOf(usable.map((gpu) => ({ gpu, mb: room(gpu) }))));
  if (spread) return free.length === usable.length && totalOf(free) >= wanted ? free : undefined;
  return free.map((_, last) => free.slice(0, last + 1)).find((shares) => totalOf(shares) >= wanted);
}

export function totalOf(shares: Share[]): number {
  return shares.reduce((sum, { mb }) => sum + mb, 0);
}
