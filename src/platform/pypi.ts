import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "./context.ts";
import { download } from "./download.ts";
import { Failure, messageOf } from "./errors.ts";
import { request } from "./network.ts";
import type { Settings } from "./settings.ts";

export interface PypiFile {
  project: string;
  filename: string;
  sha256: string;
  bytes?: number;
  label: string;
}

const LOOKUP_MS = 60_000;
const MIRROR_REMEDY = "Check the network, or set PIP_INDEX_URL to a mirror of PyPI that this machine can reach.";

/** The package index that this machine is told to use. It may hold credentials, so it is never printed whole. */
export function pypiIndex(): string {
  const { UV_DEFAULT_INDEX, UV_INDEX_URL, PIP_INDEX_URL } = process.env;
  return UV_DEFAULT_INDEX || UV_INDEX_URL || PIP_INDEX_URL || "https://pypi.org/simple";
}

/** Where a file is kept. It exists only once its hash has been checked. */
export function pypiPath(settings: Settings, file: Pick<PypiFile, "filename" | "sha256">): string {
  return join(settings.cache, "downloads", file.sha256.slice(0, 16), file.filename);
}

export async function downloadFromPypi(ctx: Context, file: PypiFile): Promise<string> {
  const path = pypiPath(ctx.settings, file);
  if (existsSync(path)) return path;
  if (ctx.settings.offline) {
    throw new Failure(
      `${file.label} has not been downloaded, and the network is off (--offline).`,
      "Run the command once without --offline or RESEARCH_OFFLINE.",
    );
  }
  const { page, credentials } = projectPage(file.project);
  const url = await findLink(ctx, page, credentials, file);
  const headers = url.origin === page.origin ? credentials : {};
  await download(ctx, { url: url.href, path, label: file.label, sha256: file.sha256, bytes: file.bytes, headers });
  return path;
}

function projectPage(project: string): { page: URL; credentials: Record<string, string> } {
  const page = URL.parse(`${pypiIndex().replace(/\/+$/, "")}/${project.toLowerCase().replace(/[-_.]+/g, "-")}/`);
  if (!page) throw new Failure("The package index is not a valid address.", "Correct PIP_INDEX_URL or UV_INDEX_URL.");
  if (!page.username) return { page, credentials: {} };
  const pair = `${decodeURIComponent(page.username)}:${decodeURIComponent(page.password)}`;
  page.username = "";
  page.password = "";
  return { page, credentials: { authorization: `Basic ${Buffer.from(pair).toString("base64")}` } };
}

async function findLink(ctx: Context, page: URL, credentials: Record<string, string>, file: PypiFile): Promise<URL> {
  const links = await readLinks(ctx, page, credentials).catch((error: unknown) => {
    ctx.signal.throwIfAborted();
    if (error instanceof Failure) throw error;
    throw new Failure(`Could not look up ${file.label} at ${page.host}: ${messageOf(error)}`, MIRROR_REMEDY);
  });
  const link = links.find(({ pathname }) => decodeURIComponent(pathname).endsWith(`/${file.filename}`));
  if (!link) throw new Failure(`The package index at ${page.host} does not list ${file.filename}.`, MIRROR_REMEDY);
  link.hash = "";
  return link;
}

/** Indexes answer in JSON (PEP 691) or in HTML (PEP 503). */
async function readLinks(ctx: Context, page: URL, credentials: Record<string, string>): Promise<URL[]> {
  const response = await request(page, {
    headers: { ...credentials, accept: "application/vnd.pypi.simple.v1+json, text/html;q=0.1" },
    signal: AbortSignal.any([ctx.signal, AbortSignal.timeout(LOOKUP_MS)]),
  });
  if (!response.ok) throw new Error(`it answered ${response.status}`);
  const text = await response.text();
  const targets = response.headers.get("content-type")?.includes("json")
    ? (JSON.parse(text) as { files: { url: string }[] }).files.map(({ url }) => url)
    : [...text.matchAll(/href=["']([^"']+)["']/g)].map(([, href = ""]) => href.replaceAll("&amp;", "&"));
  return targets.map((target) => new URL(target, response.url));
}
