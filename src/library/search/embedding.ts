import { SQLiteError } from "bun:sqlite";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { embedderDownloadBytes, openEmbedder, type TextEmbedder } from "../../inference/embedder.ts";
import { hubOffline } from "../../inference/hub.ts";
import type { Context } from "../../platform/context.ts";
import { Failure } from "../../platform/errors.ts";
import { isLocked, tryLock } from "../../platform/lock.ts";
import { selfCommand } from "../../platform/self.ts";
import type { Settings } from "../../platform/settings.ts";
import { type Library, openLibrary } from "../library.ts";
import { readStarter } from "../starter.ts";
import { isDamage, textOf, VectorStore, vectorFolder, workIds } from "./vector-store.ts";

export const BATCH = 64;
const WAIT_MS = 500;

export interface EmbeddingStatus {
  embedded: number;
  total: number;
  /** Some process is embedding this library now. */
  running: boolean;
  /** Why the last run in the background stopped short. */
  failure?: string;
}

export const lockPath = (settings: Settings): string => join(vectorFolder(settings), "lock");
export const failurePath = (settings: Settings): string => join(vectorFolder(settings), "failure.txt");

export function embeddingStatus({ settings }: Pick<Context, "settings">, library: Library): EmbeddingStatus {
  using store = VectorStore.open(settings, library);
  const { total, pending } = compare(library, store);
  const failure = pending.length > 0 ? lastFailure(settings) : undefined;
  return { embedded: total - pending.length, total, running: isRunning(settings), ...(failure && { failure }) };
}

/** Returns when every work has a vector. While another process is embedding, it waits and shows that one's progress. */
export async function embedLibrary(ctx: Context, library: Library): Promise<void> {
  for (;;) {
    ctx.signal.throwIfAborted();
    if (await embedIfFree(ctx, library)) return;
    const { embedded, total } = embeddingStatus(ctx, library);
    reportProgress(ctx, embedded, total);
    await Bun.sleep(WAIT_MS);
  }
}

/**
 * Has a low-priority process, which outlives this one, embed what is left. Says whether one is now at work:
 * none is when nothing is left, or when the model is missing and may not be downloaded.
 */
export function embedInBackground({ settings }: Pick<Context, "settings">, open?: Library): boolean {
  if (isRunning(settings)) return true;
  if (hubOffline(settings) && embedderDownloadBytes(settings) > 0) return false;
  const library = open ?? openLibrary(settings);
  try {
    const { embedded, total } = embeddingStatus({ settings }, library);
    if (embedded === total) return false;
  } finally {
    if (!open) library.close();
  }
  const { home, cache, offline, cores } = settings;
  const child = Bun.spawn(selfCommand(["__worker", "library", JSON.stringify({ home, cache, offline, cores })]), {
    // It holds on to neither the terminal, a pipe nor the current folder.
    stdio: ["ignore", "ignore", "ignore"],
    cwd: "/",
    env: process.env,
    detached: true,
  });
  child.unref();
  return true;
}

/** False, with nothing done, when another process holds the lock. */
export async function embedIfFree(ctx: Context, library: Library): Promise<boolean> {
  const lock = tryLock(lockPath(ctx.settings));
  if (!lock) return false;
  try {
    rmSync(failurePath(ctx.settings), { force: true });
    using store = openForWriting(ctx.settings, library);
    while (await embedPending(ctx, library, store));
    return true;
  } catch (cause) {
    if (!(cause instanceof SQLiteError)) throw cause;
    const remedy = `Check the free disk space and the permissions of ${vectorFolder(ctx.settings)}, and try again.`;
    throw new Failure(`Cannot embed the library: ${cause.message}.`, remedy, { cause });
  } finally {
    lock.release();
  }
}

export function isRunning(settings: Settings): boolean {
  return isLocked(lockPath(settings));
}

export function lastFailure(settings: Settings): string | undefined {
  return existsSync(failurePath(settings)) ? readFileSync(failurePath(settings), "utf8").trim() : undefined;
}

function openForWriting(settings: Settings, library: Library): VectorStore {
  const store = VectorStore.open(settings, library);
  if (store?.isIntact()) return store;
  store?.[Symbol.dispose]();
  return VectorStore.create(settings, library);
}

/** One pass over the library as it is now. Says whether there was anything to embed. */
async function embedPending(ctx: Context, library: Library, store: VectorStore): Promise<boolean> {
  const { total, pending, gone } = compare(library, store);
  store.remove(gone);
  if (pending.length === 0) return false;
  const shipped = new Set(readStarter().works.map(textOf));
  const embedder = await openEmbedder(ctx);
  try {
    for (let start = 0; start < pending.length; start += BATCH) {
      const batch = pending.slice(start, start + BATCH).flatMap((id) => {
        const work = library.byId(id);
        return work ? [{ id, text: textOf(work) }] : [];
      });
      const vectors = await vectorsOf(
        embedder,
        batch.map(({ text }) => text),
        shipped,
      );
      store.add(batch.map((row, index) => ({ ...row, vector: vectors[index] as Float32Array })));
      reportProgress(ctx, Math.min(total, total - pending.length + start + BATCH), total);
    }
  } finally {
    await embedder.close();
  }
  return true;
}

/** The shipped texts are the same in every home, so their vectors are kept in the cache. The lab's own stay out of it. */
async function vectorsOf(embedder: TextEmbedder, texts: string[], shipped: Set<string>): Promise<Float32Array[]> {
  const common = texts.filter((text) => shipped.has(text));
  // A cache that cannot be read or written only costs time, and any other failure comes again below.
  const cached = await embedder.embed(common).catch(() => []);
  const vectors = new Map(cached.map((vector, index) => [common[index], vector]));
  const rest = texts.filter((text) => !vectors.has(text));
  const computed = rest.length > 0 ? await embedder.embedUncached(rest) : [];
  for (const [index, vector] of computed.entries()) vectors.set(rest[index], vector);
  return texts.map((text) => vectors.get(text) as Float32Array);
}

function compare(library: Library, store?: VectorStore): { total: number; pending: number[]; gone: number[] } {
  const [wanted, held] = [new Set(workIds(library)), new Set(heldBy(store))];
  return { total: wanted.size, pending: [...wanted.difference(held)], gone: [...held.difference(wanted)] };
}

function heldBy(store?: VectorStore): number[] {
  try {
    return store?.ids() ?? [];
  } catch (error) {
    if (isDamage(error)) return [];
    throw error;
  }
}

function reportProgress(ctx: Context, done: number, total: number): void {
  ctx.report({ label: "Embedding the library", count: { done, total, unit: "items" } });
}
