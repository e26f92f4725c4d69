import type { Form } from "../../evidence/question.ts";
import { gainInterval } from "../../evidence/reading.ts";
import type { Sentence } from "../../paper/document.ts";
import { crossingAnswer, rankingAnswer, toleranceAnswer } from "./answer-orders.ts";
import {
  atLevel,
  claimsOn,
  divergence,
  graded,
  heldFixed,
  obstacleOf,
  readingWord,
  relation,
  rival,
} from "./claims.ts";
import type { Comparison, Evidence } from "./evidence.ts";
import { phrase, say, series, type Words } from "./sentence.ts";

export interface Answer {
  /** One clause without numbers, for the title and the conclusion. */
  finding: Words;
  /** The claims that bear it out, for the abstract. */
  claims: Sentence[];
  /** The contrasts that page one quotes. */
  quoted: Comparison[];
}

const MOST_QUOTED = 3;

function pairAnswer(evidence: Evidence, finding: Words, after: Sentence[] = []): Answer {
  const quoted = evidence.headline.slice(0, MOST_QUOTED);
  const claims = [
    ...claimsOn(evidence, quoted, quoted.length < MOST_QUOTED),
    ...divergence(evidence, quoted[0]),
    ...after,
  ];
  return { finding: phrase`${atLevel(evidence)}${finding}`, claims, quoted };
}

function alike(comparisons: Comparison[]): Comparison[][] {
  return [...Map.groupBy(comparisons, ({ result }) => readingWord(result)).values()];
}

/** "A gave better accuracy than B and C, and ...", with comparisons that read alike said once. */
function relations(evidence: Evidence, comparisons: Comparison[]): Words {
  const clauses = alike(comparisons).flatMap(([first, ...rest]) => {
    if (!first) return [];
    if (rest.length === 0) return [relation(evidence, first)];
    const group = [first, ...rest];
    const subjects = series([...new Set(group.map(({ a }) => a.label))]);
    const rivals = series([...new Set(group.map(rival))]);
    const link = { better: "than", worse: "than", equivalent: "as", unresolved: "from" }[first.result.reading];
    return [phrase`${subjects} ${link === "from" ? "showed" : "gave"} ${graded(evidence, first)} ${link} ${rivals}`];
  });
  return clauses.map((clause, index) => [index > 0 && "; ", clause]);
}

/** "SMOTE and random oversampling worsened the Brier score of logistic regression". */
function effectAnswer(evidence: Evidence): Answer {
  const { headline, metric, held } = evidence;
  if (!headline.every(({ b }) => b.untreated))
    return pairAnswer(evidence, [relations(evidence, headline), heldFixed(evidence)]);
  const verbs = {
    better: metric.comparatives && metric.better === "lower" ? "reduced" : "improved",
    worse: metric.comparatives && metric.better === "lower" ? "increased" : "worsened",
    equivalent: "made no practical difference to",
    unresolved: "had no clear effect on",
  };
  const clauses = alike(headline).flatMap((group, index) => {
    const [first] = group;
    if (!first) return [];
    const verb = evidence.wording(
      [...first.path, "reading"],
      `${first.result.small ? "slightly " : ""}${verbs[first.result.reading]}`,
    );
    const object = index === 0 ? `the ${metric.label} of ${held}` : "it";
    return [phrase`${index > 0 && ", while "}${series(group.map(({ a }) => a.label))} ${verb} ${object}`];
  });
  return pairAnswer(evidence, clauses);
}

function brokenGuards(evidence: Evidence): Words {
  const broken = evidence.family("guard").filter(({ result }) => result.guard === "broken");
  const labels = [...new Set(broken.map(({ metric }) => metric.label))];
  return evidence.results.verdict === "mixed" && phrase`, at a cost in ${series(labels)}`;
}

function sidesOf({ headline }: Evidence): [Words, Words] {
  return [series([...new Set(headline.map(({ a }) => a.label))]), series([...new Set(headline.map(rival))])];
}

