import type { Context } from "../../platform/context.ts";
import { Failure } from "../../platform/errors.ts";
import { allocationFor } from "./allocation.ts";
import { findTool, Refused, TOOLS } from "./commands.ts";
import { isSubmitLimit, sbatch } from "./sbatch.ts";

/** Whether Slurm would take a task with these settings. Nothing is submitted. */
export async function checkSlurm(ctx: Context): Promise<{ ok: boolean; detail: string }> {
  if (ctx.settings.executor !== "slurm") return { ok: true, detail: "not in use: trials run on this machine" };
  try {
    return { ok: true, detail: await requireSlurm(ctx) };
  } catch (error) {
    if (!(error instanceof Failure) || ctx.signal.aborted) throw error;
    return { ok: false, detail: `${error.message} ${error.remedy}` };
  }
}

/** Like `checkSlurm`, but it throws the cause and the remedy. */
export async function requireSlurm(ctx: Context, wantedGpus = 0): Promise<string> {
  for (const tool of TOOLS) findTool(tool);
  const { options } = await allocationFor(ctx, wantedGpus);
  try {
    await sbatch([...options, "--test-only"], [], ctx.signal);
    return `sbatch accepts ${options.join(" ")}`;
  } catch (error) {
    const wouldWait = error instanceof Refused && /not available now|down, drained or reserved/.test(error.words);
    if (wouldWait || isSubmitLimit(error)) return `jobs will have to wait: ${error.words}`;
    throw error;
  }
}
