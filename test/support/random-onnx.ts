import { join } from "node:path";
import { prettyJson, writeAtomic } from "../../src/platform/files.ts";
import { byteVocabulary, CHAT_TEMPLATE } from "./random-gguf.ts";

const [HEADS, HEAD_WIDTH] = [2, 16];
const WIDTH = HEADS * HEAD_WIDTH;
/** Values of TensorProto.DataType. The field numbers below are those of onnx.proto too. */
const [FLOAT, INT64] = [1, 7];

type Field = [number, number | string | Uint8Array];

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))];
}

function message(...fields: Field[]): Uint8Array {
  return Buffer.concat(
    fields.flatMap(([number, value]) => {
      if (typeof value === "number") return [Buffer.from([...varint(number * 8), ...varint(value)])];
      const bytes = Buffer.from(value);
      return [Buffer.from([...varint(number * 8 + 2), ...varint(bytes.length)]), bytes];
    }),
  );
}

const each = (number: number, values: Field[1][]): Field[] => values.map((value) => [number, value]);

function node(type: string, inputs: string[], output: string, attributes: Record<string, number | number[]> = {}) {
  const encoded = Object.entries(attributes).map(([name, value]) =>
    typeof value === "number"
      ? message([1, name], [3, value], [20, 2])
      : message([1, name], ...each(8, value), [20, 7]),
  );
  return message(...each(1, inputs), [2, output], [4, type], ...each(5, encoded));
}

function constant(name: string, dims: number[], data: Float32Array | BigInt64Array): Uint8Array {
  const type = data instanceof Float32Array ? FLOAT : INT64;
  return message(...each(1, dims), [2, type], [8, name], [9, new Uint8Array(data.buffer)]);
}

function port(name: string, type: number, dims: (number | string)[]): Uint8Array {
  const sizes = dims.map((size) => message([typeof size === "number" ? 1 : 2, size]));
  return message([1, name], [2, message([1, message([1, type], [2, message(...each(1, sizes))])])]);
}

/** Its logits follow from the sum of all the keys so far, so a fault in the cache or the positions changes its words. */
function graph(tokens: string[]): Uint8Array {
  let state = 1;
  const random = (length: number, scale: number) =>
    Float32Array.from({ length }, () => {
      state = (state * 48_271) % 2_147_483_647;
      return (state / 2 ** 30 - 1) * scale;
    });
  const integers = (...values: number[]) => BigInt64Array.from(values, BigInt);
  const bias = (token: string) => (token === '"' ? 7 : /^([a-zĠ.]|<\|im_end\|>)$/.test(token) ? 6 : 0);
  const constants = [
    constant("embedding", [tokens.length, WIDTH], random(tokens.length * WIDTH, 2)),
    constant("head", [WIDTH, tokens.length], random(tokens.length * WIDTH, 0.5)),
    constant("bias", [tokens.length], Float32Array.from(tokens, bias)),
    constant("byHead", [4], integers(1, -1, HEADS, HEAD_WIDTH)),
    constant("byToken", [3], integers(1, -1, WIDTH)),
    constant("flat", [1], integers(-1)),
    constant("time", [], integers(2)),
  ];
  const nodes = [
    node("Gather", ["embedding", "input_ids"], "embedded"),
    node("Reshape", ["embedded", "byHead"], "split"),
    node("Transpose", ["split"], "keys", { perm: [0, 2, 1, 3] }),
    node("Concat", ["past_key_values.0.key", "keys"], "present.0.key", { axis: 2 }),
    node("Concat", ["past_key_values.0.value", "keys"], "present.0.value", { axis: 2 }),
    node("CumSum", ["present.0.key", "time"], "sums"),
    node("Reshape", ["position_ids", "flat"], "positions"),
    node("Gather", ["sums", "positions"], "latest", { axis: 2 }),
    node("Transpose", ["latest"], "joined", { perm: [0, 2, 1, 3] }),
    node("Reshape", ["joined", "byToken"], "state"),
    node("Sin", ["state"], "hidden"),
    node("MatMul", ["hidden", "head"], "scores"),
    node("Add", ["scores", "bias"], "logits"),
  ];
  const cache = (prefix: string, length: string) =>
    ["key", "value"].map((part) => port(`${prefix}.0.${part}`, FLOAT, ["batch_size", HEADS, length, HEAD_WIDTH]));
  const inputs = [
    ...["input_ids", "position_ids"].map((name) => port(name, INT64, ["batch_size", "sequence_length"])),
    port("attention_mask", INT64, ["batch_size", "total_length"]),
    ...cache("past_key_values", "past_sequence_length"),
  ];
  const outputs = [
    port("logits", FLOAT, ["batch_size", "sequence_length", tokens.length]),
    ...cache("present", "total_length"),
  ];
  const body = message(
    ...each(1, nodes),
    [2, "random"],
    ...each(5, constants),
    ...each(11, inputs),
    ...each(12, outputs),
  );
  return message([1, 8], [7, body], [8, message([2, 17])]);
}

/** The files of an ONNX text generator of 80 kB with seeded random weights, by path. */
export function randomOnnxFiles(context = 8192): Record<string, string | Uint8Array> {
  const { tokens, merges, special } = byteVocabulary();
  const byteLevel = { type: "ByteLevel", add_prefix_space: false, trim_offsets: true, use_regex: true };
  return {
    "onnx/model.onnx": graph(tokens),
    "config.json": prettyJson({
      ...{ model_type: "llama", max_position_embeddings: context, eos_token_id: tokens.length - 1 },
      ...{ num_hidden_layers: 1, hidden_size: WIDTH, num_attention_heads: HEADS, num_key_value_heads: HEADS },
    }),
    "tokenizer_config.json": prettyJson({ chat_template: CHAT_TEMPLATE, eos_token: special[1] }),
    "tokenizer.json": prettyJson({
      ...{ normalizer: null, pre_tokenizer: byteLevel, post_processor: null, decoder: byteLevel },
      added_tokens: special.map((content) => ({ id: tokens.indexOf(content), content, special: true })),
      model: { type: "BPE", vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges },
    }),
  };
}

export function writeRandomOnnx(folder: string, context?: number): void {
  for (const [path, content] of Object.entries(randomOnnxFiles(context))) writeAtomic(join(folder, path), content);
}
