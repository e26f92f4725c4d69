import type { Context } from "../../platform/context.ts";
import { BadInput } from "../../platform/errors.ts";
import type { Settings } from "../../platform/settings.ts";
import { formatDuration } from "../../platform/units.ts";
import { slurm } from "./commands.ts";

/** For starting the sandbox and importing a layer from a network disk. */
const START_SECONDS = 120;
const TAKING_SECONDS = 600;
/** The driver and the warm parent, beside the method, whose own limit must be met before Slurm's. */
const HARNESS_MB = 1536;
const RESERVED =
  /^--(array|job-name|output|error|chdir|export|export-file|get-user-env|wrap|wait|requeue|test-only|clusters?)(=|$)/;

/** What each task asks Slurm for. */
export interface Allocation {
  options: string[];
  gpus: number;
  /** How long after its start a task may still begin a trial. */
  takingSeconds: number;
  /** Zero where job arrays are turned off. */
  largestArray: number;
}

export async function allocationFor({ settings, signal }: Context, wantedGpus: number): Promise<Allocation> {
  const { slurmPartition, slurmAccount, slurmGpus = String(wantedGpus), slurmOptions = [] } = settings;
  const reserved = slurmOptions.find((option) => RESERVED.test(option));
  if (reserved) {
    throw new BadInput(
      `The Slurm option ${reserved} would break the way trials are run.`,
      "Take it out of slurm-options.",
    );
  }
  const config = await slurm("scontrol", ["show", "config"], signal);
  const seconds = await timeLimit(settings, signal);
  const gpus = Number(slurmGpus.split(":").at(-1));
  // Where Slurm does not share memory out, nodes often declare next to none, and any request is refused.
  const countsMemory = /^SelectTypeParameters\s*=.*MEMORY/im.test(config);
  const ownMemory = slurmOptions.some((option) => /^--mem(-per-\w+)?=/.test(option));
  const arrayLimits = [...config.matchAll(/(?:^MaxArraySize\s*= |max_array_tasks=)(\d+)/gm)];
  const options = [
    ["--nodes=1", "--ntasks=1", `--time=${seconds / 60}`],
    countsMemory && !ownMemory ? `--mem=${settings.trialMemoryMb + HARNESS_MB}M` : [],
    gpus > 0 ? `--gres=gpu:${slurmGpus}` : [],
    slurmPartition ? `--partition=${slurmPartition}` : [],
    slurmAccount ? `--account=${slurmAccount}` : [],
    slurmOptions,
  ];
  return {
    options: options.flat(),
    gpus,
    takingSeconds: Math.max(0, seconds - settings.trialSeconds - START_SECONDS),
    largestArray: Math.min(...arrayLimits.map(([, size]) => Number(size))),
  };
}

/** In whole minutes, as Slurm counts. A job that asks for more than its partition allows would pend for ever. */
async function timeLimit(settings: Settings, signal: AbortSignal): Promise<number> {
  const usual = Math.ceil((settings.trialSeconds + START_SECONDS + TAKING_SECONDS) / 60) * 60;
  const given = secondsOf(optionOf(settings, "time") ?? "");
  const limit = Math.min(given === Infinity ? usual : given, await partitionSeconds(settings, signal));
  if (limit > settings.trialSeconds) return limit;
  throw new BadInput(
    `A Slurm job may run for ${formatDuration(limit)} here, and one trial for ${formatDuration(settings.trialSeconds)}.`,
    "Lower --trial-seconds, or choose a partition with a longer limit (`sinfo` lists them) with --slurm-partition.",
  );
}

async function partitionSeconds(settings: Settings, signal: AbortSignal): Promise<number> {
  const named = (optionOf(settings, "partition") ?? settings.slurmPartition ?? process.env.SBATCH_PARTITION)?.split(
    ",",
  );
  const lines = (await slurm("sinfo", ["--noheader", "--all", "--format=%P %l"], signal)).trim().split("\n");
  const limits = lines.flatMap((line) => {
    const [name = "", limit = ""] = line.trim().split(/\s+/);
    return (named ? named.includes(name.replace(/\*$/, "")) : name.endsWith("*")) ? [secondsOf(limit)] : [];
  });
  return limits.length > 0 ? Math.max(...limits) : Infinity;
}

function optionOf({ slurmOptions = [] }: Settings, name: string): string | undefined {
  return slurmOptions.findLast((option) => option.startsWith(`--${name}=`))?.slice(name.length + 3);
}

/** Slurm's M, M:S, H:M:S, D-H, D-H:M and D-H:M:S, rounded up to a minute. Zero and words mean no limit. */
export function secondsOf(time: string): number {
  const [, days, clock] = time.match(/^(?:(\d+)-)?(\d+(?::\d+){0,2})$/) ?? [];
  const parts = clock?.split(":").map(Number) ?? [];
  const [hours = 0, minutes = 0, seconds = 0] = days || parts.length === 3 ? parts : [0, ...parts];
  return ((Number(days ?? 0) * 24 + hours) * 60 + minutes + Math.ceil(seconds / 60)) * 60 || Infinity;
}
