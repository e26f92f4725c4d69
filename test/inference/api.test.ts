import { expect, test } from "bun:test";
import { z } from "zod";
import { chooseModel } from "../../src/inference/choose.ts";
import type { Request } from "../../src/inference/model.ts";
import { openModel } from "../../src/inference/open.ts";
import { BadInput, Failure, Interrupted } from "../../src/platform/errors.ts";
import type { Settings } from "../../src/platform/settings.ts";
import { completion, serveFakeApi } from "../support/fake-api.ts";
import { cleanUp, failureOf, never, until, user, watchedContext } from "./support.ts";

const { defer, setEnv } = cleanUp();
const json = { messages: user("Pick."), schema: z.object({ depth: z.int().max(9) }), maxTokens: 50 };
const text = { messages: user("Write."), schema: z.string(), maxTokens: 50 };

function serve(...args: Parameters<typeof serveFakeApi>) {
  const api = serveFakeApi(...args);
  defer(api.stop);
  const context = (settings: Partial<Settings> = {}) => watchedContext({ apiUrl: api.url, ...settings });
  const ask = async <T>(request: Request<T>, settings?: Partial<Settings>) =>
    (await openModel(context(settings))).ask(request, never);
  return { ...api, context, ask };
}

function rejection(message: string, status = 400, headers = {}): Response {
  return Response.json({ error: { message } }, { status, headers });
}

test.each([
  '{"depth": 3}',
  'Sure [1]! Here it is: {"depth": 3}. Anything else?',
  '```json\n{"depth": 3, "note": "a } brace"}\n```',
  '<think>Maybe {"depth": 8}, or { this</think>\n{"depth": 3}',
  'Maybe {"depth": 8}.</think>{"depth": 3}',
  '[THINK]Maybe {"depth": 8}.[/THINK]{"depth": 3}',
  '<|channel|>analysis<|message|>Maybe {"depth": 8}.<|end|><|start|>assistant<|channel|>final<|message|>{"depth": 3}',
  '<|channel>thought\nMaybe {"depth": 8}.<channel|>{"depth": 3}',
  'Let me see.\n<thinking>Maybe {"depth": 8}.</thinking>\n```\n{"depth": 3}\n```',
  'An open { brace, a 5" nail, and then: {"depth": 3}',
])("situation 1: finds the JSON in %j", async (reply) => {
  const answer = await serve(() => reply).ask(json);
  expect(answer).toMatchObject({ ok: true, value: { depth: 3 }, exchanges: [{ text: reply, promptTokens: 100 }] });
});

test("takes a bare word for an enum", async () => {
  expect(await serve(() => "yes").ask({ ...json, schema: z.enum(["yes", "no"]) })).toMatchObject({ value: "yes" });
});

test("situation 1: asks again with the error and a new seed", async () => {
  const api = serve(({ messages }) => (messages.length === 1 ? '{"depth": 12}' : '{"depth": 2}'));
  const reply = await api.ask(json);
  expect(reply).toMatchObject({ ok: true, value: { depth: 2 } });
  expect(reply.exchanges.map(({ problem }) => problem)).toEqual([expect.stringContaining("depth"), undefined]);
  const [first, second] = api.requests;
  expect(second?.messages.at(-1)).toEqual({ role: "user", content: expect.stringContaining("depth: Too big") });
  expect(second?.body.seed).not.toBe(first?.body.seed);
});

test.each([
  ["prose", () => "Shall I continue?"],
  ["two answers", () => '{"depth": 1} or {"depth": 2}'],
  ["endless thinking", () => '<think>{"depth": 1}'],
  ["a reply that was cut off", () => completion('{"old": {"depth": 1}, "de', "length")],
  ["no content", () => completion(null)],
])("situation 1: gives no value for %s, after three tries", async (_name, reply) => {
  const api = serve(reply);
  expect(await api.ask(json)).toMatchObject({ ok: false });
  expect(api.requests).toHaveLength(3);
});

test.each([
  ["The authors bag trees.\n\nMore.", "The authors bag trees."],
  ["<think>a\n\nb</think>Certainly:\n\nThe authors bag trees.", "The authors bag trees."],
  ["bag trees.", "The authors bag trees."],
  ["Trees are bagged.", undefined],
])("begin and paragraph: %j", async (reply, value) => {
  const api = serve(() => reply);
  const messages = [...user("Sum up."), { role: "assistant" as const, content: "Of what?" }];
  const answer = await api.ask({ ...text, messages, begin: "The authors", paragraph: true });
  expect(answer.ok ? answer.value : undefined).toBe(value);
  expect(api.requests[0]?.begin).toBe("The authors");
  expect(api.requests[0]?.messages.at(-1)?.role).toBe("user");
});

