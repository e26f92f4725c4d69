import { expect } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readStarter } from "../../src/library/starter.ts";
import { renderPaper } from "../../src/paper/render.ts";
import { call, coding } from "../agent/scene.ts";
import { type FakeRequest, serveFakeApi } from "../support/fake-api.ts";
import { DATA, documentOf, openLab, readLines, readText, withLab } from "./lab.ts";
import {
  AGREEABLE,
  fieldsOf,
  framing,
  objection,
  promptOf,
  READING,
  RULING,
  type Script,
  scripted,
} from "./scripted.ts";

const description = "Assign each row to the class whose mean, over standardised features, is nearest.";
const reading = {
  varied: [{ type: "code", label: "centroid", description }],
  against: [{ type: "part", name: "tree" }],
  form: "beat",
};
const SCALER = "StandardScaler(with_std=False)";
const method = (scaler: string, space = "") => `from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
${space}
def build(seed, **params):
    return make_pipeline(${scaler}, NearestCentroid())
`;
const SOUND = method("StandardScaler()");
const IGNORING = method(
  "StandardScaler()",
  'SPACE = {"shrink": {"type": "float", "low": 0.1, "high": 2.0, "default": 1.0}}',
);
const DOUBTFUL = "The class means might be all that such simple data would need.";

const RENDERED = ["paper.pdf", "paper.tex", "paper.md", "references.bib"];

const REVIEW = [
  ...["--by", "Reviewer 1", "--summary", "A comparison.", "--ethics", "None.", "--reproducibility", "Good."],
  ..."--used-llm no --overall 4 --soundness 2 --presentation 3 --contribution 2 --confidence 4 --audited".split(" "),
  ...["--weakness", "Nothing shows this.", "--serious", "--quote", DOUBTFUL, "--weakness", "It is too short."],
];

const SCRIPT: Script = {
  ...AGREEABLE,
  recipe: () => ({ recipe: null }),
  "relevant,sameQuestion": () => ({ relevant: [], sameQuestion: [] }),
  "strike,discussion,reply": () => ({ strike: [], discussion: [], reply: "Its length follows from the results." }),
  [READING]: (prompt) => {
    const about = { file: "experiment/methods/centroid.py", mode: "misdescribed-methods", cause: "code" };
    const fault = objection({ ...about, quote: SCALER, concern: "It only centres, which is why it scored 0.512." });
    return { reading: "Read.", findings: prompt.includes(SCALER) ? [fault] : [] };
  },
  [RULING]: (prompt) => ({ reason: "Read.", ruling: prompt.includes(`${SCALER}, Nearest`) ? "applies" : "resolved" }),
};

/** An author that writes `first`, and answers a send-back with `repaired` or, without one, disputes it. */
async function studyBy(first: string, repaired?: string) {
  const lab = openLab();
  const server = { failing: false };
  const api = serveFakeApi((request: FakeRequest) => {
    if (server.failing && request.schema) return Response.json({ error: { message: "It is gone" } }, { status: 404 });
    const prompt = promptOf(request);
    if (fieldsOf(request) !== "thought,call")
      return (
        framing(request, reading) ??
        scripted(request, SCRIPT) ??
        (prompt.includes("What was measured") ? DOUBTFUL : "No.")
      );
    if (!prompt.includes("it was sent back")) return coding(request.messages, first);
    return repaired ? coding(request.messages, repaired) : JSON.stringify(call("dispute", { reason: "It is right." }));
  });
  const model = ["--api-url", api.url, "--api-model", "fake", "--abilities", "code,judge"];
  const { json, status } = await lab.research("start", "--topic", "Do centroids beat a tree?", ...DATA, ...model);
  const [study] = json;
  return {
    ...lab,
    study,
    status,
    server,
    repairs: () => api.requests.map(promptOf).filter((prompt) => prompt.includes("it was sent back")),
    serious: () => readLines(study, "review/findings.jsonl").filter(({ serious }) => serious),
    [Symbol.dispose]: () => api.stop(),
  };
}

