import { existsSync, mkdirSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { loadCatalogue } from "../inference/catalogue.ts";
import { addedDataset, addedNames } from "../lab/datasets-added.ts";
import { acceptLayer } from "../machine/layer-carry.ts";
import { acceptOwnPython, ownPython } from "../machine/own-python.ts";
import type { Context } from "../platform/context.ts";
import { Failure } from "../platform/errors.ts";
import { checkLibrary } from "./library.ts";
import { BadBundle, LIBRARY_FILE, type Part, quoted, USE_ITS_EXECUTABLE } from "./manifest.ts";
import { type Folders, realPath } from "./place.ts";
import { withFolder } from "./stage.ts";

/** Whatever could fail while the parts are merged, or in a study afterwards, fails here, while all is still in the stage. */
export async function acceptStaged(ctx: Context, parts: Part[], staged: Folders): Promise<void> {
  for (const { kind, root } of parts) {
    if (kind === "library") await checkLibrary(join(realPath(staged, root), LIBRARY_FILE));
    if (kind === "catalogue") for (const { home } of [staged, ctx.settings]) loadCatalogue({ ...ctx.settings, home });
  }
  const hashes = new Map(
    parts.flatMap(({ kind, files }) => (kind === "data" ? files.map((file) => [file.path, file.sha256]) : [])),
  );
  for (const name of addedNames(staged.home)) {
    const hash = addedDataset(staged.home, name)?.hash;
    if (!hash || hashes.get(`${hash}.json`) !== hash) throw new BadBundle(`it lacks the data of ${quoted(name)}`);
  }
  const isNew = ({ kind, root }: Part) =>
    ["python", "layer"].includes(kind) && !existsSync(realPath(ctx.settings, root));
  await tryLayers(ctx, parts.filter(isNew), staged).catch((error: unknown) => {
    if (!(error instanceof Failure) || error instanceof BadBundle || ctx.signal.aborted) throw error;
    throw new Failure(error.message, `Nothing was installed. ${error.remedy}`, { cause: error });
  });
}

/** In a home and a cache of their own, which link to what this machine has already. */
async function tryLayers(ctx: Context, parts: Part[], staged: Folders): Promise<void> {
  if (parts.length === 0) return;
  const own = join(staged.cache, "trial");
  const trial = { ...ctx, settings: { ...ctx.settings, home: own, cache: own, offline: true, wheelhouse: undefined } };
  for (const { home } of [staged, ctx.settings]) linkAll(join(home, "env-layers"), join(own, "env-layers"));
  for (const shelf of ["python", "layers"]) linkAll(join(ctx.settings.cache, shelf), join(own, shelf));
  for (const { kind, root } of parts) {
    const copy = realPath(staged, root);
    mkdirSync(copy, { recursive: true });
    if (kind === "layer") await acceptLayer(trial, basename(root), copy);
    else if (basename(root) === ownPython(ctx.settings).name) await acceptOwnPython(trial, copy);
    else throw new BadBundle("it holds another Python than this version of research uses", USE_ITS_EXECUTABLE);
  }
  for (const { root } of parts) renameSync(realPath(trial.settings, root), realPath(staged, root));
}

function linkAll(from: string, to: string): void {
  for (const name of existsSync(from) ? readdirSync(from) : []) {
    if (!name.startsWith(".") && !existsSync(join(to, name))) symlinkSync(join(from, name), withFolder(join(to, name)));
  }
}
