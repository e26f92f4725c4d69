import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { stringify } from "smol-toml";
import { z } from "zod";
import { addedDataset, addedNames, ownTablePath, recordAdded } from "../lab/datasets-added.ts";
import { labSkillsFolder } from "../lab/skills.ts";
import { readLibrary } from "../lab/skills-file.ts";
import type { Context } from "../platform/context.ts";
import { hashFile, sizeOf } from "../platform/download.ts";
import { writeAtomic } from "../platform/files.ts";
import { sha256 } from "../platform/hash.ts";
import type { Settings } from "../platform/settings.ts";
import { mergeLibrary } from "./library.ts";
import { type File, type Kind, LIBRARY_FILE, type Part } from "./manifest.ts";
import { withFolder } from "./stage.ts";

export type Folders = Pick<Settings, "home" | "cache">;

export interface Placed {
  /** `kept`: this machine has something else of that name, which stays. */
  status: "installed" | "present" | "kept";
  note?: string;
}

interface Move {
  ctx: Context;
  part: Part;
  staged: Folders;
  /** Where to leave the bundle's copy of something that is `kept`. */
  aside: string;
}

/** A download counts as finished once its receipt is there. */
const RECEIPT = /^(model|weights)\.json$/;
const WHOLE: Kind[] = ["python", "layer"];

/** The real path of a member of the archive, or of a part's root. */
export function realPath(folders: Folders, member: string): string {
  const [top, ...rest] = member.split("/");
  return join(top === "home" ? folders.home : folders.cache, ...rest);
}

/** The files of a part of the cache that this machine lacks. A part of the home is always unpacked, to be merged. */
export function filesToUnpack(settings: Settings, part: Part): File[] {
  if (part.kind === "program") return [];
  if (part.root.startsWith("home/")) return part.files;
  const folder = realPath(settings, part.root);
  if (WHOLE.includes(part.kind)) return existsSync(folder) ? [] : part.files;
  if (isOtherRevision(settings, part)) return [];
  return part.files.filter(({ path, bytes }) => sizeOf(join(folder, path)) !== bytes);
}

function isOtherRevision(settings: Settings, { root, files }: Part): boolean {
  const receipt = files.find(({ path }) => RECEIPT.test(path));
  const path = receipt && join(realPath(settings, root), receipt.path);
  return path !== undefined && existsSync(path) && sha256(readFileSync(path)) !== receipt?.sha256;
}

export async function place(move: Move): Promise<Placed> {
  const { ctx, part, staged } = move;
  const [from, to] = [realPath(staged, part.root), realPath(ctx.settings, part.root)];
  if (WHOLE.includes(part.kind)) return existsSync(to) ? { status: "present" } : moveFolder(from, to);
  if (part.root.startsWith("cache/")) {
    if (!isOtherRevision(ctx.settings, part)) return moveFiles(move, filesToUnpack(ctx.settings, part));
    return { status: "kept", note: "The cache holds another revision. `research models rm` makes room for this one." };
  }
  switch (part.kind) {
    case "abilities":
      return moveFiles(
        move,
        part.files.filter(({ path }) => !existsSync(join(to, path))),
      );
    case "library": {
      const { added, updated, skipped, warnings } = await mergeLibrary(ctx, join(from, LIBRARY_FILE));
      const remarks = [...warnings.slice(0, 5).map(({ warning }) => warning), skipped > 0 ? `${skipped} skipped.` : ""];
      const note = [`${added} new, ${updated} filled in.`, ...remarks].join(" ").trim();
      return { status: added + updated > 0 ? "installed" : "present", note };
    }
    case "data":
      return mergeData(move);
    case "catalogue":
      return mergeCatalogue(move, join(from, "catalogue.toml"), join(to, "catalogue.toml"));
    case "skill": {
      const own = readLibrary(labSkillsFolder(ctx.settings)).flatMap((reading) => (reading.ok ? [reading.skill] : []));
      return mergeFolder(move, own.findLast(({ name }) => name === basename(to))?.path ?? to);
    }
    default:
      return mergeFolder(move, to);
  }
}

