import type { z } from "zod";
import type { Message } from "../../src/inference/model.ts";

export interface FakeRequest {
  messages: Message[];
  /** The JSON Schema of `response_format`; absent for plain text. */
  schema?: z.core.JSONSchema.BaseSchema;
  /** The words that the reply was asked to start with. */
  begin?: string;
  body: Record<string, unknown>;
  headers: Headers;
}

interface ChatBody extends Record<string, unknown> {
  messages: Message[];
  response_format?: { json_schema?: { schema: FakeRequest["schema"] } };
}

export function completion(content: string | null, finishReason = "stop"): Response {
  const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason: finishReason }];
  const usage = { prompt_tokens: 100, completion_tokens: Math.ceil((content?.length ?? 0) / 4) };
  return Response.json({ object: "chat.completion", choices, usage });
}

/** A reply as server-sent events. A piece that is no string is sent as it is, and ends the stream there. */
export function streamed(pieces: Iterable<string | object> | AsyncIterable<string | object>): Response {
  const event = (data: object) => `data: ${JSON.stringify(data)}\n\n`;
  async function* events(): AsyncGenerator<string, void, void> {
    let length = 0;
    for await (const piece of pieces) {
      if (typeof piece !== "string") return yield event(piece);
      length += piece.length;
      yield event({ choices: [{ index: 0, delta: { content: piece }, finish_reason: null }], usage: null });
    }
    yield event({ choices: [{ index: 0, delta: {}, finish_reason: "stop" }] });
    yield event({ choices: [], usage: { prompt_tokens: 100, completion_tokens: Math.ceil(length / 4) } });
    yield "data: [DONE]\n\n";
  }
  return new Response(events(), { headers: { "content-type": "text/event-stream" } });
}

/** An OpenAI-compatible server on loopback. A string from `reply` is the model's text; a Response is sent as it is. */
export function serveFakeApi(
  reply: (request: FakeRequest) => string | Response | Promise<string | Response>,
  models: Record<string, unknown>[] = [{ id: "fake", max_model_len: 32_768 }],
): { url: string; requests: FakeRequest[]; stop(): void } {
  const requests: FakeRequest[] = [];
  const chat = async (incoming: Request) => {
    const body = (await incoming.json()) as ChatBody;
    const { messages, response_format } = body;
    const begin = /Start your reply with exactly this text.*\n([\s\S]+)$/.exec(messages.at(-1)?.content ?? "")?.[1];
    const request = { messages, schema: response_format?.json_schema?.schema, begin, body, headers: incoming.headers };
    requests.push(request);
    const answer = await reply(request);
    return typeof answer === "string" ? completion(answer) : answer;
  };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    routes: { "/v1/models": () => Response.json({ object: "list", data: models }), "/v1/chat/completions": chat },
    fetch: () => new Response("Not found", { status: 404 }),
  });
  return { url: `${server.url.origin}/v1`, requests, stop: () => void server.stop(true) };
}
