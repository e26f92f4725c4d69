import { afterAll, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseRecipe, partsOf } from "../../src/evidence/recipe.ts";
import { embedderDownloadBytes } from "../../src/inference/embedder.ts";
import { findPulled } from "../../src/inference/pulled.ts";
import type { Executor, Job } from "../../src/lab/executor.ts";
import { methodSource } from "../../src/lab/method-source.ts";
import { openExecutorFor } from "../../src/lab/open-executor.ts";
import { findProtocol } from "../../src/lab/protocols.ts";
import { ensureLayer, layerStatus } from "../../src/machine/layers.ts";
import { pythonArgv, pythonEnvironment } from "../../src/machine/python.ts";
import { sha256 } from "../../src/platform/hash.ts";
import type { Settings } from "../../src/platform/settings.ts";
import { failureOf } from "../inference/support.ts";
import { needsDownloads, temporaryFolder, testContext } from "../support/context.ts";
import { type FakeRequest, serveFakeApi } from "../support/fake-api.ts";
import { measure, never, SLOW, withLayer as withBaseLayer } from "../support/trials.ts";

const protocol = findProtocol(testContext().settings, "llm-evaluation");
const ready = (settings: Settings) => layerStatus(settings, "llm").built && embedderDownloadBytes(settings) === 0;
const withLayer = needsDownloads("the llm layer and the embedder", ready);
const withModel = needsDownloads("smollm2-135m", (given) => ready(given) && !!findPulled(given, "smollm2-135m"));

const items = Array.from({ length: 40 }, (_, n) => ({
  question: `What is ${n} + 1?`,
  answer: String(n + 1),
  solution: `One more than ${n}${".".repeat(1 + n)}`,
}));
const text = JSON.stringify({ version: 1, task: "question-answering", items });
const dataset = { path: join(temporaryFolder(), "questions.json"), hash: sha256(text) };
writeFileSync(dataset.path, text);

const asked = ({ messages }: FakeRequest) =>
  Number(
    [
      ...messages
        .filter(({ role }) => role === "user")
        .map(({ content }) => content)
        .join()
        .matchAll(/(\d+) \+ 1/g),
    ].at(-1)?.[1],
  );
const begun = ({ messages }: FakeRequest) =>
  (messages.at(-1)?.content.startsWith("Go on") && messages.at(-2)?.content) || "";
const concluding = (request: FakeRequest) => begun(request).endsWith("The answer is");
const shown = ({ messages }: FakeRequest) => messages.map(({ content }) => content).join("\n");
const knowing = (request: FakeRequest) => (concluding(request) ? `${asked(request) + 1}` : " Hm.");

let model: (request: FakeRequest) => string | Response | Promise<string> = knowing;
const api = serveFakeApi((request) => model(request));
const opened: Promise<Executor>[] = [];
function open(settings: Partial<Settings>): Promise<Executor> {
  opened.push(openExecutorFor(testContext({ cores: 1, ...settings }), protocol));
  return opened.at(-1) as Promise<Executor>;
}
const executor = () => opened[0] ?? open({ apiUrl: api.url, trialTokens: 30_000 });
afterAll(async () => {
  for (const one of opened) await (await one).close();
  api.stop();
});

function jobOf(method: string, changes: Partial<Job> = {}): Job {
  const source = method.includes("def build") ? method : methodSource(protocol, parseRecipe(method, protocol.parts));
  const metrics = protocol.metrics.map(({ name }) => name);
  return {
    protocol,
    dataset,
    condition: null,
    source,
    params: {},
    seed: 1,
    phase: "pilot",
    maxRows: 20,
    metrics,
    ...changes,
  };
}

/** Each recipe has its own `answer_tokens`, so that none is answered from another's cached replies. */
async function run(recipe: string, reply: typeof model) {
  model = reply;
  api.requests.length = 0;
  const { measured } = await measure(await executor(), jobOf(recipe));
  return { ...measured, accuracy: measured.scores.accuracy?.value, requests: [...api.requests] };
}

const methodThat = (answer: string) => `from openai import OpenAI
client = OpenAI()
def ask(question):
    return client.chat.completions.create(model="x", messages=[{"role": "user", "content": question}]).choices[0].message.content
class Method:
    def answer(self, question):
        ${answer.replaceAll("\n", "\n        ")}
def build(seed):
    return Method()
`;

withBaseLayer.each([
  "reads_one_answer",
  "seals_by_content",
  "leaves_groups_out",
  "generates_true_answers",
  "changes_only_the_wording",
])("the trusted code %s", async (name) => {
  const { python, path } = await ensureLayer(testContext());
  const env = pythonEnvironment(python, [...protocol.folders, path]);
  const argv = pythonArgv(python, "-B", join(import.meta.dir, "question_checks.py"), name);
  const { stderr, exitCode } = Bun.spawnSync(argv, { env, cwd: temporaryFolder() });
  expect([stderr.toString(), exitCode]).toEqual(["", 0]);
});

const contains = (wanted: string | RegExp) => (last: FakeRequest) => expect(shown(last)).toMatch(wanted);
const examplesIn = (last: FakeRequest) =>
  [...shown(last).matchAll(/(\d+) \+ 1/g)].map(([, n]) => Number(n)).slice(0, -1);
