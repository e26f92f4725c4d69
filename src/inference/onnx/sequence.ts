import type { PreTrainedModel, Tensor } from "@huggingface/transformers";

type Transformers = typeof import("@huggingface/transformers");

/** Attention takes memory for every new token times every token, so a long prompt is read in pieces. */
const CHUNK = 128;

/** The tokens that a model has read, with its cache of them. */
export class Sequence {
  private tokens: number[] = [];
  private cache: Record<string, Tensor> = {};

  constructor(
    private readonly transformers: Transformers,
    private readonly model: PreTrainedModel,
  ) {}

  /** The logits after `prompt`. What it shares with the last is not read again, but for its final token. */
  async start(prompt: number[]): Promise<Float32Array> {
    this.keep(prompt.findIndex((token, at) => token !== this.tokens[at] || at === prompt.length - 1));
    while (prompt.length - this.tokens.length > CHUNK) {
      await this.read(prompt.slice(this.tokens.length, this.tokens.length + CHUNK));
    }
    return this.read(prompt.slice(this.tokens.length));
  }

  /** The logits after these further tokens. */
  async read(tokens: number[]): Promise<Float32Array> {
    const { Tensor, ones } = this.transformers;
    const outputs: Record<string, Tensor> = await this.model.forward({
      input_ids: new Tensor("int64", BigInt64Array.from(tokens, BigInt), [1, tokens.length]),
      attention_mask: ones([1, this.tokens.length + tokens.length]),
      num_logits_to_keep: new Tensor("int64", [1n], []),
      past_key_values: this.tokens.length > 0 ? this.cache : null,
    });
    const present = Object.entries(outputs).filter(([name]) => name.startsWith("present"));
    if (!outputs.logits || present.length === 0) {
      throw new Error("it gives no logits or no cache; export it for the task text-generation-with-past");
    }
    const inputOf = (name: string) => name.replace(/^present_/, "past_").replace(/^present/, "past_key_values");
    this.cache = Object.fromEntries(present.map(([name, tensor]) => [inputOf(name), tensor]));
    this.tokens.push(...tokens);
    const { data, dims } = outputs.logits;
    return new Float32Array((data as Float32Array).subarray(-(dims.at(-1) as number)));
  }

  /** Only keys and values for each token can be cut short. A recurrent state, or a window of them, begins afresh. */
  private keep(count: number): void {
    const entries = Object.entries(this.cache);
    const cuttable = entries.every(
      ([name, { dims }]) => name.startsWith("past_key_values.") && dims.length === 4 && dims[2] === this.tokens.length,
    );
    this.tokens.length = cuttable ? count : 0;
    const kept = this.tokens.length > 0 ? entries : [];
    this.cache = Object.fromEntries(kept.map(([name, tensor]) => [name, this.firstOf(tensor, count)]));
  }

  private firstOf({ type, data, dims }: Tensor, count: number): Tensor {
    const [, heads = 0, length = 0, width = 0] = dims;
    const all = data as Float32Array;
    const kept = all.slice(0, heads * count * width);
    for (let head = 1; head < heads; head++) {
      kept.set(all.subarray(head * length * width, (head * length + count) * width), head * count * width);
    }
    return new this.transformers.Tensor(type, kept, [1, heads, count, width]);
  }
}
