import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import type { Context } from "../platform/context.ts";
import { requireSpace } from "../platform/disk.ts";
import { prettyJson, writeAtomic } from "../platform/files.ts";
import { withLock } from "../platform/lock.ts";
import { acceptStaged } from "./accept.ts";
import type { Recorded } from "./config.ts";
import { BadBundle, bytesOf, type File, type Kind, memberName, type Part } from "./manifest.ts";
import { type Folders, filesToUnpack, type Placed, place, realPath } from "./place.ts";
import { type Archive, withArchive } from "./read.ts";
import { resourcesHash } from "./resources.ts";
import { hasOwnModel, settle } from "./settle.ts";
import { flushDisk, inStage } from "./stage.ts";

const BLOCK_BYTES = 4096;

export interface ImportOptions {
  /** Reads and checks all, and installs nothing. */
  check: boolean;
  /** Merges it even if this home has imported it. */
  again: boolean;
  keepOnline: boolean;
  /** The start of the fingerprint that it must have. */
  expect?: string;
}

export interface Imported {
  outcome: "installed" | "unchanged" | "checked";
  fingerprint: string;
  parts: ({ kind: Kind; name: string; bytes: number } & Partial<Placed>)[];
  /** What was written into `config.toml`. */
  settings: Recorded;
  warnings: string[];
}

const rowOf = ({ kind, name, files }: Part) => ({ kind, name, bytes: bytesOf(files) });

export function importBundle(ctx: Context, input: Readable, options: ImportOptions): Promise<Imported> {
  const { settings } = ctx;
  return withArchive(ctx, input, async (archive) => {
    const { manifest, fingerprint } = archive;
    if (!fingerprint.startsWith(options.expect ?? "")) {
      throw new BadBundle(
        `its fingerprint is ${fingerprint}`,
        "Nothing was installed. It is not the bundle that you expect.",
      );
    }
    const untouched = { fingerprint, parts: manifest.parts.map(rowOf), settings: {}, warnings: [] };
    if (options.check) return archive.unpack(() => undefined).then(() => ({ outcome: "checked", ...untouched }));
    const record = join(settings.home, "bundles", fingerprint.slice(0, 16));
    const lacks = (part: Part): boolean => part.root.startsWith("cache/") && filesToUnpack(settings, part).length > 0;
    if (!options.again && existsSync(join(record, "import.json")) && !manifest.parts.some(lacks)) {
      return { outcome: "unchanged", ...untouched };
    }
    return inStage(settings.home, (home) =>
      inStage(settings.cache, async (cache) => {
        const staged = { home: join(home, "home"), cache: join(cache, "cache") };
        await unpack(ctx, archive, staged);
        await acceptStaged(ctx, manifest.parts, staged);
        for (const folder of [home, cache]) flushDisk(folder);
        return withLock(join(settings.home, "bundles", "lock"), ctx.signal, () =>
          install(ctx, archive, staged, record, options),
        );
      }),
    );
  });
}

async function unpack({ settings }: Context, archive: Archive, staged: Folders): Promise<void> {
  const lacking = new Map(archive.manifest.parts.map((part) => [part, filesToUnpack(settings, part)]));
  const [inHome = 0, inCache = 0] = ["home/", "cache/"].map((top) =>
    roomFor([...lacking].flatMap(([{ root }, files]) => (root.startsWith(top) ? files : []))),
  );
  const oneDisk = statSync(settings.home).dev === statSync(settings.cache).dev;
  requireSpace(settings.cache, inCache + (oneDisk ? inHome : 0), "the bundle");
  requireSpace(settings.home, inHome, "the bundle");
  const wanted = new Set(
    [...lacking].flatMap(([part, files]) =>
      files.length === 0 ? [] : [...files, ...part.links].map(({ path }) => memberName(part, path)),
    ),
  );
  await archive.unpack((member) => (wanted.has(member) ? realPath(staged, member) : undefined));
}

const roomFor = (files: File[]): number => bytesOf(files) + files.length * BLOCK_BYTES;

/** Each part appears whole. If this is interrupted, the same import finishes it. */
async function install(
  ctx: Context,
  { manifest, fingerprint }: Archive,
  staged: Folders,
  record: string,
  { keepOnline }: ImportOptions,
): Promise<Imported> {
  const warnings: string[] = [];
  if (manifest.program.resources !== resourcesHash()) {
    warnings.push(
      `Another build of research (${manifest.program.version}) made it, so this one may not find all its parts.`,
    );
  }
  const keepModel = manifest.model !== undefined && (await hasOwnModel(ctx));
  const parts: Imported["parts"] = [];
  for (const part of manifest.parts.filter(({ kind }) => kind !== "program")) {
    parts.push({ ...rowOf(part), ...(await place({ ctx, part, staged, aside: record })) });
  }
  const settings = settle(ctx, manifest, { keepOnline, keepModel }, (text) => warnings.push(text));
  const licences = manifest.parts.map(({ kind, name, licences }) => ({ kind, name, licences }));
  const receipt = {
    version: 1,
    fingerprint,
    created: manifest.created,
    imported: new Date().toISOString(),
    parts,
    licences,
  };
  writeAtomic(join(record, "import.json"), prettyJson(receipt));
  return { outcome: "installed", fingerprint, parts, settings, warnings };
}
