import fs, { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import git from "isomorphic-git";
import { Failure } from "../../platform/errors.ts";
import { writeAtomic } from "../../platform/files.ts";
import { measure, pathsIn } from "./leftover.ts";
import { inPackOrder, type Loose, loosePaths, packOf } from "./pack.ts";

/** Fewer are not worth another pack. */
const LEAST_OBJECTS = 20;
/** Indexing holds a pack's objects in memory. */
const BATCH_BYTES = 256 * 2 ** 20;
const DRAFT = ".git/packing.part";
const BLOCK_BYTES = 4096;

/**
 * Moves a workspace's loose objects into packs, and gives the bytes that this frees. At every moment each object is
 * loose, packed or both, so neither a kill nor a reader finds one missing.
 */
export async function packHistory(workspace: string, dryRun: boolean, signal: AbortSignal): Promise<number> {
  const paths = loosePaths(workspace);
  if (paths.length < LEAST_OBJECTS) return 0;
  let freed = 0;
  for (const batch of batchesOf(inPackOrder(paths))) {
    signal.throwIfAborted();
    const pack = packOf(batch);
    const indexBytes = 1072 + 28 * batch.length;
    freed +=
      batch.reduce((sum, { path }) => sum + measure(path).bytes, 0) - inBlocks(pack.length) - inBlocks(indexBytes);
    if (dryRun) continue;
    await install(workspace, pack, batch);
    for (const { path } of batch) rmSync(path, { force: true });
  }
  for (const fan of new Set(paths.map((path) => dirname(path)))) {
    if (!dryRun && pathsIn(fan).length > 0) continue;
    freed += fs.lstatSync(fan).blocks * 512;
    if (!dryRun) rmdirSync(fan);
  }
  return Math.max(0, freed);
}

function batchesOf(objects: Loose[]): Loose[][] {
  let total = 0;
  const batchOf = ({ size }: Loose): number => {
    total += size;
    return Math.floor(total / BATCH_BYTES);
  };
  return [...Map.groupBy(objects, batchOf).values()];
}

/** Indexing hashes what each entry unpacks to, so the names that it finds prove the pack. */
async function install(dir: string, pack: Buffer, objects: Loose[]): Promise<void> {
  const name = `pack-${pack.toString("hex", pack.length - 20)}`;
  const [draft, packs] = [join(dir, DRAFT), join(dir, ".git/objects/pack")];
  rmSync(draft, { recursive: true, force: true });
  try {
    writeAtomic(join(draft, `${name}.pack`), pack);
    const found = new Set((await git.indexPack({ fs, dir, filepath: `${DRAFT}/${name}.pack` })).oids);
    const lost = objects.find(({ oid }) => !found.has(oid));
    if (lost) {
      const remedy = "Its history was left as it was. This is a fault in the program: report it.";
      throw new Failure(`The new pack for ${dir} lacks the object ${lost.oid}.`, remedy);
    }
    flush(join(draft, `${name}.idx`));
    mkdirSync(packs, { recursive: true });
    // A pack counts once its index is there.
    for (const file of [`${name}.pack`, `${name}.idx`]) renameSync(join(draft, file), join(packs, file));
    flush(packs);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

function flush(path: string): void {
  const file = openSync(path, "r");
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

function inBlocks(bytes: number): number {
  return Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;
}
