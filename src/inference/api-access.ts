import { BadInput } from "../platform/errors.ts";
import type { Settings } from "../platform/settings.ts";

/** A shorter key is a placeholder such as "none", which a reply may hold by chance. */
export const SHORTEST_SECRET = 8;

/** The server's address, if the settings name one that may be used with their key. */
export function checkedUrl({ apiUrl, apiModel, apiKey, offline }: Settings): URL | undefined {
  if (!apiUrl && apiModel) throw new BadInput("--api-model names a model on a server.", "Add --api-url.");
  if (!apiUrl) return undefined;
  const url = URL.parse(apiUrl);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    const remedy = "Write it like http://localhost:8080/v1, and put any key in RESEARCH_API_KEY.";
    throw new BadInput("--api-url must be a web address with no password in it.", remedy);
  }
  if (offline && !isLoopback(url)) {
    throw new BadInput(`--offline forbids using ${url.host}.`, "Drop --offline, or use a server on this machine.");
  }
  if (apiKey && !/^[\x20-\x7E]+$/.test(apiKey)) {
    throw new BadInput("RESEARCH_API_KEY holds characters that cannot be sent.", "Copy the key again.");
  }
  return url;
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

export function withoutKey(text: string, key: string | undefined, shortest: number): string {
  if (!key || key.length < shortest) return text;
  const escaped = JSON.stringify(key).slice(1, -1);
  const forms = new Set([key, escaped, escaped.replaceAll("/", "\\/")]);
  return [...forms].reduce((rest, form) => rest.replaceAll(form, "[key]"), text);
}
