import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { scoreTopics } from "../../bench/topics.ts";
import type { Question } from "../../src/evidence/question.ts";
import { embedderDownloadBytes, openEmbedder } from "../../src/inference/embedder.ts";
import { findProtocol, loadProtocols } from "../../src/lab/protocols.ts";
import { BadInput } from "../../src/platform/errors.ts";
import { frameTopic, type TopicRequest } from "../../src/scope/frame.ts";
import { nameReader } from "../../src/scope/names/frame.ts";
import { aboutConditions, aboutLearners, aboutSteps } from "../../src/scope/suggestions.ts";
import { needsDownloads, testContext } from "../support/context.ts";

const ctx = testContext();
const embedding = needsDownloads("the embedding model", (settings) => embedderDownloadBytes(settings) === 0);
const SLOW = 300_000;
const canCode = { abilities: { code: true, judge: false } };

function frame(topic: string, request: Partial<TopicRequest> = {}) {
  return frameTopic(ctx, { topic, abilities: { code: false, judge: false }, ask: null, ...request });
}

async function question(topic: string, request?: Partial<TopicRequest>): Promise<Question> {
  const framing = await frame(topic, request);
  if (!framing.testable) throw new Error(`Refused: ${framing.reason}`);
  return framing.question;
}

async function refusal(topic: string, request?: Partial<TopicRequest>) {
  const framing = await frame(topic, request);
  if (framing.testable) throw new Error(`Accepted: ${framing.question.sentence}`);
  return framing;
}

const arms = ({ arms }: Question) => arms.map(({ role, candidates }) => `${role} ${candidates.join(" | ")}`);

describe("roles", () => {
  const cases: [string, Partial<Question>, string[]][] = [
    [
      "Which classifiers cope best with noisy labels?",
      { form: "ranking", condition: "label-noise", metric: "accuracy", framedBy: "names" },
      findProtocol(ctx.settings, "tabular-classification").lineup.map((recipe) => `proposed ${recipe}`),
    ],
    [
      "feature scaling and nearest neighbours",
      { form: "effect", condition: null },
      ["baseline knn(scale=none)", "proposed knn(scale=standard-scaling)", "proposed knn(scale=min-max-scaling)"],
    ],
    [
      "Does oversampling hurt probability calibration on imbalanced data?",
      { form: "effect", condition: "imbalance", metric: "brier" },
      ["baseline linear", "proposed random-oversampling(base=linear)", "proposed smote(base=linear)"],
    ],
    [
      "Does isotonic calibration help random forests?",
      { form: "effect", metric: "brier" },
      ["baseline random-forest", "proposed isotonic-calibration(base=random-forest)"],
    ],
    ["Does bagging help?", { form: "effect" }, ["baseline tree", "proposed bagging(base=tree)"]],
    [
      "How much noise can a decision tree tolerate?",
      { form: "tolerance", condition: "label-noise" },
      ["proposed tree"],
    ],
    [
      "From what sample size does an SVM overtake naive Bayes?",
      { form: "crossing", condition: "fewer-rows" },
      ["baseline naive-bayes", "proposed svm"],
    ],
    [
      "Does kNN without scaling outperform a decision tree?",
      { form: "beat" },
      ["baseline tree", "proposed knn(scale=none)"],
    ],
    [
      "Standardization vs normalization for logistic regression",
      { form: "effect" },
      ["baseline linear(scale=min-max-scaling)", "proposed linear(scale=standard-scaling)"],
    ],
    [
      "Is filling blank cells from similar rows better than using the column average?",
      { form: "beat", condition: "missing-values" },
      ["baseline linear(impute=mean-imputation)", "proposed linear(impute=knn-imputation)"],
    ],
    [
      "Can averaging many trees grown on bootstrap resamples make up for wrongly labelled training rows?",
      { form: "effect", condition: "label-noise" },
      ["baseline tree", "proposed bagging(base=tree)"],
    ],
    [
      "Does adding Gaussian jitter to the training rows regularise a tiny neural network?",
      { form: "effect", condition: null },
      ["baseline mlp", "proposed noise-injection(base=mlp)"],
    ],
    [
      "Is an image classifier better calibrated with label smoothing?",
      { condition: null, metric: "brier", sentence: expect.stringMatching(/^How does using label smoothing /) },
      ["baseline cnn", "proposed cnn(loss=label-smoothing)"],
    ],
    [
      "Does Huber regression withstand outliers better than ridge?",
      { condition: "target-outliers" },
      ["baseline linear", "proposed huber"],
    ],
    ["Huber vs ridge with outliers in the features", { condition: "outliers" }, ["baseline linear", "proposed huber"]],
    [
      "svm scaling",
      { form: "effect" },
      ["baseline svm(scale=none)", "proposed svm(scale=standard-scaling)", "proposed svm(scale=min-max-scaling)"],
    ],
  ];
  for (const [topic, fields, expected] of cases) {
    embedding(
      topic,
      async () => {
        const framed = await question(topic);
        expect(framed).toMatchObject({ topic, ...fields });
        expect(arms(framed)).toEqual(expected);
      },
      SLOW,
    );
  }

  embedding(
    "a family that must match a rival is one open arm",
    async () => {
      const framed = await question("Can ensembles of small models match gradient boosting on regression?");
      const protocol = loadProtocols(ctx.settings).find(({ name }) => name === "tabular-regression");
      const members = protocol?.families.find(({ name }) => name === "small-model-ensembles")?.members ?? [];
      expect(framed).toMatchObject({ form: "match", protocol: "tabular-regression" });
      expect(framed.arms.map(({ candidates }) => candidates.length)).toEqual([1, members.length]);
      expect(framed.sentence).toContain("ensembles of small models match gradient boosting in relative RMSE");
    },
    SLOW,
  );
});

