import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import type { Context } from "../platform/context.ts";
import { download, hashFile, overNetwork, Refused, requireSuccess, sizeOf, unreachable } from "../platform/download.ts";
import { BadInput } from "../platform/errors.ts";
import { request } from "../platform/network.ts";
import { retrying } from "../platform/retry.ts";
import type { Settings } from "../platform/settings.ts";

const Sha256 = z.string().regex(/^[0-9a-f]{64}$/);
const Revision = z.string().regex(/^[0-9a-f]{40}$/);
const FilePath = z.string().refine((path) => !path.split("/").includes(".."));

export const HubFile = z.object({ path: FilePath, bytes: z.int().nonnegative(), sha256: Sha256.optional() });
export type HubFile = z.infer<typeof HubFile>;

/** Files of one revision of a Hugging Face repository. */
export const Snapshot = z.object({ repo: z.string(), revision: Revision, files: z.array(HubFile) });
export type Snapshot = z.infer<typeof Snapshot>;

const Tree = z.array(
  z.object({ type: z.string(), path: FilePath, size: z.int(), lfs: z.object({ oid: Sha256 }).optional() }),
);
const LISTING_MS = 30_000;

export function hubOffline(settings: Settings): boolean {
  return settings.offline || /^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? "");
}

/** Every file of a revision, by default the newest. */
export async function listRepo(ctx: Context, repo: string, wanted = "main"): Promise<Snapshot> {
  const base = `${endpoint()}/api/models/${repo}`;
  const { sha: revision } = await getJson(ctx, `${base}/revision/${wanted}`, repo, z.object({ sha: Revision }));
  const tree = await getJson(ctx, `${base}/tree/${revision}?recursive=true`, repo, Tree);
  const files = tree.filter((entry) => entry.type === "file");
  return { repo, revision, files: files.map(({ path, size, lfs }) => ({ path, bytes: size, sha256: lfs?.oid })) };
}

/** What Hugging Face's own tools have cached of the repository. They name a large file's blob by its SHA-256. */
export function listSharedCache(repo: string): Snapshot | undefined {
  const head = join(sharedFolder(repo), "refs", "main");
  if (!existsSync(head)) return undefined;
  const revision = readFileSync(head, "utf8").trim();
  const cwd = join(sharedFolder(repo), "snapshots", revision);
  if (!existsSync(cwd)) return undefined;
  const files = [...new Bun.Glob("**").scanSync({ cwd, onlyFiles: false })].flatMap((path) => {
    const bytes = sizeOf(join(cwd, path));
    if (bytes === undefined) return [];
    return [{ path, bytes, sha256: Sha256.safeParse(basename(realpathSync(join(cwd, path)))).data }];
  });
  return { repo, revision, files };
}

/** How much of the snapshot is neither in `folder` nor in Hugging Face's cache. */
export function missingBytes(snapshot: Snapshot, folder: string): number {
  const missing = snapshot.files.filter(
    (file) => sizeOf(join(folder, file.path)) !== file.bytes && !sharedCopy(snapshot, file),
  );
  const rest = (file: HubFile) => Math.max(1, file.bytes - (sizeOf(join(folder, `${file.path}.part`)) ?? 0));
  return missing.reduce((sum, file) => sum + rest(file), 0);
}

/** Puts the snapshot's files in `folder`: as links to verified copies in Hugging Face's cache, or else by download. */
export async function fetchSnapshot(ctx: Context, snapshot: Snapshot, folder: string, name: string): Promise<void> {
  const settings = { ...ctx.settings, offline: hubOffline(ctx.settings) };
  for (const file of snapshot.files) {
    const path = join(folder, file.path);
    if (sizeOf(path) !== file.bytes) await linkSharedCopy(ctx, snapshot, file, path);
    const encoded = file.path.split("/").map(encodeURIComponent).join("/");
    const url = `${endpoint()}/${snapshot.repo}/resolve/${snapshot.revision}/${encoded}`;
    const label = `${name} (${basename(file.path)})`;
    await download({ ...ctx, settings }, { ...file, url, path, label, headers: credentials() }).catch(explainRefusal);
  }
}

async function linkSharedCopy(ctx: Context, snapshot: Snapshot, file: HubFile, path: string): Promise<void> {
  const copy = sharedCopy(snapshot, file);
  if (!copy || (file.sha256 && (await hashFile(copy, ctx.signal)) !== file.sha256)) return;
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  symlinkSync(realpathSync(copy), path);
}

function sharedCopy({ repo, revision }: Snapshot, file: HubFile): string | undefined {
  const candidates = [join(sharedFolder(repo), "snapshots", revision, file.path)];
  if (file.sha256) candidates.push(join(sharedFolder(repo), "blobs", file.sha256));
  return candidates.find((path) => sizeOf(path) === file.bytes);
}

function sharedFolder(repo: string): string {
  const { HF_HUB_CACHE, HF_HOME, XDG_CACHE_HOME } = process.env;
  const home = HF_HOME || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "huggingface");
  return join(HF_HUB_CACHE || join(home, "hub"), `models--${repo.replace("/", "--")}`);
}

async function getJson<T>(ctx: Context, url: string, repo: string, schema: z.ZodType<T>): Promise<T> {
  const label = `the file list of ${repo}`;
  const attempt = async () => {
    const signal = AbortSignal.any([ctx.signal, AbortSignal.timeout(LISTING_MS)]);
    const response = await request(url, { headers: credentials(), signal });
    requireSuccess(response, repo, url);
    return overNetwork(response.json());
  };
  const body = await retrying(ctx, attempt, (cause) => unreachable(label, url, cause)).catch(explainRefusal);
  const parsed = schema.safeParse(body);
  if (!parsed.success) throw unreachable(label, url, "its reply is not that of a Hugging Face hub");
  return parsed.data;
}

function explainRefusal(error: unknown): never {
  if (!(error instanceof Refused)) throw error;
  throw new Refused(error.message, "Check the name. For a gated or private model, accept its terms and set HF_TOKEN.");
}

export function endpoint(): string {
  const url = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  if (/^https?:/.test(url) && URL.canParse(url)) return url;
  throw new BadInput(`HF_ENDPOINT is not a web address: ${url}`, "Set it like https://huggingface.co, or unset it.");
}

export function credentials(): Record<string, string> {
  const token = process.env.HF_TOKEN?.trim();
  return token ? { authorization: `Bearer ${token}` } : {};
}
