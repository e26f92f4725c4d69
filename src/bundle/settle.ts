import { basename } from "node:path";
import { chooseModel } from "../inference/choose.ts";
import { layerNames } from "../machine/layer-manifest.ts";
import { layerStatus } from "../machine/layers.ts";
import { choosePython } from "../machine/python-choice.ts";
import type { Context } from "../platform/context.ts";
import { Failure } from "../platform/errors.ts";
import { ownSettings, type Recorded, recordSettings, wasRecorded } from "./config.ts";
import type { Manifest, ModelName } from "./manifest.ts";
import { realPath } from "./place.ts";

/** Whether a study would find a model with no network. If so, a bundle does not change which. */
export async function hasOwnModel(ctx: Context): Promise<boolean> {
  const { settings } = ctx;
  if (wasRecorded(settings.home, "model")) return false;
  if (settings.model ?? settings.apiUrl) return true;
  try {
    return (await chooseModel({ ...ctx, settings: { ...settings, offline: true } })).downloadBytes === 0;
  } catch (error) {
    if (error instanceof Failure && !ctx.signal.aborted) return false;
    throw error;
  }
}

/** Records in `config.toml` what a study needs in order to find the bundle's parts, and to look nowhere else. */
export function settle(
  { settings }: Context,
  { parts, model, subjectModel }: Manifest,
  { keepOnline, keepModel }: { keepOnline: boolean; keepModel: boolean },
  warn: (text: string) => void,
): Recorded {
  const own = ownSettings(settings.home);
  const named = (one: ModelName): string => ("name" in one ? one.name : realPath(settings, one.member));
  const wheels = parts.find(({ kind }) => kind === "wheelhouse");
  const wheelhouse = wheels && realPath(settings, wheels.root);
  const brought = (layer: string) =>
    parts.some(({ kind, root }) => kind === "layer" && basename(root).startsWith(`${layer}-`));
  const unseen = layerNames(settings).filter(
    (layer) => brought(layer) && !layerStatus({ ...settings, offline: true }, layer).built,
  );
  const needsOwnPython = unseen.length > 0 && choosePython(settings).source !== "own";

  if (needsOwnPython && settings.python) warn('The bundle\'s layers are not used until the `python` setting is "own".');
  if (!keepOnline && own.offline === false)
    warn("config.toml says `offline = false`, so commands may still try the network.");
  if (wheelhouse && settings.wheelhouse && settings.wheelhouse !== wheelhouse) {
    warn(`Your \`wheelhouse\` setting stays. The bundle's wheels are in ${wheelhouse}.`);
  }
  if (model && keepModel) warn(`The default model has not changed. The bundle's is --model ${named(model)}.`);
  return recordSettings(
    settings.home,
    { ...(!keepOnline && { offline: true }), ...(needsOwnPython && { python: "own" }) },
    {
      ...(wheelhouse && { wheelhouse }),
      ...(model && !keepModel && !("api-url" in own) && { model: named(model) }),
      ...(subjectModel && { "subject-model": named(subjectModel) }),
    },
  );
}
