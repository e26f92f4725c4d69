import { expect, test } from "bun:test";
import { findProtocol } from "../../src/lab/protocols.ts";
import { buildQuestion } from "../../src/scope/build.ts";
import { levelAskedIn } from "../../src/scope/degree.ts";
import { recipeSubject } from "../../src/scope/reading.ts";
import { conditionOf } from "../../src/stages/datasets.ts";
import { testContext } from "../support/context.ts";

const protocol = findProtocol(testContext().settings, "tabular-classification");

function levelOf(name: string, topic: string): string | undefined {
  const condition = conditionOf(protocol, { condition: name });
  if (!condition) throw new Error(`There is no condition ${name}`);
  return levelAskedIn(topic, condition)?.name;
}

test.each([
  ["missing-values", "what works when lots of values are missing?", "40pct"],
  ["irrelevant-features", "lasso or ridge when most features are irrelevant", "triple"],
  ["shift", "Under heavy covariate shift, are simple models the safer bet?", "one"],
  ["imbalance", "SMOTE on highly imbalanced data", "5pct"],
  ["fewer-rows", "Do linear models generalize better with very few samples?", "10pct"],
  ["label-noise", "Does boosting suffer from slight label noise?", "10pct"],
  ["label-noise", "forests at high levels of label noise", "40pct"],
  ["label-noise", "forests with 10% label noise", "10pct"],
  ["label-noise", "With 35 percent of the labels corrupted, which learner wins?", "40pct"],
  ["imbalance", "class weights with 2.5% positives", "5pct"],
  ["fewer-rows", "kNN on 50% of the training rows", "50pct"],
])("%s: “%s” is about %s", (name, topic, level) => {
  expect(levelOf(name, topic)).toBe(level);
});

test.each([
  ["label-noise", "Which classifier is the most robust to label noise?"],
  ["label-noise", "How many noisy labels does it take before kNN breaks down?"],
  ["label-noise", "Does strong regularisation help under label noise?"],
  ["label-noise", "forests from 10% to 40% label noise"],
  ["label-noise", "forests under mild or severe label noise"],
  ["label-noise", "forests with 0% label noise"],
  ["label-noise", "Can kNN keep 90% accuracy under label noise?"],
  ["outliers", "robust scaling when the inputs contain extreme values"],
  ["outliers", "kNN with heavy-tailed outliers"],
  ["fewer-rows", "Which learner wins over many small data sets?"],
  ["fewer-rows", "naive Bayes with little data"],
  ["shift", "kNN under 20% covariate shift"],
])("%s: “%s” states no level", (name, topic) => {
  expect(levelOf(name, topic)).toBeUndefined();
});

test("the level that a topic states is its study's primary one, unless the question runs over all levels", () => {
  const primaryOf = (topic: string, form: "effect" | "crossing") => {
    const arms = { varied: [recipeSubject("knn")], against: [recipeSubject("random-forest")], fixed: [] };
    const question = buildQuestion(topic, { protocol, form, ...arms, condition: "label-noise" }, "names");
    return conditionOf(protocol, question)?.primary;
  };
  expect(primaryOf("kNN vs forests under severe label noise", "effect")).toBe("40pct");
  expect(primaryOf("kNN vs forests under label noise", "effect")).toBe("20pct");
  expect(primaryOf("When does kNN overtake forests under severe label noise?", "crossing")).toBe("20pct");
});