embedding(
  "the sentence lists a ranking last, and says what a metric stands for unless the topic names it",
  async () => {
    expect((await question("SVM vs kNN vs a forest with noisy labels")).sentence).toBe(
      "Which of three methods has the best accuracy under label noise on tabular classification tasks: a support vector machine, k-nearest neighbours or a random forest?",
    );
    expect((await question("Does SMOTE hurt calibration?")).sentence).toMatch(
      /the probability calibration of .*, measured by the Brier score\?$/,
    );
    expect((await question("Does SMOTE hurt the Brier score?")).sentence).not.toContain("calibration");
  },
  SLOW,
);

describe("refusals", () => {
  embedding(
    "a step that is not recognised is not dropped",
    async () => {
      const topic = "Does repeating the last row help a random forest with missing values?";
      expect((await refusal(topic)).reason).toContain("repeating the last row");
    },
    SLOW,
  );

  embedding(
    "name what cannot be tested, and suggest three topics near it",
    async () => {
      const { reason, suggestions } = await refusal("Does mixup help random forests with missing values?");
      expect(reason).toContain('"mixup"');
      expect(reason).toContain("can code");
      expect(suggestions).toHaveLength(3);
      expect(suggestions.join(" ")).toMatch(/missing values.*random forest/);
    },
    SLOW,
  );

  embedding(
    "two names for one part, and two conditions, are not bent into something else",
    async () => {
      expect((await refusal("XGBoost vs LightGBM")).reason).toContain("the same part");
      expect((await refusal("random forests under label noise and covariate shift")).reason).toContain("one condition");
    },
    SLOW,
  );

  embedding(
    "a chosen protocol overrides them",
    async () => {
      const protocol = "tabular-regression";
      expect(await question("The history of Rome", { protocol })).toMatchObject({ protocol, form: "ranking" });
      expect(arms(await question("lasso vs ridge for house prices", { protocol }))).toEqual([
        "baseline linear",
        "proposed lasso",
      ]);
    },
    SLOW,
  );

  embedding(
    "the user's data admits its field and fixes the protocol, but no other kind of learning",
    async () => {
      const topic = "random forests vs kNN for credit card fraud detection";
      expect((await refusal(topic)).reason).toMatch(/fraud|detection|credit/);
      expect(await question(topic, { task: "regression" })).toMatchObject({
        protocol: "tabular-regression",
        form: "effect",
      });
      expect((await refusal("clustering our customers", { task: "classification" })).reason).toContain("clustering");
      expect((await refusal("Does Platt scaling help?", { task: "regression" })).reason).toContain("Platt scaling");
    },
    SLOW,
  );

  embedding(
    "every topic that can be suggested can be tested, under its own protocol",
    async () => {
      const protocols = loadProtocols(ctx.settings);
      const embedder = await openEmbedder(ctx);
      const read = nameReader(protocols, embedder);
      try {
        for (const protocol of protocols) {
          for (const { topic } of [aboutConditions, aboutSteps, aboutLearners].flatMap((suggest) =>
            suggest(protocol),
          )) {
            const brief = { topic, protocols, forced: false, ownData: false, canCode: false };
            expect(await read(brief)).toMatchObject({ question: { topic, protocol: protocol.name } });
          }
        }
      } finally {
        await embedder.close();
      }
    },
    SLOW,
  );
});

describe("a model that can code but not judge", () => {
  embedding(
    "gets an uncovered method as an arm",
    async () => {
      const rival = await question("random forests vs Gaussian processes", canCode);
      expect(arms(rival)).toEqual(["baseline random-forest", "proposed "]);
      expect(rival.arms[1]).toMatchObject({
        label: "Gaussian processes",
        code: expect.stringContaining("Gaussian processes"),
      });
      const modified = await question("Can Mondrian forests beat gradient boosting?", canCode);
      expect(modified.arms.map(({ label }) => label)).toEqual(["gradient boosting", "Mondrian forests"]);
    },
    SLOW,
  );

  embedding(
    "gets an uncovered step on the named learner",
    async () => {
      const framed = await question("Does mixup improve an MLP?", canCode);
      expect(framed.arms.map(({ label }) => label)).toEqual([
        "multilayer perceptron",
        "multilayer perceptron with mixup",
      ]);
    },
    SLOW,
  );

  embedding(
    "is still refused other kinds of learning",
    async () => {
      expect((await refusal("Does mixup improve speech recognition?", canCode)).reason).toContain("speech");
    },
    SLOW,
  );
});

test("an empty or endless topic, and data of another task than the protocol, are bad input", async () => {
  await expect(frame("  ")).rejects.toBeInstanceOf(BadInput);
  await expect(frame("trees ".repeat(500))).rejects.toThrow("3000 characters");
  await expect(frame("lasso", { protocol: "tabular-regression", task: "classification" })).rejects.toThrow(
    "The data is for",
  );
});

embedding(
  "the development set is read with few errors of either kind",
  async () => {
    const scored = await scoreTopics(ctx, join(import.meta.dir, "../fixtures/topics.jsonl"));
    for (const testable of [true, false]) {
      const group = scored.filter((item) => item.testable === testable);
      expect(group.filter(({ faults }) => faults.length > 0).length / group.length).toBeLessThan(0.06);
    }
  },
  SLOW,
);
