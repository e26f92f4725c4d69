import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BadInput } from "../platform/errors.ts";
import { hashOf } from "../platform/hash.ts";
import type { Settings } from "../platform/settings.ts";
import { describeGpus, type LayerTarget, misfit, refusalOf, thisMachine } from "./layer-fit.ts";
import { layersFolder } from "./layer-folder.ts";
import { type Build, type LayerManifest, layerManifest, lockOf } from "./layer-manifest.ts";
import { choosePython, type PythonChoice } from "./python-choice.ts";
import type { Reach } from "./sandbox.ts";
import { wheelsAtHand } from "./wheels.ts";

export { LayerTarget } from "./layer-fit.ts";

/** One way to have a layer. */
export interface Plan {
  manifest: LayerManifest;
  build?: Build;
  parent?: Plan;
  python: PythonChoice;
  hash: string;
  name: string;
  path: string;
}

/** With what speaks for or against its build, if it has one. `onGpu` says that it should work on the machine's GPUs. */
export type RankedPlan = Plan & { why: string; onGpu: boolean };

export interface Wish {
  /** Another machine than this one. */
  target?: LayerTarget;
  /** This build, whatever the machine. */
  build?: string;
}

/** The best first. Each later one is for when the one before it cannot be had. */
export function plansFor(settings: Settings, name: string, wish: Wish = {}): [RankedPlan, ...RankedPlan[]] {
  const manifest = manifestOf(settings, name);
  const below = { target: wish.target, build: manifest.extendsBuild };
  const parent = name === "base" ? undefined : plansFor(settings, manifest.extends, below)[0];
  const plans = plansOver(settings, manifest, parent).filter(({ build }) => !wish.build || build?.name === wish.build);
  const machine = manifest.builds.length > 0 ? (wish.target ?? thisMachine()) : { gpus: [] };
  const [best, ...rest] = plans
    .map((plan) => ({ ...plan, ...judge(settings, plan, machine, !wish.target, parent?.onGpu) }))
    .sort((one, other) => one.rank - other.rank);
  if (best) return [best, ...rest];
  const names = manifest.builds.map((build) => build.name).join(", ");
  throw new BadInput(
    `The ${name} layer has no build named "${wish.build}".`,
    names ? `Its builds are ${names}.` : "It has only one, so name none.",
  );
}

/** Every build of the layer, over every build of those below it. */
export function allPlans(settings: Settings, name: string): Plan[] {
  const manifest = manifestOf(settings, name);
  if (name === "base") return plansOver(settings, manifest);
  return allPlans(settings, manifest.extends)
    .filter(({ build }) => !manifest.extendsBuild || build?.name === manifest.extendsBuild)
    .flatMap((parent) => plansOver(settings, manifest, parent));
}

/** Its own first, then those of the layers below it. */
export function chainOf(plan: Plan): Plan[] {
  return [plan, ...(plan.parent ? chainOf(plan.parent) : [])];
}

/** What a process needs in order to use a layer and those below it. */
export function reachOf({ manifest, parent, path }: Plan): Required<Reach> {
  const below = parent ? reachOf(parent) : { folders: [], readable: [], environment: {} };
  return {
    folders: [...below.folders, path],
    readable: [...below.readable, ...manifest.readable],
    environment: { ...below.environment, ...manifest.environment },
  };
}

export function hasWheelAtHand(settings: Settings, { build, python }: Plan): boolean {
  const start = build?.wheel;
  const tag = `-cp3${python.version.split(".")[1]}-`;
  const fits = (name: string): boolean => name.includes(tag) || name.endsWith("-none-any.whl");
  return start !== undefined && [...wheelsAtHand(settings).keys()].some((name) => name.startsWith(start) && fits(name));
}

function manifestOf(settings: Settings, name: string): LayerManifest {
  const seen = new Set<string>();
  for (let below = name; below !== "base"; below = layerManifest(settings, below).extends) {
    if (seen.has(below))
      throw new BadInput(`The layer ${below} extends itself.`, "Correct `extends` in its layer.toml.");
    seen.add(below);
  }
  return layerManifest(settings, name);
}

function plansOver(settings: Settings, manifest: LayerManifest, parent?: Plan): Plan[] {
  const python = parent?.python ?? choosePython(settings);
  return (manifest.builds.length > 0 ? manifest.builds : [undefined]).map((build) => {
    const lock = build && readFileSync(lockOf(manifest, build), "utf8");
    const hash = parent ? hashOf([parent.hash, manifest.hash, lock ?? null]) : manifest.hash;
    const name = [manifest.name, ...(build ? [build.name] : []), hash.slice(0, 8), python.tag].join("-");
    return { manifest, build, parent, python, hash, name, path: join(layersFolder(settings), name) };
  });
}

function judge(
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
    const rank = built && isHere ? 0 : built || !settings.offline ? 1 : 3;
    return { rank, why: `it fits the GPUs (${describeGpus(machine)})`, onGpu: true };
  }
  const onOffer = !build.wheel || hasWheelAtHand(settings, plan) || (build.links !== undefined && !settings.offline);
  const onCpu = unfit ? `it would use only the CPU, since ${unfit}` : "it uses no GPU";
  if (built && (isHere || !build.gpu)) return { rank: 2, why: `it is built, and ${onCpu}`, onGpu: false };
  if (built || onOffer) return { rank: !build.gpu ? 4 : built ? 5 : 6, why: onCpu, onGpu: false };
  return { rank: 7, why: `its wheel (${build.wheel}…) is not at hand`, onGpu: false };
}
