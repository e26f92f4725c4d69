import { expect, test } from "bun:test";
import { join } from "node:path";
import type { Call } from "../../src/inference/backend.ts";
import { loadModel } from "../../src/inference/llama-load.ts";
import { draftAfter } from "../../src/inference/lookup.ts";
import { Replier } from "../../src/inference/replier.ts";
import { temporaryFolder } from "../support/context.ts";
import { writeRandomGguf } from "../support/random-gguf.ts";

test.each([
  ["", ""],
  ["abc", ""],
  ["abcdea", "b"],
  ["xb-abcdef-ab", "cde"],
  ["abcdefghijklm-cd1-abcd", "efghijk"],
  ["ab1-ab2-ab", "2-a"],
])("after %j the draft is %j", (text, draft) => {
  expect(draftAfter([...text]).join("")).toBe(draft);
});

test("drafting changes no greedy reply, with a penalty or a grammar, and when a reply ends inside a draft", async () => {
  const path = join(temporaryFolder(), "random.gguf");
  await writeRandomGguf(path);
  await using model = await loadModel({ path, threads: 1, builds: [] });
  const text: Call = { messages: [{ role: "user", content: "Go on." }], maxTokens: 150, paragraph: false, seed: 0 };
  const json = { schema: {}, grammar: 'root ::= ("one, " | "two, " | "three, "){30} "end"' };
  const calls = [
    text,
    { ...text, maxTokens: 97 },
    { ...text, json, maxTokens: 300 },
    { ...text, json, maxTokens: 41 },
    text,
  ];
  async function replies(drafting: boolean) {
    const replier = new Replier(await model.createContext({ contextSize: 512, threads: 1 }), 1, { drafting });
    const all = [];
    for (const call of calls) all.push(await replier.complete(call, () => {}));
    return { all, ...replier.sequence.tokenPredictions };
  }
  const [plain, drafted] = [await replies(false), await replies(true)];
  expect(drafted.all).toEqual(plain.all);
  expect(plain.used).toBe(0);
  expect(Math.min(drafted.used, drafted.refuted)).toBeGreaterThan(10);
});
