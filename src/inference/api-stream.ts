import type OpenAI from "openai";
import { APIError } from "openai";
import { Stream } from "openai/core/streaming";
import { z } from "zod";

export const Content = z.union([
  z.string(),
  z.array(z.object({ text: z.string().catch("") })).transform((parts) => parts.map(({ text }) => text).join("")),
]);

const Delta = z.object({ content: Content.nullish(), reasoning_content: z.string().catch("") });
const Chunk = z.object({
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: z.string().nullish() })).nullish(),
  usage: z.unknown().optional(),
});

/** What the server would have sent had it not been asked to stream. Some send just that, whatever they are asked. */
export async function wholeReply(
  client: OpenAI,
  response: Response,
  onText: (soFar: string) => void,
): Promise<unknown> {
  if (!response.headers.get("content-type")?.includes("text/event-stream")) return response.json();
  const message = { content: "", reasoning_content: "" };
  let finish_reason: string | undefined;
  let usage: unknown;
  try {
    for await (const sent of Stream.fromSSEResponse(response, new AbortController(), client)) {
      const chunk = Chunk.safeParse(sent).data;
      if (!chunk) return sent;
      const [choice] = chunk.choices ?? [];
      usage = chunk.usage ?? usage;
      finish_reason = choice?.finish_reason || finish_reason;
      message.reasoning_content += choice?.delta?.reasoning_content ?? "";
      message.content += choice?.delta?.content ?? "";
      if (choice?.delta?.content || choice?.delta?.reasoning_content)
        onText(message.content || message.reasoning_content);
    }
  } catch (error) {
    if (!(error instanceof APIError)) throw error;
    // The status line has long been sent, so the error carries its own.
    const status = z.int().min(400).max(599).catch(500).parse(error.code);
    throw new APIError(status, error.error, error.message, response.headers);
  }
  if (finish_reason === undefined) throw new Error("the reply broke off");
  return { choices: [{ message, finish_reason }], usage };
}
