import { describe, expect, test } from "bun:test";
import { findProtocol } from "../../src/lab/protocols.ts";
import { familyUnderStudy } from "../../src/stages/ideation/concepts.ts";
import { summaryProblem } from "../../src/stages/prose/rules.ts";
import { accountOf, withQuotationMarks } from "../../src/stages/survey/account.ts";
import { facetsOf, naming } from "../../src/stages/survey/facets.ts";
import { type NearStudy, noveltyOf } from "../../src/stages/survey/novelty.ts";
import { gistOf, inThirdPerson } from "../../src/stages/survey/summary.ts";
import { credit } from "../../src/stages/writing/citations.ts";
import { paper } from "../library/sample-works.ts";
import { questionFor } from "../support/agenda.ts";
import { temporaryFolder, testContext } from "../support/context.ts";

const referenceWith = (text: string, kind: "source" | "model-summary" = "source") => ({
  ...paper(),
  key: "sample2020",
  type: "article" as const,
  venue: "",
  passage: { text, kind },
});

test("a name is found in either number and spelling, and an acronym only in capitals", () => {
  const holds = naming(["nearest neighbours", "PCA"]);
  const texts = ["A nearest-neighbor rule", "Sparse PCA", "The nearest town's neighbours", "pca"];
  expect(texts.map(holds)).toEqual([true, true, false, false]);
});

test("a question's facets are what varies and its condition, and not the learner that nobody asked for", () => {
  const ctx = testContext();
  const question = questionFor(ctx, { tries: ["smote(base=linear)"], against: ["linear"], condition: "imbalance" });
  const facets = facetsOf(findProtocol(ctx.settings, question.protocol), question);
  expect(facets.map(({ label }) => label)).toEqual(["SMOTE", "class imbalance"]);
});

test("novelty is unknown unless the library covers every facet", () => {
  const covering = (...counts: number[]) => counts.map((works) => ({ facet: "pebbles", works }));
  const earlier = (state: string) => [{ same: true, state } as NearStudy];
  expect(noveltyOf([], [], covering())).toBe("unknown");
  expect(noveltyOf([], [], covering(50, 4))).toBe("unknown");
  expect(noveltyOf(earlier("abandoned"), [], covering(5, 5))).toBe("none-found");
  expect(noveltyOf([], ["sample2020"], covering(1))).toBe("close-work");
  expect(noveltyOf(earlier("finished"), ["sample2020"], covering(1))).toBe("studied-here");
});

describe("a sentence about a paper", () => {
  const passage = "The authors sort pebbles by weight. They find that springs are faster than scales on wet pebbles.";

  test.each([
    "The authors sort 40 pebbles by weight.",
    "The authors sort pebbles by weight with Zorblax.",
    "They find that springs outperform scales on wet pebbles.",
    "They find that scales are faster than springs on wet pebbles.",
    "The authors count migrating birds at night.",
  ])("is refused: %s", (sentence) => expect(summaryProblem(sentence, passage, false)).toBeString());

  test("is kept when the passage holds all of it", () => {
    expect(summaryProblem("They find that springs are faster than scales.", passage, false)).toBeFalsy();
  });

  test("marks ten words in a row from the source as a quotation", () => {
    const source = "We find that springs are faster than scales on wet and muddy pebbles.";
    expect(withQuotationMarks("found that springs are faster than scales on wet and muddy pebbles.", source)).toBe(
      "found “that springs are faster than scales on wet and muddy pebbles”.",
    );
    expect(withQuotationMarks("found that springs are faster.", source)).not.toContain("“");
  });

  test.each([
    ["The authors sorted pebbles.", "model-summary", "library", "sorted pebbles."],
    ["Pebbles vary. We sort them.", "source", "authors", "wrote: “We sort them.”"],
    ["We sort 99% of them.", "source", "authors", "wrote “Sorting Imaginary Pebbles by Weight”."],
  ] as const)("falls back on what the library holds: %s", (text, kind, by, sentence) => {
    const summary = { sentences: [], dropped: [], cached: false };
    expect(accountOf({ reference: referenceWith(text, kind), names: [], summary })).toEqual({
      by,
      sentences: [sentence],
    });
  });
});

test("a citation that nothing supports is left out", () => {
  const reference = referenceWith("We weigh each pebble on a spring.");
  const cited = (said: string) => credit({ source: () => reference }, reference.key, said);
  expect(cited("It hangs a pebble from a spring.").at(-1)).toMatchObject({ passages: [reference.passage] });
  expect(cited("It grows a forest of trees.")).toEqual([]);
});

test("a small model is shown what the authors did, and neither their preamble nor their afterthoughts", () => {
  const abstract = "Pebbles vary. In this paper, we sort them. Our sieve is new. We also thank the beach.";
  expect(gistOf(inThirdPerson(abstract))).toBe("The authors sort them. Their sieve is new.");
});

test("a ranking of steps is not taken for a study of the learner that they share", () => {
  const protocol = findProtocol({ home: temporaryFolder() }, "tabular-classification");
  const ranked = (...recipes: string[]) => familyUnderStudy(protocol, recipes, [])?.name;
  expect(ranked("linear")).toBeDefined();
  expect(ranked("linear(impute=knn-imputation)", "linear(impute=mean-imputation)")).not.toBe(ranked("linear"));
});