const PROMPTS: Record<string, (last: FakeRequest) => void> = {
  "direct(examples=few-shot(shots=3, order=reshuffling), system=role-prompt)": (last) => {
    expect([examplesIn(last).length, last.messages[0]?.role, last.body.temperature]).toEqual([3, "system", 0]);
    expect(shown(last)).not.toContain("One more than");
  },
  "chain-of-thought(examples=complex-examples(order=shortest-first), decoding=nucleus-sampling)": (last) => {
    expect(examplesIn(last)).toEqual(examplesIn(last).sort((a, b) => a - b));
    expect(Math.min(...examplesIn(last))).toBeGreaterThan(20);
    expect([shown(last).split("One more than").length, last.body.top_p]).toEqual([5, 0.9]);
  },
  "plan-and-solve(system=focus-instruction, decoding=temperature-sampling)": contains(/pass over.*make a plan.* Hm\./s),
  "least-to-most": contains("Question: Hm.\nAnswer: Hm.\nThe answer is"),
  "direct(examples=similar-examples(shots=2))": (last) => expect(examplesIn(last).length).toBe(2),
  "chain-of-thought(examples=retrieval-memory(practice=4))": contains(/step by step\. Hm\.\nThe answer is \d+\./),
};
const WRAPPERS = ["self-consistency", "self-refine", "verification"];

test("every part is tried below", () => {
  const recipes = [...Object.keys(PROMPTS), ...WRAPPERS, "react", "dummy"];
  const used = recipes.flatMap((recipe) => partsOf(parseRecipe(recipe, protocol.parts), protocol.parts));
  expect(protocol.parts.filter((part) => !used.includes(part))).toEqual([]);
});

for (const [recipe, check] of Object.entries(PROMPTS)) {
  withLayer(
    `${recipe} asks as it says`,
    async () => {
      const { accuracy, requests } = await run(recipe, knowing);
      expect(accuracy).toBe(1);
      check(requests.at(-1) as FakeRequest);
    },
    SLOW,
  );
}

withLayer(
  "the calculator, voting, refining and verifying each mend a model's mistakes",
  async () => {
    const tool = await run("react", (request) => {
      const result = /Observation: (\d+)/.exec(begun(request))?.[1];
      return result ?? ` Add.\nAction: calculate[(${asked(request)} * 4 + 4) / 4]\n`;
    });
    const calls = new Map<number, number>();
    const wrongAtFirst = (request: FakeRequest) => {
      if (!concluding(request)) return shown(request).includes("is 999") ? "No" : "Yes";
      calls.set(asked(request), (calls.get(asked(request)) ?? 0) + 1);
      return calls.get(asked(request)) === 1 ? "999" : knowing(request);
    };
    const accuracies = [tool.accuracy];
    for (const [at, wrapper] of ["", ...WRAPPERS].entries()) {
      calls.clear();
      const base = `direct(answer_tokens=${20 + at})`;
      accuracies.push((await run(wrapper ? `${wrapper}(${base})` : base, wrongAtFirst)).accuracy);
    }
    expect(accuracies).toEqual([1, 0, 1, 1, 1]);
    expect(await run("dummy", knowing)).toMatchObject({ accuracy: 0, requests: [], constant: "output" });
  },
  SLOW,
);

withLayer(
  "charges each question its own tokens, and the trial their sum",
  async () => {
    model = () => "four";
    const method = methodThat('for _ in range(1 + len(question) % 2):\n    ask(question)\nreturn "1"');
    api.requests.length = 0;
    const { outcome } = await (await executor()).run(jobOf(method, { phase: "sealed" }), never);
    if (outcome.status !== "ok") throw new Error(outcome.message);
    const tokens = outcome.scores["tokens-per-item"];
    expect(outcome.cost.tokens).toBe(101 * api.requests.length);
    expect(tokens?.value).toBeCloseTo((101 * api.requests.length) / outcome.items, 3);
    expect(new Set(tokens?.without).size).toBeGreaterThan(2);
    expect((await executor()).environment.subject).toBe("fake");
  },
  SLOW,
);

withLayer(
  "a trial over its cap fails though the method hides the error, and so does a reply that is no text",
  async () => {
    model = () => "long".repeat(20_000);
    const hiding = methodThat('try:\n    ask(question)\nexcept Exception:\n    pass\nreturn "1"');
    const outcomeOf = async (method: string) => (await (await executor()).run(jobOf(method), never)).outcome;
    expect(await outcomeOf(hiding)).toMatchObject({
      status: "failed",
      message: expect.stringContaining("30000 tokens"),
    });
    expect(await outcomeOf(methodThat("return 4"))).toMatchObject({ status: "failed", cause: "invalid-output" });
  },
  SLOW,
);

withLayer(
  "a server's outage is no outcome, and the trial runs once it is over",
  async () => {
    const hiding = methodThat('try:\n    return ask(question)\nexcept Exception:\n    return "1"');
    model = () => new Response("down", { status: 503, headers: { "retry-after": "0" } });
    expect((await failureOf((await executor()).run(jobOf(hiding), never))).remedy).toContain("research resume");
    expect((await run(hiding, (request) => `${asked(request) + 1}`)).accuracy).toBe(1);
    model = () => new Promise(() => {});
    const hasty = await open({ apiUrl: api.url, trialSeconds: 6 });
    expect((await failureOf(hasty.run(jobOf(hiding), never))).message).toContain("unanswered");
  },
  SLOW,
);

withModel(
  "a real model adds one to small numbers far more often than a constant guess would",
  async () => {
    const real = await open({ subjectModel: "smollm2-135m" });
    const { measured } = await measure(real, jobOf("direct(examples=few-shot(shots=2))", { phase: "sealed" }));
    expect(measured.scores.accuracy?.value).toBeGreaterThan(0.2);
    expect(real.environment.hash).not.toBe((await executor()).environment.hash);
  },
  SLOW,
);
