import { totalmem } from "node:os";

/** The machine's memory, or less where a container limits it. */
export function ramMb(): number {
  return Math.floor(Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / 2 ** 20);
}
