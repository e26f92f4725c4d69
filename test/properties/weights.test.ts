import { expect } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gguf } from "@huggingface/gguf";
import * as fc from "fast-check";
import { convert } from "../../src/inference/convert.ts";
import { checkGguf } from "../../src/inference/gguf-check.ts";
import { writeGguf } from "../../src/inference/gguf-write.ts";
import { openSafetensors } from "../../src/inference/safetensors.ts";
import { tinyTransformersModel } from "../inference/tiny-safetensors.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { folderOf } from "../support/data-files.ts";
import { awkward, CRASH, damaged, holds, mutated, readOrRefused } from "./support.ts";

const path = join(temporaryFolder(), "model");
const shapes = fc.constantFrom([1], [7], [3, 5], [1, 32], [2, 64]);
/** Eighths, which all three types of safetensors hold exactly. */
const tensors = fc.array(
  shapes.chain((shape) => {
    const count = shape.reduce((a, b) => a * b);
    const values = fc.array(fc.integer({ min: -127, max: 127 }), { minLength: count, maxLength: count });
    return values.map((eighths) => ({ shape, values: Float32Array.from(eighths, (one) => one / 8) }));
  }),
  { minLength: 1, maxLength: 3 },
);
const named = <T extends { values: Float32Array }>(all: T[]) =>
  all.map((one, at) => ({ ...one, name: `é.${at}`, read: async () => one.values }));

function safetensorsOf(header: string, data: Uint8Array): Buffer {
  return Buffer.concat([
    new Uint8Array(BigUint64Array.of(BigInt(Buffer.byteLength(header))).buffer),
    Buffer.from(header),
    data,
  ]);
}

holds(
  "a GGUF file is read by Hugging Face's reader as it was written, and refused when its weights are cut",
  fc.tuple(tensors, awkward, fc.noBias(fc.nat())),
  async ([all, word, at]) => {
    const metadata = { name: `x${word}`, tokens: ["a", `x${word}`], count: at };
    await writeGguf(path, metadata, named(all));
    await checkGguf(path, "");
    const [read, bytes] = [await gguf(path, { allowLocalFile: true }), readFileSync(path)];
    expect(read.metadata).toMatchObject(metadata);
    for (const [index, { shape, offset, dtype }] of read.tensorInfos.entries()) {
      const data = new DataView(bytes.buffer, bytes.byteOffset + Number(read.tensorDataOffset + offset));
      const block = (place: number) => 34 * Math.floor(place / 32);
      const weight = (place: number) =>
        dtype === 0
          ? data.getFloat32(4 * place, true)
          : data.getFloat16(block(place), true) * data.getInt8(block(place) + 2 + (place % 32));
      expect(shape.map(Number).reverse()).toEqual([...(all[index]?.shape ?? [])]);
      expect(all[index]?.values.every((value, place) => Math.abs(weight(place) - value) < 0.08)).toBe(true);
    }
    // The last 31 bytes may be padding.
    writeFileSync(path, bytes.subarray(0, at % (bytes.length - 31)));
    await expect(checkGguf(path, "Pull it again.")).rejects.toThrow(/truncated|not a GGUF/);
  },
  { runs: 20 },
);

await writeGguf(path, { name: "x", tokens: ["a", "b"] }, named([{ shape: [1, 32], values: new Float32Array(32) }]));

holds(
  "a GGUF file with a damaged header is passed or refused",
  damaged(readFileSync(path), 160),
  async (bytes) => {
    writeFileSync(path, bytes);
    await readOrRefused(() => checkGguf(path, "Pull it again."));
  },
  { runs: 30 },
);

holds(
  "safetensors of each type read back",
  fc.tuple(tensors, fc.constantFrom("F32", "F16", "BF16")),
  async ([all, dtype]) => {
    const stored = (values: Float32Array) =>
      ({
        F32: values,
        F16: Float16Array.from(values),
        BF16: Uint16Array.from(new Uint32Array(values.buffer), (bits) => bits >>> 16),
      })[dtype];
    const data = all.map(({ values }) => new Uint8Array(stored(values).buffer));
    const start = (at: number) => Buffer.concat(data.slice(0, at)).length;
    const header = all.map(({ shape }, at) => [`é.${at}`, { dtype, shape, data_offsets: [start(at), start(at + 1)] }]);
    writeFileSync(path, safetensorsOf(JSON.stringify(Object.fromEntries(header)), Buffer.concat(data)));
    const read = (await openSafetensors(path)).map(async ({ shape, read }) => ({ shape, values: await read() }));
    expect(await Promise.all(read)).toEqual(all.map(({ shape, values }) => ({ shape: [...shape], values })));
  },
  { runs: 30 },
);

const model = tinyTransformersModel();
const weights = Buffer.from(model["model.safetensors"] as Uint8Array);
const headerEnd = 8 + weights.readUInt32LE();
const [ctx, folder] = [testContext(), folderOf(Object.entries(model))];
const spoilt = fc.oneof(
  fc.record({ "config.json": mutated([`${model["config.json"]}`], ["0", "3", "-1", "1.5"]) }),
  fc.record({ "model.safetensors": damaged(weights, 12) }),
  fc.record({
    "model.safetensors": mutated([weights.toString("utf8", 8, headerEnd)], ["0", "32", "F32"]).map((header) =>
      safetensorsOf(header, weights.subarray(headerEnd)),
    ),
  }),
);

holds(
  "a spoilt Transformers folder is refused in plain words, or becomes a whole GGUF file",
  spoilt,
  async (changed) => {
    for (const [name, content] of Object.entries({ ...model, ...changed })) writeFileSync(join(folder, name), content);
    await readOrRefused(() =>
      convert(ctx, folder, path, "it").then(
        () => expect(checkGguf(path, "")).resolves.toBeUndefined(),
        (error) => {
          expect(error.message).not.toMatch(CRASH);
          expect(error.message).not.toMatch(/out of bounds/i);
          throw error;
        },
      ),
    );
  },
  {
    runs: 40,
    examples: [
      { "model.safetensors": Buffer.from("abc") },
      { "model.safetensors": safetensorsOf("null", Buffer.alloc(0)) },
    ],
  },
);
