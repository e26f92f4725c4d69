import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "../../platform/context.ts";
import { Failure } from "../../platform/errors.ts";

export const TOOLS = ["sbatch", "squeue", "scancel", "scontrol", "sinfo"] as const;
type Tool = (typeof TOOLS)[number];

const ANSWER_MS = 60_000;
const PATIENCE_MS = 15 * 60_000;
const LONGEST_PAUSE_MS = 30_000;
const AWAY = /Unable to contact slurm controller|Socket timed out|Zero Bytes were|standby mode|temporarily/i;

/** All that Slurm's commands see of our environment, and so all that a job can inherit. */
const INHERITED =
  /^(PATH|HOME|USER|LOGNAME|LD_LIBRARY_PATH|OPENBLAS_(CORETYPE|L2_SIZE)|SLURM_CONF(_SERVER)?|SBATCH_(ACCOUNT|PARTITION|QOS|RESERVATION))$/;

/** The controller gave no answer. It may have done what was asked all the same. */
export class Away extends Failure {
  constructor(words: string) {
    super(`Slurm's controller does not answer (${words}).`, "When `scontrol ping` says that it is up, try again.");
  }
}

export class Refused extends Failure {
  constructor(
    tool: Tool,
    readonly words: string,
    remedy = "Check that `sinfo` and `sbatch` work for you on this machine.",
  ) {
    super(`${tool} refused: ${words}.`, remedy);
  }
}

/** What it printed on stdout. No shell is involved. */
export async function slurm(tool: Tool, args: string[], signal?: AbortSignal): Promise<string> {
  signal?.throwIfAborted();
  const child = Bun.spawn([findTool(tool), ...args], {
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    stdio: ["ignore", "pipe", "pipe"],
    // In its own session, Ctrl-C cannot cut short the scancel that it caused.
    detached: true,
    timeout: ANSWER_MS,
    killSignal: "SIGKILL",
    signal,
  });
  const [status, stdout, stderr] = await Promise.all([child.exited, child.stdout.text(), child.stderr.text()]);
  signal?.throwIfAborted();
  if (status === 0) return stdout;
  const lines = (stderr.trim() || stdout.trim()).split("\n").map((line) => line.replace(/^\w+: (error: )?|\.$/g, ""));
  const words = [...new Set(lines)].slice(-4).join("; ") || `${tool} ended with status ${status}`;
  throw child.signalCode || AWAY.test(words) ? new Away(words) : new Refused(tool, words);
}

export function findTool(tool: Tool): string {
  const path = Bun.which(tool, { PATH: process.env.PATH ?? "" });
  if (path) return path;
  throw new Failure(
    `Trials are to run on Slurm, and ${tool} is not on PATH.`,
    "Run this on a login node of the cluster (it may need `module load slurm`), or use --executor local.",
  );
}

/** Repeats `work` while the controller is away, for up to a quarter of an hour. */
export async function patiently<T>({ report, signal }: Omit<Context, "settings">, work: () => Promise<T>): Promise<T> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let attempt = 0; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Away) || performance.now() > deadline) throw error;
      if (attempt === 0) report({ label: `${error.message} Waiting for it.` });
      await pause(Math.min(1000 * 2 ** attempt, LONGEST_PAUSE_MS), signal);
    }
  }
}

export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => signal.throwIfAborted());
}
