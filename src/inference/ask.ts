import { z } from "zod";
import { fill } from "../platform/template.ts";
import type { Backend, Call, Completion } from "./backend.ts";
import { grammarOf } from "./grammar.ts";
import { withInstruction } from "./messages.ts";
import type { Answer, Exchange, Message, Model, Reply, Request, Watcher } from "./model.ts";
import againPrompt from "./prompts/again.md" with { type: "text" };
import jsonPrompt from "./prompts/json.md" with { type: "text" };
import { readJson, readText, withoutThinking } from "./reply.ts";
import { describeShape, shapeOf } from "./shape.ts";

const ATTEMPTS = 3;
/** At temperature 0 a new seed would change nothing. */
const RETRY_TEMPERATURE = 0.4;
const SEED_STEP = 7919;
const QUOTED_CHARACTERS = 6000;

/** Gives every backend the same promise: a validated value, or the reason why there is none. */
export function validatingModel(backend: Backend): Model {
  return {
    info: backend.info,
    ask: (request, signal, watch) => ask(backend, request, signal, watch),
    context: (signal) => backend.contextSize(signal),
    close: () => backend.close(),
  };
}

async function ask<T>(backend: Backend, request: Request<T>, signal: AbortSignal, watch?: Watcher): Promise<Reply<T>> {
  const onText = watch && ((soFar: string) => watch(soFar, backend.info.name));
  const first = firstCall(request);
  const exchanges: Exchange[] = [];
  let call = first;
  for (;;) {
    signal.throwIfAborted();
    const started = performance.now();
    onText?.("");
    const completion = await backend.complete(call, signal, onText);
    const answer = read(completion, request, call);
    const { cutOff: _, ...exchange } = completion;
    const seconds = (performance.now() - started) / 1000;
    exchanges.push({ ...exchange, seconds, ...(answer.ok ? {} : { problem: answer.problem }) });
    if (answer.ok || exchanges.length === ATTEMPTS) return { ...answer, exchanges };
    call = {
      ...call,
      messages: [...first.messages, ...correction(completion.text, answer.problem)],
      temperature: Math.max(call.temperature ?? 0, RETRY_TEMPERATURE),
      seed: call.seed + SEED_STEP,
    };
  }
}

function firstCall({ messages, schema, begin, paragraph = false, ...sampling }: Request<unknown>): Call {
  const common = { ...sampling, seed: sampling.seed ?? 0 };
  const { $schema: _, ...jsonSchema } = z.toJSONSchema(schema, { io: "input", cycles: "throw", override: closeObject });
  const isText = jsonSchema.type === "string" && !jsonSchema.enum && jsonSchema.const === undefined;
  if (isText) return { ...common, messages, begin, paragraph };
  const shape = shapeOf(jsonSchema);
  return {
    ...common,
    messages: withInstruction(messages, fill(jsonPrompt, { shape: describeShape(shape) })),
    json: { schema: jsonSchema, grammar: grammarOf(shape) },
    paragraph: false,
  };
}

function closeObject({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  if (jsonSchema.type === "object") jsonSchema.additionalProperties ??= false;
}

function read<T>({ text, cutOff }: Completion, { schema, maxTokens }: Request<T>, call: Call): Answer<T> {
  if (cutOff && !call.paragraph) {
    return { ok: false, problem: `It was cut off before its end. Keep it well under ${maxTokens} tokens.` };
  }
  return call.json ? readJson(text, schema) : readText(text, schema, call);
}

function correction(text: string, problem: string): Message[] {
  return [
    { role: "assistant", content: withoutThinking(text).slice(0, QUOTED_CHARACTERS).toWellFormed().trim() || "..." },
    { role: "user", content: fill(againPrompt, { problem }) },
  ];
}
