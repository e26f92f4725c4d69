import { basename, dirname, relative } from "node:path";
import { z } from "zod";
import { importNative } from "../../platform/native.ts";
import type { Call, Completion } from "../backend.ts";
import { fitMessages } from "../messages.ts";
import { paragraphEnd } from "../reply.ts";
import { serveCalls, type Tell } from "../worker.ts";
import { graphOf, rootOf } from "./files.ts";
import { Matcher } from "./matcher.ts";
import { penalise, Sampler } from "./sampler.ts";
import { Sequence } from "./sequence.ts";
import { Vocabulary } from "./vocabulary.ts";

const MAX_CONTEXT = 16_384;
const UNSTATED_CONTEXT = 2048;
const REPEAT_PENALTY = 1.08;
const REPEAT_WINDOW = 64;

const length = z.int().positive().optional().catch(undefined);
const Lengths = z.object({ max_position_embeddings: length, n_positions: length });
const Ends = z.object({ eos_token_id: z.union([z.int(), z.array(z.int())]) }).catch({ eos_token_id: [] });

interface Engine {
  sequence: Sequence;
  vocabulary: Vocabulary;
  /** The tokens that end a reply. */
  ends: Set<number>;
  context: number;
}

let engine: Engine | undefined;

async function load({ path, threads }: { path: string; threads: number }) {
  const transformers = await importNative("@huggingface/transformers");
  Object.assign(transformers.env, { allowRemoteModels: false, useFSCache: false });
  const graph = graphOf(path);
  const root = rootOf(graph);
  const vocabulary = await Vocabulary.load(root);
  const model = await transformers.AutoModelForCausalLM.from_pretrained(root, {
    subfolder: relative(root, dirname(graph)),
    model_file_name: basename(graph, ".onnx"),
    // This only picks a file name's suffix, and ONNX Runtime finds a file's external data by itself.
    dtype: "fp32",
    use_external_data_format: false,
    device: "cpu",
    local_files_only: true,
    session_options: { intraOpNumThreads: threads, extra: { session: { intra_op: { allow_spinning: "0" } } } },
  });
  const { max_position_embeddings, n_positions } = Lengths.parse(model.config);
  const context = Math.min(max_position_embeddings ?? n_positions ?? UNSTATED_CONTEXT, MAX_CONTEXT);
  const ends = [model.generation_config, model.config, vocabulary.tokenizer].flatMap(
    (one) => Ends.parse(one).eos_token_id,
  );
  engine = { sequence: new Sequence(transformers, model), vocabulary, ends: new Set(ends), context };
  return { context, hasTemplate: vocabulary.hasTemplate };
}

async function complete(call: Call, tell: Tell): Promise<Completion> {
  if (!engine) throw new Error("No model is loaded.");
  const { vocabulary, context } = engine;
  // A token carries the space before its word, so a prefill that ended in one would derail the model.
  const begin = call.begin?.replace(/ +$/, "") ?? "";
  const count = (messages: Call["messages"]) => vocabulary.tokens(messages, begin).length;
  const messages = fitMessages(call.messages, { context, reply: call.maxTokens }, count);
  const prompt = vocabulary.tokens(messages, begin);
  const limit = Math.min(call.maxTokens, context - prompt.length);
  const { reply, cutOff } = await generate(engine, prompt, limit, call, (soFar) => tell(() => begin + soFar()));
  const text = begin + vocabulary.text(reply);
  return { messages, text, cutOff, promptTokens: prompt.length, completionTokens: reply.length };
}

async function generate(
  { sequence, vocabulary, ends }: Engine,
  prompt: number[],
  limit: number,
  call: Call,
  tell: Tell,
) {
  const sampler = new Sampler(call.temperature ?? 0, call.seed);
  const reply: number[] = [];
  let place = call.json && Matcher.of(call.json.grammar);
  const allowed = (token: number): boolean => {
    if (ends.has(token)) return place?.complete ?? true;
    const bytes = vocabulary.bytes[token];
    return bytes !== undefined && (!place || place.after(bytes) !== undefined);
  };
  for (let logits = await sequence.start(prompt); ; logits = await sequence.read(reply.slice(-1))) {
    if (!place) penalise(logits, reply.slice(-REPEAT_WINDOW), REPEAT_PENALTY);
    const token = sampler.pick(logits, allowed);
    if (token === undefined) throw new Error("it gives no number for any token that may come next");
    if (ends.has(token) || reply.length >= limit) return { reply, cutOff: !ends.has(token) };
    reply.push(token);
    tell(() => vocabulary.text(reply));
    place = place?.after(vocabulary.bytes[token] as Uint8Array);
    const ended = place ? !place.canGoOn : call.paragraph && paragraphEnd(vocabulary.text(reply)) !== undefined;
    if (ended) return { reply, cutOff: false };
  }
}

const calls = { load, complete };
export type OnnxCalls = typeof calls;

export function serve(): Promise<never> {
  return serveCalls(calls);
}
