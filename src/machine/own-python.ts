import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { assetPath } from "../platform/assets.ts";
import type { Context } from "../platform/context.ts";
import { requireExecutable, requireSpace } from "../platform/disk.ts";
import { Failure } from "../platform/errors.ts";
import { hashOf } from "../platform/hash.ts";
import { pypiPath } from "../platform/pypi.ts";
import type { Settings } from "../platform/settings.ts";
import { runCommand } from "./command.ts";
import { downloadFromConda, unpackConda } from "./conda.ts";
import { filesIn, inWorkshop, moveFolder } from "./layer-folder.ts";

const Package = z.strictObject({
  filename: z.string(),
  sha256: z.string(),
  bytes: z.number(),
  licence: z.string(),
  take: z.array(z.string()),
  rename: z.record(z.string(), z.string()).default({}),
});
const Lock = z.strictObject({
  version: z.literal(1),
  python: z.string(),
  omit: z.array(z.string()),
  packages: z.array(Package),
});

export interface OwnPython {
  /** The last part of `folder`. It follows from the lock. */
  name: string;
  version: string;
  /** Plain files only, which work under any path and on any machine with glibc. */
  folder: string;
  executable: string;
  /** Their texts are in `licences/` in the folder, where a package has one. */
  licences: { name: string; version: string; licence: string }[];
}

const DISK_BYTES = 350e6;
const ACCEPTANCE = `import bz2, ctypes, hashlib, lzma, sqlite3, ssl, uuid, zlib, pyexpat
for library in ("libstdc++.so.6", "libgomp.so.1"): ctypes.CDLL(library)
assert lzma.decompress(lzma.compress(b"python")) == b"python"`;

export function pythonsFolder(settings: Settings): string {
  return join(settings.cache, "python");
}

/** Where it is, or will be once it is installed. */
export function ownPython(settings: Settings): OwnPython {
  const lock = readLock();
  const name = `cpython-${lock.python}-${hashOf(lock).slice(0, 8)}`;
  const folder = join(pythonsFolder(settings), name);
  const licences = lock.packages.map(({ filename, licence }) => ({ ...identify(filename), licence }));
  return { name, version: lock.python, folder, executable: executableIn(folder), licences };
}

export function ownPythonDownloadBytes(settings: Settings): number {
  if (existsSync(ownPython(settings).folder)) return 0;
  const missing = readLock().packages.filter((file) => !existsSync(pypiPath(settings, file)));
  return missing.reduce((sum, { bytes }) => sum + bytes, 0);
}

export async function ensureOwnPython(ctx: Context): Promise<OwnPython> {
  const own = ownPython(ctx.settings);
  if (existsSync(own.folder)) return own;
  if (ctx.settings.offline && ownPythonDownloadBytes(ctx.settings) > 0) {
    throw new Failure(
      `Python ${own.version} has not been installed for trials, and the network is off (--offline).`,
      "Run `research layers build` once with the network, import a bundle, or set RESEARCH_PYTHON to an interpreter.",
    );
  }
  return install(ctx, async (target, workshop) => {
    const { packages, omit } = readLock();
    requireSpace(workshop, DISK_BYTES, "Python");
    ctx.report({ label: `Installing Python ${own.version} from conda-forge` });
    for (const file of packages) {
      const unpacked = join(workshop, file.filename);
      await unpackConda(await downloadFromConda(ctx, file), unpacked);
      takeFiles(file, omit, unpacked, target);
    }
    const compile = ["-m", "compileall", "-qf", "-j", String(ctx.settings.cores), "--invalidation-mode"];
    await run(ctx, target, [...compile, "unchecked-hash", join(target, "lib")]);
  });
}

/** Puts a copy of another machine's `folder` in place, if it runs here. The copy is used up, unless there is one already. */
export function acceptOwnPython(ctx: Context, copy: string): Promise<OwnPython> {
  return install(ctx, async (target) => moveFolder(copy, target));
}

async function install(ctx: Context, fill: (target: string, workshop: string) => Promise<void>): Promise<OwnPython> {
  const own = ownPython(ctx.settings);
  await inWorkshop(ctx, pythonsFolder(ctx.settings), async (workshop) => {
    if (existsSync(own.folder)) return;
    requireExecutable(workshop);
    const target = join(workshop, "python");
    await fill(target, workshop);
    await run(ctx, target, ["-c", ACCEPTANCE]);
    renameSync(target, own.folder);
  });
  return own;
}

function takeFiles(file: z.infer<typeof Package>, omit: string[], unpacked: string, target: string): void {
  const copy = (from: string, to: string): void => {
    mkdirSync(dirname(join(target, to)), { recursive: true });
    copyFileSync(join(unpacked, from), join(target, to));
    chmodSync(join(target, to), to.startsWith("bin/") ? 0o755 : 0o644);
  };
  const unwanted = omit.map((pattern) => new Bun.Glob(pattern));
  const taken = file.take.flatMap((path) => (path.includes("*") ? filesIn(unpacked, [path]) : [path]));
  for (const path of taken) if (!unwanted.some((glob) => glob.match(path))) copy(path, path);
  for (const [from, to] of Object.entries(file.rename)) copy(from, to);
  for (const path of filesIn(unpacked, ["{info,share}/licenses/**"])) {
    copy(path, join("licences", identify(file.filename).name, basename(path)));
  }
}

async function run(ctx: Context, folder: string, options: string[]): Promise<void> {
  const executable = executableIn(folder);
  const command = { argv: [executable, "-I", "-S", "-B", ...options], env: {}, cwd: folder };
  const problem = Bun.which(executable) ? await runCommand(command, ctx) : "its interpreter is not executable";
  if (problem === null) return;
  throw new Failure(
    `The product's own Python does not work on this machine: ${problem}`,
    'Check the free disk space. To use the Python on PATH instead, set RESEARCH_PYTHON to "host".',
  );
}

function executableIn(folder: string): string {
  return join(folder, "bin", `python${readLock().python.replace(/\.\d+$/, "")}`);
}

function identify(filename: string): { name: string; version: string } {
  const parts = filename.split("-");
  return { name: parts.slice(0, -2).join("-"), version: parts.at(-2) ?? "" };
}

function readLock(): z.infer<typeof Lock> {
  return Lock.parse(Bun.TOML.parse(readFileSync(assetPath("env-layers/python.toml"), "utf8")));
}
