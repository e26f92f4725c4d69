import { existsSync } from "node:fs";
import type { Settings } from "../platform/settings.ts";
import { describeGpus, type LayerTarget, misfit, refusalOf } from "./layer-fit.ts";
import type { Plan } from "./layer-plan.ts";
import { wheelsAtHand } from "./wheels.ts";

/** The best first. Among equals, the order of layer.toml decides. */
const RANK = {
  builtForGpu: 0,
  builtForOtherGpu: 1,
  forGpu: 2,
  built: 3,
  forGpuOffline: 4,
  forCpu: 5,
  builtUnfit: 6,
  unfit: 7,
  notOnOffer: 8,
};

/** `isHere` is false for another machine, where what happens to be built on this one counts for little. */
export function judge(
  settings: Settings,
  plan: Plan,
  machine: LayerTarget,
  isHere: boolean,
  parentOnGpu = false,
): { rank: number; why: string; onGpu: boolean } {
  const { build, name, path } = plan;
  if (!build) return { rank: 0, why: "", onGpu: parentOnGpu };
  const built = existsSync(path);
  const unfit = build.gpu ? (misfit(build, machine) ?? (isHere ? refusalOf(settings, name, machine) : null)) : null;
  if (build.gpu && !unfit) {
    const rank = built && isHere ? RANK.builtForGpu : built || !settings.offline ? RANK.forGpu : RANK.forGpuOffline;
    return { rank, why: `it fits the GPUs (${describeGpus(machine)})`, onGpu: true };
  }
  const onOffer = !build.wheel || hasWheelAtHand(settings, plan) || (build.links !== undefined && !settings.offline);
  const onCpu = unfit ? `it would use only the CPU, since ${unfit}` : "it uses no GPU";
  // Studies have run in it, so it stays until someone builds one that fits.
  if (built && isHere && build.gpu && machine.gpus.length > 0) {
    return { rank: RANK.builtForOtherGpu, why: `it is built, and ${onCpu}`, onGpu: false };
  }
  if (built && (isHere || !build.gpu)) return { rank: RANK.built, why: `it is built, and ${onCpu}`, onGpu: false };
  if (built || onOffer)
    return { rank: !build.gpu ? RANK.forCpu : built ? RANK.builtUnfit : RANK.unfit, why: onCpu, onGpu: false };
  return { rank: RANK.notOnOffer, why: `its wheel (${build.wheel}…) is not at hand`, onGpu: false };
}

export function hasWheelAtHand(settings: Settings, { build, python }: Plan): boolean {
  const start = build?.wheel;
  const tag = `-cp3${python.version.split(".")[1]}-`;
  const fits = (name: string): boolean => name.includes(tag) || name.endsWith("-none-any.whl");
  return start !== undefined && [...wheelsAtHand(settings).keys()].some((name) => name.startsWith(start) && fits(name));
}
