import type { LlamaContextSequence, LlamaModel, SequenceEvaluateOptions, Token } from "node-llama-cpp";
import type { ChatFormat } from "./chat-format.ts";
import { startOfGrammar } from "./constraint.ts";
import type { Message } from "./model.ts";

/** One reply to generate. Nothing is cut or penalised unless it asks. */
export interface Order {
  id: number;
  /** Plain text, or messages. A last message from the assistant is continued. */
  input: string | Message[];
  maxTokens: number;
  stop: string[];
  grammar?: string;
  sampling: { temperature: number; topP: number; topK: number; minP: number; seed: number };
  penalties: { frequencyPenalty: number; presencePenalty: number };
  /** How many alternatives to give with each token's log probability. Absent for no log probabilities. */
  alternatives?: number;
}

export interface Scored {
  token: string;
  logprob: number;
}

export interface Decoded {
  text: string;
  finish: "stop" | "length";
  promptTokens: number;
  completionTokens: number;
  logprobs?: (Scored & { top_logprobs: Scored[] })[];
}

type Sampled = { token: Token; confidence?: number; probabilities?: Map<Token, number> };

/** What OpenAI reports for a probability of zero. */
const LEAST_LOGPROB = -9999;
const SEED_STRIDE = 0x9e3779b1;

/** Each token has its own seed, so a reply does not depend on which sequence, or which pass, samples it. */
export function seedAt(seed: number, position: number): number {
  return (seed + position * SEED_STRIDE) % 2 ** 31;
}

/** One reply, a token at a time. */
export class Decoding {
  private readonly reply: Token[] = [];
  private readonly logprobs: NonNullable<Decoded["logprobs"]> = [];
  private limit = 0;

  static async of(model: LlamaModel, format: ChatFormat, order: Order): Promise<Decoding> {
    const prompt = promptOf(model, format, order.input);
    if (prompt.length === 0) throw new Error("the prompt is empty.");
    if (!order.grammar) return new Decoding(model, order, prompt, {});
    const grammarEvaluationState = await startOfGrammar(model, order.grammar);
    return new Decoding(model, order, prompt, { grammarEvaluationState });
  }

  private constructor(
    private readonly model: LlamaModel,
    private readonly order: Order,
    readonly prompt: Token[],
    private readonly constraint: SequenceEvaluateOptions,
  ) {}

  get id(): number {
    return this.order.id;
  }

  get mostTokens(): number {
    return this.prompt.length + this.order.maxTokens;
  }

  /** Keeps what the sequence holds of the prompt. Its last token is always evaluated, since sampling needs its logits. */
  async start(sequence: LlamaContextSequence, room: number): Promise<void> {
    this.limit = Math.min(this.mostTokens, room) - this.prompt.length;
    await sequence.adaptStateToTokens(this.prompt.slice(0, -1), false);
  }

  /** Undefined while the reply goes on. */
  async advance(sequence: LlamaContextSequence): Promise<Decoded | undefined> {
    const { sampling, penalties, alternatives } = this.order;
    const seed = seedAt(sampling.seed, this.reply.length);
    const penalised = penalties.frequencyPenalty !== 0 || penalties.presencePenalty !== 0;
    const repeatPenalty = { ...penalties, penalty: 1, maxPunishTokens: this.limit, punishTokens: this.reply };
    const tokens = sequence.evaluateWithMetadata(
      [...this.prompt, ...this.reply].slice(sequence.nextTokenIndex),
      { confidence: alternatives !== undefined, probabilities: Boolean(alternatives) },
      { ...sampling, seed, ...this.constraint, repeatPenalty: penalised ? repeatPenalty : undefined },
    );
    const sampled = (await tokens.next()).value;
    await tokens.return();
    if (sampled) this.keep(sampled);
    const text = this.model.detokenize(this.reply, false, this.prompt);
    const stops = this.order.stop.map((stop) => text.indexOf(stop)).filter((at) => at >= 0);
    const stopped = !sampled || stops.length > 0;
    if (!stopped && this.reply.length < this.limit) return undefined;
    return {
      text: text.slice(0, Math.min(text.length, ...stops)),
      finish: stopped ? "stop" : "length",
      promptTokens: this.prompt.length,
      completionTokens: this.reply.length,
      logprobs: this.order.alternatives === undefined ? undefined : this.logprobs,
    };
  }

  private keep({ token, confidence, probabilities }: Sampled): void {
    const scored = ([one, probability]: [Token, number]): Scored => ({
      token: this.model.detokenize([one], true, this.prompt),
      logprob: Math.max(LEAST_LOGPROB, Math.log(probability)),
    });
    this.reply.push(token);
    if (confidence === undefined) return;
    const likeliest = probabilities?.entries().take(this.order.alternatives ?? 0) ?? [];
    this.logprobs.push({ ...scored([token, confidence]), top_logprobs: [...likeliest].map(scored) });
  }
}

function promptOf(model: LlamaModel, format: ChatFormat, input: Order["input"]): Token[] {
  if (typeof input === "string") {
    const { bos, shouldPrependBosToken } = model.tokens;
    return [...(shouldPrependBosToken && bos !== null ? [bos] : []), ...model.tokenize(input)];
  }
  const last = input.at(-1);
  if (last?.role !== "assistant") return format.tokens(input, "");
  return format.tokens(input.slice(0, -1), last.content);
}
