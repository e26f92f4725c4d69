import type { Settings } from "../../platform/settings.ts";
import { readUsage } from "../gpu-usage.ts";
import { type Gpu, NO_GPU, visibleGpus } from "../gpus.ts";
import { type Lease, readLeases } from "./board.ts";

export interface GpuStatus {
  driverVersion: string | null;
  /** Why there is no GPU. */
  problem: string | null;
  /** `usedMb` is the driver's figure, and counts other programs too. */
  gpus: (Gpu & { usedMb: number | null; leasedMb: number })[];
  leases: Lease[];
}

/** The GPUs that this process may use, and who in this home holds or waits for a GPU or a core. Any process may ask. */
export async function gpuStatus({ home }: Pick<Settings, "home">): Promise<GpuStatus> {
  const { gpus, driverVersion = null, problem = NO_GPU } = visibleGpus();
  const usage = await readUsage(gpus);
  const leases = readLeases(home);
  const shares = leases.flatMap((lease) => lease.gpus);
  const leasedOn = (gpu: Gpu): number =>
    shares.reduce((sum, one) => sum + (one.uuid === gpu.uuid ? one.memoryMb : 0), 0);
  return {
    driverVersion,
    problem: gpus.length > 0 ? null : problem,
    gpus: gpus.map((gpu) => ({ ...gpu, usedMb: usage.get(gpu.uuid) ?? null, leasedMb: leasedOn(gpu) })),
    leases,
  };
}
