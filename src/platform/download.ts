import { createHash } from "node:crypto";
import { renameSync, rmSync, statSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { dirname } from "node:path";
import type { Context } from "./context.ts";
import { requireSpace, requireWritable } from "./disk.ts";
import { Failure, messageOf } from "./errors.ts";
import { withLock } from "./lock.ts";
import { overNetwork, Refused, request, requireSuccess, Unreachable, unreachable } from "./network.ts";
import { retrying, Transient } from "./retry.ts";
import { formatBytes } from "./units.ts";

export interface Download {
  url: string;
  path: string;
  /** What the user calls it, as in "Downloading LABEL". */
  label: string;
  sha256?: string;
  bytes?: number;
  headers?: Record<string, string>;
}

export { overNetwork, Refused, requireSuccess, Unreachable, unreachable };

const STALL_MS = 120_000;
const REPORT_EVERY_MS = 200;
const QUIET_BYTES = 20_000;
/** A larger file that is in place with its pinned size is not hashed again: it was verified on its way there. */
const REHASH_BYTES = 64 * 2 ** 20;

/** Puts a verified file at `path`. Until then the bytes gather in `path.part`, where a later call finds them. */
export async function download(ctx: Context, file: Download): Promise<{ sha256: string }> {
  const present = await digestIfPresent(file, ctx.signal);
  if (present) return { sha256: present };
  if (ctx.settings.offline) {
    throw new Unreachable(
      `Offline mode forbids downloading ${file.label}, which is not in the cache.`,
      `Run once without --offline, or copy it to ${file.path} from a machine that has it.`,
    );
  }
  requireWritable(dirname(file.path));
  return withLock(`${file.path}.lock`, ctx.signal, async () => ({
    sha256: (await digestIfPresent(file, ctx.signal)) ?? (await fetchVerified(ctx, file)),
  }));
}

export function sizeOf(path: string): number | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.size : undefined;
}

export async function hashFile(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of Bun.file(path).stream()) {
    signal.throwIfAborted();
    hash.update(chunk);
  }
  return hash.digest("hex");
}

async function digestIfPresent(file: Download, signal: AbortSignal): Promise<string | undefined> {
  const size = sizeOf(file.path);
  if (size === undefined || size !== (file.bytes ?? size)) return undefined;
  if (file.sha256 && file.bytes && size > REHASH_BYTES) return file.sha256;
  const digest = await hashFile(file.path, signal);
  return digest === (file.sha256 ?? digest) ? digest : undefined;
}

async function fetchVerified(ctx: Context, file: Download): Promise<string> {
  const part = `${file.path}.part`;
  const resumed = Boolean(sizeOf(part));
  await fetchAll(ctx, file, part);
  const digest = await hashFile(part, ctx.signal);
  const size = sizeOf(part);
  if (digest === (file.sha256 ?? digest) && size === (file.bytes ?? size)) {
    renameSync(part, file.path);
    return digest;
  }
  rmSync(part);
  if (resumed) return fetchVerified(ctx, file);
  const expected = file.sha256 ? `SHA-256 ${file.sha256}` : `${file.bytes} bytes`;
  throw new Failure(
    `The download of ${file.label} is damaged or changed: expected ${expected}, got ${size} bytes with SHA-256 ${digest}.`,
    "It was discarded. Run the command again; if this repeats, a proxy or mirror is serving a different file.",
  );
}

/** An attempt that got further than any before it does not count as a try, so a long download survives many drops. */
async function fetchAll(ctx: Context, file: Download, part: string): Promise<void> {
  let furthest = sizeOf(part) ?? 0;
  const attempt = async (): Promise<void> => {
    for (;;) {
      try {
        return await fetchRest(ctx, file, part);
      } catch (error) {
        const size = sizeOf(part) ?? 0;
        if (!(error instanceof Transient) || size <= furthest || ctx.signal.aborted) throw error;
        furthest = size;
      }
    }
  };
  await retrying(ctx, attempt, (cause) => unreachable(file.label, file.url, cause));
}

async function fetchRest(ctx: Context, file: Download, part: string): Promise<void> {
  // Without a hash, nothing would show that the two halves came from the same file.
  const held = file.sha256 ? (sizeOf(part) ?? 0) : 0;
  if (file.bytes !== undefined && held >= file.bytes && held > 0) return;
  const connection = new AbortController();
  const stall = setTimeout(() => connection.abort(new Error(`no data for ${STALL_MS / 1000} s`)), STALL_MS);
  try {
    const headers = { ...file.headers, "accept-encoding": "identity", ...(held ? { range: `bytes=${held}-` } : {}) };
    const signal = AbortSignal.any([ctx.signal, connection.signal]);
    const response = await request(file.url, { headers, signal });
    if (held && response.status === 416) return;
    requireSuccess(response, file.label, file.url);
    await save(ctx, file, { response, part, start: response.status === 206 ? held : 0, stall });
  } finally {
    clearTimeout(stall);
    connection.abort();
  }
}

interface Transfer {
  response: Response;
  part: string;
  start: number;
  stall: NodeJS.Timeout;
}

async function save(ctx: Context, file: Download, { response, part, start, stall }: Transfer): Promise<void> {
  const length = response.headers.has("content-encoding") ? 0 : Number(response.headers.get("content-length"));
  const total = file.bytes ?? (length ? start + length : undefined);
  if (total) requireSpace(dirname(part), total - start, file.label);
  const label = `Downloading ${file.label}`;
  let done = start;
  let reported = Date.now();
  const report = () => total && total > QUIET_BYTES && ctx.report({ label, count: { done, total, unit: "bytes" } });
  if (total) report();
  else ctx.report({ label });
  const reader = response.body?.getReader();
  const output = await open(part, start ? "a" : "w");
  try {
    while (reader && done <= (file.bytes ?? done)) {
      const { value } = await overNetwork(reader.read());
      if (!value) break;
      await append(output, value, file);
      stall.refresh();
      done += value.length;
      if (Date.now() - reported < REPORT_EVERY_MS || done === total) continue;
      reported = Date.now();
      report();
    }
    await output.sync();
  } finally {
    await output.close();
  }
  if (total && done < total) throw new Transient("the connection closed early");
  report();
}

async function append(output: FileHandle, chunk: Uint8Array, file: Download): Promise<void> {
  try {
    await output.appendFile(chunk);
  } catch (cause) {
    throw new Failure(
      `Could not save ${file.label} in ${dirname(file.path)}: ${messageOf(cause)}.`,
      `Free ${file.bytes ? formatBytes(file.bytes) : "some space"} there, or set RESEARCH_CACHE to a larger disk, and run the command again.`,
      { cause },
    );
  }
}
