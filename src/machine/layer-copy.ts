import { constants, existsSync, mkdirSync, rmSync } from "node:fs";
import { cp } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Context } from "../platform/context.ts";
import { runCommand } from "./command.ts";
import { compileAll } from "./layer-build.ts";
import { DATA, removeFiles } from "./layer-data.ts";
import { isBuiltIn, layerManifest, layerNames } from "./layer-manifest.ts";
import type { Plan } from "./layer-plan.ts";
import { type Python, pythonArgv, pythonEnvironment } from "./python.ts";
import { distributionsIn } from "./wheels.ts";

/** Tables of constants that look like data. */
const CONSTANTS = ["scipy/stats/_sobol_direction_numbers.npz", "matplotlib/mpl-data/{fonts,stylelib}/**"];

/**
 * An adopted base layer is a copy of the environment's packages, without their data files and without what only a harness
 * may import. A further layer that the environment stands in for is empty.
 */
export async function copyEnvironment(ctx: Context, plan: Plan, python: Python): Promise<void> {
  const { adoption, manifest, parent, path } = plan;
  mkdirSync(path);
  if (parent || !adoption) return;
  ctx.report({ label: `Copying the packages of ${adoption.prefix}` });
  await cp(adoption.sitePackages, path, {
    recursive: true,
    dereference: true,
    mode: constants.COPYFILE_FICLONE,
    filter: (file) => !ctx.signal.aborted && basename(file) !== "__pycache__" && existsSync(file),
  });
  ctx.signal.throwIfAborted();
  removeFiles(path, manifest);
  removeFiles(path, { remove: DATA.remove, keep: [...DATA.keep, ...CONSTANTS] });
  const withheld = layerNames(ctx.settings)
    .filter(isBuiltIn)
    .flatMap((name) => layerManifest(ctx.settings, name).withheld);
  for (const { entry, name } of distributionsIn(path).filter((one) => withheld.includes(one.name))) {
    for (const part of [entry, name.replaceAll("-", "_")]) rmSync(join(path, part), { recursive: true, force: true });
  }
  ctx.report({ label: "Compiling them" });
  // A file that does not compile fails when it is imported, with a better message.
  const argv = pythonArgv(python, ...compileAll(ctx, path));
  await runCommand({ argv, env: pythonEnvironment(python, []), cwd: dirname(path) }, { signal: ctx.signal });
}