withLab("a fault that the checks find is repaired before unsealing, and a person's review is answered", async () => {
  using run = await studyBy(IGNORING, SOUND);
  const { study, research } = run;
  expect({ status: run.status, ...study }).toMatchObject({ status: 0, standing: "draft" });
  expect(run.serious()).toMatchObject([{ raisedBy: "check", arm: "centroid", state: "fixed" }]);
  expect(readText(study, "experiment/methods/centroid.py")).toBe(SOUND);
  expect(JSON.parse(readText(study, "experiment/results.json")).exploratory).toBe(false);
  expect(readText(study, "paper/paper.md")).toContain("was repaired before the data was unsealed");
  expect((await research("revise", study.id)).status).toBe(2);

  // The library has nothing on this topic.
  expect(JSON.parse(readText(study, "ideation/survey.json"))).toMatchObject({ novelty: "unknown", papers: [] });
  expect(readText(study, "paper/paper.md")).toContain("the novelty of this study is unknown");
  expect(readText(study, "paper/paper.md")).not.toMatch(/\bnovel\b/i);
  const known = readStarter().works.map(({ key }) => key);
  expect(known).toEqual(expect.arrayContaining(documentOf(study).references.map(({ key }) => key)));

  expect((await research("review", study.id, ...REVIEW)).status).toBe(0);
  expect(JSON.parse(readText(study, "study.json")).standing).toBe("withheld");
  const ledger = readLines(study, "experiment/ledger.jsonl").filter(({ event }) => event.trial).length;

  // A revision that fails keeps the good paper, and leaves a PDF that agrees with its sources.
  const hashesIn = (folder: string) => RENDERED.map((name) => Bun.hash(readFileSync(join(study.path, folder, name))));
  const good = hashesIn("paper");
  run.server.failing = true;
  expect((await research("revise", study.id)).json).toMatchObject({ state: "stopped", stage: "writing" });
  expect(hashesIn("paper/versions/1")).toEqual(good);
  const rendered = await renderPaper(documentOf(study));
  expect(hashesIn("paper")).toEqual(RENDERED.map((name) => Bun.hash(rendered[name] ?? "")));
  run.server.failing = false;

  expect((await research("resume", study.id)).json).toMatchObject({ state: "finished", standing: "draft" });
  expect(readText(study, "paper/versions/1/paper.md")).toContain(DOUBTFUL);
  expect(readText(study, "paper/paper.md")).toContain("version 2");
  expect(readText(study, "paper/paper.md")).not.toContain("## Discussion");
  expect(readText(study, "review/response-2.md")).toMatch(
    /Nothing shows this[\s\S]*\*\*Fixed\.\*\* The revision struck out one sentence/,
  );
  expect(readText(study, "review/response-2.md")).toMatch(/too short[\s\S]*Not fixed/);
  expect(readLines(study, "experiment/ledger.jsonl").filter(({ event }) => event.trial)).toHaveLength(ledger);
  expect((await research("verify", study.id)).json).toEqual({ ok: true, problems: [] });
});

withLab("a fault that the reviewer reads in the code is repaired, which makes the results exploratory", async () => {
  using run = await studyBy(method(SCALER), SOUND);
  expect(run.study).toMatchObject({ standing: "draft" });
  expect(run.serious().filter(({ raisedBy }) => raisedBy === "model")).toMatchObject([{ state: "fixed" }]);
  expect(run.repairs()[0]).toContain("It only centres");
  expect(run.repairs().join()).not.toContain("0.512");
  expect(readText(run.study, "paper/paper.md")).toContain("an exploratory result");
  expect(readText(run.study, "paper/paper.md")).toContain("The study was changed after that");
  expect(readText(run.study, "paper/paper.md")).toMatch(/As first frozen, .*centroid.* scored 0\.\d+ in accuracy/i);
  const events = readLines(run.study, "experiment/ledger.jsonl").map(({ event }) => event);
  const later = events.slice(events.findLastIndex(({ type }) => type === "amendment"));
  expect(new Set(later.flatMap(({ trial }) => trial?.arm ?? []))).toEqual(new Set(["centroid"]));
  const [first, second] = events.filter(({ type }) => type === "freeze");
  expect(second.sizing).toEqual(first.sizing);
  const { trials } = JSON.parse(readText(run.study, "paper/blueprint.json"));
  expect(Object.keys(trials).filter((set) => set.startsWith("superseded"))).toEqual(["superseded/centroid"]);
  expect((await run.research("verify", run.study.id)).json.ok).toBe(true);
});

withLab("a fault that is not repaired is sent back twice, and withholds the paper", async () => {
  using run = await studyBy(IGNORING);
  expect({ status: run.status, ...run.study }).toMatchObject({ status: 1, state: "finished", standing: "withheld" });
  expect(run.repairs()).toHaveLength(2);
  expect(run.serious()).toMatchObject([{ state: "open", answer: "The model disputes it: “It is right.”" }]);
  expect(readText(run.study, "paper/paper.md").slice(0, 1200)).toContain("This paper is withheld");
  expect(existsSync(join(run.study.path, "review/response-1.md"))).toBe(false);
});
