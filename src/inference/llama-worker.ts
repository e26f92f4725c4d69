import type { LlamaContextSequence, SequenceEvaluateOptions, Token } from "node-llama-cpp";
import { importNative } from "../platform/native.ts";
import type { Call, Completion } from "./backend.ts";
import { Batcher, type Finished } from "./batcher.ts";
import { ChatFormat } from "./chat-format.ts";
import type { Order } from "./decoding.ts";
import { FreeCores } from "./free-cores.ts";
import { type Loading, loadModel, type Placed, placeOf, probe, withLoggedCause } from "./llama-load.ts";
import { fitMessages } from "./messages.ts";
import { paragraphEnd } from "./reply.ts";
import { serveCalls, type Tell } from "./worker.ts";

const MAX_CONTEXT = 32_768;
const REPEAT_PENALTY = 1.08;
const REPEAT_WINDOW = 64;

interface Engine {
  sequence: LlamaContextSequence;
  format: ChatFormat;
  cores: FreeCores;
}

let engine: Engine | undefined;
let batcher: Batcher | undefined;

/** In place of `load`, for a model under study. */
async function loadBatcher(loading: Loading): Promise<Placed> {
  const model = await loadModel(loading);
  batcher = new Batcher(model, loading.threads);
  return placeOf(model);
}

async function step({ add, cancel }: { add: Order[]; cancel: number[] }): Promise<Finished[]> {
  if (!batcher) throw new Error("No model is loaded.");
  return batcher.step(add, cancel).catch(withLoggedCause);
}

async function load(loading: Loading) {
  const { threads } = loading;
  const model = await loadModel(loading);
  const context = await model.createContext({ contextSize: { max: MAX_CONTEXT }, threads }).catch(withLoggedCause);
  const format = new ChatFormat(model);
  engine = { sequence: context.getSequence(), format, cores: new FreeCores(threads) };
  return {
    ...(await placeOf(model)),
    gpuLayers: model.gpuLayers,
    layers: model.fileInsights.totalLayers,
    context: Math.min(context.contextSize, model.trainContextSize),
    hasTemplate: format.hasTemplate,
  };
}

async function complete(call: Call, tell: Tell): Promise<Completion> {
  if (!engine) throw new Error("No model is loaded.");
  const { sequence, format } = engine;
  // A token carries the space before its word, so a prefill that ended in one would derail the model.
  const begin = call.begin?.replace(/ +$/, "") ?? "";
  // node-llama-cpp keeps one cell free, and the token that ends the reply needs another.
  const context = Math.min(sequence.contextSize, sequence.model.trainContextSize) - 2;
  const count = (messages: Call["messages"]) => format.tokens(messages, begin).length;
  const messages = fitMessages(call.messages, { context, reply: call.maxTokens }, count);
  const prompt = format.tokens(messages, begin);
  const limit = Math.min(call.maxTokens, context - prompt.length);
  const { text, tokens, cutOff } = await generate(engine, prompt, limit, call, (soFar) => tell(() => begin + soFar()));
  return { messages, text: begin + text, cutOff, promptTokens: prompt.length, completionTokens: tokens };
}

async function generate({ sequence, cores }: Engine, prompt: Token[], limit: number, call: Call, tell: Tell) {
  const reply: Token[] = [];
  const options = await sampling(sequence, call, reply);
  const text = () => sequence.model.detokenize(reply, false, prompt);
  const { llama } = sequence.model;
  llama.maxThreads = await cores.glance();
  // The shared prefix stays in the cache. The last token is always evaluated, since sampling needs its logits.
  await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
  let cutOff = false;
  for await (const token of sequence.evaluate(prompt.slice(sequence.nextTokenIndex), options)) {
    cutOff = reply.length >= limit;
    if (cutOff) break;
    reply.push(token);
    tell(text);
    llama.maxThreads = cores.update() ?? llama.maxThreads;
    if (call.paragraph && paragraphEnd(text()) !== undefined) break;
  }
  return { text: text(), tokens: reply.length, cutOff };
}

async function sampling({ model }: LlamaContextSequence, call: Call, reply: Token[]): Promise<SequenceEvaluateOptions> {
  const common = { temperature: call.temperature ?? 0, seed: call.seed >>> 0 };
  if (!call.json) {
    return { ...common, repeatPenalty: { penalty: REPEAT_PENALTY, punishTokens: () => reply.slice(-REPEAT_WINDOW) } };
  }
  const { LlamaGrammarEvaluationState } = await importNative("node-llama-cpp");
  const grammar = await model.llama.createGrammar({ grammar: call.json.grammar });
  return { ...common, grammarEvaluationState: new LlamaGrammarEvaluationState({ model, grammar }) };
}

const calls = { probe, load, complete, loadBatcher, step };
export type LlamaCalls = typeof calls;

export function serve(): Promise<never> {
  return serveCalls(calls);
}
