import { expect, test } from "bun:test";
import { partNamed } from "../../src/evidence/recipe-names.ts";
import { findProtocol } from "../../src/lab/protocols.ts";
import { namingPart } from "../../src/stages/planning/set-ups.ts";
import { temporaryFolder } from "../support/context.ts";

const home = temporaryFolder();

test.each([
  ["classification", "random-forest", "We ran random forests.", true],
  ["classification", "random-forest", "We ran RF.", true],
  ["classification", "random-forest", "We walked in a forest.", false],
  ["classification", "mlp", "We trained MLPs.", true],
  ["classification", "knn", "We used k-NN.", true],
  ["classification", "noise-injection", "We used data augmentation.", false],
  ["classification", "class-weights", "We used cost-sensitive learning.", false],
  ["classification", "svm", "We trained SVMs.", true],
  ["regression", "svm", "We trained SVMs.", false],
])("in %s, whether %s is named by %j", (task, part, text, named) => {
  const { parts } = findProtocol({ home }, `tabular-${task}`);
  expect(namingPart(partNamed(part, parts))(text)).toBe(named);
});
