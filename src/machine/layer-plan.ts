import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BadInput } from "../platform/errors.ts";
import { hashOf } from "../platform/hash.ts";
import type { Settings } from "../platform/settings.ts";
import type { Adoption } from "./adoption.ts";
import { type LayerTarget, thisMachine } from "./layer-fit.ts";
import { layersFolder } from "./layer-folder.ts";
import { type Build, type LayerManifest, layerManifest, lockOf } from "./layer-manifest.ts";
import { judge } from "./layer-rank.ts";
import { choosePython, type PythonChoice } from "./python-choice.ts";
import type { Reach } from "./sandbox.ts";

export { LayerTarget } from "./layer-fit.ts";

/** One way to have a layer. */
export interface Plan {
  manifest: LayerManifest;
  build?: Build;
  parent?: Plan;
  python: PythonChoice;
  /** Set if the lab's own environment stands in for the layer's lock. */
  adoption?: Adoption;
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
  python?: PythonChoice;
}

/** The best first. Each later one is for when the one before it cannot be had. */
export function plansFor(settings: Settings, name: string, wish: Wish = {}): [RankedPlan, ...RankedPlan[]] {
  const manifest = manifestOf(settings, name);
  const parent = name === "base" ? undefined : plansFor(settings, manifest.extends, { ...wish, build: undefined })[0];
  const plans = plansOver(settings, manifest, parent, wish.python).filter(
    ({ build }) => !wish.build || build?.name === wish.build,
  );
  const machine = manifest.builds.length > 0 ? (wish.target ?? thisMachine()) : { gpus: [] };
  const [best, ...rest] = plans
    .map((plan) => ({ ...plan, ...judge(settings, plan, machine, !wish.target, parent?.onGpu) }))
    .sort((one, other) => one.rank - other.rank);
  if (best) return [best, ...rest];
  const names = plansOver(settings, manifest, parent)
    .flatMap(({ build }) => build?.name ?? [])
    .join(", ");
  throw new BadInput(
    `The ${name} layer has no build named "${wish.build}".`,
    names ? `Its builds are ${names}.` : "It has only one, so name none.",
  );
}

/** Every build of the layer, over every build of those below it. */
export function allPlans(settings: Settings, name: string): Plan[] {
  const manifest = manifestOf(settings, name);
  if (name === "base") return plansOver(settings, manifest);
  return allPlans(settings, manifest.extends).flatMap((parent) => plansOver(settings, manifest, parent));
}

/** Its own first, then those of the layers below it. */
export function chainOf(plan: Plan): Plan[] {
  return [plan, ...(plan.parent ? chainOf(plan.parent) : [])];
}

/** What a process needs in order to use a layer and those below it. */
export function reachOf({ manifest, parent, path, python }: Plan): Required<Reach> {
  const below = parent ? reachOf(parent) : { folders: [], readable: [], environment: {} };
  const comesFirst = manifest.replaces.length > 0 || python.adoption !== undefined;
  const own = [path, ...manifest.paths.map((inner) => join(path, inner)).filter(existsSync)];
  return {
    folders: comesFirst ? [...own, ...below.folders] : [...below.folders, ...own],
    readable: [...below.readable, ...manifest.readable],
    environment: { ...below.environment, ...manifest.environment },
  };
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

function plansOver(settings: Settings, manifest: LayerManifest, parent?: Plan, wished?: PythonChoice): Plan[] {
  const python = parent?.python ?? wished ?? choosePython(settings);
  const adoption = python.adoption?.layers.includes(manifest.name) ? python.adoption : undefined;
  return (manifest.builds.length > 0 && !adoption ? manifest.builds : [undefined]).map((build) => {
    const lock = build && readFileSync(lockOf(manifest, build), "utf8");
    const locked = parent ? hashOf([parent.hash, manifest.hash, lock ?? null]) : manifest.hash;
    const hash = adoption ? hashOf([manifest.name, adoption.hash]) : locked;
    const name = [manifest.name, ...(build ? [build.name] : []), hash.slice(0, 8), python.tag].join("-");
    return { manifest, build, parent, python, adoption, hash, name, path: join(layersFolder(settings), name) };
  });
}
