import { createHash, randomUUID } from "node:crypto";
import { closeSync, fsyncSync, openSync, readSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { pack as openPack, type Pack } from "tar-stream";
import type { Context } from "../platform/context.ts";
import { Failure } from "../platform/errors.ts";
import { sha256 } from "../platform/hash.ts";
import { codeOf } from "../platform/system-errors.ts";
import { bytesOf, CHECKSUM_FILE, layoutProblem, MANIFEST_FILE, type Manifest, memberName } from "./manifest.ts";
import { CHUNK_BYTES, meter } from "./meter.ts";
import type { Source, SourceFile } from "./source.ts";

/** A header, padding, a header for a long name, and a line of the manifest. */
const OVERHEAD_BYTES = 2048;

export function archiveBytes(sources: Source[]): number {
  return sources.reduce(
    (sum, { files, links }) => sum + bytesOf(files) + OVERHEAD_BYTES * (files.length + links.length),
    0,
  );
}

/** The file appears whole or not at all. The manifest comes first, so each source is read twice. Gives the fingerprint. */
export async function writeArchive(
  ctx: Context,
  path: string,
  head: Omit<Manifest, "parts">,
  sources: Source[],
): Promise<string> {
  const manifest = { ...head, parts: await hashed(ctx, sources) };
  const problem = layoutProblem(manifest);
  if (problem)
    throw new Failure(`The bundle cannot be made: ${problem}.`, "Rename that, or leave it out with --without.");
  const text = `${JSON.stringify(manifest)}\n`;
  const draft = `${path}.${randomUUID().slice(0, 8)}.part`;
  const file = openSync(draft, "wx");
  const pack = openPack();
  try {
    const mtime = new Date(head.created);
    pack.entry({ name: MANIFEST_FILE, mtime }, text);
    pack.entry({ name: CHECKSUM_FILE, mtime }, `${sha256(text)}  ${MANIFEST_FILE}\n`);
    void fill(ctx, pack, manifest, sources).catch((error) => pack.destroy(error));
    for await (const chunk of pack) writeFileSync(file, chunk as Uint8Array);
    fsyncSync(file);
    renameSync(draft, path);
    return sha256(text);
  } catch (cause) {
    if (codeOf(cause) !== "EFBIG") throw cause;
    const remedy = "FAT32 holds 4 GB in a file. Write the bundle to another disk, and cut it into pieces with `split`.";
    throw new Failure(`${path} is larger than its file system allows.`, remedy, { cause });
  } finally {
    closeSync(file);
    rmSync(draft, { force: true });
  }
}

async function hashed(ctx: Context, sources: Source[]): Promise<Manifest["parts"]> {
  const advance = meter(ctx, "Hashing the bundle's files", bytesOf(sources.flatMap(({ files }) => files)));
  const parts: Manifest["parts"] = [];
  for (const source of sources) {
    const files = [];
    for (const { from, ...file } of source.files) {
      files.push({ ...file, sha256: await readThrough({ from, ...file }, (chunk) => advance(chunk.length)) });
    }
    parts.push({ ...source, files });
  }
  return parts;
}

async function fill(ctx: Context, pack: Pack, { parts, created }: Manifest, sources: Source[]): Promise<void> {
  const advance = meter(ctx, "Writing the bundle", bytesOf(sources.flatMap(({ files }) => files)));
  for (const [index, source] of sources.entries()) {
    for (const [place, file] of source.files.entries()) {
      // Python trusts its bytecode only while a source file keeps its time.
      const { mtime } = statSync(file.from);
      const mode = file.executable ? 0o755 : 0o644;
      const failed = Promise.withResolvers<Error | null | undefined>();
      const sink = pack.entry({ name: memberName(source, file.path), size: file.bytes, mode, mtime }, failed.resolve);
      sink.on("error", failed.resolve);
      const hash = await readThrough(file, async (chunk) => {
        if (sink.destroyed) throw await failed.promise;
        if (!sink.write(chunk)) await drained(sink);
        await advance(chunk.length);
      });
      if (hash !== parts[index]?.files[place]?.sha256) throw changed(file);
      sink.end(null);
      const error = await failed.promise;
      if (error) throw error;
    }
    for (const { path, target } of source.links) {
      const header = { name: memberName(source, path), linkname: target, mode: 0o777, mtime: new Date(created) };
      await new Promise((resolve) => pack.entry({ ...header, type: "symlink" }, resolve));
    }
  }
  pack.finalize();
}

function drained(sink: ReturnType<Pack["entry"]>): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      sink.off("drain", done).off("close", done);
      resolve();
    };
    sink.on("drain", done).on("close", done);
  });
}

/** Gives the file's hash. */
async function readThrough(file: SourceFile, take: (chunk: Uint8Array) => Promise<void>): Promise<string> {
  const hash = createHash("sha256");
  const handle = openSync(file.from, "r");
  try {
    for (let left = file.bytes; left > 0; ) {
      const buffer = Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES));
      const chunk = buffer.subarray(0, readSync(handle, buffer));
      if (chunk.length === 0) throw changed(file);
      hash.update(chunk);
      left -= chunk.length;
      await take(chunk);
    }
    if (readSync(handle, Buffer.alloc(1)) > 0) throw changed(file);
  } finally {
    closeSync(handle);
  }
  return hash.digest("hex");
}

function changed({ from }: SourceFile): Failure {
  return new Failure(`${from} changed while the bundle was being written.`, "Run the command again.");
}
