import { lutimesSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "../support/context.ts";

export const ROOT = join(import.meta.dir, "..", "..");

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** As if nothing in it had been touched for this long. */
export function age(path: string, days: number): void {
  const then = new Date(Date.now() - days * 86_400_000);
  const inner = statSync(path).isDirectory() ? readdirSync(path, { recursive: true, encoding: "utf8" }) : [];
  for (const name of ["", ...inner]) lutimesSync(join(path, name), then, then);
}

const UNSHARE = ["unshare", ...(process.getuid?.() === 0 ? [] : ["--map-root-user"])];

/** The start of a command that sees these files in /etc. The mount is private and read-only. */
export function withEtc(files: Record<string, string>, folder = temporaryFolder()): string[] {
  const mount = 'mount -t overlay overlay -o "ro,lowerdir=$0:/etc" /etc && exec "$@"';
  return [...UNSHARE, "--mount", "sh", "-c", mount, writeFiles(folder, files)];
}

/** The start of a command whose only network is a loopback of its own. */
export const ALONE = [...UNSHARE, "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

/** The start of a command that sees none of the machine's other processes. */
export const UNSEEN = [...UNSHARE, "--pid", "--fork", "--mount-proc"];

export function available(what: string, argv: string[]): boolean {
  const works = Bun.which(argv[0] ?? "") !== null && Bun.spawnSync(argv).success;
  if (!works) console.warn(`SKIPPED: the tests that need ${what}.`);
  return works;
}

/** Every address that the product knows, pointed at one place. */
export function everyMirror(origin: string): Record<string, string> {
  const settings = ["CONDA", "OPENML", "ARXIV", "OPENALEX", "SEMANTIC_SCHOLAR"].map((name) => `RESEARCH_${name}_URL`);
  const names = ["HF_ENDPOINT", "PIP_INDEX_URL", "UV_DEFAULT_INDEX", ...settings];
  const proxies = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"].flatMap((name) => [name, name.toUpperCase()]);
  const unset = [...proxies, "RESEARCH_OFFLINE", "HF_HUB_OFFLINE", "HF_TOKEN", "PIP_FIND_LINKS", "UV_FIND_LINKS"];
  return Object.fromEntries([...names.map((name) => [name, origin]), ...unset.map((name) => [name, ""])]);
}
