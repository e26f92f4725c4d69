import { expect, test } from "bun:test";
import { z } from "zod";
import { openModel } from "../../src/inference/open.ts";
import { Interrupted } from "../../src/platform/errors.ts";
import { serveFakeApi, streamed } from "../support/fake-api.ts";
import { cleanUp, failureOf, never, user, watchedContext } from "./support.ts";

const { defer } = cleanUp();
const request = { messages: user("Pick."), schema: z.object({ depth: z.int() }), maxTokens: 50 };
const GOOD = ['{"depth"', ": 3}"];

async function watch(reply: Parameters<typeof serveFakeApi>[0]) {
  const api = serveFakeApi(reply);
  defer(api.stop);
  const model = await openModel(watchedContext({ apiUrl: api.url }));
  const seen: string[] = [];
  const answer = await model.ask(request, never, (text) => seen.push(text));
  expect(answer).toMatchObject({ ok: true, value: { depth: 3 } });
  return { answer, seen, bodies: api.requests.map(({ body }) => body) };
}

test("a streamed reply is put together, with the server's count of tokens", async () => {
  const { answer, seen, bodies } = await watch(() => streamed(GOOD));
  expect(seen).toEqual(["", '{"depth"', '{"depth": 3}']);
  expect(answer.exchanges).toMatchObject([{ promptTokens: 100, completionTokens: 3 }]);
  expect(bodies).toMatchObject([{ stream: true, stream_options: { include_usage: true } }]);
});

test("a server may answer whole all the same", async () => {
  expect((await watch(() => GOOD.join(""))).bodies).toHaveLength(1);
});

test.each(["response_format cannot be used with streaming", "Unknown field: stream_options", "Bad request"])(
  "a server that refuses to stream with %j is asked without, and keeps the schema",
  async (message) => {
    const { bodies } = await watch(({ body }) =>
      body.stream ? Response.json({ error: { message } }, { status: 400 }) : GOOD.join(""),
    );
    expect(bodies.at(-1)).toHaveProperty("response_format");
  },
);

test.each([
  ["breaks off", { choices: [] }, 1],
  ["is cut off", { choices: [{ delta: {}, finish_reason: "length" }] }, 2],
  ["ends in llama-server's failure to parse", { error: { code: 500, message: "Failed to parse input at pos 3" } }, 2],
])("a stream that %s gives no answer, however valid it looks", async (_name, end, exchanges) => {
  let calls = 0;
  const { answer } = await watch(() => (calls++ === 0 ? streamed(['{"depth": 8}', end]) : GOOD.join("")));
  expect(answer.exchanges).toHaveLength(exchanges);
});

test("reasoning is shown until the reply begins, and is no part of it", async () => {
  const deltas = [{ reasoning_content: "Maybe " }, { reasoning_content: "8." }, { content: GOOD.join("") }];
  const chunks = [...deltas.map((delta) => ({ delta })), { delta: { reasoning_content: null }, finish_reason: "stop" }];
  const events = chunks.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`).join("");
  const { seen } = await watch(() => new Response(events, { headers: { "content-type": "text/event-stream" } }));
  expect(seen).toEqual(["", "Maybe ", "Maybe 8.", '{"depth": 3}']);
});

test("an abort ends a stream that the server holds open", async () => {
  const api = serveFakeApi(() => streamed(new ReadableStream<string>({ start: (pieces) => pieces.enqueue("{") })));
  defer(api.stop);
  const model = await openModel(watchedContext({ apiUrl: api.url }));
  const stopping = new AbortController();
  const asking = model.ask(
    request,
    stopping.signal,
    (text) => text && setTimeout(() => stopping.abort(new Interrupted())),
  );
  expect(await failureOf(asking)).toBeInstanceOf(Interrupted);
});
