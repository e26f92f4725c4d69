import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import {
  ablationsOf,
  expandRecipe,
  labelOf,
  parseRecipe,
  partsOf,
  printRecipe,
  withoutKind,
  withPart,
} from "../../src/evidence/recipe.ts";
import { printValue, readTerm, readValue } from "../../src/evidence/recipe-syntax.ts";
import { findProtocol } from "../../src/lab/protocols.ts";
import { BadInput } from "../../src/platform/errors.ts";
import { testContext } from "../support/context.ts";
import { anyRecipe, refusal } from "../support/recipes.ts";
import { seeded } from "../support/seeded.ts";

const { parts } = findProtocol(testContext().settings, "tabular-classification");
const read = (text: string) => parseRecipe(text, parts);

describe("reading", () => {
  test("gives a tree of parts and typed values", () => {
    expect(read("bagging(base=knn(scale=none, weights=uniform), members=3)")).toEqual({
      part: "bagging",
      args: { members: 3, base: { part: "knn", args: { scale: { part: "none", args: {} }, weights: "uniform" } } },
    });
  });

  test.each([
    ["Logistic Regression", "linear"],
    ["random_forest()", "random-forest"],
    [" SMOTE ( kNN( weights = 'uniform', ) ) ", "smote(base=knn(weights=uniform))"],
    ["linear(scale=z-score, cost=1e-2)", "linear(cost=0.01, scale=standard-scaling)"],
    ["pca(variance=.5)", "pca(variance=0.5)"],
  ])("%s is %s", (typed, printed) => {
    expect(printRecipe(read(typed))).toBe(printed);
  });

  test.each([
    ["", "needs a name or a value at its end"],
    ["bagging(base=tree", "needs `,` or `)` at its end"],
    ["tree) ", "nothing more at character 5"],
    ["tree(max_depth=)", "at character 16"],
    ["randomforst", "The nearest that fit are random-forest"],
    ["linear(scale=robst)", "for `scale` of `linear`. The nearest that fit are robust-scaling"],
    ["xgboost", "There is no part `xgboost`"],
    ["bagging(base=pca)", "does not fit `base` of `bagging`"],
    ["bagging(base=none)", "cannot be empty"],
    ["linear(impute=none)", "zero-filling"],
    ["tree(depth=3)", "max_depth"],
    ["tree(constructor=3)", "no slot or parameter `constructor`"],
    ["tree(max_depth=2.5)", "a whole number from 1 to 100"],
    ["tree(max_depth=0)", "a whole number from 1 to 100"],
    ["tree(max_depth=2, max_depth=3)", "twice"],
    ["knn(weights=heavy)", "one of uniform, distance"],
    ["smote(class-weights(knn))", "`class-weights` needs weights, which `knn` does not offer"],
    [`${"smote(".repeat(5000)}tree`, "levels of nesting"],
  ])("refusal %# names the place", (typed, expected) => {
    expect(refusal(() => read(typed))).toContain(expected);
  });

  test("any text is read, or refused as bad input", async () => {
    const piece = fc.constantFrom(
      "tree",
      "bagging",
      "base",
      "max_depth",
      "none",
      "3",
      "(",
      ")",
      "=",
      ",",
      '"',
      "'",
      " ",
    );
    const outcome = (pieces: string[]) => {
      try {
        return read(pieces.join("")).part.length > 0;
      } catch (error) {
        return error instanceof BadInput;
      }
    };
    await fc.assert(fc.property(fc.array(piece), outcome), seeded(2000));
  });

  test("a printed recipe reads back as itself", async () => {
    await fc.assert(
      fc.property(anyRecipe(parts), (recipe) => Bun.deepEquals(read(printRecipe(recipe)), recipe)),
      seeded(),
    );
  });

  test("a printed value reads back as itself", async () => {
    const value = fc.oneof(fc.string(), fc.constantFrom("none", "1e3", "True", null), fc.boolean(), fc.integer());
    await fc.assert(
      fc.property(value, (given) => readValue(readTerm(printValue(given))) === given),
      seeded(),
    );
  });
});

