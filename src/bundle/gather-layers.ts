import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { buildLayerFor, fillWheelhouse } from "../machine/layer-carry.ts";
import { baseManifest } from "../machine/layer-manifest.ts";
import { chainOf, type LayerTarget, type Plan, plansFor } from "../machine/layer-plan.ts";
import { ensureOwnPython, ownPython } from "../machine/own-python.ts";
import { packageName, wheelFolders } from "../machine/wheels.ts";
import type { Context } from "../platform/context.ts";
import { Failure } from "../platform/errors.ts";
import type { Settings } from "../platform/settings.ts";
import { bytesOf } from "./manifest.ts";
import { contentsOf, type Source, sourceFile, UNKNOWN, type Wanted } from "./source.ts";

const PYTHON_BYTES = 100e6;

function plansOf(settings: Settings, names: string[], target: LayerTarget): Plan[] {
  const chains = names.flatMap((name) =>
    chainOf(plansFor({ ...settings, python: "own" }, name, { target })[0]).reverse(),
  );
  return [...new Map(chains.map((plan) => [plan.name, plan])).values()];
}

function licencesOf(packages: { name: string; version: string; licence: string }[]): Source["licences"] {
  return packages.map(({ name, version, licence }) => ({
    name: `${name} ${version}`,
    licence: licence.replace(/^(not stated|unknown)$/i, UNKNOWN),
  }));
}

export function python(ctx: Context): Wanted {
  const { name, folder, licences } = ownPython(ctx.settings);
  const gather = async (): Promise<Source[]> => {
    await ensureOwnPython(ctx);
    const contents = contentsOf(folder, { keepLinks: true });
    return [{ kind: "python", name, root: `cache/python/${name}`, licences: licencesOf(licences), ...contents }];
  };
  return { kind: "python", name, gather, ...(!existsSync(folder) && { missingBytes: PYTHON_BYTES }) };
}

/** Each layer once, after those below it, in the build that fits the target. */
export function layers(ctx: Context, names: string[], target: LayerTarget, warn: (text: string) => void): Wanted[] {
  const plans = plansOf(ctx.settings, names, target);
  return plans.map(({ manifest, build, name, path }) => {
    const gather = async (): Promise<Source[]> => {
      // A layer that asks for one build of the layer below is built through the one that asks.
      const top = names.find((one) => plansOf(ctx.settings, [one], target).some((plan) => plan.name === name));
      const built = await buildLayerFor(ctx, top ?? manifest.name, target);
      const layer = built.find((one) => one.layer === manifest.name) ?? (built.at(-1) as (typeof built)[number]);
      const [best] = plansFor({ ...ctx.settings, python: "own" }, manifest.name, { target, build: layer.build });
      if (target.gpus.length > 0 && layer.build && !best.onGpu) {
        warn(`The bundle holds the ${layer.build} build of ${manifest.name}, and on the destination ${best.why}.`);
      }
      const part = { kind: "layer", name: layer.name, root: `cache/layers/${layer.name}` } as const;
      return [{ ...part, licences: licencesOf(layer.licences), ...contentsOf(layer.path, { keepLinks: true }) }];
    };
    const missingBytes = manifest.diskBytes + (build?.diskBytes ?? 0);
    return { kind: "layer", name, gather, ...(!existsSync(path) && { missingBytes }) };
  });
}

/** uv, the wheels of these layers, and the lab's own wheelhouse: what a method that asks for a package can be given. */
export function wheelhouse(ctx: Context, names: string[], target: LayerTarget, scratch: string): Wanted {
  const [own] = ctx.settings.wheelhouse ? wheelFolders(ctx.settings) : [];
  const wheelsIn = (folder: string) =>
    readdirSync(folder).flatMap((file) => (file.endsWith(".whl") ? [sourceFile(file, join(folder, file))] : []));
  const brought = own ? wheelsIn(own) : [];
  const head = { kind: "wheelhouse", name: `uv, ${names.join(", ")}${own ? `, ${basename(own)}` : ""}` } as const;
  const gather = async (): Promise<Source[]> => {
    const folder = join(scratch, "wheels");
    const known = new Map<string, string>();
    for (const name of names) {
      await fillWheelhouse(ctx, name, target, folder).catch(suggestLeavingOut);
      for (const { licences } of await buildLayerFor(ctx, name, target)) {
        for (const { name: release, licence } of licencesOf(licences)) known.set(release, licence);
      }
    }
    const files = [...new Map([...brought, ...wheelsIn(folder)].map((file) => [file.path, file])).values()];
    const licences = files.map(({ path }) => {
      const [project = "", version] = path.split("-");
      return { name: path, licence: known.get(`${packageName(project)} ${version}`) ?? UNKNOWN };
    });
    return [{ ...head, root: "cache/wheelhouse", licences, files, links: [] }];
  };
  const downloads = plansOf(ctx.settings, names, target).flatMap(({ manifest, build }) =>
    [manifest, build ?? []].flat(),
  );
  const missingBytes = downloads.reduce(
    (sum, one) => sum + one.downloadBytes,
    baseManifest().uv.bytes + bytesOf(brought),
  );
  return { ...head, gather, missingBytes };
}

function suggestLeavingOut(error: unknown): never {
  if (!(error instanceof Failure) || error.exitCode !== 1) throw error;
  throw new Failure(error.message, `${error.remedy} Or pass --without wheelhouse.`, { cause: error });
}
