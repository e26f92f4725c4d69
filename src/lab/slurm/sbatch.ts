import { assetPath } from "../../platform/assets.ts";
import { Refused, slurm } from "./commands.ts";

/** `--export=ALL` passes on only the few variables that `slurm` lets through. The script opens its own log. */
const FIXED = ["--no-requeue", "--export=ALL", "--chdir=/", "--output=/dev/null"];

const REMEDIES: [words: RegExp, remedy: string][] = [
  [
    /account|qos/i,
    "Give an account that may use this partition with --slurm-account, or a --qos=NAME in slurm-options.",
  ],
  [/partition/i, "Name a partition that `sinfo` lists, and that you may use, with --slurm-partition."],
  [/memory/i, "Lower --trial-memory-mb, or choose a partition with larger nodes with --slurm-partition."],
  [/time limit/i, "Lower --trial-seconds, or set a --time=MINUTES in slurm-options."],
  [
    /gres|node configuration/i,
    "`sinfo -o '%P %G %m'` shows what the nodes have. Fit --slurm-partition, --slurm-gpus (0 for none) and --trial-memory-mb to it.",
  ],
];
const OTHER = "Check --slurm-partition, --slurm-account, --slurm-gpus and slurm-options against your cluster's rules.";

/** The id of the new job. `args` reach the script as they are. */
export async function sbatch(options: string[], args: string[], signal: AbortSignal): Promise<string> {
  const script = assetPath("src/lab/slurm/task.sh");
  try {
    const printed = await slurm("sbatch", [...options, ...FIXED, "--parsable", script, ...args], signal);
    return printed.match(/^\d+(?=;|$)/m)?.[0] ?? "";
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    throw new Refused("sbatch", error.words, REMEDIES.find(([words]) => words.test(error.words))?.[1] ?? OTHER);
  }
}

/** The user or the account has as many jobs in the queue as it may, or would have with these. */
export function isSubmitLimit(error: unknown): error is Refused {
  return error instanceof Refused && /(Max|Grp)Submit/.test(error.words);
}
