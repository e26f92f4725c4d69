import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { assetPath } from "../platform/assets.ts";
import type { Context } from "../platform/context.ts";
import { requireSpace } from "../platform/disk.ts";
import { Failure } from "../platform/errors.ts";
import { runCommand } from "./command.ts";
import { removeFiles } from "./layer-data.ts";
import { type Build, lockOf } from "./layer-manifest.ts";
import { type Plan, reachOf } from "./layer-plan.ts";
import { hasWheelAtHand } from "./layer-rank.ts";
import { type Python, pythonArgv, pythonEnvironment } from "./python.ts";
import { openUv, type Uv } from "./uv.ts";

/** This build cannot be had, or does not work here. Another may do. */
export class NotOnOffer extends Failure {}

/** Makes the layer's files at `plan.path`, which lies in a workshop. */
export async function buildLayer(ctx: Context, plan: Plan, python: Python): Promise<void> {
  const { manifest, build, path } = plan;
  const minor = Number(python.version.split(".")[1]);
  const range = [manifest.python, build?.python].find((one) => one && (minor < one.oldest || minor > one.newest));
  if (range) {
    throw new Failure(
      `${plan.name} needs Python 3.${range.oldest} to 3.${range.newest}, and trials use ${python.version}.`,
      'Set RESEARCH_PYTHON, or `python` in config.toml, to "own" or to such an interpreter.',
    );
  }
  requireSpace(path, manifest.diskBytes + (build?.diskBytes ?? 0), `the ${manifest.name} layer`);
  mkdirSync(path);
  await install(ctx, await openUv(ctx, python, dirname(path)), plan);
  removeFiles(path, manifest);
  ctx.report({ label: `Compiling the ${manifest.name} layer` });
  await compile(ctx, plan, python);
}

/** Where uv is to look for a build's packages. `page` is set if that is the page that the build names. */
export function sourcesOf({ settings }: Context, plan: Plan, build: Build): { page?: string; options: string[] } {
  const page = settings.offline || hasWheelAtHand(settings, plan) ? undefined : build.links;
  return { page, options: [...(build.wheel ? ["--no-index"] : []), ...(page ? ["--find-links", page] : [])] };
}

/** Unchecked hashes keep the bytecode valid when a copy of the cache loses its files' times. */
export function compileAll({ settings }: Context, folder: string): string[] {
  return ["-m", "compileall", "-q", "-j", String(settings.cores), "--invalidation-mode", "unchecked-hash", folder];
}

async function install(ctx: Context, uv: Uv, plan: Plan): Promise<void> {
  const { manifest, build, path: target } = plan;
  const label = `Installing the ${manifest.name} layer's packages`;
  const total = manifest.downloadBytes + (build?.downloadBytes ?? 0);
  const report = (done: number): void => ctx.report({ label, count: { done, total, unit: "bytes" } });
  const locked = (lock: string, before: number, ...options: string[]) =>
    uv("install", ["--requirements", lock, "--require-hashes", "--no-deps", "--target", target, ...options], (done) =>
      report(Math.min(before + done, total - 1)),
    );
  report(0);
  let problem: string | null = null;
  if (build) {
    const { page, options } = sourcesOf(ctx, plan, build);
    problem = await locked(lockOf(manifest, build), 0, ...options);
    if (problem !== null && page) {
      const message = `The ${build.name} build of the ${manifest.name} layer could not be fetched from ${new URL(page).host}.`;
      throw new NotOnOffer(
        message,
        `Put its wheel (${build.wheel}…) in a folder, and set RESEARCH_WHEELHOUSE to that.`,
      );
    }
  }
  const lacksBuild = problem !== null && ctx.settings.offline;
  problem ??= await locked(manifest.requirements, build?.downloadBytes ?? 0);
  if (problem === null) return report(total);
  throw new (lacksBuild ? NotOnOffer : Failure)(
    `The ${manifest.name} layer's packages could not be installed:\n${problem}`,
    ctx.settings.offline
      ? `Add the wheels that the locks in ${manifest.folder} name to the wheelhouse, or build once without --offline.`
      : "Check the network and the free disk space. Behind a mirror, set PIP_INDEX_URL, and SSL_CERT_FILE if it has its own certificate.",
  );
}

async function compile(ctx: Context, plan: Plan, python: Python): Promise<void> {
  const { manifest, path: layer } = plan;
  const reach = reachOf(plan);
  const script = assetPath("src/machine/runtime/compile_imported.py");
  const imported = [script, layer, ...manifest.preload, ...manifest.preloadWithWeights];
  const argv = pythonArgv(python, ...(manifest.compile === "all" ? compileAll(ctx, layer) : imported));
  const cwd = dirname(layer);
  const env = { ...pythonEnvironment(python, reach.folders), ...reach.environment, HOME: cwd, TMPDIR: cwd };
  const problem = await runCommand({ argv, env, cwd }, { signal: ctx.signal });
  if (problem === null) return;
  throw new Failure(
    `The ${manifest.name} layer could not be compiled: ${problem}`,
    "Check the free disk space and the layer's `preload`, and try again.",
  );
}
