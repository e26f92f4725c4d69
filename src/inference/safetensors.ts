import { z } from "zod";
import type { Tensor } from "./gguf-write.ts";

const Entry = z.object({
  dtype: z.enum(["BF16", "F16", "F32"]),
  shape: z.array(z.int().positive()),
  data_offsets: z.tuple([z.int().nonnegative(), z.int().nonnegative()]),
});
const LENGTH_BYTES = 8;
const MAX_HEADER_BYTES = 100e6;

/** The file's tensors, each read on demand. */
export async function openSafetensors(path: string): Promise<Tensor[]> {
  const file = Bun.file(path);
  const prefix = Buffer.concat([await file.slice(0, LENGTH_BYTES).bytes()], LENGTH_BYTES);
  const length = Number(prefix.readBigUInt64LE());
  const base = LENGTH_BYTES + length;
  if (length > MAX_HEADER_BYTES || base > file.size) throw new Error("it is not a safetensors file");
  const { __metadata__, ...entries } = z.looseObject({}).parse(await file.slice(LENGTH_BYTES, base).json());
  return Object.entries(z.record(z.string(), Entry).parse(entries)).map(([name, { dtype, shape, data_offsets }]) => {
    const [start, end] = data_offsets;
    const bytes = shape.reduce((product, size) => product * size, dtype === "F32" ? 4 : 2);
    if (end - start !== bytes || base + end > file.size) throw new Error(`its tensor ${name} is cut short`);
    return { name, shape, read: async () => widen(await file.slice(base + start, base + end).arrayBuffer(), dtype) };
  });
}

function widen(buffer: ArrayBuffer, dtype: z.infer<typeof Entry>["dtype"]): Float32Array {
  if (dtype === "F32") return new Float32Array(buffer);
  if (dtype === "F16") return new Float32Array(new Float16Array(buffer));
  // A bf16 is the upper half of an f32.
  const words = new Uint32Array(new Uint16Array(buffer));
  for (let i = 0; i < words.length; i++) words[i] = (words[i] as number) << 16;
  return new Float32Array(words.buffer);
}
