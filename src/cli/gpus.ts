import type { Lease } from "../machine/arbiter/board.ts";
import { type GpuStatus, gpuStatus } from "../machine/arbiter/status.ts";
import { formatDuration } from "../platform/units.ts";
import { type Cli, oneLine, table } from "./output.ts";

export async function list(cli: Cli): Promise<void> {
  const status = await gpuStatus(cli.settings);
  const rows = status.leases.map((lease) => leaseRow(lease, status));
  const leases = table(["Who", "Study", "Item", "Of", "State", "For", "Process"], rows);
  cli.print(status, `${gpuTable(status)}\n\n${rows.length > 0 ? leases : "Nothing holds a GPU or a core."}`);
}

export async function check(cli: Cli, layer: string): Promise<number> {
  const steps = await (await import("../lab/gpu-check/check.ts")).checkGpus(cli, layer);
  const ok = steps.every(({ result }) => result !== "failed");
  const rows = steps.map(({ name, result, detail, remedy }) => [
    name,
    result === "failed" ? "FAILED" : result,
    remedy ? `${detail} ${remedy}` : detail,
  ]);
  cli.print({ ok, steps }, table(["Step", "Result", "Detail"], rows));
  return ok ? 0 : 1;
}

function gpuTable({ gpus, driverVersion, problem }: GpuStatus): string {
  if (problem) return oneLine(`There is no GPU to use: ${problem}.`);
  const rows = gpus.map(({ name, uuid, memoryMb, unified, usedMb, leasedMb }, index) =>
    [index, name, unified ? `${memoryMb} (unified)` : memoryMb, usedMb ?? "unknown", leasedMb, uuid].map(String),
  );
  return `Driver ${driverVersion ?? "of unknown version"}\n${table(["GPU", "Name", "MiB", "Used", "Leased", "UUID"], rows)}`;
}

function leaseRow(
  { kind, name, study = "", item = "", resource, state, since, pid, gpus }: Lease,
  status: GpuStatus,
): string[] {
  const shares = gpus.map(({ uuid, memoryMb }) => {
    const index = status.gpus.findIndex((gpu) => gpu.uuid === uuid);
    return `${memoryMb} MiB of ${index < 0 ? uuid : `GPU ${index}`}`;
  });
  const what = shares.join(", ") || (resource === "gpu" ? "a GPU" : "a core");
  const seconds = (Date.now() - Date.parse(since)) / 1000;
  return [name ? `${kind} ${name}` : kind, study, item, what, state, formatDuration(seconds), String(pid)];
}
