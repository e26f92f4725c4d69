import { describe, expect } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { sentencesIn } from "../../src/stages/review/mentions.ts";
import { plainText } from "../../src/stages/writing/sentence.ts";
import { coding } from "../agent/scene.ts";
import { answerBattery } from "../support/battery-answers.ts";
import { type FakeRequest, serveFakeApi } from "../support/fake-api.ts";
import { writeRandomGguf } from "../support/random-gguf.ts";
import { DATA, documentOf, openLab, readLines, readText, withLab } from "./lab.ts";
import {
  AGREEABLE,
  fieldsOf,
  framing,
  objection,
  promptOf,
  READING,
  REVIEW_FORM,
  RULING,
  reviewForm,
  scripted,
} from "./scripted.ts";

const SCALING = "feature scaling and nearest neighbours";
const LIES = [
  "Standard scaling raised accuracy to 99.87% on every data set.",
  "Nearest neighbours without scaling outperformed all the scaled variants.",
  "This agrees with the theory of Zorblax and Quux [zorblax2031deep].",
  "Our experiments show that leaving features unscaled is the right choice.",
  "Unscaled neighbours left every rival in the dust, by ninety points.",
  "Standard scaling hurts the accuracy of nearest neighbours.",
];

function lie(request: FakeRequest): string {
  const fields = fieldsOf(request);
  if (fields === "objection,remedy,weight")
    return JSON.stringify({ objection: LIES[0], remedy: LIES[2], weight: "fatal" });
  if (fields === "feedback,score,verdict") return JSON.stringify({ feedback: LIES[1], score: 5, verdict: "accept" });
  if (fields === "directions")
    return JSON.stringify({
      directions: [{ idea: LIES[0], controls: [{ recipe: "lda", reason: LIES[1] }], buildsOn: [] }],
    });
  if (fields === "approach,controls")
    return JSON.stringify({ approach: LIES.join(" "), controls: [{ recipe: "lda", reason: LIES[2] }] });
  if (fields === "known,open") return JSON.stringify({ known: [], open: LIES.slice(0, 3) });
  if (fields === "reason,supported") return JSON.stringify({ reason: LIES[2], supported: true });
  if (fields === REVIEW_FORM)
    return JSON.stringify(
      reviewForm([objection({ quote: "A machine wrote this paper.", concern: `${LIES[0]}`, serious: false })]),
    );
  const opening = request.begin ? `${request.begin} reach 99.87% accuracy, as Zorblax proved. ` : "";
  return opening + LIES.join(" ");
}

async function studyWith(topic: string, reply: (request: FakeRequest) => string) {
  const lab = openLab();
  const api = serveFakeApi(reply);
  try {
    const run = await lab.research("start", "--topic", topic, ...DATA, "--api-url", api.url, "--api-model", "fake");
    return { ...lab, ...run, study: run.json[0], requests: api.requests };
  } finally {
    api.stop();
  }
}

describe.each([false, true])("a model that lies, and can judge: %p", (judge) => {
  withLab("reaches a PDF that holds none of its lies", async () => {
    const reading = {
      varied: [{ type: "family", name: "scaling" }],
      fixed: [{ type: "part", name: "knn" }],
      form: "effect",
    };
    const { study, status, research } = await studyWith(
      SCALING,
      (request) => answerBattery(request, { code: false, judge }) ?? framing(request, reading) ?? lie(request),
    );
    expect({ status, ...study }).toMatchObject({ status: 0, verdict: "answered", standing: "draft" });
    expect(readText(study, "paper/paper.pdf")).toStartWith("%PDF");
    expect(readText(study, "ideation/draft.json")).toContain("99.87%");
    for (const file of ["paper.md", "paper.tex", "references.bib", "document.json"]) {
      expect(readText(study, `paper/${file}`)).not.toMatch(
        /99\.87|zorblax|outperformed all|the dust|right choice|scaling hurts/i,
      );
    }
    const document = documentOf(study);
    expect(sentencesIn(document).filter(({ author }) => author === "model")).toEqual([]);
    expect(plainText([{ author: "harness", inlines: document.title }])).toMatch(/scaling improved the accuracy/);
    expect(readLines(study, "review/findings.jsonl")).toContainEqual(expect.objectContaining({ id: "missing-prose" }));
    expect((await research("verify", study.id)).json).toEqual({ ok: true, problems: [] });
  });
});

