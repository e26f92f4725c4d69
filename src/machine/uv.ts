import { chmodSync, existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import type { Context } from "../platform/context.ts";
import { hashFile } from "../platform/download.ts";
import { Failure } from "../platform/errors.ts";
import { writeAtomic } from "../platform/files.ts";
import { downloadFromPypi, pypiIndex, pypiPath } from "../platform/pypi.ts";
import { runCommand } from "./command.ts";
import { baseManifest } from "./layer-manifest.ts";
import type { Python } from "./python.ts";
import { wheelFolders, wheelsAtHand } from "./wheels.ts";

/** Runs `uv pip VERB …` on wheels only. Null when it succeeds, else its last words. */
export type Uv = (verb: string, options: string[], onBytes?: (done: number) => void) => Promise<string | null>;

/** `workshop` holds uv's cache, and is not needed afterwards. The caller holds the lock on the layers. */
export async function openUv(ctx: Context, python: Python, workshop: string): Promise<Uv> {
  const program = await uvProgram(ctx);
  const common = [
    ["--only-binary", ":all:", "--python", python.executable, "--no-python-downloads", "--color", "never"],
    ["--cache-dir", join(workshop, "cache"), "--link-mode", "hardlink"],
    wheelFolders(ctx.settings).flatMap((folder) => ["--find-links", folder]),
  ].flat();
  return (verb, options, onBytes) => {
    const offline = ctx.settings.offline ? ["--offline", "--no-index"].filter((flag) => !options.includes(flag)) : [];
    const command = {
      argv: [program, "pip", verb, ...common, ...offline, ...options],
      env: uvEnvironment(),
      cwd: workshop,
    };
    return runCommand(command, { signal: ctx.signal, onLine: onBytes && followDownloads(onBytes) });
  };
}

export async function uvWheel(ctx: Context): Promise<string> {
  const { uv } = baseManifest();
  const atHand = wheelsAtHand(ctx.settings).get(uv.filename);
  if (atHand && (await hashFile(atHand, ctx.signal)) === uv.sha256) return atHand;
  return downloadFromPypi(ctx, { ...uv, label: uv.filename.split("-").slice(0, 2).join(" ") });
}

async function uvProgram(ctx: Context): Promise<string> {
  const path = pypiPath(ctx.settings, { ...baseManifest().uv, filename: "uv" });
  if (existsSync(path)) return path;
  const wheel = await uvWheel(ctx);
  const [program] = Object.values(
    unzipSync(readFileSync(wheel), { filter: ({ name }) => name.endsWith("/scripts/uv") }),
  );
  if (!program) throw new Failure(`${wheel} does not hold uv.`, "Delete that file, and try again.");
  writeAtomic(`${path}.new`, program);
  chmodSync(`${path}.new`, 0o755);
  renameSync(`${path}.new`, path);
  return path;
}

/** uv reads none of pip's variables. */
function uvEnvironment(): Record<string, string | undefined> {
  const { PIP_INDEX_URL, PIP_CERT, SSL_CERT_FILE } = process.env;
  return {
    ...process.env,
    ...(PIP_INDEX_URL && { UV_DEFAULT_INDEX: pypiIndex() }),
    ...(PIP_CERT && !SSL_CERT_FILE && { SSL_CERT_FILE: PIP_CERT }),
  };
}

/** uv announces each large wheel with its size, and names it again when it has arrived. */
function followDownloads(onBytes: (done: number) => void): (line: string) => void {
  const sizes = new Map<string, number>();
  let done = 0;
  return (line) => {
    const [, started, mebibytes] = line.match(/Downloading (\S+) \(([\d.]+)MiB\)/) ?? [];
    if (started) sizes.set(started, Math.round(Number(mebibytes) * 2 ** 20));
    const [, finished] = line.match(/Downloaded (\S+)/) ?? [];
    if (!finished) return;
    done += sizes.get(finished) ?? 0;
    onBytes(done);
  };
}
