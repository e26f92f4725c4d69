import { statSync } from "node:fs";
import { basename } from "node:path";
import { z } from "zod";
import { version } from "../../../package.json";
import { assetPath } from "../../platform/assets.ts";
import { Failure } from "../../platform/errors.ts";
import type { Environment, Job } from "../executor.ts";
import { Needs } from "../protocol.ts";

/** What must be the same wherever a study's trials run, in the order in which a difference is best explained. */
const Traits = z.object({
  program: z.string(),
  Python: z.string(),
  sandbox: z.string(),
  layer: z.string(),
  device: z.string(),
  environment: z.string(),
});
export type Traits = z.infer<typeof Traits>;

/** All that a task is told, beside its trials. It has no room for a key. */
export const Order = z.object({
  settings: z.object({
    home: z.string(),
    cache: z.string(),
    sandbox: z.enum(["bubblewrap", "landlock", "none"]),
    python: z.string().optional(),
    trialSeconds: z.number(),
    trialMemoryMb: z.number(),
    trialGpuMb: z.number().optional(),
  }),
  needs: Needs,
  expected: Traits.partial(),
  takingSeconds: z.number(),
});
export type Order = z.infer<typeof Order>;

/** A trial, or one of the two questions of a survey. */
export const Request = z.union([z.object({ job: z.custom<Job>() }), z.enum(["gpus", "environment"])]);
export type Request = z.infer<typeof Request>;

/** A task's last word. A fault ends the study's run: another task would only meet it again. */
export const Ending = z.object({ fault: z.object({ message: z.string(), remedy: z.string() }).optional() });

export class UnfitNode extends Failure {}

export function traitsOf(environment: Environment): Traits {
  // The folder of an executable's assets is named by their hash.
  const build = Bun.isStandaloneExecutable ? ` (${basename(assetPath(""))}, ${statSync(process.execPath).size} B)` : "";
  return {
    program: `research ${version}${build}`,
    Python: environment.packages.python ?? "",
    sandbox: environment.sandbox,
    layer: environment.layer,
    device: environment.device ?? "the CPU",
    environment: environment.hash,
  };
}

const REMEDIES: Record<keyof Traits, string> = {
  program: "Run research from a path on the shared file system, and do not replace it while a study runs.",
  Python: "Set RESEARCH_PYTHON to `own`, or to an interpreter on the shared file system.",
  sandbox: "Choose one that every node has with --sandbox.",
  layer: "Keep one build of the layer: see `research layers list` and `research layers rm`.",
  device: "Ask for one type of GPU, as in --slurm-gpus a100:1.",
  environment: "Check that RESEARCH_CACHE is the same folder on every node.",
};

export function requireAlike({ expected }: Order, found: Partial<Traits>): void {
  const trait = Traits.keyof().options.find((name) => expected[name] && found[name] && expected[name] !== found[name]);
  if (trait)
    throw new Failure(`Its ${trait} is ${found[trait]}, and the study's is ${expected[trait]}.`, REMEDIES[trait]);
}