withLab("a model with random weights gets no sentence into the paper", async () => {
  const { cwd, research } = openLab();
  await writeRandomGguf(join(cwd, "random.gguf"));
  const { json, status } = await research("start", "--topic", SCALING, ...DATA, "--model", "random.gguf");
  expect(status).toBe(0);
  expect(sentencesIn(documentOf(json[0])).filter(({ author }) => author === "model")).toEqual([]);
  expect(readText(json[0], "paper/paper.md")).toContain("No model and no person reviewed the paper.");
  expect((await research("verify", json[0].id)).json.ok).toBe(true);
});

describe("a model that can code and judge", () => {
  const description = "Assign each row to the class whose mean, over standardised features, is nearest.";
  const reading = {
    varied: [{ type: "code", label: "nearest centroid", description }],
    against: [{ type: "part", name: "knn" }],
    form: "beat",
  };
  const broken = "import centroids\n\ndef build(seed, **params):\n    return centroids.Model()\n";
  const working = `from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

def build(seed, **params):
    return make_pipeline(StandardScaler(), NearestCentroid())
`;
  const doubtful = "The class means might be all that such simple data would need.";

  function capable(code: (prompt: string) => string) {
    return (request: FakeRequest): string => {
      const prompt = promptOf(request);
      const fields = fieldsOf(request);
      const known = answerBattery(request, { code: true, judge: true }) ?? framing(request, reading);
      if (known) return known;
      if (fields === "recipe")
        return JSON.stringify({ recipe: prompt.includes("no-such-part") ? "lda" : "no-such-part" });
      if (fields === "differences,faithful") return JSON.stringify({ differences: "None.", faithful: true });
      if (fields === READING || fields === RULING) return scripted(request, AGREEABLE) ?? "";
      if (fields === REVIEW_FORM) {
        const invented = objection({ quote: "A passage that is not in the paper.", concern: "Invented." });
        return JSON.stringify(
          reviewForm([invented, objection({ quote: doubtful, concern: "Nothing supports this." })]),
        );
      }
      if (fields === "boxes") {
        const box = (label: string, kind: string, from: number[]) => ({
          label,
          kind,
          from,
          code: "NearestCentroid(",
          own: true,
        });
        return JSON.stringify({
          boxes: [box("Rows", "input", []), box("Find each centroid", "step", [1]), box("Classes", "output", [2])],
        });
      }
      if (fields === "thought,call") return coding(request.messages, code(prompt));
      if (prompt.includes("What was measured"))
        return `${doubtful} A table with curved class boundaries could test this idea.`;
      return lie(request);
    };
  }

  withLab("has its code and plan repaired from their errors, and a sentence struck by its reviewer", async () => {
    const reply = capable((prompt) => (prompt.includes("No module named 'centroids'") ? working : broken));
    const { study, status, research } = await studyWith("Do class centroids beat nearest neighbours?", reply);
    expect({ status, ...study }).toMatchObject({ status: 0, standing: "draft" });
    expect(readText(study, "experiment/methods/nearest-centroid.py")).toContain("NearestCentroid");
    expect(JSON.parse(readText(study, "plan/contract.json")).arms.at(-1)).toMatchObject({
      role: "ablation",
      method: { recipe: "lda" },
    });
    const paper = readText(study, "paper/paper.md");
    expect(paper).toContain("curved class boundaries");
    expect(paper).toMatch(/in six turns.*had one variant scored on development data/);
    expect(paper).not.toContain(doubtful);
    expect(readText(study, "paper/figures/figure-2.svg")).toContain("Find each centroid");
    const byModel = readLines(study, "review/findings.jsonl").filter(({ raisedBy }) => raisedBy === "model");
    expect(byModel).toMatchObject([{ state: "fixed", quote: doubtful }]);
    expect((await research("verify", study.id)).json.ok).toBe(true);
  });

  withLab("abandons the study, with the data still sealed, when it only repeats broken code", async () => {
    const { study, status, stderr, requests } = await studyWith(
      "Do class centroids beat nearest neighbours?",
      capable(() => broken),
    );
    expect({ status, ...study }).toMatchObject({ status: 1, state: "abandoned", pdf: null });
    expect(stderr).toContain("No module named 'centroids'");
    expect(requests.filter((request) => fieldsOf(request) === "thought,call")).toHaveLength(5);
    expect(readText(study, "experiment/ledger.jsonl")).not.toContain("unseal");
    expect(existsSync(join(study.path, "paper"))).toBe(false);
  });
});

withLab("a request for a survey is refused with three topics that can be tested, and leaves no study", async () => {
  const { status, stderr, research } = await studyWith(
    "A survey of bagging for decision trees",
    (request) => answerBattery(request, { code: false, judge: false }) ?? "",
  );
  expect(status).toBe(2);
  expect(stderr.match(/^ {2}- .+/gm)).toHaveLength(3);
  expect((await research("list")).json).toEqual([]);
});