function moveFolder(from: string, to: string): Placed {
  mkdirSync(from, { recursive: true });
  renameSync(from, withFolder(to));
  return { status: "installed" };
}

function moveFiles({ ctx, part, staged }: Move, files: File[]): Placed {
  for (const { path } of files.toSorted((a, b) => Number(RECEIPT.test(a.path)) - Number(RECEIPT.test(b.path)))) {
    renameSync(join(realPath(staged, part.root), path), withFolder(join(realPath(ctx.settings, part.root), path)));
  }
  return { status: files.length > 0 ? "installed" : "present" };
}

async function mergeFolder(move: Move, to: string): Promise<Placed> {
  const { ctx, part, staged } = move;
  if (!lstatSync(to, { throwIfNoEntry: false })) return moveFolder(realPath(staged, part.root), to);
  for (const { path, bytes, sha256: hash } of part.files) {
    const own = join(to, path);
    if (sizeOf(own) !== bytes || (await hashFile(own, ctx.signal)) !== hash) return setAside(move);
  }
  return { status: "present" };
}

function setAside({ part, staged, aside }: Move, name = ""): Placed {
  const to = join(realPath({ home: aside, cache: aside }, part.root), name);
  if (!existsSync(to)) renameSync(join(realPath(staged, part.root), name), withFolder(to));
  return { status: "kept", note: `Yours differs, and stays. The bundle's is in ${to}.` };
}

/** Other data of the same name stays, and the bundle's gets a longer name. */
async function mergeData({ ctx, staged }: Move): Promise<Placed> {
  const { home } = ctx.settings;
  const notes: string[] = [];
  let status: Placed["status"] = "present";
  for (const dataset of addedNames(staged.home).flatMap((name) => addedDataset(staged.home, name) ?? [])) {
    const table = ownTablePath(home, dataset.hash);
    const intact = existsSync(table) && (await hashFile(table, ctx.signal)) === dataset.hash;
    if (!intact) renameSync(dataset.path, withFolder(table));
    rmSync(dataset.path, { force: true });
    const taken = (addedDataset(home, dataset.name)?.hash ?? dataset.hash) !== dataset.hash;
    const name = taken ? `${dataset.name.slice(0, 31)}-${dataset.hash.slice(0, 8)}` : dataset.name;
    if (taken) notes.push(`Other data is called ${dataset.name}, so the bundle's is ${name}.`);
    if (!intact) status = "installed";
    if (addedDataset(home, name)) continue;
    recordAdded(home, { ...dataset, name });
    status = "installed";
  }
  return { status, note: notes.join(" ") || undefined };
}

const Catalogue = z.object({ models: z.array(z.looseObject({ name: z.string() })) });
const modelsIn = (text: string) => Catalogue.parse(Bun.TOML.parse(text)).models;

/** New entries are appended, so that the lab's own keep their order and their comments. */
function mergeCatalogue(move: Move, from: string, to: string): Placed {
  if (!existsSync(to)) return moveFiles(move, move.part.files);
  const text = readFileSync(to, "utf8");
  const own = new Map(modelsIn(text).map((entry) => [entry.name.toLowerCase(), entry]));
  const brought = modelsIn(readFileSync(from, "utf8"));
  const models = brought.filter(({ name }) => !own.has(name.toLowerCase()));
  // An array that was written inline cannot be added to.
  if (models.length > 0 && /^\s*models\s*=/m.test(text)) return setAside(move, basename(to));
  if (models.length > 0) writeAtomic(to, `${text.trimEnd()}\n\n${stringify({ models }).trim()}\n`);
  const differs = brought.some((entry) => !Bun.deepEquals(entry, own.get(entry.name.toLowerCase()) ?? entry));
  return differs ? setAside(move, basename(to)) : { status: models.length > 0 ? "installed" : "present" };
}