function beatAnswer(evidence: Evidence): Answer {
  const { verdict } = evidence.results;
  const says = (text: string) => evidence.wording(["results", "verdict"], text);
  const ruledOut = say`This is a ${says("negative result")}: a gain of ${evidence.effect}, the smallest of interest, is ruled out${evidence.headline.length > 1 && " against at least one baseline"}.`;
  const open = say`The comparison is ${says("inconclusive")}: it neither establishes a gain nor rules out one of ${evidence.effect}.`;
  const after =
    verdict === "refuted" ? [ruledOut] : verdict === "inconclusive" && !evidence.results.exploratory ? [open] : [];
  return pairAnswer(evidence, [relations(evidence, evidence.headline), brokenGuards(evidence)], after);
}

function matchAnswer(evidence: Evidence): Answer {
  const { results, metric, effect, headline } = evidence;
  const says = (text: string) => evidence.wording(["results", "verdict"], text);
  const [proposed, rivals] = sidesOf(evidence);
  const margin = phrase`the margin of ${effect} that was fixed beforehand`;
  if (results.verdict === "refuted") {
    const beyond = headline.some(
      ({ result: { low, high } }) =>
        low !== null && high !== null && gainInterval({ low, high }, metric).high < -metric.effect,
    );
    const extent = beyond
      ? phrase`lies wholly beyond ${margin}`
      : phrase`rules out a tie, and reaches beyond ${margin}`;
    const after = say`This is a ${says("negative result")}: the interval ${extent}.`;
    const stronger = series(headline.filter(({ result }) => result.reading === "worse").map(rival));
    return pairAnswer(evidence, phrase`${proposed} ${says("fell short of")} ${stronger} in ${metric.label}`, [after]);
  }
  if (results.verdict === "inconclusive") {
    const after = say`The comparison is ${says("inconclusive")}: it does not establish that any shortfall stays within ${margin}.`;
    const open = phrase`${proposed} ${says("could not be shown to match")} ${rivals} in ${metric.label}`;
    return pairAnswer(evidence, open, results.exploratory ? [] : [after]);
  }
  const ahead = headline.every(({ result }) => result.reading === "better");
  const behind = headline.some(({ result }) => result.reading === "worse");
  const matched = phrase`${proposed} ${says(behind ? "came within the margin of" : "matched")} ${rivals} in ${metric.label}`;
  const after = say`Any shortfall is ${says("within")} ${margin}.`;
  return pairAnswer(
    evidence,
    [ahead ? relations(evidence, headline) : matched, brokenGuards(evidence)],
    ahead ? [] : [after],
  );
}

function incompleteAnswer(evidence: Evidence): Answer {
  const quoted = evidence.headline.filter(({ result }) => result.obstacle === "incomplete").slice(0, 1);
  const none = evidence.wording(["results", "verdict"], "could not be completed");
  const finding = phrase`the comparison of ${series(evidence.asked.map(({ label }) => label))} ${none}`;
  return { finding, claims: [...claimsOn(evidence, quoted), say`The study therefore has no answer.`], quoted };
}

/** With no interval, a gap of any size is not "no clear difference": it was not tested at all. */
function untestedAnswer(evidence: Evidence, first: Comparison): Answer {
  const quoted = evidence.headline.slice(0, MOST_QUOTED);
  const arms = series(evidence.asked.map(({ label }) => label));
  const finding = phrase`the comparison of ${arms} could not be tested, as ${obstacleOf(evidence, first)}`;
  return { finding, claims: [...claimsOn(evidence, quoted), say`The study is therefore inconclusive.`], quoted };
}

const ANSWERS: Record<Form, (evidence: Evidence) => Answer> = {
  beat: beatAnswer,
  match: matchAnswer,
  effect: effectAnswer,
  ranking: rankingAnswer,
  tolerance: toleranceAnswer,
  crossing: crossingAnswer,
};

export function answerOf(evidence: Evidence): Answer {
  const { verdict } = evidence.results;
  const { form } = evidence.contract.question;
  if (verdict === null) return incompleteAnswer(evidence);
  const [first] = evidence.headline;
  if (first && evidence.headline.every(({ result }) => result.obstacle)) return untestedAnswer(evidence, first);
  const answer = ANSWERS[form](evidence);
  if (verdict !== "inconclusive" || form === "beat" || form === "match") return answer;
  const open = say`The study is ${evidence.wording(["results", "verdict"], "inconclusive")}: none of its main comparisons was resolved.`;
  return { ...answer, claims: [...answer.claims, open] };
}
