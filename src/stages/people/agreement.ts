import { sum } from "../../evidence/distributions.ts";
import { MODES } from "../../evidence/finding.ts";
import type { Review } from "../../evidence/review.ts";
import { krippendorffAlpha, type Level } from "./alpha.ts";
import { allowedScores } from "./form.ts";
import { SCORE_NAMES } from "./guidance.ts";
import { currentReviews } from "./said.ts";

/** With less, alpha swings from one end of its range to the other on a single review. */
export const ENOUGH = { pairs: 10, papers: 5 };

export interface Distribution {
  kind: Review["by"]["kind"];
  /** The model's name. People are counted together. */
  model: string | null;
  reviews: number;
  usedLlm: number;
  scores: Record<string, { mean: number; counts: Record<string, number> }>;
  /** How many of the reviews found each fault. */
  audit: Record<string, number>;
}

export interface Measure {
  /** Null when there are too few pairs, or every answer is the same. */
  alpha: number | null;
  /** Pairs that gave the same answer. */
  same: number;
  /** The model's answer less the person's, on average. Null between people. */
  bias: number | null;
}

export interface Agreement {
  /** Null: between people. Otherwise this model's, with people. */
  model: string | null;
  papers: number;
  pairs: number;
  enough: boolean;
  scores: Record<string, Measure>;
  audit: Record<string, Measure>;
}

export interface LabReviews {
  studies: number;
  distributions: Distribution[];
  agreement: Agreement[];
}

const isPersons = ({ by }: Review): boolean => by.kind === "person";

/** Takes each study's reviews. Reviews are compared only when they are of the same version of the same paper. */
export function summariseReviews(studies: Review[][]): LabReviews {
  const papers = studies.flatMap((all) => [...Map.groupBy(currentReviews(all), (one) => one.paperVersion).values()]);
  const reviews = papers.flat();
  const models = [...new Set(reviews.filter((one) => !isPersons(one)).map(({ by }) => by.name))].sort();
  const isBy = (model: string | null) => (review: Review) => (isPersons(review) ? null : review.by.name) === model;
  const unitsOf = (paper: Review[], model: string | null): Review[][] => {
    const people = paper.filter(isPersons);
    if (model === null) return people.length > 1 ? [people] : [];
    return paper.filter(isBy(model)).flatMap((its) => people.map((theirs) => [its, theirs]));
  };
  const raters = [null, ...models];
  return {
    studies: studies.filter((all) => all.length > 0).length,
    distributions: raters.flatMap((model) => distributionOf(reviews.filter(isBy(model)), model)),
    agreement: raters.map((model) =>
      agreementOf(
        papers.map((paper) => unitsOf(paper, model)),
        model,
      ),
    ),
  };
}

function distributionOf(reviews: Review[], model: string | null): Distribution[] {
  if (reviews.length === 0) return [];
  const count = (test: (review: Review) => boolean): number => reviews.filter(test).length;
  const scores = SCORE_NAMES.map((name) => {
    const counts = allowedScores(name).map((value) => [value, count((review) => review.scores[name] === value)]);
    const mean = sum(reviews.map((review) => review.scores[name])) / reviews.length;
    return [name, { mean, counts: Object.fromEntries(counts) }];
  });
  return [
    {
      kind: model === null ? "person" : "model",
      model,
      reviews: reviews.length,
      usedLlm: count(({ usedLlm }) => usedLlm),
      scores: Object.fromEntries(scores),
      audit: Object.fromEntries(MODES.map((mode) => [mode, count(({ audit }) => audit[mode])])),
    },
  ];
}

function agreementOf(unitsByPaper: Review[][][], model: string | null): Agreement {
  const units = unitsByPaper.flat();
  const papers = unitsByPaper.filter((some) => some.length > 0).length;
  const pairs = units.flatMap((unit) => unit.flatMap((a, at) => unit.slice(at + 1).map((b) => [a, b] as const)));
  const enough = pairs.length >= ENOUGH.pairs && papers >= ENOUGH.papers;
  const measure = (answer: (review: Review) => number, level: Level): Measure => {
    const differences = pairs.map(([a, b]) => answer(a) - answer(b));
    const answers = units.map((unit) => unit.map(answer));
    return {
      alpha: enough ? krippendorffAlpha(answers, level) : null,
      same: differences.filter((difference) => difference === 0).length,
      bias: model === null || pairs.length === 0 ? null : sum(differences) / pairs.length,
    };
  };
  return {
    model,
    papers,
    pairs: pairs.length,
    enough,
    scores: Object.fromEntries(SCORE_NAMES.map((name) => [name, measure(({ scores }) => scores[name], "ordinal")])),
    audit: Object.fromEntries(MODES.map((mode) => [mode, measure(({ audit }) => Number(audit[mode]), "nominal")])),
  };
}
