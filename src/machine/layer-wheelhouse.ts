import { constants, copyFileSync, existsSync, readFileSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "smol-toml";
import { z } from "zod";
import type { Context } from "../platform/context.ts";
import { requireWritable } from "../platform/disk.ts";
import { download, hashFile } from "../platform/download.ts";
import { Failure } from "../platform/errors.ts";
import { downloadFromPypi } from "../platform/pypi.ts";
import { sourcesOf } from "./layer-build.ts";
import { inWorkshop, layersFolder } from "./layer-folder.ts";
import { lockOf } from "./layer-manifest.ts";
import { chainOf, type Plan } from "./layer-plan.ts";
import { ensurePython } from "./python-choice.ts";
import { openUv, type Uv, uvWheel } from "./uv.ts";
import { wheelsAtHand } from "./wheels.ts";

/** The part of a pylock.toml (PEP 751) that is read. uv lists only the wheels that fit the interpreter. */
const Wheel = z.object({
  url: z.string().optional(),
  path: z.string().optional(),
  size: z.number().optional(),
  hashes: z.object({ sha256: z.string().optional() }).default({}),
});
const Pylock = z.object({ packages: z.array(z.object({ name: z.string(), wheels: z.array(Wheel) })).default([]) });

interface Source {
  lock: string;
  page?: string;
  options: string[];
}

/** Adds uv, and the wheels of the layer and those below it, each with a hash of its lock. Gives their file names. */
export async function fetchWheels(ctx: Context, top: Plan, folder: string): Promise<string[]> {
  requireWritable(folder);
  const python = await ensurePython(ctx, top.python);
  const sources = chainOf(top)
    .filter(({ adoption }) => !adoption)
    .flatMap((plan): Source[] => [
      { lock: plan.manifest.requirements, options: [] },
      ...(plan.build ? [{ lock: lockOf(plan.manifest, plan.build), ...sourcesOf(ctx, plan, plan.build) }] : []),
    ]);
  const names = [copyInto(folder, await uvWheel(ctx))];
  for (const source of sources) {
    const locked = readFileSync(source.lock, "utf8");
    const packages = await inWorkshop(ctx, layersFolder(ctx.settings), async (workshop) =>
      listWheels(await openUv(ctx, python, workshop), source, join(workshop, "pylock.toml")),
    );
    for (const { name, wheels } of packages) {
      const wheel = wheels.find(({ hashes }) => !hashes.sha256 || locked.includes(hashes.sha256));
      const path = wheel && (await fetchWheel(ctx, name, wheel, source, folder));
      if (!path || !locked.includes(await hashFile(path, ctx.signal))) {
        throw new Failure(
          `The wheel of ${name} that is on offer has none of the hashes in ${source.lock}.`,
          "A mirror or a folder of wheels holds another file under that name. Remove it there.",
        );
      }
      names.push(copyInto(folder, path));
    }
  }
  return names;
}

async function listWheels(
  uv: Uv,
  { lock, options }: Source,
  output: string,
): Promise<z.infer<typeof Pylock>["packages"]> {
  const problem = await uv("compile", [lock, "--quiet", "--no-deps", "--output-file", output, ...options]);
  if (problem === null) return Pylock.parse(parse(readFileSync(output, "utf8"))).packages;
  throw new Failure(
    `The wheels of ${lock} could not be found:\n${problem}`,
    "Check the network. Behind a mirror, set PIP_INDEX_URL, and SSL_CERT_FILE if it has its own certificate.",
  );
}

async function fetchWheel(
  ctx: Context,
  project: string,
  { url, path = "", size: bytes, hashes: { sha256 } }: z.infer<typeof Wheel>,
  { page }: Source,
  folder: string,
): Promise<string> {
  const filename = basename(url ? decodeURIComponent(new URL(url).pathname) : path);
  const atHand = existsSync(join(folder, filename)) ? join(folder, filename) : wheelsAtHand(ctx.settings).get(filename);
  if (atHand || !url) return atHand ?? path;
  if (sha256 && !page) return downloadFromPypi(ctx, { project, filename, sha256, bytes, label: filename });
  const kept = join(ctx.settings.cache, "downloads", "wheels", filename);
  await download(ctx, { url, path: kept, sha256, bytes, label: filename });
  return kept;
}

function copyInto(folder: string, wheel: string): string {
  const path = join(folder, basename(wheel));
  if (path !== wheel) {
    copyFileSync(wheel, `${path}.part`, constants.COPYFILE_FICLONE);
    renameSync(`${path}.part`, path);
  }
  return basename(wheel);
}
