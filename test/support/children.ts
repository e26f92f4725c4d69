import { readFileSync } from "node:fs";

/** The children of this process whose arguments, joined by NUL, hold the text. */
export function childrenRunning(text: string): number[] {
  const pids = readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").match(/\d+/g) ?? [];
  return pids.map(Number).filter((pid) => readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(text));
}
