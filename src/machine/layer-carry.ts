import { existsSync } from "node:fs";
import type { Context } from "../platform/context.ts";
import { BadInput } from "../platform/errors.ts";
import { moveFolder } from "./layer-folder.ts";
import { layerNames } from "./layer-manifest.ts";
import { allPlans, chainOf, type LayerTarget, plansFor } from "./layer-plan.ts";
import { fetchWheels } from "./layer-wheelhouse.ts";
import { ensurePlan, placeLayer } from "./layers.ts";
import { licencesIn } from "./wheels.ts";

/** A layer for the product's own Python. It works under any path, on any machine that has that Python. */
export interface CarriedLayer {
  /** Such as "torch", "cuda12" and "torch-cuda12-0a1b2c3d-cpython-311-own". */
  layer: string;
  build?: string;
  name: string;
  path: string;
  licences: { name: string; version: string; licence: string }[];
}

/** The layer and those below it, the lowest first. They pass their tests here on the CPU only. */
export async function buildLayerFor(ctx: Context, layer: string, target: LayerTarget): Promise<CarriedLayer[]> {
  return chainOf(await ensurePlan(withOwnPython(ctx), layer, { target }))
    .reverse()
    .map(({ manifest, build, name, path }) => ({
      layer: manifest.name,
      build: build?.name,
      name,
      path,
      licences: licencesIn(path),
    }));
}

/**
 * Puts a copy of another machine's layer in place, if it passes its tests here, on a GPU too if it fits one. Our own Python
 * and the layers below it must be in place. The copy is used up, unless the layer is there already. Gives its path.
 */
export async function acceptLayer(given: Context, name: string, copy: string): Promise<string> {
  const ctx = withOwnPython(given);
  const plan = layerNames(ctx.settings)
    .filter((layer) => name.startsWith(`${layer}-`))
    .flatMap((layer) => allPlans(ctx.settings, layer))
    .find((one) => one.name === name);
  if (!plan) {
    throw new BadInput(
      `The layer ${name} was built from a lock that this machine does not have.`,
      "Use the same version of research on both machines. A lab's own layer also needs its folder in env-layers/ in the home.",
    );
  }
  if (plan.parent && !existsSync(plan.parent.path)) {
    throw new BadInput(`The layer ${name} lies on ${plan.parent.name}, which is not here.`, "Bring that layer too.");
  }
  const [best] = plansFor(ctx.settings, plan.manifest.name, { build: plan.build?.name });
  await placeLayer(ctx, plan, best.name === name && best.onGpu, async ({ path }) => moveFolder(copy, path));
  return plan.path;
}

/** Adds uv, and the wheels of the layers that `buildLayerFor` gives, which it builds if need be. Gives the wheels' file names. */
export async function fillWheelhouse(
  given: Context,
  layer: string,
  target: LayerTarget,
  folder: string,
): Promise<string[]> {
  const ctx = withOwnPython(given);
  return fetchWheels(ctx, await ensurePlan(ctx, layer, { target }), folder);
}

function withOwnPython(ctx: Context): Context {
  return { ...ctx, settings: { ...ctx.settings, python: "own" } };
}
