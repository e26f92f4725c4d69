import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { prettyJson, writeAtomic } from "../platform/files.ts";
import type { Settings } from "../platform/settings.ts";
import { visibleGpus } from "./gpus.ts";
import { layersFolder } from "./layer-folder.ts";
import type { Build } from "./layer-manifest.ts";

/** All that the choice of a build asks about a machine. What is not known rules out no build. */
export const LayerTarget = z.object({
  gpus: z.array(z.object({ name: z.string().optional(), computeCapability: z.number().nullish() })),
  driverVersion: z.string().nullish(),
});
export type LayerTarget = z.infer<typeof LayerTarget>;

const Refusal = z.object({ version: z.literal(1), machine: LayerTarget, problem: z.string() });

export function thisMachine(): LayerTarget {
  return LayerTarget.parse(visibleGpus());
}

/** Why this build's kernels would not run on every one of the machine's GPUs. Null if they would. */
export function misfit({ driver, capability }: Build, { gpus, driverVersion }: LayerTarget): string | null {
  if (gpus.length === 0) return "there is no NVIDIA GPU";
  if (driver && driverVersion && Number.parseInt(driverVersion, 10) < driver) {
    return `it needs driver ${driver} or later, and this is ${driverVersion}`;
  }
  if (!capability) return null;
  const { oldest, newest } = capability;
  // A kernel also runs on the later cards of its own major version.
  const outside = gpus.find(({ computeCapability: has }) => has && (has < oldest || Math.floor(has) > newest));
  if (!outside) return null;
  const range = `${oldest.toFixed(1)} to ${newest.toFixed(1)}`;
  return `it is for compute capability ${range}, and ${outside.name ?? "a GPU"} has ${outside.computeCapability?.toFixed(1)}`;
}

export function describeGpus({ gpus, driverVersion }: LayerTarget): string {
  const known = [...new Set(gpus.flatMap(({ computeCapability }) => computeCapability?.toFixed(1) ?? []))];
  return `driver ${driverVersion ?? "unknown"}, compute capability ${known.join(" and ") || "unknown"}`;
}

/** So that gigabytes are not fetched for every study, only to fail again. It lapses with another driver or card. */
export function recordRefusal(settings: Settings, layer: string, machine: LayerTarget, problem: string): void {
  writeAtomic(refusalPath(settings, layer), prettyJson({ version: 1, machine, problem }));
}

export function refusalOf(settings: Settings, layer: string, machine: LayerTarget): string | null {
  const path = refusalPath(settings, layer);
  const refusal = existsSync(path) ? Refusal.safeParse(JSON.parse(readFileSync(path, "utf8"))).data : undefined;
  return refusal && Bun.deepEquals(refusal.machine, machine)
    ? `it failed its test on the GPU (${refusal.problem})`
    : null;
}

export function forgetRefusal(settings: Settings, layer: string): void {
  rmSync(refusalPath(settings, layer), { force: true });
}

function refusalPath(settings: Settings, layer: string): string {
  return join(layersFolder(settings), `.refused-${layer}.json`);
}
