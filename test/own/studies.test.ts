import { expect } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileHashes } from "../../src/lab/protocol-frozen.ts";
import { methodOfFiles } from "../../src/lab/repository-method.ts";
import { keepPatches } from "../../src/stages/protocol/keep.ts";
import { call, coding, finish, write } from "../agent/scene.ts";
import { openLab, readText, withLab } from "../pipeline/lab.ts";
import { AGREEABLE, fieldsOf, promptOf, type Script, scripted } from "../pipeline/scripted.ts";
import { testContext } from "../support/context.ts";
import { type FakeRequest, serveFakeApi } from "../support/fake-api.ts";
import { answering, BASELINE, changed, DESIGN, EVALUATOR } from "./written.ts";

const EXAMPLE = join(import.meta.dir, "../../docs/example-repository");
const TOPIC = "Does a moving average denoise signals?";
const SERIES = `month,level\n${Array.from({ length: 120 }, (_, at) => `${2000 + Math.floor(at / 12)}-${String((at % 12) + 1).padStart(2, "0")},${at / 3}`).join("\n")}`;
const ARMS = "refusal,varied,against,metric,form";

const proposing = (label: string, description: string): Script => ({
  [ARMS]: () => ({
    refusal: null,
    varied: [{ type: "code", label, description }],
    against: [],
    metric: null,
    form: "beat",
  }),
});

const NO_PROTOCOL: Script = {
  "reason,protocol": () => ({ reason: "No protocol is about that.", protocol: "none" }),
  "reason,measurable,problems": (prompt) =>
    prompt.includes("Rome")
      ? { reason: "It is history.", measurable: false, problems: "" }
      : { reason: "Signals can be made.", measurable: true, problems: "Recover a noisy sine wave." },
};

async function start(args: string[], script: Script, agent: (request: FakeRequest) => string = () => "") {
  const lab = openLab({ "levels.csv": SERIES });
  const api = serveFakeApi((request) =>
    fieldsOf(request) === "thought,call" ? agent(request) : (scripted(request, { ...AGREEABLE, ...script }) ?? ""),
  );
  const abilities = args.includes("--abilities") ? [] : ["--abilities", "code,judge"];
  try {
    const server = ["--api-url", api.url, "--api-model", "fake", "--cores", "1", "--seeds", "2"];
    const run = await lab.research("start", ...args, ...abilities, ...server);
    return { ...lab, ...run, study: run.json[0], prompts: api.requests.map(promptOf) };
  } finally {
    api.stop();
  }
}

withLab("a topic with no protocol gets one that is repaired, frozen, and reaches a paper", async () => {
  const flawed = changed(EVALUATOR, "np.array(answer) - truth", "np.array(answer) - answer");
  const turns = [
    ...Object.entries({ "design.toml": DESIGN, "evaluator.py": flawed, "baseline.py": BASELINE }).map(([path, text]) =>
      write(text, path),
    ),
    call("check_protocol"),
    finish(),
    call("edit_file", { path: "evaluator.py", old: "- answer", new: "- truth" }),
    finish(),
  ];
  const script = {
    ...NO_PROTOCOL,
    ...proposing("a moving average", "Replace each number by the mean of itself and its two neighbours."),
    "faults,sound": () => ({ faults: "None.", sound: true }),
  };
  const { study, status, prompts, home, research } = await start(["--topic", TOPIC], script, (request) =>
    promptOf(request).includes("Write the protocol for a study")
      ? JSON.stringify(turns.shift())
      : coding(request.messages, answering('return np.convolve(problem, np.ones(3) / 3, "same")')),
  );
  expect({ status, ...study }).toMatchObject({ status: 0, verdict: "supported", standing: "draft" });
  expect(prompts.join()).toMatch(
    /It does not pass[^<]*<output>[^<]*takes its truth[\s\S]*Not accepted[^<]*<output>[^<]*takes its truth/,
  );
  const later = prompts.slice(prompts.findIndex((prompt) => prompt.includes("Give the arms")));
  expect(later.filter((prompt) => prompt.includes("def make_items"))).toEqual([
    expect.stringMatching(/^You check code behind a machine-written paper.*It is the evaluator/),
    expect.stringMatching(/^You review a machine-written paper/),
  ]);
  expect(readdirSync(join(home, "protocols"))).toEqual([expect.stringMatching(/^denoising-[0-9a-f]{10}$/)]);
  expect(readText(study, "protocol/evaluator.py")).toBe(EVALUATOR);
  expect(readText(study, "protocol/protocol.toml")).toContain('evaluator = "machine"');
  expect(readText(study, "paper/paper.md")).toContain("Every signal is a single sine wave.");
  expect((await research("verify", study.id)).json.ok).toBe(true);
});

withLab("a dry run says that a protocol would be written, and history is still refused", async () => {
  const planned = await start(["--topic", TOPIC, "--data", "levels.csv", "--dry-run"], NO_PROTOCOL);
  expect(planned.json).toMatchObject({ testable: true, writesProtocol: true, protocol: null });
  const refused = await start(["--topic", "The history of Rome"], NO_PROTOCOL);
  expect(refused.status).toBe(2);
  expect(refused.stderr).toContain("Topics that can be tested here");
  for (const { home } of [planned, refused]) expect(existsSync(join(home, "protocols"))).toBe(false);
});

withLab("a repository with no topic is improved by one change, and is never written to", async () => {
  const before = fileHashes(EXAMPLE);
  const products = "return np.column_stack([readings, readings[:, :1] * readings[:, 1:], readings[:, 2] ** 2])";
  const features = changed(readFileSync(join(EXAMPLE, "features.py"), "utf8"), "return readings", products);
  const script = proposing("product features", "Add the products of the signal with the other readings as features.");
  const { study, status, prompts, home, research } = await start(["--repo", EXAMPLE], script, ({ messages }) =>
    coding(messages, methodOfFiles({ "features.py": features })),
  );
  expect({ status, ...study }).toMatchObject({ status: 0, verdict: "supported", standing: "draft" });
  expect(prompts[0]).toContain("Ridge regression on standardised features");
  expect(prompts.join()).not.toContain("context/data/test.csv");
  expect(fileHashes(EXAMPLE)).toEqual(before);
  expect(existsSync(join(study.path, "protocol/sealed"))).toBe(false);
  expect(readText(study, "paper/paper.md")).toContain("could have read the sealed files");
  expect((await research("verify", study.id)).json.ok).toBe(true);

  const kept: Record<string, string> = {};
  const read = (file: string) => readText(study, file);
  keepPatches({
    settings: testContext({ home }).settings,
    path: study.path,
    read,
    write: (file: string, text: string) => (kept[file] = text),
  } as never);
  expect(kept).toEqual({
    "experiment/methods/product-features.patch": expect.stringContaining(`\n+    ${products}\n`),
  });
});

withLab("a model that cannot code is refused a repository before anything is stored", async () => {
  const { status, stderr, home } = await start(["--repo", EXAMPLE, "--abilities", "judge"], {});
  expect(status).toBe(2);
  expect(stderr).toContain("needs a model that can code");
  expect(existsSync(join(home, "protocols"))).toBe(false);
});
