import { askNow, elements, findNvidiaSmi, numberIn, query, rowsOf } from "./nvidia-smi.ts";
import { ramMb } from "./ram.ts";

/** A card, or a MIG instance of one. */
export interface Gpu {
  uuid: string;
  name: string;
  /** In MiB, as every size of GPU memory here. */
  memoryMb: number;
  /** Such as 8.6. Drivers before 510 do not say. */
  computeCapability?: number;
  /** It has no memory of its own, and `memoryMb` is the machine's. */
  unified?: boolean;
  mig?: { card: string; index: number; gpuInstance: number; computeInstance: number };
}

export interface Card {
  index: string;
  gpu: Gpu;
  /** Present in MIG mode, in which the card itself computes nothing. */
  instances?: Gpu[];
}

export interface Inventory {
  cards: Card[];
  driverVersion?: string;
  /** Why a driver that is installed does not work. */
  broken?: string;
}

const FIELDS = ["index", "uuid", "mig.mode.current", "memory.total", "driver_version", "name"];
/** nvidia-smi can take seconds, and a hung one takes its whole limit. */
const FRESH_MS = 60_000;

let last: { program: string; at: number; inventory: Inventory } | undefined;

/** Every NVIDIA card of this machine, whether or not this process may use it. */
export function readInventory(): Inventory {
  const program = findNvidiaSmi();
  if (!program) return { cards: [] };
  if (last?.program !== program || Date.now() - last.at > FRESH_MS) {
    last = { program, inventory: listCards(program), at: Date.now() };
  }
  return last.inventory;
}

function listCards(program: string): Inventory {
  const answer = askNow(program, query("gpu", FIELDS));
  if ("problem" in answer) {
    return { cards: [], broken: answer.problem.includes("No devices were found") ? undefined : answer.problem };
  }
  const rows = rowsOf(answer).filter(([, uuid]) => uuid?.startsWith("GPU-"));
  // Asked apart, since a driver that does not know one field refuses the whole query.
  const capabilities = rowsOf(askNow(program, query("gpu", ["uuid", "compute_cap"])));
  const cards = rows.map(([index = "", uuid = "", mig, total, _driver, ...name]): Card => {
    const computeCapability = numberIn(capabilities.find(([of]) => of === uuid)?.[1]);
    const memoryMb = numberIn(total);
    const gpu: Gpu = {
      uuid,
      name: name.join(", "),
      ...(memoryMb === undefined ? { memoryMb: ramMb(), unified: true } : { memoryMb }),
      ...(computeCapability && { computeCapability }),
    };
    return { index, gpu, ...(mig === "Enabled" && { instances: instancesOf(program, gpu) }) };
  });
  return { cards, driverVersion: rows[0]?.[4]?.match(/^\d[\d.]*$/)?.[0] };
}

/** `-L` alone gives their UUIDs, and `-q` alone their memory and ids. */
function instancesOf(program: string, { unified: _, ...card }: Gpu): Gpu[] {
  const [listing, report] = [askNow(program, ["-L"]), askNow(program, ["-q", "-x", "-i", card.uuid])];
  if ("problem" in listing || "problem" in report) return [];
  const own = listing.text.split(/^(?=GPU \d)/m).find((part) => part.includes(card.uuid)) ?? "";
  return [...own.matchAll(/MIG (\S+)\s+Device\s+(\d+): \(UUID: (MIG-[^)]+)\)/g)].flatMap(
    ([, profile, at, uuid = ""]) => {
      const device = migDevice(report.text, Number(at));
      const [memoryMb, gpuInstance, computeInstance] = ["total", "gpu_instance_id", "compute_instance_id"].map((name) =>
        numberIn(elements(device, name)[0]),
      );
      if (memoryMb === undefined || gpuInstance === undefined || computeInstance === undefined) return [];
      const mig = { card: card.uuid, index: Number(at), gpuInstance, computeInstance };
      return [{ ...card, uuid, name: `${card.name} MIG ${profile}`, memoryMb, mig }];
    },
  );
}

/** An instance's part of its card's `-q -x`. The first `total` and `used` in it are those of its memory. */
export function migDevice(report: string, index: number): string | undefined {
  return elements(report, "mig_device").find((device) => numberIn(elements(device, "index")[0]) === index);
}
