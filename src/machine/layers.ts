import { existsSync, readdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../platform/context.ts";
import { BadInput, Failure } from "../platform/errors.ts";
import { hashOf } from "../platform/hash.ts";
import { pypiPath } from "../platform/pypi.ts";
import type { Settings } from "../platform/settings.ts";
import { formatBytes } from "../platform/units.ts";
import { tryLayer } from "./layer-accept.ts";
import { buildLayer, NotOnOffer } from "./layer-build.ts";
import { copyEnvironment } from "./layer-copy.ts";
import { filesIn, inWorkshop, layersFolder } from "./layer-folder.ts";
import { baseManifest, type LayerManifest } from "./layer-manifest.ts";
import { chainOf, type Plan, plansFor, type RankedPlan, reachOf, type Wish } from "./layer-plan.ts";
import { hasWheelAtHand } from "./layer-rank.ts";
import { ownPythonDownloadBytes } from "./own-python.ts";
import type { Python } from "./python.ts";
import { ensurePython } from "./python-choice.ts";
import { chooseSandbox, type Reach } from "./sandbox.ts";
import { installedIn, wheelsAtHand } from "./wheels.ts";

/** `folders` are all that Python must search: `path`, and those of the layers below it. */
export interface Layer extends Required<Reach> {
  name: string;
  /** The folder of its own Python packages. */
  path: string;
  /** Equal wherever the same lock meets the same version of Python. */
  hash: string;
  python: Python;
  /** Versions by name, of the layers below it too, and "python". */
  packages: Record<string, string>;
  preload: string[];
  /** Its own first, then those of the layers below it. */
  manifests: LayerManifest[];
  /** False for a build that cannot use a GPU. */
  gpu: boolean;
}

/** For this machine and its Python. The download includes the layers below it, and the tools that are missing. */
export function layerStatus(
  settings: Settings,
  name = "base",
  wish: Wish = {},
): { name: string; built: boolean; downloadBytes: number } {
  const [plan] = plansFor(settings, name, wish);
  const missing = chainOf(plan).filter(({ path }) => !existsSync(path));
  const { uv } = baseManifest();
  const needsUv =
    missing.some(({ adoption }) => !adoption) &&
    !existsSync(pypiPath(settings, uv)) &&
    !wheelsAtHand(settings).has(uv.filename);
  const tools = (needsUv ? uv.bytes : 0) + (plan.python.source === "own" ? ownPythonDownloadBytes(settings) : 0);
  return {
    name: plan.name,
    built: missing.length === 0 && existsSync(plan.python.executable),
    downloadBytes: missing.reduce((sum, one) => sum + downloadBytes(settings, one), tools),
  };
}

export async function ensureLayer(ctx: Context, name = "base", wish: Wish = {}): Promise<Layer> {
  const plan = await ensurePlan(ctx, name, wish);
  const python = await ensurePython(ctx, plan.python);
  const reach = reachOf(plan);
  const chain = chainOf(plan);
  const installed = chain.map(({ path }) => installedIn(path)).reverse();
  const packages = Object.assign({ python: python.version }, ...installed);
  return {
    ...reach,
    name: plan.name,
    path: plan.path,
    hash: hashOf([plan.hash, packages]),
    python,
    packages,
    preload: plan.manifest.preload,
    manifests: chain.map(({ manifest }) => manifest),
    gpu: chain.every(({ build }) => build?.gpu ?? true),
  };
}

/** Builds the layer and those below it, and says which builds they became. */
export async function ensurePlan(ctx: Context, name: string, wish: Wish): Promise<Plan> {
  const [{ parent, manifest }] = plansFor(ctx.settings, name, wish);
  if (parent) await ensurePlan(ctx, manifest.extends, { ...wish, build: undefined });
  const plans = plansFor(ctx.settings, name, wish);
  if (!existsSync(plans[0].path) && plans.length > 1) {
    for (const [index, { build, why }] of plans.entries()) {
      ctx.report({ label: `${index === 0 ? "Taking" : "Passing over"} the ${build?.name} build of ${name}: ${why}` });
    }
  }
  // If every build fails on the GPU and the CPU's cannot be fetched, the first still serves on the CPU.
  if (plans[0].onGpu && plans.some(({ build }) => build?.gpu === false)) plans.push({ ...plans[0], onGpu: false });
  return buildFirst(ctx, plans, wish);
}

export function builtLayers(settings: Settings): { name: string; path: string; bytes: number }[] {
  return builtNames(settings).map((name) => {
    const path = join(layersFolder(settings), name);
    return { name, path, bytes: filesIn(path, ["**"]).reduce((sum, file) => sum + statSync(join(path, file)).size, 0) };
  });
}

export async function removeLayer(ctx: Context, name: string): Promise<void> {
  if (!builtNames(ctx.settings).includes(name)) {
    throw new BadInput(`No built layer is named "${name}".`, "Run `research layers list` for their names.");
  }
  const folder = layersFolder(ctx.settings);
  await inWorkshop(ctx, folder, async (bin) => renameSync(join(folder, name), join(bin, name)));
}

/** The layer appears at its path whole and proven, or not at all. `make` gets the same plan with a path in a workshop. */
export async function placeLayer(
  ctx: Context,
  plan: Plan,
  onGpu: boolean,
  make: (draft: Plan, python: Python) => Promise<void>,
): Promise<void> {
  const python = await ensurePython(ctx, plan.python);
  const kind = await chooseSandbox(ctx.settings, python);
  await inWorkshop(ctx, layersFolder(ctx.settings), async (workshop) => {
    if (existsSync(plan.path)) return;
    const draft = { ...plan, path: join(workshop, "layer") };
    await make(draft, python);
    await tryLayer(ctx, draft, { kind, python, onGpu });
    renameSync(draft.path, plan.path);
  });
}

async function buildFirst(
  ctx: Context,
  [plan, next, ...rest]: [RankedPlan, ...RankedPlan[]],
  wish: Wish,
): Promise<Plan> {
  if (existsSync(plan.path)) return plan;
  if (plan.adoption) {
    await placeLayer(ctx, plan, false, (draft, python) => copyEnvironment(ctx, draft, python));
    return plan;
  }
  const { name } = plan.manifest;
  if (ctx.settings.offline && !ctx.settings.wheelhouse) {
    throw new Failure(
      `The ${name} layer has not been built, and the network is off (--offline).`,
      `Run \`research layers build ${name}\` once without --offline or RESEARCH_OFFLINE, or set RESEARCH_WHEELHOUSE to a folder of its wheels.`,
    );
  }
  const bytes = downloadBytes(ctx.settings, plan);
  const size = ctx.settings.offline ? " (from the wheelhouse)" : bytes ? ` (${formatBytes(bytes)} to download)` : "";
  ctx.report({ label: `Building the ${name} layer for Python ${plan.python.version}${size}` });
  try {
    await placeLayer(ctx, plan, plan.onGpu && !wish.target, (draft, python) => buildLayer(ctx, draft, python));
    return plan;
  } catch (error) {
    if (!(error instanceof NotOnOffer) || !next) throw error;
    ctx.report({ label: `${error.message} Taking the ${next.build?.name} build instead.` });
    return buildFirst(ctx, [next, ...rest], wish);
  }
}

function downloadBytes(settings: Settings, plan: Plan): number {
  if (plan.adoption) return 0;
  return plan.manifest.downloadBytes + (hasWheelAtHand(settings, plan) ? 0 : (plan.build?.downloadBytes ?? 0));
}

function builtNames(settings: Settings): string[] {
  const folder = layersFolder(settings);
  return (existsSync(folder) ? readdirSync(folder) : []).filter((name) => !name.startsWith(".")).sort();
}
