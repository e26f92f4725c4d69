import { expect, test } from "bun:test";
import type { Ask } from "../../src/inference/model.ts";
import { loadProtocols } from "../../src/lab/protocols.ts";
import { writePiece } from "../../src/stages/prose/piece.ts";
import {
  backgroundProblem,
  interpretationProblem,
  labelProblem,
  specificationProblem,
  splitSentences,
  summaryProblem,
} from "../../src/stages/prose/rules.ts";
import { temporaryFolder } from "../support/context.ts";

const notes = `Labels come from people and instruments that make mistakes. A random forest averages many trees.
It is thought to resist noisy labels, because averaging cancels variance. Does a random forest improve accuracy over boosting?`;
const grounds = (judged: boolean) => ({ notes, subjects: ["random forest", "boosting"], judged });

test.each([
  "Labels come from people and instruments that make mistakes.",
  "A random forest may resist noisy labels, because averaging many trees cancels variance.",
])("background prose may say: %s", (sentence) => {
  expect(backgroundProblem(sentence, grounds(false))).toBeUndefined();
});

test.each([
  ["A random forest may resist 40% noisy labels.", "number"],
  ["A random forest may resist twice the noisy labels.", "number"],
  ["A random forest may resist noisy labels [7].", "cites"],
  ["A random forest may resist noisy labels, says Zorblax.", "Zorblax"],
  ["Studies have shown that a random forest can resist noisy labels.", "reports"],
  ["We found that a random forest resists noisy labels.", "reports"],
  ["A random forest may outperform boosting with noisy labels.", "asserts"],
  ["A random forest can be more accurate with noisy labels than boosting.", "asserts"],
  ["A random forest improves accuracy over boosting.", "as a fact"],
  ["A random forest crushes boosting on noisy labels.", "as a fact"],
  ["A random forest may resist noisy", "whole sentence"],
])("no model may say: %s", (sentence, reason) => {
  for (const judged of [false, true]) expect(backgroundProblem(sentence, grounds(judged))).toContain(reason);
});

test("only a judged sentence may stray from the words of the notes", () => {
  const sentence = "Hospital records often carry mistakes, since people assign labels hastily.";
  expect(backgroundProblem(sentence, grounds(false))).toContain("beyond the notes");
  expect(backgroundProblem(sentence, grounds(true))).toBeUndefined();
});

test("a sentence in the words of the notes may not turn them round", () => {
  const turned = "A random forest may resist noisy labels, because averaging many trees increases variance.";
  expect(backgroundProblem(turned, grounds(false))).toContain("increases");
});

test("a summary may shorten its passage, and may not turn it round", () => {
  const passage =
    "The authors compared bagging and boosting on noisy tables. They found that bagging did better than boosting, and did not overfit.";
  expect(summaryProblem("The authors compared bagging and boosting.", passage)).toBeUndefined();
  expect(summaryProblem("They found that boosting did better than bagging.", passage)).toBeDefined();
  expect(summaryProblem("They found that bagging did overfit.", passage)).toBeDefined();
  expect(summaryProblem("The authors compared bagging and boosting on medical images.", passage)).toBeDefined();
});

test("a discussion may explain a result, and may not state one", () => {
  expect(interpretationProblem("Averaging may cancel the variance that wrong labels add.", notes)).toBeUndefined();
  expect(interpretationProblem("Averaging may have improved the accuracy of the forest.", notes)).toBeDefined();
  expect(interpretationProblem("Averaging is the reason for all of this.", notes)).toBeDefined();
});

test("free code's name and specification hold parameters, and no result", () => {
  expect(specificationProblem("Fit 50 trees of depth 3, and average their probabilities.")).toBeUndefined();
  expect(specificationProblem("It reaches an accuracy of 0.99.")).toBeDefined();
  expect(specificationProblem("It follows Zorblax et al. closely.")).toBeDefined();
  expect(labelProblem("rotation forest")).toBeUndefined();
  expect(labelProblem("the winning forest")).toBeDefined();
});

test("a piece is asked for again with the reasons, and a sentence that leans on a dropped one goes too", async () => {
  const replies = [
    "Forests score 99% on these noisy labels. This is because averaging cancels variance.",
    "Labels come from people that make mistakes.",
  ];
  const prompts: string[] = [];
  const ask: Ask = async (_purpose, { messages, schema }) => {
    prompts.push(messages.at(-1)?.content ?? "");
    return { ok: true, value: schema.parse(replies.shift()) };
  };
  const piece = await writePiece(ask, {
    purpose: "test",
    prompt: "Write.",
    length: 2,
    problem: (one) => backgroundProblem(one, grounds(false)),
  });
  expect(piece.sentences).toEqual(["Labels come from people that make mistakes."]);
  expect(piece.dropped.map(({ reason }) => reason)).toEqual(["it holds a number", "it leans on a missing sentence"]);
  expect(prompts[1]).toContain("it holds a number");
});

test("every note on why a question matters would pass if a model repeated it", () => {
  const notes = loadProtocols({ home: temporaryFolder() }).flatMap(({ conditions, families, wording }) =>
    [...conditions, ...families, wording].flatMap(({ matters }) => matters ?? []),
  );
  const refused = notes.flatMap((note) =>
    splitSentences(note).filter((one) => backgroundProblem(one, { notes: note, subjects: [], judged: false })),
  );
  expect(notes.length).toBeGreaterThan(50);
  expect(refused).toEqual([]);
});
