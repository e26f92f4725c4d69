import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { killGroup } from "../../machine/command.ts";
import type { Context } from "../../platform/context.ts";
import { writeAtomic } from "../../platform/files.ts";
import type { ValidatorOf } from "./registry.ts";

/** An exit status, or why there is none. */
export type Ending = { output: string } & ({ status: number } | { problem: string });

/** The variables that name what a command is handed, and the files that they name. */
export const HANDED = { RESEARCH_METHOD: "method.py", RESEARCH_STUDY: "study.json" };

const INHERITED = ["PATH", "HOME", "USER", "LANG", "TMPDIR", "CUDA_VISIBLE_DEVICES"];
const MOST_CHARACTERS = 65_536;
const DRAIN_MS = 1000;

/** The line is the lab's own, as it was typed. What a study made reaches it only in files. */
export async function runShell(
  { settings, signal }: Context,
  { command, folder }: ValidatorOf<"shell">,
  files: Record<string, string>,
): Promise<Ending> {
  signal.throwIfAborted();
  if (!existsSync(folder)) return { output: "", problem: "the folder in which it was registered is gone" };
  const scratch = mkdtempSync(join(tmpdir(), "research-validator-"));
  try {
    for (const [name, text] of Object.entries(files)) writeAtomic(join(scratch, name), text);
    const env = Object.fromEntries([
      ...INHERITED.flatMap((name) => (name in process.env ? [[name, process.env[name]]] : [])),
      ...Object.entries(HANDED).map(([name, file]) => [name, join(scratch, file)]),
    ]);
    const child = Bun.spawn(["/bin/sh", "-c", `exec 2>&1\n${command}`], {
      cwd: folder,
      env,
      stdio: ["ignore", "pipe", "ignore"],
      detached: true,
    });
    const limit = AbortSignal.any([signal, AbortSignal.timeout(settings.trialSeconds * 1000)]);
    const stop = (): void => killGroup(child.pid);
    limit.addEventListener("abort", stop);
    const tail = tailOf(child.stdout);
    const status = await child.exited;
    const late = limit.aborted;
    limit.removeEventListener("abort", stop);
    stop();
    const output = (await tail()).replaceAll(`${scratch}/`, "");
    signal.throwIfAborted();
    if (late) return { output, problem: "it ran out of time" };
    return child.signalCode ? { output, problem: `it was ended by ${child.signalCode}` } : { output, status };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Reads from now on. A process that left the group may hold the pipe open, so the wait for its end is short. */
function tailOf(stream: ReadableStream<Uint8Array>): () => Promise<string> {
  const reader = stream.getReader();
  const decoder = new TextDecoder();
  let kept = "";
  const reading = (async () => {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      kept = (kept + decoder.decode(chunk.value, { stream: true })).slice(-MOST_CHARACTERS);
    }
  })();
  return async () => {
    const giveUp = setTimeout(() => reader.cancel(), DRAIN_MS);
    await reading;
    clearTimeout(giveUp);
    return kept.toWellFormed();
  };
}
