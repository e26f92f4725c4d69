import { z } from "zod";
import type { Context } from "../platform/context.ts";
import { hashOf } from "../platform/hash.ts";
import { isTransientStatus, retrying, Transient } from "../platform/retry.ts";
import { Dialect, estimateTokens } from "./api-dialect.ts";
import { contextOf, onlyModel } from "./api-listing.ts";
import { type ApiServer, Rejection } from "./api-server.ts";
import { Content } from "./api-stream.ts";
import type { Backend, Call, Completion, OnText } from "./backend.ts";
import { isLlamaServer, isUnreadableReply } from "./llama-server.ts";
import type { Message, ModelInfo } from "./model.ts";
import { withoutThinking } from "./reply.ts";

const tokens = z.int().optional().catch(undefined);
const Said = z.object({ content: Content.nullish(), reasoning_content: z.unknown().optional() });
const Choice = z.object({ message: Said, finish_reason: z.string().nullish() });
const ChatReply = z.object({
  choices: z.tuple([Choice], z.unknown()),
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens }).nullish(),
});

const ABOUT_STREAM = /\bstream(ing|_options)?\b/i;

export async function openApi(ctx: Context, server: ApiServer): Promise<Backend> {
  const models = await server.listModels(ctx);
  const name = ctx.settings.apiModel ?? onlyModel(server.address, models);
  const listed = models.find(({ id }) => id === name || id === `${name}:latest`);
  const dialect = new Dialect(ctx, name, contextOf(ctx, name, listed), isLlamaServer(listed));
  return new ApiBackend(ctx, server, server.infoOf(name), dialect);
}

class ApiBackend implements Backend {
  private streams = true;

  constructor(
    private readonly ctx: Context,
    private readonly server: ApiServer,
    readonly info: ModelInfo,
    private readonly dialect: Dialect,
  ) {}

  complete(call: Call, signal: AbortSignal, onText?: OnText): Promise<Completion> {
    let tries = 0;
    // A stream may be just what fails, so later tries ask for the whole reply.
    const attempt = () => this.negotiate(call, signal, tries++ === 0 ? onText : undefined);
    return retrying({ ...this.ctx, signal }, attempt, (cause) => this.server.unavailable(cause));
  }

  async contextSize(): Promise<number> {
    return this.dialect.context;
  }

  async close(): Promise<void> {}

  /** Ends, because each concession can be made only once. */
  private async negotiate(call: Call, signal: AbortSignal, onText?: OnText): Promise<Completion> {
    for (;;) {
      const request = this.dialect.requestOf(call);
      // Since it was sent, this call or another may have learnt something of the server.
      const outdated = () => hashOf(this.dialect.requestOf(call)) !== hashOf(request);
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
        if (!namesStream && (outdated() || this.dialect.concede(error, call))) continue;
        if (refused) {
          // It may have been the stream that the server objected to all along, and not the schemas.
          this.streams = false;
          this.dialect.forgetRejectedSchemas();
          continue;
        }
        if (!isTransientStatus(error.status)) throw this.server.explain(error);
        throw new Transient(`it answered HTTP ${error.status} (${error.message})`, error.headers);
      }
    }
  }

  private completionOf(body: unknown, messages: Message[]): Completion {
    const reply = ChatReply.safeParse(body).data;
    if (!reply)
      throw new Transient(`its reply is no chat completion (${this.server.quote(JSON.stringify(body) ?? "")})`);
    const [{ message, finish_reason }] = reply.choices;
    const text = this.server.replyWithoutKey(message.content ?? "");
    this.dialect.hasReasoned ||= Boolean(message.reasoning_content) || withoutThinking(text) !== text;
    return {
      messages,
      text,
      cutOff: finish_reason === "length",
      promptTokens: reply.usage?.prompt_tokens ?? estimateTokens(messages),
      completionTokens: reply.usage?.completion_tokens ?? estimateTokens([{ content: text }]),
    };
  }
}
