import type OpenAI from "openai";
import type { Context } from "../platform/context.ts";
import { hashOf } from "../platform/hash.ts";
import { fill } from "../platform/template.ts";
import type { Rejection } from "./api-server.ts";
import type { Call } from "./backend.ts";
import { withoutLargeCounts } from "./llama-server.ts";
import { fitMessages, withInstruction, withoutSystem } from "./messages.ts";
import type { Message } from "./model.ts";
import beginPrompt from "./prompts/begin.md" with { type: "text" };
import continuePrompt from "./prompts/continue.md" with { type: "text" };
import paragraphPrompt from "./prompts/paragraph.md" with { type: "text" };

const SMALLEST_CONTEXT = 1024;
/** Servers count a model's hidden reasoning against the limit of its reply. */
const REASONING_TOKENS = 8192;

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
const ABOUT_SCHEMA = /schema|response.format|grammar/i;

/** What has been learnt of one server's model, and the requests that suit it. */
export class Dialect {
  private readonly objections = new Set<Objection>();
  private readonly rejectedSchemas = new Set<string>();
  hasReasoned = false;

  constructor(
    private readonly ctx: Context,
    private readonly model: string,
    public context: number,
    private readonly llamaServer: boolean,
  ) {}

  /** Gives up whatever the server objected to, for this call and later ones. False if there is nothing to give up. */
  concede({ status, message }: Rejection, call: Call): boolean {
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

  requestOf(call: Call): OpenAI.ChatCompletionCreateParamsNonStreaming & { messages: Message[] } {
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
      model: this.model,
      messages,
      [takes("maxTokensName") ? "max_tokens" : "max_completion_tokens"]: limit,
      temperature: takes("temperature") ? call.temperature : undefined,
      seed: takes("seed") ? call.seed : undefined,
      response_format: schema && { type: "json_schema", json_schema: { name: "reply", schema } },
    };
  }

  forgetRejectedSchemas(): void {
    this.rejectedSchemas.clear();
  }
}

/** A server can neither prefill a reply nor stop at a blank line without cutting into the model's thinking. */
function withInstructions({ messages, begin, paragraph }: Call): Message[] {
  const instructions = [paragraph && fill(paragraphPrompt, {}), begin && fill(beginPrompt, { begin })].filter(Boolean);
  if (instructions.length > 0) return withInstruction(messages, instructions.join("\n"));
  return messages.at(-1)?.role === "user" ? messages : withInstruction(messages, fill(continuePrompt, {}));
}

/** On the high side for prose and code, since the server's tokenizer is unknown. */
export function estimateTokens(messages: Pick<Message, "content">[]): number {
  return messages.reduce((sum, { content }) => sum + Math.ceil(Buffer.byteLength(content) / 3) + 8, 0);
}

function addNew<T>(set: Set<T>, value: T): boolean {
  return set.size < set.add(value).size;
}
