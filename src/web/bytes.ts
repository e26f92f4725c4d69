import { readSync } from "node:fs";

/** Shorter than asked where the file ends. */
export function bytesAt(descriptor: number, start: number, length: number): Buffer<ArrayBuffer> {
  const buffer = Buffer.allocUnsafe(Math.max(0, length));
  let filled = 0;
  while (filled < buffer.length) {
    const read = readSync(descriptor, buffer, filled, buffer.length - filled, start + filled);
    if (read === 0) break;
    filled += read;
  }
  return buffer.subarray(0, filled);
}
