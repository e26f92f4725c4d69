import { afterAll, beforeAll, expect, test } from "bun:test";
import { z } from "zod";
import type { Model, Request } from "../../src/inference/model.ts";
import { openModel } from "../../src/inference/open.ts";
import { Interrupted } from "../../src/platform/errors.ts";
import type { Settings } from "../../src/platform/settings.ts";
import { failureOf, never, user, watchedContext } from "./support.ts";

export const CONTEXT = 4096;

export interface Subject {
  settings: Partial<Settings>;
  stop?(): unknown;
}

const Plan = z.object({
  name: z.string().min(1).max(12),
  parts: z
    .array(z.enum(["knn", "tree"]))
    .min(1)
    .max(3),
  rate: z.int().min(1).max(50).nullable(),
  depth: z.int().min(7).max(120).optional(),
  call: z.discriminatedUnion("tool", [
    z.object({ tool: z.literal("run"), quick: z.boolean() }),
    z.object({ tool: z.literal("stop") }),
  ]),
});
const plan = { messages: user("Plan."), schema: Plan, maxTokens: 300, temperature: 1 };
const short = { messages: user("Hello."), schema: z.string(), maxTokens: 20, paragraph: true };
const endless = { messages: user("Go."), schema: z.array(z.literal("x".repeat(30))).min(200), maxTokens: 6000 };

/** What every backend promises, for a model of any quality that has a context of `CONTEXT` tokens. */
export function conformance(start: () => Subject | Promise<Subject>): void {
  let subject: Subject;
  let model: Model;
  const open = () => openModel(watchedContext({ cores: 1, ...subject.settings }));
  const ask = <T>(request: Request<T>, signal = never) => model.ask(request, signal);

  beforeAll(async () => {
    subject = await start();
    model = await open();
  });
  afterAll(async () => {
    await model?.close();
    await subject?.stop?.();
  });

  test("states its context, and has the same identity each time, which is safe in a path", async () => {
    expect(await model.context(never)).toBe(CONTEXT);
    expect(model.info.identity).toMatch(/^[\w-]+$/);
    expect((await open()).info).toEqual(model.info);
  });

  test("a watcher sees the reply grow, and the reply is the one that nobody watched", async () => {
    const request = { ...plan, seed: 5 };
    const seen: string[] = [];
    const watched = await model.ask(request, never, (text, name) => seen.push(`${name}: ${text}`));
    const { text, completionTokens } = (await ask(request)).exchanges[0] ?? {};
    expect(watched.exchanges).toMatchObject([{ text, completionTokens }]);
    expect(seen[0]).toBe(`${model.info.name}: `);
    expect(seen.length).toBeGreaterThan(1);
    for (const part of seen) expect(`${model.info.name}: ${text}`).toStartWith(part.replace(/\uFFFD+$/, ""));
  });

  test("concurrent calls each get a value of their own schema, at the first try", async () => {
    const ofSeed = (seed: number) => ask({ ...plan, seed, schema: Plan.extend({ seed: z.literal(seed) }) });
    const replies = await Promise.all([1, 2, 3, 4].map(ofSeed));
    expect(replies).toMatchObject([1, 2, 3, 4].map((seed) => ({ ok: true, value: { seed }, exchanges: [{}] })));
  });

  test("a choice may hold quotes, backslashes and any script", async () => {
    for (const word of ['naïve "Bayes"', "C:\\木\\🌳"]) {
      expect(await ask({ ...plan, schema: z.enum([word]) })).toMatchObject({ value: word });
    }
  });

  test("a text field may be allowed thousands of characters", async () => {
    const reply = await ask({ ...plan, schema: z.object({ code: z.string().max(6000) }), maxTokens: 1500, seed: 1 });
    expect(reply).toMatchObject({ ok: true, exchanges: [{}] });
  });

  test("each exchange holds what was sent, what came back, and its tokens", async () => {
    const reply = await ask(plan);
    const [exchange] = reply.exchanges;
    expect(exchange?.messages.at(-1)?.content).toMatch(/^Plan\..*"knn" \| "tree"/s);
    expect<unknown>({ value: JSON.parse(exchange?.text ?? "") }).toEqual({ value: reply.ok && reply.value });
    expect(Math.min(exchange?.promptTokens ?? 0, exchange?.completionTokens ?? 0)).toBeGreaterThan(10);
  });

  test("a value that fails a check goes back with the error, and after three tries nothing takes its place", async () => {
    const reply = await ask({ ...plan, schema: z.boolean().refine(() => false, "Neither will do") });
    expect(reply).toEqual({ ok: false, problem: "Neither will do", exchanges: Array(3).fill(expect.anything()) });
    expect(reply.exchanges[2]?.messages.at(-1)?.content).toContain("Neither will do");
  });

  test("a reply that reaches its limit has no value", async () => {
    const schema = z.array(z.literal("x".repeat(30))).min(50);
    expect(await ask({ ...plan, schema, maxTokens: 10 })).toMatchObject({
      problem: expect.stringContaining("cut off"),
    });
  });

  test("text follows its seed, and has its given beginning or no value", async () => {
    const first = async (seed: number) => {
      const reply = await ask({ ...short, begin: "The authors", temperature: 1, seed });
      expect(reply.ok ? reply.value : reply.problem).toMatch(/^The authors.|^It must start with: The authors$|empty/s);
      return reply.exchanges[0]?.text;
    };
    const one = await first(1);
    expect(await first(2)).not.toBe(one);
    expect(await first(1)).toBe(one);
  });

  test("situation 8: a conversation may have a system message, and end with the model's own turn", async () => {
    const messages = [
      { role: "system", content: "Be brief." },
      ...user("Plan."),
      { role: "assistant", content: "Of what?" },
    ] as const;
    expect(await ask({ ...plan, messages: [...messages] })).toMatchObject({ ok: true });
    expect((await ask({ ...short, messages: [...messages] })).exchanges[0]?.text).not.toContain("Of what?");
  });

  test("an abort ends its own call, and no other", async () => {
    const stop = new AbortController();
    const [stopped, other] = [failureOf(ask(endless, stop.signal)), ask(plan)];
    await Bun.sleep(1);
    stop.abort(new Interrupted());
    expect(await stopped).toBeInstanceOf(Interrupted);
    expect(await other).toMatchObject({ ok: true });
  });

  test("it answers again after it was closed", async () => {
    await model.close();
    expect(await ask(plan)).toMatchObject({ ok: true });
  });

  test("situation 9: a megabyte is cut in its middle to fit", async () => {
    const reply = await ask({ ...plan, messages: user(`FIRST ${"log line\n".repeat(120_000)} LAST`) });
    expect(reply.ok).toBe(true);
    expect(reply.exchanges[0]?.messages[0]?.content).toMatch(/^FIRST.*cut to fit.*LAST/s);
    expect(reply.exchanges[0]?.promptTokens).toBeLessThanOrEqual(CONTEXT - plan.maxTokens);
  });
}
