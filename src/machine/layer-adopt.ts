import { existsSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Context } from "../platform/context.ts";
import { BadInput, Failure } from "../platform/errors.ts";
import { prettyJson, writeAtomic } from "../platform/files.ts";
import type { Settings } from "../platform/settings.ts";
import { type Adoption, adoptionPath, surveyEnvironment } from "./adoption.ts";
import { isBuiltIn, layerManifest, layerNames } from "./layer-manifest.ts";
import { ensureLayer } from "./layers.ts";
import { adoptedPython } from "./python-choice.ts";
import { distributionsIn } from "./wheels.ts";

export interface Adopted extends Adoption {
  /** Why the environment cannot stand in for a built-in layer, by its name. That one is built from its lock, on top. */
  passedOver: Record<string, string>;
  /** Their code lies elsewhere, so trials cannot import them. */
  editable: string[];
}

/** From now on this home's trials run in the environment. Nothing is recorded unless it passes the base layer's test. */
export async function adoptEnvironment(ctx: Context, path: string): Promise<Adopted> {
  const { settings } = ctx;
  const prefix = existsSync(path) ? realpathSync(path) : resolve(path);
  if (settings.python) {
    throw new BadInput(
      `The python setting (${settings.python}) would override an adopted environment.`,
      "Remove RESEARCH_PYTHON, or `python` from config.toml, first.",
    );
  }
  if (!["pyvenv.cfg", "conda-meta"].some((sign) => existsSync(join(prefix, sign)))) {
    throw new BadInput(
      `${prefix} is neither a virtual environment nor a conda environment.`,
      "Give the folder that holds pyvenv.cfg or conda-meta. `echo $VIRTUAL_ENV $CONDA_PREFIX` shows the active one.",
    );
  }
  const adoption = { ...surveyEnvironment(prefix), layers: ["base"] };
  await ensureLayer(ctx, "base", { python: adoptedPython(adoption) });
  const passedOver: Record<string, string> = {};
  for (const name of layerNames(settings).slice(1).filter(isBuiltIn)) {
    if (layerManifest(settings, name).driverOnly) continue;
    try {
      await ensureLayer(ctx, name, { python: adoptedPython({ ...adoption, layers: ["base", name] }) });
      adoption.layers.push(name);
    } catch (error) {
      if (!(error instanceof Failure) || ctx.signal.aborted) throw error;
      passedOver[name] = error.message.split("\n").at(-1) ?? "";
    }
  }
  writeAtomic(adoptionPath(settings), prettyJson(adoption));
  return { ...adoption, passedOver, editable: editableIn(adoption.sitePackages) };
}

export function undoAdoption(settings: Settings): void {
  const path = adoptionPath(settings);
  if (!existsSync(path)) throw new BadInput("No environment has been adopted.", "There is nothing to undo.");
  rmSync(path);
}

/** By PEP 610. */
function editableIn(sitePackages: string): string[] {
  return distributionsIn(sitePackages).flatMap(({ entry, name }) => {
    const origin = join(sitePackages, entry, "direct_url.json");
    return existsSync(origin) && /"editable":\s*true/.test(readFileSync(origin, "utf8")) ? [name] : [];
  });
}
