import { existsSync, readFileSync } from "node:fs";
import { type Card, type Gpu, readInventory } from "./gpu-inventory.ts";
import { systemLibraries } from "./libraries.ts";
import { askNow, elements, findNvidiaSmi, numberIn } from "./nvidia-smi.ts";

export type { Gpu };

export interface VisibleGpus {
  gpus: Gpu[];
  /** Why there is none, if the machine has a card or a driver. */
  problem?: string;
  /** The problem is a driver that fails or hangs. */
  broken?: boolean;
  /** Such as "580.82.07". */
  driverVersion?: string;
}

export const NO_GPU = "no NVIDIA GPU was found";

const SHARED_DEVICES = ["/dev/nvidiactl", "/dev/nvidia-uvm", "/dev/nvidia-uvm-tools", "/dev/dxg"];
const MIG_MINORS = "/proc/driver/nvidia-caps/mig-minors";
const DESCRIPTIONS = ["/sys", "/proc/driver/nvidia", "/proc/devices", "/proc/meminfo", "/proc/sys/vm", "/usr/lib/wsl"];

/** The NVIDIA GPUs that this process may use, and why not, if there are some but it is left with none. */
export function visibleGpus(): VisibleGpus {
  const { cards, driverVersion, broken } = readInventory();
  if (broken) return { gpus: [], problem: `NVIDIA's driver does not work (${broken})`, broken: true };
  return cards.length === 0 ? { gpus: [] } : { ...granted(cards), driverVersion };
}

/** Those that one process can use together: whole cards, or else a single MIG instance. */
export function modelGpus(gpus: Gpu[]): Gpu[] {
  const whole = gpus.filter(({ mig }) => !mig);
  return whole.length > 0 ? whole : gpus.toSorted((a, b) => b.memoryMb - a.memoryMb).slice(0, 1);
}

/** What a sandbox needs in order to use these GPUs and no others. */
export function gpuAccess(
  gpus: Gpu[],
  migMinors = MIG_MINORS,
): { readable: string[]; devices?: string[]; environment: Record<string, string> } {
  const environment = { CUDA_VISIBLE_DEVICES: gpus.map(({ uuid }) => uuid).join(",") };
  if (gpus.length === 0) return { readable: [], environment };
  const driver = systemLibraries().filter(({ name }) => /^lib(cuda\.|nvidia-|dxcore)/.test(name));
  return {
    readable: [...DESCRIPTIONS, migMinors, ...driver.map(({ path }) => path)].filter(existsSync),
    devices: [...SHARED_DEVICES, ...gpus.flatMap((gpu) => deviceFiles(gpu, migMinors))],
    environment: { ...environment, CUDA_CACHE_DISABLE: "1" },
  };
}

function granted(cards: Card[]): Pick<VisibleGpus, "gpus" | "problem"> {
  const { CUDA_VISIBLE_DEVICES, CUDA_DEVICE_ORDER } = process.env;
  const names = CUDA_VISIBLE_DEVICES?.split(",").map((name) => name.trim()) ?? cards.map(({ gpu }) => gpu.uuid);
  // CUDA numbers unlike cards by speed and nvidia-smi by bus, so a number could mean a card that was not granted.
  const kinds = new Set(cards.map(({ gpu, instances }) => `${gpu.name} ${instances !== undefined}`));
  if (CUDA_DEVICE_ORDER !== "PCI_BUS_ID" && kinds.size > 1 && names.some((name) => /^\d+$/.test(name))) {
    const remedy = "set CUDA_DEVICE_ORDER=PCI_BUS_ID, or give UUIDs";
    return { gpus: [], problem: `the numbers in CUDA_VISIBLE_DEVICES are ambiguous among unlike GPUs (${remedy})` };
  }
  const named: Gpu[][] = [];
  for (const name of names) {
    const [match, other] = matching(cards, name);
    // As CUDA does, it ignores all that follows a name that it does not know.
    if (!match || other) break;
    named.push(match);
  }
  // Compute instances of one GPU instance share its memory, so only the first of them is used.
  const memoryOf = ({ uuid, mig }: Gpu): string => (mig ? `${mig.card}/${mig.gpuInstance}` : uuid);
  const gpus = named.flat().filter((gpu, at, all) => all.findIndex((one) => memoryOf(one) === memoryOf(gpu)) === at);
  if (gpus.length > 0) return { gpus };
  const problem = named.length > 0 ? "MIG mode is on, with no instance to use" : "CUDA_VISIBLE_DEVICES names no GPU";
  return { gpus, problem };
}

/** For each card or instance that the name could mean, the GPUs that it would grant. */
function matching(cards: Card[], name: string): Gpu[][] {
  const begins = ({ uuid }: Gpu): boolean => /^(GPU|MIG)-./.test(name) && uuid.startsWith(name);
  return cards.flatMap(({ index, gpu, instances }) =>
    name === index || begins(gpu) ? [instances ?? [gpu]] : (instances ?? []).filter(begins).map((one) => [one]),
  );
}

function deviceFiles({ uuid, mig }: Gpu, migMinors: string): string[] {
  const program = findNvidiaSmi();
  const report = program && askNow(program, ["-q", "-x", "-i", mig?.card ?? uuid]);
  const minor = report && "text" in report ? numberIn(elements(report.text, "minor_number")[0]) : undefined;
  // WSL has no file for each card.
  if (minor === undefined) return [];
  if (!mig || !existsSync(migMinors)) return [`/dev/nvidia${minor}`];
  const instance = `gpu${minor}/gi${mig.gpuInstance}`;
  const wanted = [`${instance}/access`, `${instance}/ci${mig.computeInstance}/access`];
  const capabilities = readFileSync(migMinors, "utf8")
    .split("\n")
    .map((line) => line.split(" "))
    .filter(([path = ""]) => wanted.includes(path));
  return [`/dev/nvidia${minor}`, ...capabilities.map(([, number]) => `/dev/nvidia-caps/nvidia-cap${number}`)];
}
