import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Context } from "../platform/context.ts";
import { requireSpace, requireWritable } from "../platform/disk.ts";
import { sizeOf } from "../platform/download.ts";
import { BadInput, Failure, messageOf } from "../platform/errors.ts";
import { prettyJson, writeAtomic } from "../platform/files.ts";
import { tryLock, withLock } from "../platform/lock.ts";
import type { Settings } from "../platform/settings.ts";
import { CONFIG_FILES, convert, requireConvertible, WEIGHTS_FILE } from "./convert.ts";
import { fetchSnapshot, missingBytes, Snapshot } from "./hub.ts";

/** Written last, so that it marks a finished pull. It pins what the catalogue left open. */
const Receipt = z.object({ version: z.literal(1), name: z.string(), snapshot: Snapshot, files: z.array(z.string()) });
const RECEIPT_FILE = "model.json";
const CONVERTED_FILE = "model-Q8_0.gguf";

export interface Pulled {
  name: string;
  snapshot: Snapshot;
  /** The GGUF file or its first shard, or the ONNX graph. */
  path: string;
  bytes: number;
}

export function modelFolder(settings: Settings, name: string): string {
  return join(settings.cache, "models", name.toLowerCase().replace(/[^\w.-]/g, "--"));
}

export function findPulled(settings: Settings, name: string): Pulled | undefined {
  return readPulled(modelFolder(settings, name));
}

export function listPulled(settings: Settings): Pulled[] {
  const root = join(settings.cache, "models");
  const folders = existsSync(root) ? readdirSync(root).sort() : [];
  return folders.flatMap((folder) => (folder.endsWith(".lock") ? [] : (readPulled(join(root, folder)) ?? [])));
}

/** Downloads the snapshot, and converts it if it is safetensors. */
export async function pullModel(ctx: Context, name: string, snapshot: Snapshot): Promise<Pulled> {
  const folder = modelFolder(ctx.settings, name);
  requireWritable(folder);
  return withLock(`${folder}.lock`, ctx.signal, async () => {
    const finished = readPulled(folder);
    if (finished) return finished;
    const fetchFiles = snapshot.files.some(({ path }) => path === WEIGHTS_FILE) ? fetchAndConvert : fetchAsItIs;
    const files = await fetchFiles(ctx, name, snapshot, folder);
    writeAtomic(join(folder, RECEIPT_FILE), prettyJson({ version: 1, name, snapshot, files }));
    return readPulled(folder) as Pulled;
  });
}

/** Removes an unfinished pull too. False if there was nothing. Files in Hugging Face's cache are only unlinked. */
export function removeModel(settings: Settings, name: string): boolean {
  return removeFolder(modelFolder(settings, name), name);
}

export function removeFolder(folder: string, name: string): boolean {
  if (!existsSync(folder)) return false;
  const lock = tryLock(`${folder}.lock`);
  if (!lock) throw new Failure(`Another process is pulling ${name}.`, "Stop it or let it finish, then try again.");
  try {
    rmSync(folder, { recursive: true });
  } finally {
    lock.release();
  }
  return true;
}

export function pullAgain(name: string): string {
  return `Run \`research models rm ${name}\`, then \`research models pull ${name}\`.`;
}

async function fetchAsItIs(ctx: Context, name: string, snapshot: Snapshot, folder: string): Promise<string[]> {
  await fetchSnapshot(ctx, snapshot, folder, name);
  return snapshot.files.map(({ path }) => path);
}

async function fetchAndConvert(ctx: Context, name: string, snapshot: Snapshot, folder: string): Promise<string[]> {
  const small = snapshot.files.filter(({ path }) => CONFIG_FILES.includes(path));
  await fetchSnapshot(ctx, { ...snapshot, files: small }, folder, name);
  await requireConvertible(folder, name);
  // Q8_0 takes a little over half the room of 16-bit weights, and both are on disk for a moment.
  const converted = snapshot.files.reduce((sum, file) => sum + file.bytes, 0) * 0.54;
  requireSpace(folder, missingBytes(snapshot, folder) + converted, name);
  await fetchSnapshot(ctx, snapshot, folder, name);
  await convert(ctx, folder, join(folder, CONVERTED_FILE), name);
  for (const { path } of snapshot.files) rmSync(join(folder, path));
  return [CONVERTED_FILE];
}

function readPulled(folder: string): Pulled | undefined {
  const path = join(folder, RECEIPT_FILE);
  if (!existsSync(path)) return undefined;
  const { name, snapshot, files } = readReceipt(Receipt, path, folder);
  const sizes = files.map((file) => sizeOf(join(folder, file)));
  if (!files[0] || !sizes.every((size) => size !== undefined)) return undefined;
  return { name, snapshot, path: join(folder, files[0]), bytes: sizes.reduce((sum, size) => sum + size, 0) };
}

export function readReceipt<T>(schema: z.ZodType<T>, path: string, folder: string): T {
  try {
    return schema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch (cause) {
    const problem = cause instanceof z.ZodError ? "it is damaged, or from another version" : messageOf(cause);
    throw new BadInput(`${path} cannot be read: ${problem}.`, `Delete ${folder} and pull the model again.`, { cause });
  }
}
