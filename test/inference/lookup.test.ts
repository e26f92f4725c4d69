import { expect, spyOn, test } from "bun:test";
import { join } from "node:path";
import type { LlamaModel } from "node-llama-cpp";
import type { Call } from "../../src/inference/backend.ts";
import { Constraint } from "../../src/inference/constraint.ts";
import { loadModel } from "../../src/inference/llama-load.ts";
import { draftAfter } from "../../src/inference/lookup.ts";
import { Replier } from "../../src/inference/replier.ts";
import { temporaryFolder } from "../support/context.ts";
import { writeRandomGguf } from "../support/random-gguf.ts";

test.each([
  ["", ""],
  ["abc", ""],
  ["abcdea", ""],
  ["abcdef-ab", ""],
  ["xbc-abcdef+abc", "def"],
  ["abcdefghijklm-cde1-abcde", "fghijkl"],
  ["abcdefghijklmnopqrstu-abcdefgh", "ijklmnopqrs"],
  ["abc1-abc2+abc", "2+a"],
])("after %j the draft is %j", (text, draft) => {
  expect(draftAfter([...text]).join("")).toBe(draft);
});

const call: Call = { messages: [{ role: "user", content: "Go on." }], maxTokens: 300, paragraph: false, seed: 0 };

async function randomModel() {
  const path = join(temporaryFolder(), "random.gguf");
  await writeRandomGguf(path);
  return loadModel({ path, threads: 1, builds: [] });
}

async function replies(model: LlamaModel, calls: Call[], drafting: boolean) {
  const replier = new Replier(await model.createContext({ contextSize: 512, threads: 1 }), 1, { drafting });
  const passes = [spyOn(replier.sequence, "controlledEvaluate"), spyOn(replier.sequence, "evaluate")];
  const all = [];
  for (const one of calls) all.push(await replier.complete(one, () => {}));
  const sampled = replier.sequence.tokenMeter.usedOutputTokens;
  return { all, passes: passes.flatMap(({ mock }) => mock.calls).length, sampled };
}

test("drafting changes no reply, greedy or sampled, also when one ends inside a draft", async () => {
  await using model = await randomModel();
  // Random weights would end a reply before it repeats itself.
  spyOn(model, "isEogToken").mockReturnValue(false);
  const calls = [call, { ...call, maxTokens: 197 }, { ...call, temperature: 0.05, seed: 3 }, call];
  const [plain, drafted] = [await replies(model, calls, false), await replies(model, calls, true)];
  expect(drafted.all).toEqual(plain.all);
  // Some guesses were right, and some wrong.
  expect(drafted.passes).toBeLessThan(plain.passes - 20);
  expect(drafted.sampled).toBeGreaterThan(plain.sampled + 20);
});

test("under a grammar it changes none either, and a guess that the grammar forbids is not kept", async () => {
  await using model = await randomModel();
  const grammar = 'root ::= ("<" [^<>]{12} ">"){12}';
  const json = { schema: {}, grammar };
  const calls = [0, 0.05, 1].map((temperature) => ({ ...call, json, temperature }));
  const plain = await replies(model, calls, false);
  using admit = spyOn(Constraint.prototype, "admit");
  const drafted = await replies(model, calls, true);
  expect(drafted.all).toEqual(plain.all);
  for (const { text, cutOff } of drafted.all)
    expect([text, cutOff]).toEqual([expect.stringMatching(/^(<[^<>]+>){12}$/u), false]);
  expect(new Set(admit.mock.results.map(({ value }) => value))).toEqual(new Set([true, false]));
});
