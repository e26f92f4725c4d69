import { expect } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { answerBattery } from "../support/battery-answers.ts";
import { type FakeRequest, serveFakeApi } from "../support/fake-api.ts";
import { writeRandomGguf } from "../support/random-gguf.ts";
import { writeRandomOnnx } from "../support/random-onnx.ts";
import { DATA, openLab, readText, withLab } from "./lab.ts";
import { AGREEABLE, framing, scripted } from "./scripted.ts";

const STUDY = ["start", "--topic", "Does knn beat a decision tree?", ...DATA];
/** It would be a way out of a folder, a tag in HTML and a call in Typst. */
const NAME = "../a/b:free#<x>_1";
const READING = { varied: [{ type: "part", name: "knn" }], against: [{ type: "part", name: "tree" }], form: "beat" };

function agreeable(request: FakeRequest): string {
  const known = answerBattery(request, { code: false, judge: true }) ?? framing(request, READING);
  return known ?? scripted(request, AGREEABLE) ?? `${request.begin ?? "Such methods"} are often used on small tables.`;
}

function callsOf(study: { path: string }) {
  const names = readdirSync(join(study.path, "transcript")).sort();
  return names.map((name) => JSON.parse(readText(study, `transcript/${name}`)));
}

withLab(
  "situation 2: a fallback of any name takes over from a model that cannot load, and all is disclosed",
  async () => {
    const { cwd, research } = openLab();
    await writeRandomGguf(join(cwd, "broken.gguf"), { "general.architecture": "unheard-of" });
    writeRandomOnnx(join(cwd, "critic"));
    const api = serveFakeApi(agreeable, [{ id: NAME, max_model_len: 32_768 }]);
    using _ = { [Symbol.dispose]: api.stop };
    const models = ["--model", "broken.gguf", "--role", "peer=critic", "--api-url", api.url, "--fallback-model", NAME];
    const { json, status, stderr } = await research(...STUDY, ...models, "--abilities", "judge");
    const [study] = json;
    expect({ status, stderr, ...study }).toMatchObject({ status: 0, state: "finished" });
    expect(stderr).toContain(`Its prompts go to ${NAME} at ${api.url}`);

    const { peer = [], others = [] } = Object.groupBy(callsOf(study), ({ purpose }) =>
      purpose === "peer" ? "peer" : "others",
    );
    expect(new Set(peer.map(({ model, insteadOf }) => `${model} ${insteadOf}`))).toEqual(new Set(["critic undefined"]));
    const standIn = { model: NAME, remote: false, cause: expect.stringContaining("unheard-of") };
    expect(others.map(({ purpose }) => purpose)).toContain("reviewer");
    for (const call of others) {
      expect(call).toMatchObject({
        model: NAME,
        insteadOf: "broken",
        exchanges: call.exchanges.map(() => ({ standIn })),
      });
    }
    const paper = readFileSync(join(study.path, "paper/paper.md"), "utf8").replaceAll("\\", "").replace(/\s+/g, " ");
    expect(paper).not.toContain("language model broken");
    expect(paper).toContain(`The language model ${NAME} wrote`);
    expect(paper).toMatch(
      /The local model broken failed, and .* answered all of its calls, for the question, .*reviewing/,
    );
    expect(paper).toContain("The text of those calls went to a server");
    expect(paper).toContain("As the peer, critic");
    expect(paper).toContain("reviewer and author were not independent");
    expect((await research("verify", study.id)).json).toEqual({ ok: true, problems: [] });
  },
);

function brokenStream(): Response {
  const start = (stream: ReadableStreamDefaultController) => {
    stream.enqueue('{"choices": [');
    setTimeout(() => stream.close(), 5);
  };
  return new Response(new ReadableStream({ start }), { headers: { "content-type": "application/json" } });
}

withLab(
  "situation 12: a study stops with the cause while its model server fails, and resumes with nothing asked twice",
  async () => {
    const { research } = openLab();
    const busy = () =>
      Response.json({ error: { message: "Slow down" } }, { status: 429, headers: { "retry-after": "0.2" } });
    let fault: (() => Response) | undefined = busy;
    const [answered, refused]: [string[], number[]] = [[], []];
    const api = serveFakeApi((request) => {
      if (fault && answered.length >= 2) {
        refused.push(performance.now());
        return fault();
      }
      answered.push(JSON.stringify(request.body));
      return agreeable(request);
    });
    using _ = { [Symbol.dispose]: api.stop };
    const first = await research(...STUDY, "--api-url", api.url, "--abilities", "none", "--gate", "proposal");
    expect([first.status, first.json[0].state, refused.length]).toEqual([1, "stopped", 5]);
    expect(first.stderr).toMatch(/HTTP 429 \(Slow down\) \(5 tries\).*research resume/s);
    expect((refused[4] ?? 0) - (refused[0] ?? 0)).toBeGreaterThan(780);

    fault = brokenStream;
    const second = await research("resume");
    expect([second.status, second.json.state, refused.length]).toEqual([1, "stopped", 10]);
    expect(second.stderr).toContain("the connection failed");

    fault = undefined;
    expect((await research("resume")).json).toMatchObject({ id: first.json[0].id, state: "waiting" });
    expect(answered.length).toBeGreaterThan(2);
    expect(new Set(answered).size).toBe(answered.length);
  },
);
