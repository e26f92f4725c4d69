import { type Entry, fits, loadCatalogue } from "../inference/catalogue.ts";
import type { MachineDescription } from "../machine/description.ts";
import { BadInput } from "../platform/errors.ts";
import type { Settings } from "../platform/settings.ts";
import { formatBytes } from "../platform/units.ts";

const OLDEST_GLIBC = "2.34";
const MIB = 2 ** 20;

/** The machine that a bundle is for, and the flavour of the executable that it will run. */
export interface Target {
  machine: MachineDescription;
  flavour: string | undefined;
}

/** Refuses a machine on which the executable cannot start, and warns of what will be slow there. */
export function checkTarget({ machine, flavour }: Target, warn: (text: string) => void): void {
  const remedy = "Choose another machine, or run research there in a container.";
  if (machine.arch !== "x64") {
    throw new BadInput(
      `research runs on x86-64 only, and the destination is ${machine.arch}.`,
      "Choose another machine.",
    );
  }
  if (machine.glibc.localeCompare(OLDEST_GLIBC, "en", { numeric: true }) < 0) {
    throw new BadInput(`The executable needs glibc ${OLDEST_GLIBC}, and the destination has ${machine.glibc}.`, remedy);
  }
  if (machine.gpuProblem) warn(`The destination reported a problem with its GPUs: ${machine.gpuProblem}`);
  if (machine.gpus.length > 0 && flavour === "cpu") {
    warn(
      "The destination has a GPU, but this executable runs models on the CPU only, and the default model is chosen for that. " +
        "Build one with `RESEARCH_GPU_BUILDS=1 bun run build --flavour cuda`, and name it with --executable.",
    );
  }
}

function gpuMb({ machine, flavour }: Target): number {
  return flavour === "cpu" ? 0 : machine.gpus.reduce((sum, { memoryMb }) => sum + memoryMb, 0);
}

/** Best first. */
export function modelsFitting(settings: Settings, target: Target): Entry[] {
  const { cores, memoryMb } = target.machine;
  return loadCatalogue(settings).filter((entry) =>
    fits(entry, { cores, ramGib: memoryMb / 1024, gpuGib: gpuMb(target) / 1024 }),
  );
}

export function requireRoomFor(target: Target, name: string, bytes: number): void {
  const unified = target.machine.gpus.some((gpu) => gpu.unified);
  const room = (target.machine.memoryMb + (unified ? 0 : gpuMb(target))) * MIB;
  if (bytes <= room) return;
  throw new BadInput(
    `${name} takes ${formatBytes(bytes)}, and the destination has ${formatBytes(room)} of memory for it.`,
    "Choose a smaller one with --model.",
  );
}
