import type OpenAI from "openai";
import { z } from "zod";
import type { Context } from "../platform/context.ts";
import { hashOf } from "../platform/hash.ts";
import { isTransientStatus, retrying, Transient } from "../platform/retry.ts";
import { fill } from "../platform/template.ts";
import { type ApiServer, type ListedModel, Rejection } from "./api-server.ts";
import { Content } from "./api-stream.ts";
import type { Backend, Call, Completion, OnText } from "./backend.ts";
import { isLlamaServer, isUnreadableReply, withoutLargeCounts } from "./llama-server.ts";
import { fitMessages, withInstruction, withoutSystem } from "./messages.ts";
import type { Message, ModelInfo } from "./model.ts";
import beginPrompt from "./prompts/begin.md" with { type: "text" };
import continuePrompt from "./prompts/continue.md" with { type: "text" };
import paragraphPrompt from "./prompts/paragraph.md" with { type: "text" };
import { withoutThinking } from "./reply.ts";

const DEFAULT_CONTEXT = 16_384;
/** Ollama's own default, beyond which it drops the start of a prompt without a word. */
const OLLAMA_CONTEXT = 4096;
const SMALLEST_CONTEXT = 1024;
/** Servers count a model's hidden reasoning against the limit of its reply. */
const REASONING_TOKENS = 8192;

const tokens = z.int().optional().catch(undefined);
const Said = z.object({ content: Content.nullish(), reasoning_content: z.unknown().optional() });
const Choice = z.object({ message: Said, finish_reason: z.string().nullish() });
const ChatReply = z.object({
  choices: z.tuple([Choice], z.unknown()),
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens }).nullish(),
});

/** What a server may object to, each with the words by which its error shows it. */
const OBJECTIONS = {
  maxTokensName:
    /max_completion_tokens.*instead|(unsupported|not supported|unknown|unrecognized).*max_tokens|max_tokens.*(unsupported|not supported|not permitted)/i,
  temperature: /temperature/i,
  seed: /\bseed\b/i,
  system: /\bsystem\b|developer instruction|alternate/i,
  reasoningRoom: /max_(completion_|new_)?tokens/i,
};
type Objection = keyof typeof OBJECTIONS;
const OVERFLOW = /context.(length|size|window)|too (long|many tokens)/i;
const ABOUT_STREAM = /\bstream(ing|_options)?\b/i;
const ABOUT_SCHEMA = /schema|response.format|grammar/i;

export async function openApi(ctx: Context, server: ApiServer): Promise<Backend> {
  const models = await server.listModels(ctx);
  const name = ctx.settings.apiModel ?? server.onlyModel(models);
  const listed = models.find(({ id }) => id === name || id === `${name}:latest`);
  return new ApiBackend(ctx, server, server.infoOf(name), contextOf(ctx, name, listed), isLlamaServer(listed));
}

function contextOf(ctx: Context, name: string, listed: ListedModel | undefined): number {
  const stated = listed?.max_model_len ?? listed?.meta?.n_ctx ?? listed?.context_length ?? listed?.context_window;
  const known = stated ?? ctx.settings.apiContext;
  if (known) return known;
  const assumed = listed?.owned_by === "library" ? OLLAMA_CONTEXT : DEFAULT_CONTEXT;
  ctx.report({ label: `Assuming a context of ${assumed} tokens for ${name}; RESEARCH_API_CONTEXT sets another.` });
  return assumed;
}

class ApiBackend implements Backend {
  private readonly objections = new Set<Objection>();
  private readonly rejectedSchemas = new Set<string>();
  private hasReasoned = false;
  private streams = true;

  constructor(
    private readonly ctx: Context,
    private readonly server: ApiServer,
    readonly info: ModelInfo,
    private context: number,
    private readonly llamaServer: boolean,
  ) {}

  complete(call: Call, signal: AbortSignal, onText?: OnText): Promise<Completion> {
    let tries = 0;
    // A stream may be just what fails, so later tries ask for the whole reply.
    const attempt = () => this.negotiate(call, signal, tries++ === 0 ? onText : undefined);
    return retrying({ ...this.ctx, signal }, attempt, (cause) => this.server.unavailable(cause));
  }

  async contextSize(): Promise<number> {
    return this.context;
  }

  async close(): Promise<void> {}

