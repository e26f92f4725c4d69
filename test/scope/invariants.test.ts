import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { Question } from "../../src/evidence/question.ts";
import { expandRecipe, parseRecipe, printRecipe } from "../../src/evidence/recipe.ts";
import { isMethod } from "../../src/evidence/recipe-tree.ts";
import type { Embedder } from "../../src/inference/model.ts";
import { loadProtocols } from "../../src/lab/protocols.ts";
import { nameReader } from "../../src/scope/names/frame.ts";
import { testContext } from "../support/context.ts";
import { seeded } from "../support/seeded.ts";

const protocols = loadProtocols(testContext().settings);
const unrelated: Embedder = { embed: async (texts) => texts.map(() => new Float32Array(1)), close: async () => {} };
const read = nameReader(protocols, unrelated);

const GLUE = [
  "vs",
  "and",
  "or",
  "with",
  "without",
  "help",
  "beat",
  "match",
  "overtake",
  "which",
  "tolerate",
  "under",
  "mixup",
  "depth",
  "(",
  "$&",
];

test("any jumble of names gives a refusal or a well-formed question, and a chosen protocol always a question", async () => {
  for (const protocol of protocols) {
    const { parts, families, conditions, metrics } = protocol;
    const name = fc.constantFrom(...[...parts, ...families, ...conditions, ...metrics].map(({ label }) => label));
    const topics = fc
      .array(fc.tuple(name, fc.constantFrom(...GLUE)), { minLength: 1, maxLength: 4 })
      .map((pairs) => pairs.flat().join(" "));
    const holds = async (topic: string, forced: boolean, canCode: boolean) => {
      const framed = await read({ topic, protocols: [protocol], forced, ownData: false, canCode });
      if ("reason" in framed) return expect(forced).toBe(false);
      const { arms, form, condition } = Question.parse(framed.question);
      const count = (role: string) => arms.filter((arm) => arm.role === role).length;
      const recipes = arms.flatMap(({ candidates }) => candidates).map((text) => parseRecipe(text, parts));
      expect(new Set(recipes.map((recipe) => printRecipe(expandRecipe(recipe, parts)))).size).toBe(recipes.length);
      expect(new Set(arms.map(({ label }) => label)).size).toBe(arms.length);
      expect(recipes.every((recipe) => parts.some(({ name, kind }) => name === recipe.part && isMethod(kind)))).toBe(
        true,
      );
      expect(count("baseline") > 0).toBe(form !== "ranking" && form !== "tolerance");
      if (form === "beat" || form === "match" || form === "crossing") expect(count("proposed")).toBe(1);
      if (form === "effect" || form === "crossing") expect(count("baseline")).toBe(1);
      if (form === "tolerance" || form === "crossing") expect(condition).not.toBeNull();
      if (!canCode) expect(arms.some(({ code }) => code)).toBe(false);
    };
    await fc.assert(fc.asyncProperty(topics, fc.boolean(), fc.boolean(), holds), seeded(500));
  }
}, 120_000);
