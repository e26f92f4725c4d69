import type { LlamaContext, LlamaContextSequence, Token } from "node-llama-cpp";
import type { Call, Completion } from "./backend.ts";
import { ChatFormat } from "./chat-format.ts";
import { Constraint } from "./constraint.ts";
import { seedAt } from "./decoding.ts";
import { FreeCores } from "./free-cores.ts";
import { withLookup } from "./lookup.ts";
import { fitMessages } from "./messages.ts";
import { paragraphEnd } from "./reply.ts";
import type { Tell } from "./worker.ts";

const REPEAT_PENALTY = 1.08;
const REPEAT_WINDOW = 64;
const PIECE = 64;

/** Answers a study's calls one at a time, in one sequence that keeps what they share. */
export class Replier {
  readonly format: ChatFormat;
  readonly sequence: LlamaContextSequence;
  private readonly cores: FreeCores;
  private readonly drafting: boolean;

  constructor(context: LlamaContext, threads: number, { drafting = true } = {}) {
    this.sequence = context.getSequence();
    // A recurrent or sliding-window state cannot be cut back after a wrong guess.
    this.drafting = drafting && !this.sequence.needsCheckpoints;
    this.format = new ChatFormat(context.model);
    this.cores = new FreeCores(threads);
  }

  async complete(call: Call, tell: Tell): Promise<Completion> {
    const { sequence, format } = this;
    // A token carries the space before its word, so a prefill that ended in one would derail the model.
    const begin = call.begin?.replace(/ +$/, "") ?? "";
    // node-llama-cpp keeps one cell free, and the token that ends the reply needs another.
    const context = Math.min(sequence.contextSize, sequence.model.trainContextSize) - 2;
    const count = (messages: Call["messages"]) => format.tokens(messages, begin).length;
    const messages = fitMessages(call.messages, { context, reply: call.maxTokens }, count);
    const prompt = format.tokens(messages, begin);
    const limit = Math.min(call.maxTokens, context - prompt.length);
    const { text, tokens, cutOff } = await this.generate(prompt, limit, call, (soFar) => tell(() => begin + soFar()));
    return { messages, text: begin + text, cutOff, promptTokens: prompt.length, completionTokens: tokens };
  }

  private async generate(prompt: Token[], limit: number, call: Call, tell: Tell) {
    const { sequence, cores } = this;
    const { model } = sequence;
    const reply: Token[] = [];
    const text = () => model.detokenize(reply, false, prompt);
    model.llama.maxThreads = (await cores.afterPause()) ?? model.llama.maxThreads;
    // The shared prefix stays in the cache. The last token is always evaluated, since sampling needs its logits.
    await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
    await this.whileCrowded(prompt);
    let cutOff = false;
    for await (const token of await this.tokens(prompt, limit, call)) {
      cutOff = reply.length >= limit;
      if (cutOff) break;
      reply.push(token);
      tell(text);
      model.llama.maxThreads = cores.update() ?? model.llama.maxThreads;
      if (call.paragraph && paragraphEnd(text()) !== undefined) break;
    }
    return { text: text(), tokens: reply.length, cutOff };
  }

  /** Cores that were busy for a moment must not be lost for the whole of a long prompt, so it is read in pieces until they are back. */
  private async whileCrowded(prompt: Token[]): Promise<void> {
    const { sequence, cores } = this;
    const { llama, gpuLayers } = sequence.model;
    while (gpuLayers === 0 && llama.maxThreads < cores.most && sequence.nextTokenIndex + PIECE < prompt.length) {
      await sequence.evaluateWithoutGeneratingNewTokens(prompt.slice(sequence.nextTokenIndex).slice(0, PIECE));
      llama.maxThreads = cores.update() ?? llama.maxThreads;
    }
  }

  private async tokens(prompt: Token[], limit: number, call: Call): Promise<AsyncIterable<Token>> {
    const { sequence } = this;
    const { temperature = 0, json } = call;
    const seed = call.seed >>> 0;
    const after = (reply: Token[]) => ({
      temperature,
      seed: seedAt(seed, reply.length),
      repeatPenalty: json ? undefined : { penalty: REPEAT_PENALTY, punishTokens: reply.slice(-REPEAT_WINDOW) },
    });
    const constraint = json && (await Constraint.of(sequence.model, json.grammar));
    return withLookup(sequence, prompt, { after, draftUpTo: this.drafting ? limit : 0, constraint });
  }
}