  /** Ends, because each concession can be made only once. */
  private async negotiate(call: Call, signal: AbortSignal, onText?: OnText): Promise<Completion> {
    for (;;) {
      const request = this.requestOf(call);
      // Since it was sent, this call or another may have learnt something of the server.
      const outdated = () => hashOf(this.requestOf(call)) !== hashOf(request);
      const streamed = onText !== undefined && this.streams;
      const sent = streamed ? { ...request, stream: true as const, stream_options: { include_usage: true } } : request;
      try {
        const completion = this.completionOf(await this.server.chat(sent, signal, onText), request.messages);
        if (!completion.cutOff || !outdated()) return completion;
      } catch (error) {
        if (!(error instanceof Rejection)) throw error;
        if (isUnreadableReply(error)) return this.completionOf({ choices: [{ message: {} }] }, request.messages);
        const refused = streamed && [400, 422, 501].includes(error.status);
        const namesStream = refused && ABOUT_STREAM.test(error.message);
        if (!namesStream && (outdated() || this.concede(error, call))) continue;
        if (refused) {
          // It may have been the stream that the server objected to all along, and not the schemas.
          this.streams = false;
          this.rejectedSchemas.clear();
          continue;
        }
        if (!isTransientStatus(error.status)) throw this.server.explain(error);
        throw new Transient(`it answered HTTP ${error.status} (${error.message})`, error.headers);
      }
    }
  }

  /** Gives up whatever the server objected to, for this call and later ones. False if there is nothing to give up. */
  private concede({ status, message }: Rejection, call: Call): boolean {
    const malformed = status === 400 || status === 413 || status === 422;
    if (!malformed && status !== 500 && status !== 501) return false;
    const schema = call.json && hashOf(call.json.schema);
    const dropSchema = () => schema !== undefined && addNew(this.rejectedSchemas, schema);
    if (ABOUT_SCHEMA.test(message) && dropSchema()) return true;
    if ((status === 413 || OVERFLOW.test(message)) && this.context >= 2 * SMALLEST_CONTEXT) {
      this.context = Math.floor(this.context / 2);
      this.ctx.report({ label: `The server found a prompt too long; fitting prompts to ${this.context} tokens.` });
      return true;
    }
    if (!malformed) return false;
    const named = (Object.keys(OBJECTIONS) as Objection[]).filter((objection) => OBJECTIONS[objection].test(message));
    return named.some((objection) => addNew(this.objections, objection)) || dropSchema();
  }

  private requestOf(call: Call): OpenAI.ChatCompletionCreateParamsNonStreaming & { messages: Message[] } {
    const takes = (objection: Objection) => !this.objections.has(objection);
    const instructed = withInstructions(call);
    const turns = takes("system") ? instructed : withoutSystem(instructed);
    // llama-server hides no reasoning, so its model gets no room to run on in until it has shown some.
    const room = takes("reasoningRoom") && (this.hasReasoned || !this.llamaServer) ? REASONING_TOKENS : 0;
    const reply = call.maxTokens + Math.min(room, Math.floor(this.context / 4));
    const messages = fitMessages(turns, { context: this.context, reply }, estimateTokens);
    const limit = Math.min(call.maxTokens + room, this.context - estimateTokens(messages));
    const whole = call.json && !this.rejectedSchemas.has(hashOf(call.json.schema)) ? call.json.schema : undefined;
    const schema = whole && this.llamaServer ? withoutLargeCounts(whole) : whole;
    return {
      model: this.info.name,
      messages,
      [takes("maxTokensName") ? "max_tokens" : "max_completion_tokens"]: limit,
      temperature: takes("temperature") ? call.temperature : undefined,
      seed: takes("seed") ? call.seed : undefined,
      response_format: schema && { type: "json_schema", json_schema: { name: "reply", schema } },
    };
  }

  private completionOf(body: unknown, messages: Message[]): Completion {
    const reply = ChatReply.safeParse(body).data;
    if (!reply)
      throw new Transient(`its reply is no chat completion (${this.server.quote(JSON.stringify(body) ?? "")})`);
    const [{ message, finish_reason }] = reply.choices;
    const text = this.server.replyWithoutKey(message.content ?? "");
    this.hasReasoned ||= Boolean(message.reasoning_content) || withoutThinking(text) !== text;
    return {
      messages,
      text,
      cutOff: finish_reason === "length",
      promptTokens: reply.usage?.prompt_tokens ?? estimateTokens(messages),
      completionTokens: reply.usage?.completion_tokens ?? estimateTokens([{ content: text }]),
    };
  }
}

/** A server can neither prefill a reply nor stop at a blank line without cutting into the model's thinking. */
function withInstructions({ messages, begin, paragraph }: Call): Message[] {
  const instructions = [paragraph && fill(paragraphPrompt, {}), begin && fill(beginPrompt, { begin })].filter(Boolean);
  if (instructions.length > 0) return withInstruction(messages, instructions.join("\n"));
  return messages.at(-1)?.role === "user" ? messages : withInstruction(messages, fill(continuePrompt, {}));
}

/** On the high side for prose and code, since the server's tokenizer is unknown. */
function estimateTokens(messages: Pick<Message, "content">[]): number {
  return messages.reduce((sum, { content }) => sum + Math.ceil(Buffer.byteLength(content) / 3) + 8, 0);
}

function addNew<T>(set: Set<T>, value: T): boolean {
  return set.size < set.add(value).size;
}
