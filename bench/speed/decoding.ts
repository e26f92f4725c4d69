import { z } from "zod";
import { mean } from "../../src/evidence/distributions.ts";
import type { Call } from "../../src/inference/backend.ts";
import { ChatFormat } from "../../src/inference/chat-format.ts";
import { grammarOf } from "../../src/inference/grammar.ts";
import { LlamaBackend } from "../../src/inference/llama.ts";
import { loadModel } from "../../src/inference/llama-load.ts";
import { Replier } from "../../src/inference/replier.ts";
import { describeShape, shapeOf } from "../../src/inference/shape.ts";
import peer from "../../src/stages/ideation/peer.md" with { type: "text" };
import setting from "../../src/stages/ideation/setting.md" with { type: "text" };
import { hasLlamaServer, serveLlama } from "../../test/support/llama-server.ts";
import { timed } from "./measure.ts";
import type { Part, Row } from "./row.ts";
import { homeWithModel } from "./test-model.ts";

const ROUNDS = 20;
/** llama-server takes as long as two of the others, so it runs in one of this many rounds. */
const SERVER_EVERY = 4;
const REPLY_TOKENS = 64;
/** The last contestant's threads spin on for a while. */
const SETTLE_MS = 500;
const TARGET = 0.9;

/** Bounded strings, an enum, a number and a list, and too long to end within the reply's tokens. */
const { $schema: _, ...schema } = z.toJSONSchema(
  z.object({
    weight: z.enum(["minor", "serious", "fatal"]),
    score: z.int().min(1).max(5),
    objections: z.array(z.object({ objection: z.string().max(600), remedy: z.string().max(600) })).min(8),
  }),
);
const shape = shapeOf(schema);

/** Answers with at most that many tokens, reusing the prompt if it is the last one. Gives how many it sampled. */
type Contestant = (content: string, tokens: number) => Promise<number>;

const callOf = (content: string, tokens: number): Call => ({
  messages: [{ role: "system", content }],
  json: { schema, grammar: grammarOf(shape) },
  // It samples one token more, to see whether the reply ends there.
  maxTokens: tokens - 1,
  paragraph: false,
  seed: 0,
});

export const decoding: Part = async () => {
  if (!hasLlamaServer()) throw new Error("This part compares with llama-server.");
  using lab = await homeWithModel();
  const { ctx, info, path } = lab;
  const threads = ctx.settings.cores;
  await using model = await loadModel({ path, threads, builds: [] });
  const format = new ChatFormat(model);
  const tokensOf = (content: string) => format.tokens([{ role: "system", content }], "");
  const bare = (await model.createContext({ contextSize: 2048, threads })).getSequence();
  const undrafted = new Replier(await model.createContext({ contextSize: 2048, threads }), threads, {
    drafting: false,
  });
  const backend = new LlamaBackend(ctx, info, path);
  const server = await serveLlama(path, ["-c", "2048", "-np", "1", "--cache-ram", "0"], threads);
  const contestants = {
    ours: async (...given) => (await backend.complete(callOf(...given), ctx.signal)).completionTokens + 1,
    // Guessed tokens could hide what the grammar costs.
    undrafted: async (...given) => (await undrafted.complete(callOf(...given), () => {})).completionTokens + 1,
    async "a bare loop"(content, tokens) {
      const prompt = tokensOf(content);
      bare.model.llama.maxThreads = threads;
      await bare.adaptStateToTokens(prompt.slice(0, -1), false);
      let count = 0;
      for await (const _ of bare.evaluate(prompt.slice(bare.nextTokenIndex), { yieldEogToken: true }))
        if (++count === tokens) break;
      return count;
    },
    async "llama-server"(content, tokens) {
      const body = JSON.stringify({ prompt: tokensOf(content), n_predict: tokens, temperature: 0, ignore_eos: true });
      const response = await fetch(server.url.replace(/v1$/, "completion"), { method: "POST", body });
      return ((await response.json()) as { tokens_predicted: number }).tokens_predicted;
    },
  } satisfies Record<string, Contestant>;

  try {
    const rates = await race(contestants, (content) => tokensOf(content).length);
    const row = (what: string, who: "ours" | "undrafted", kind: Kind): Row[] => {
      const rivals = ["a bare loop", "llama-server"].sort((a, b) => rates(b, kind) - rates(a, kind));
      return rivals.map((against, place) => {
        const [ours, baseline] = [rates(who, kind), rates(against, kind)];
        const judged = place === 0 ? { target: `at least ${TARGET}`, met: ours >= TARGET * baseline } : {};
        return {
          what,
          ours,
          baseline,
          unit: "tokens/s",
          against,
          ratio: ours / baseline,
          target: "",
          met: null,
          ...judged,
        };
      });
    };
    return [
      ...row("Decoding under a grammar", "ours", "reply"),
      ...row("The same with no prompt lookup", "undrafted", "reply"),
      ...row("Prompt processing", "ours", "prompt"),
    ];
  } finally {
    await Promise.all([backend.close(), server.stop()]);
  }
};

type Kind = "prompt" | "reply";

/** Tokens per second over all rounds, in which the order alternates. A first line that differs keeps each round's prompt out of the caches. */
async function race(contestants: Record<string, Contestant>, count: (content: string) => number) {
  const samples: ({ name: string } & Record<Kind, number>)[] = [];
  for (const answer of Object.values(contestants)) await answer("Warm up.", 4);
  for (let round = 0; round < ROUNDS; round++) {
    const content = `${round}.\n${peer}\n${setting}\nReply with JSON only, in this form:\n${describeShape(shape)}`;
    const running = Object.entries(contestants).filter(
      ([name]) => name !== "llama-server" || round % SERVER_EVERY === 0,
    );
    for (const [name, answer] of round % 2 ? running.toReversed() : running) {
      await Bun.sleep(SETTLE_MS);
      const prompt = count(content) / (await timed(() => answer(content, 2))).seconds;
      const { seconds, result: tokens } = await timed(() => answer(content, REPLY_TOKENS));
      if (tokens !== REPLY_TOKENS) throw new Error(`${name} gave ${tokens} tokens, not ${REPLY_TOKENS}.`);
      samples.push({ name, prompt, reply: tokens / seconds });
    }
  }
  return (name: string, kind: Kind): number =>
    1 / mean(samples.flatMap((sample) => (sample.name === name ? 1 / sample[kind] : [])));
}