test("reaching the limit is no error for a paragraph", async () => {
  const api = serve(() => completion("Half a sent", "length"));
  expect(await api.ask({ ...text, paragraph: true })).toMatchObject({ value: "Half a sent" });
  expect(await api.ask(text)).toMatchObject({ ok: false, problem: expect.stringContaining("cut off") });
});

test("situation 8: gives up what a server rejects, and remembers", async () => {
  const api = serve(({ body, messages }) => {
    if (body.max_tokens) return rejection("'max_tokens' is not supported. Use 'max_completion_tokens' instead.");
    if ("temperature" in body) return rejection("Unsupported value: 'temperature'");
    if (messages[0]?.role === "system") return rejection("System role not supported");
    return body.response_format ? rejection("Bad request") : '{"depth": 1}';
  });
  const model = await openModel(api.context());
  const messages = [{ role: "system" as const, content: "Be brief." }, ...user("Pick.")];
  expect(await model.ask({ ...json, messages, temperature: 0 }, never)).toMatchObject({ value: { depth: 1 } });
  await model.ask({ ...json, messages, temperature: 0 }, never);
  expect(api.requests).toHaveLength(6);
  expect(api.requests[5]?.messages[0]?.content).toMatch(/Be brief.*Pick.*"depth"/s);
  expect(api.requests[5]?.body.max_completion_tokens).toBeGreaterThan(4000);
});

test.each([
  [400, "response_format json_schema is not supported"],
  [422, "Extra inputs are not permitted"],
  [500, "Failed to compile the grammar"],
])("situation 8: calls that are under way together all outlive a %i for their schema", async (status, message) => {
  const api = serve(async ({ schema }) => {
    await until(() => api.requests.length >= 3);
    return schema ? rejection(message, status) : 'Here: {"depth": 1}';
  });
  const model = await openModel(api.context());
  const replies = await Promise.all([1, 2, 3].map(() => model.ask(json, never)));
  expect(replies).toMatchObject(Array(3).fill({ value: { depth: 1 } }));
});

test("situation 8: no request ends with another turn than the user's", async () => {
  const api = serve(({ messages }) => (messages.at(-1)?.role === "user" ? '{"depth": 1}' : rejection("Last turn")));
  for (const role of ["system", "assistant"] as const) {
    const messages = [...user("Pick."), { role, content: "Well?" }];
    for (const request of [json, text, { ...text, begin: "{" }] as Request<unknown>[]) {
      expect(await api.ask({ ...request, messages })).toMatchObject({ ok: true });
    }
  }
  expect(api.requests).toHaveLength(6);
});

test("llama-server's model gets room to reason once it has, and a reply that the server cannot parse is asked again", async () => {
  const thought = { choices: [{ message: { content: "", reasoning_content: "Hm" }, finish_reason: "length" }] };
  const replies = [rejection("Failed to parse input at pos 0: schema", 500), Response.json(thought), '{"depth": 1}'];
  const api = serve(() => replies.shift() ?? "", [{ id: "m", owned_by: "llamacpp", meta: { n_ctx: 32_768 } }]);
  expect(await api.ask(json)).toMatchObject({ value: { depth: 1 }, exchanges: [{ text: "" }, {}] });
  expect(api.requests.map(({ body }) => body.max_tokens)).toEqual([50, 50, 8242]);
});

test("cuts a long log to the context that the server states, else the setting, else a stated default", async () => {
  const log = user(`FIRST ${"line of a log\n".repeat(80_000)} LAST`);
  const sent = async (listed: Record<string, unknown>, apiContext?: number) => {
    const api = serve(() => "Read.", [{ id: "m", ...listed }]);
    const ctx = api.context({ apiContext });
    const { exchanges } = await (await openModel(ctx)).ask({ ...text, messages: log }, never);
    const content = api.requests[0]?.messages[0]?.content ?? "";
    expect(content).toMatch(/^FIRST.*characters cut to fit.*LAST$/s);
    expect(exchanges[0]?.messages[0]?.content).toBe(content);
    return [Math.round((content.length / 3 + Number(api.requests[0]?.body.max_tokens)) / 1024), ctx.said()];
  };
  expect(await sent({ max_model_len: 4096 }, 8192)).toEqual([4, ""]);
  expect(await sent({}, 8192)).toEqual([8, ""]);
  expect(await sent({})).toEqual([16, expect.stringContaining("16384")]);
});