describe("changing", () => {
  test("expanding fills every slot, once and for all", () => {
    const expanded = expandRecipe(read("bagging"), parts);
    expect(printRecipe(expanded)).toBe("bagging(base=tree(features=none, impute=median-imputation, scale=none))");
    expect(expandRecipe(expanded, parts)).toEqual(expanded);
  });

  test("parts are listed outermost first, once each", () => {
    const names = partsOf(read("voting"), parts).map((part) => part.name);
    expect(names).toEqual(["voting", "linear", "median-imputation", "standard-scaling", "tree", "knn"]);
  });

  test.each([
    ["knn", "smote", "smote(base=knn)"],
    ["linear", "bagging(base=tree, members=5)", "bagging(base=linear, members=5)"],
    ["smote(knn)", "robust-scaling", "smote(base=knn(scale=robust-scaling))"],
    ["bagging", "pca", "bagging(base=tree(features=pca))"],
    ["smote(knn)", "svm", "smote(base=svm)"],
    ["bagging(tree)", "class-weights", "bagging(base=class-weights(base=tree))"],
    ["smote(tree)", "adaboost", "smote(base=adaboost(base=tree))"],
  ])("%s with %s", (base, member, expected) => {
    expect(printRecipe(withPart(read(base), read(member), parts))).toBe(expected);
  });

  test("a wrapper that fits nowhere is refused", () => {
    expect(refusal(() => withPart(read("knn"), read("class-weights"), parts))).toContain("needs weights");
  });

  test.each([
    ["smote(knn)", "scaler", "smote(base=knn(scale=none))"],
    ["gradient-boosting", "imputer", "gradient-boosting(impute=none)"],
    ["linear", "imputer", "linear(impute=zero-filling)"],
  ])("%s without its %s", (base, kind, expected) => {
    expect(printRecipe(withoutKind(read(base), kind, parts))).toBe(expected);
  });

  test("an ablation unwraps one wrapper or resets one slot", () => {
    const ablations = ablationsOf(read("bagging(knn(scale=robust-scaling, features=pca))"), parts);
    expect(ablations.map(({ recipe, label }) => [printRecipe(recipe), label])).toEqual([
      ["knn(features=pca, scale=robust-scaling)", "without bagging"],
      ["bagging(base=knn(features=pca))", "with standard scaling in place of robust scaling"],
      ["bagging(base=knn(scale=robust-scaling))", "without PCA"],
    ]);
    expect(ablationsOf(read("knn(scale=standard-scaling)"), parts)).toEqual([]);
  });

  test("every ablation is a valid recipe, and another method", async () => {
    const method = (text: string) => printRecipe(expandRecipe(read(text), parts));
    for (const recipe of await fc.sample(anyRecipe(parts), seeded())) {
      const methods = [recipe, ...ablationsOf(recipe, parts).map((a) => a.recipe)].map(printRecipe).map(method);
      expect(new Set(methods).size).toBe(methods.length);
    }
  });
});

describe("labels", () => {
  test.each([
    ["smote(linear)", "logistic regression with SMOTE"],
    ["knn(scale=none)", "k-nearest neighbours without scaling"],
    ["knn(scale=standard-scaling)", "k-nearest neighbours with standard scaling"],
    ["bagging(tree(max_depth=4))", "bagged depth-4 trees"],
    ["smote(bagging)", "bagged trees with SMOTE"],
    ["bagging(smote(tree))", "bagged trees (with SMOTE)"],
    ["bagging(smote(bagging))", "bagged (bagged trees with SMOTE)"],
    ["voting", "voting ensemble"],
    [
      "stacking(second=svm)",
      "stacked ensemble of logistic regression, support vector machine and k-nearest neighbours",
    ],
    ["linear(cost=3, features=pca)", "logistic regression (cost = 3) with PCA"],
  ])("%s reads %s", (text, label) => {
    expect(labelOf(read(text), parts)).toBe(label);
  });

  test("defaults that expanding spelt out go without saying", () => {
    expect(labelOf(expandRecipe(read("smote(knn)"), parts), parts)).toBe("k-nearest neighbours with SMOTE");
  });

  test("different methods have different labels", async () => {
    const sampled = await fc.sample(anyRecipe(parts), seeded(500));
    const methods = new Map<string, string>();
    for (const recipe of sampled.flatMap((one) => [one, ...ablationsOf(one, parts).map((a) => a.recipe)])) {
      const [label, method] = [labelOf(recipe, parts), printRecipe(expandRecipe(recipe, parts))];
      expect(methods.get(label) ?? method).toBe(method);
      methods.set(label, method);
    }
  });
});
