import { userInfo } from "node:os";
import { slurm } from "./commands.ts";

/** One element of a job array, as the controller knows it. It remembers ended ones for a few minutes. */
export interface Task {
  id: string;
  state: string;
  /** Pending, running or suspended: it may still give a result. */
  alive: boolean;
  status: number;
  node: string;
  reason: string;
}

const ENDED =
  /^(BOOT_FAIL|CANCELLED|COMPLETED|COMPLETING|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|REVOKED|TIMEOUT)$/;
const FIELDS = ["JobArrayID", "State", "exit_code", "NodeList", "Reason"].map((field) => `${field}:|`).join(",");

const ours = (name: string): string[] => [`--user=${userInfo().uid}`, `--name=${name}`];

export async function tasksNamed(name: string, signal?: AbortSignal): Promise<Task[]> {
  const options = ["--noheader", "--all", "--array", "--states=all", `--Format=${FIELDS}`];
  const lines = (await slurm("squeue", [...ours(name), ...options], signal)).split("\n").filter(Boolean);
  return lines.map((line) => {
    const [id = "", state = "", waitStatus, node = "", reason = ""] = line.split("|").map((field) => field.trim());
    return { id, state, alive: !ENDED.test(state), status: Number(waitStatus) >> 8, node, reason };
  });
}

export async function cancelNamed(name: string, signal?: AbortSignal): Promise<void> {
  await slurm("scancel", ["--quiet", ...ours(name)], signal);
}

export async function cancelTasks(ids: string[], signal: AbortSignal): Promise<void> {
  await slurm("scancel", ["--quiet", ...ids], signal);
}