test("shortens the prompt when the server finds it too long", async () => {
  const api = serve(({ messages }) =>
    JSON.stringify(messages).length > 12_000 ? rejection("This exceeds the maximum context length") : "Read.",
  );
  expect(await api.ask({ ...text, messages: user("x".repeat(1e6)) })).toMatchObject({ value: "Read." });
});

test("situation 12: waits as long as Retry-After says, a bounded number of times", async () => {
  const busy = serve(() => rejection("Slow down", 429, { "retry-after": "0" }));
  const failure = await failureOf(busy.ask(text));
  expect(failure).toBeInstanceOf(Failure);
  expect(failure.message).toContain("429 (Slow down)");
  expect(busy.requests).toHaveLength(5);

  const closed = serve(() => rejection("Quota", 429, { "retry-after": "86400" }));
  expect((await failureOf(closed.ask(text))).message).toContain("86400 s");

  const ctx = serve(() => rejection("Later", 503, { "retry-after": "200" })).context();
  const stop = new AbortController();
  const waiting = failureOf((await openModel(ctx)).ask(text, stop.signal));
  await until(() => ctx.said().includes("again in 200 s"));
  stop.abort(new Interrupted());
  expect(await waiting).toBeInstanceOf(Interrupted);
});

test("situation 12: tries again after half a reply, or one that is no completion", async () => {
  const half = new Response('{"choices": [{"mess', { headers: { "content-type": "application/json" } });
  const replies = [half, new Response("<html>"), "Whole."];
  expect(await serve(() => replies.shift() ?? "").ask(text)).toMatchObject({ value: "Whole." });
});

test("an interrupt ends a request that hangs", async () => {
  const api = serve(() => new Promise(() => {}));
  const stop = new AbortController();
  const asking = failureOf((await openModel(api.context())).ask(text, stop.signal));
  await until(() => api.requests.length);
  stop.abort(new Interrupted());
  expect(await asking).toBeInstanceOf(Interrupted);
});

test("sends only its own key, and keeps it out of errors", async () => {
  for (const name of ["OPENAI_API_KEY", "OPENAI_ORG_ID"]) setEnv(name, "inherited");
  setEnv("OPENAI_CUSTOM_HEADERS", "X-Extra: inherited");
  const api = serve(({ headers }) => rejection(`Wrong key ${headers.get("authorization")}`, 401));
  await failureOf(api.ask(text));
  const failure = await failureOf(api.ask(text, { apiKey: "made-up-key" }));
  expect(api.requests.map(({ headers }) => headers.get("authorization"))).toEqual([null, "Bearer made-up-key"]);
  expect(JSON.stringify(api.requests.map(({ headers }) => headers))).not.toContain("inherited");
  expect(Bun.inspect(failure)).not.toContain("Bearer made-up-key");
  expect(failure.remedy).toContain("RESEARCH_API_KEY");
});

test("situation 2: any model name works and is safe in paths; with several, one must be named", async () => {
  const api = serve(() => "Hello.", [{ id: "qwen2" }, { id: "../a/b:free" }]);
  expect((await failureOf(chooseModel(api.context()))).remedy).toContain("qwen2, ../a/b:free");
  const choice = await chooseModel(api.context({ apiModel: "../a/b:free" }));
  expect(choice.identity).toMatch(/^[\w-]+$/);
  expect((await openModel(api.context({ apiModel: "../a/b:free" }))).info.identity).toBe(choice.identity);
  expect((await chooseModel(api.context({ apiModel: "qwen2" }))).identity).not.toBe(choice.identity);
  await api.ask(text, { apiModel: "../a/b:free" });
  expect(api.requests[0]?.body.model).toBe("../a/b:free");
});

test("offline, only loopback is allowed", async () => {
  const api = serve(() => "Hello.");
  expect(await api.ask(text, { offline: true })).toMatchObject({ ok: true });
  // With a model named, choosing makes no request, whichever way the check goes.
  const remote = api.context({ offline: true, apiUrl: "https://localhost.invalid/v1", apiModel: "m" });
  expect(await failureOf(chooseModel(remote))).toBeInstanceOf(BadInput);
});
