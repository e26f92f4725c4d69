import { expect, spyOn, test } from "bun:test";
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
  ["abcdea", ""],
  ["xb-abcdef-ab", "cde"],
  ["abcdefghijklm-cd1-abcd", "efghijk"],
  ["abcdefghijklmnopqrstu-abcdef", "ghijklmnopq"],
  ["ab1-ab2-ab", "2-a"],
])("after %j the draft is %j", (text, draft) => {
  expect(draftAfter([...text]).join("")).toBe(draft);
});

test("drafting changes no reply, greedy or sampled, also when one ends inside a draft", async () => {
  const path = join(temporaryFolder(), "random.gguf");
  await writeRandomGguf(path);
  await using model = await loadModel({ path, threads: 1, builds: [] });
  // Random weights would end a reply before it repeats itself.
  spyOn(model, "isEogToken").mockReturnValue(false);
  const call: Call = { messages: [{ role: "user", content: "Go on." }], maxTokens: 300, paragraph: false, seed: 0 };
  async function replies(drafting: boolean) {
    const replier = new Replier(await model.createContext({ contextSize: 512, threads: 1 }), 1, { drafting });
    const passes = spyOn(replier.sequence, "controlledEvaluate");
    const all = [];
    for (const one of [call, { ...call, maxTokens: 197 }, { ...call, temperature: 0.05, seed: 3 }, call])
      all.push(await replier.complete(one, () => {}));
    return { all, passes: passes.mock.calls.length, sampled: replier.sequence.tokenMeter.usedOutputTokens };
  }
  const [plain, drafted] = [await replies(false), await replies(true)];
  expect(drafted.all).toEqual(plain.all);
  // Some guesses were right, and some wrong.
  expect(drafted.passes).toBeLessThan(plain.passes - 20);
  expect(drafted.sampled).toBeGreaterThan(plain.sampled + 20);
});
