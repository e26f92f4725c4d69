import { statfsSync } from "node:fs";
import { probeLlama } from "../inference/llama.ts";
import { openExecutor } from "../lab/local-executor.ts";
import { requireSlurm } from "../lab/slurm/check.ts";
import { readLeases } from "../machine/arbiter/board.ts";
import { NO_GPU, visibleGpus } from "../machine/gpus.ts";
import { layerStatus } from "../machine/layers.ts";
import type { Context } from "../platform/context.ts";
import { requireWritable } from "../platform/disk.ts";
import { Failure } from "../platform/errors.ts";
import { lockedOffline, OFFLINE_LOCK } from "../platform/policy.ts";

interface Found {
  detail: string;
}

/** By the `f_type` of statfs(2). */
const NETWORK_FILE_SYSTEMS: Record<number, string> = {
  26985: "NFS",
  20859: "SMB",
  4266872130: "SMB",
  4283649346: "CIFS",
  12805120: "Ceph",
  198183888: "Lustre",
  1196443219: "GPFS",
  428016422: "BeeGFS",
  1397113167: "AFS",
  16914839: "9P",
};
const WITHOUT = "To do without the GPU, set CUDA_VISIBLE_DEVICES to nothing.";

export function home({ settings }: Context): Found {
  requireWritable(settings.home);
  return { detail: describeHome(settings.home, statfsSync(settings.home).type) };
}

export function describeHome(path: string, fileSystem: number): string {
  const name = NETWORK_FILE_SYSTEMS[fileSystem >>> 0];
  return name
    ? `${path}, on a network file system (${name}): its file locks must work, and hold between machines`
    : path;
}

export function network({ settings }: Context): Found {
  if (lockedOffline()) return { detail: `locked offline by the administrator (${OFFLINE_LOCK})` };
  return {
    detail: settings.offline ? "offline, as you asked" : "used only for downloads, and for servers that you name",
  };
}

export async function gpu(ctx: Context): Promise<Found> {
  if (ctx.settings.executor === "slurm")
    return { detail: "trials run on Slurm's nodes, and use the GPUs that it grants" };
  const { gpus, problem = NO_GPU, broken, driverVersion } = visibleGpus();
  if (broken && process.env.CUDA_VISIBLE_DEVICES !== "") {
    throw new Failure(
      `Trials run on the CPU: ${problem}.`,
      `Reboot if the driver was just updated, or install it again. ${WITHOUT}`,
    );
  }
  if (gpus.length === 0) return { detail: `trials run on the CPU: ${problem}` };
  const found = `${gpus.map(({ name, memoryMb }) => `${name} (${memoryMb} MiB)`).join(", ")}, with driver ${driverVersion}`;
  if (!layerStatus(ctx.settings, "torch").built)
    return { detail: `${found}; untested until \`research layers build torch\`` };
  if (readLeases(ctx.settings.home).some(({ resource }) => resource === "gpu")) {
    return { detail: `${found}; not tested while studies use them (\`research gpus\`)` };
  }
  const said: string[] = [];
  const executor = await openExecutor({ ...ctx, report: ({ label }) => said.push(label) }, { layer: "torch", gpus: 1 });
  await executor.close();
  const { device } = executor.environment;
  if (!device) throw new Failure(said.join(" "), `\`research gpus check\` shows the step that fails. ${WITHOUT}`);
  const failures = said.filter((label) => label.includes("failed its test"));
  return { detail: [`trials run on ${device} (cuda), ${executor.slots} at a time`, ...failures].join("; ") };
}

export async function device(ctx: Context): Promise<Found> {
  if (ctx.settings.apiUrl && !ctx.settings.role) return { detail: "the model runs on its server" };
  const { gpu, devices, whyCpu } = await probeLlama(ctx);
  return { detail: `the model runs on ${gpu ? `${devices.join(", ")} (${gpu})` : `the CPU: ${whyCpu}`}` };
}

export async function slurm(ctx: Context): Promise<Found> {
  return { detail: await requireSlurm(ctx) };
}
