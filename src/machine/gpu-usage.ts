import { freemem, totalmem } from "node:os";
import { type Gpu, migDevice } from "./gpu-inventory.ts";
import { ask, elements, findNvidiaSmi, numberIn, query, rowsOf } from "./nvidia-smi.ts";

/** The memory in use on each of these GPUs, by anyone, by UUID. One that the driver says nothing of is left out. */
export async function readUsage(gpus: Gpu[]): Promise<Map<string, number>> {
  const program = findNvidiaSmi();
  if (!program || gpus.length === 0) return new Map();
  const partitioned = [...new Set(gpus.flatMap(({ mig }) => mig?.card ?? []))];
  const [cards, ...reports] = await Promise.all([
    ask(program, query("gpu", ["uuid", "memory.used"])),
    ...partitioned.map((card) => ask(program, ["-q", "-x", "-i", card])),
  ]);
  const usedOn = ({ uuid, unified, mig }: Gpu): number | undefined => {
    if (unified) return Math.round((totalmem() - freemem()) / 2 ** 20);
    if (!mig) return numberIn(rowsOf(cards).find(([of]) => of === uuid)?.[1]);
    const report = reports[partitioned.indexOf(mig.card)];
    return report && "text" in report ? numberIn(elements(migDevice(report.text, mig.index), "used")[0]) : undefined;
  };
  return new Map(
    gpus.map((gpu) => [gpu.uuid, usedOn(gpu)]).filter((pair): pair is [string, number] => pair[1] !== undefined),
  );
}
