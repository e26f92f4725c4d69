import { partsOnlyIn } from "../../evidence/recipe.ts";
import { listed } from "../../evidence/words.ts";
import type { Document, Sentence } from "../../paper/document.ts";
import type { Raised } from "../checks/raise.ts";
import { recipeOf } from "../planning/arms.ts";
import { extremesOfDrop } from "./answer-orders.ts";
import {
  datasetCount,
  direction,
  heldFixed,
  named,
  overData,
  readingWord,
  rival,
  scores,
  withInterval,
} from "./claims.ts";
import type { Dossier } from "./dossier.ts";
import type { Comparison, Evidence } from "./evidence.ts";
import { outclassed, trend } from "./perspective.ts";
import { dummyMoves, guardClaims } from "./results.ts";
import { writersOf } from "./roles.ts";
import { code, phrase, quoted, say, series, type Words } from "./sentence.ts";

function title({ evidence, answer }: Dossier): Document["title"] {
  const { verdict, exploratory } = evidence.results;
  const kind = exploratory
    ? "an exploratory"
    : verdict === "refuted"
      ? "a negative"
      : verdict === "inconclusive"
        ? "an inconclusive"
        : "";
  const [only, ...more] = evidence.datasets;
  const data = more.length > 0 ? phrase`${datasetCount(evidence)} data sets` : `the ${only?.name} data`;
  const scope = kind
    ? phrase`: ${evidence.wording(["results", "verdict"], `${kind} result`)} on ${data}`
    : phrase`, ${overData(evidence, "")}`;
  return say`${answer.finding}${scope}`.inlines;
}

/** An untreated arm may have a part of its own where the others have theirs, which its name does not show. */
function usualParts({ asked }: Evidence, protocol: Dossier["protocol"]): Sentence[] {
  const plain = asked.find(({ untreated }) => untreated);
  const recipe = plain && recipeOf(plain);
  const others = asked.flatMap((arm) => (arm === plain ? [] : (recipeOf(arm) ?? [])));
  const own = recipe ? partsOnlyIn(recipe, others, protocol.parts).map(({ label }) => label) : [];
  return own.length > 0 ? [say`${plain?.label} used ${series(own)} instead.`] : [];
}

function abstract({ evidence, answer, protocol }: Dossier): Sentence[] {
  const { contract, asked, datasets, metric } = evidence;
  const { condition, question, screened } = contract;
  const subjects =
    question.form === "ranking"
      ? phrase`${evidence.fact(["contract", "question", "arms", "length"], "words")} methods`
      : series(asked.map(({ label }) => label));
  const data = phrase`${datasetCount(evidence)} ${protocol.label} data set${datasets.length > 1 && "s"}`;
  const levels =
    condition &&
    phrase` at ${evidence.fact(["contract", "condition", "levels", "length"], "words")} levels of ${condition.label}`;
  const picked =
    screened > 0 &&
    say`${asked[0]?.label} had been chosen from ${evidence.fact(["contract", "screened"], "words")} candidates on development ${evidence.words.items}.`;
  const verb = asked.length > 1 ? "compared" : "tested";
  const overLevels =
    question.form === "ranking"
      ? dummyMoves(evidence)
        ? []
        : extremesOfDrop(evidence)
      : question.form === "crossing"
        ? []
        : trend(evidence);
  const guarded = metric.favoursIdling || evidence.family("guard").some(({ result }) => result.guard === "broken");
  return [
    say`We ${verb} ${subjects}${evidence.held && [heldFixed(evidence), ","]} on ${data}${levels}.`,
    ...usualParts(evidence, protocol),
    ...(picked ? [picked] : []),
    say`${contract.budget.tuning > 1 ? "Every method was allowed the same tuning budget" : "No method was tuned"}, and ${named(metric)}${metric.better === "lower" && ` (${direction(metric)})`} was measured on ${evidence.words.items} that stayed sealed until the plan was fixed.`,
    ...(evidence.results.exploratory ? [say`The study was changed after that, so its results are exploratory.`] : []),
    ...(protocol.evaluator === "machine" ? [say`The evaluator was machine-written.`] : []),
    ...answer.claims,
    ...overLevels,
    ...(guarded ? guardClaims(evidence).slice(0, 1) : []),
    ...outclassed(evidence, true),
  ];
}

function inBrief(evidence: Evidence, one: Comparison, namesLevel: boolean): Sentence {
  const { a, b, contrast, result, path, metric } = one;
  const [level, other] = [contrast.a, contrast.b].map(
    (side) => evidence.contract.condition && evidence.levelNamed(side.level).label,
  );
  const sides =
    a === b
      ? `${a.label} with ${level} against ${other}`
      : `${a.label} against ${rival(one)}${level && namesLevel ? `, with ${level}` : ""}`;
  if (result.difference === null) return say`${sides}: incomplete.`;
  const reading = evidence.wording([...path, "reading"], readingWord(result));
  return say`${sides}: ${{ ...reading, strong: true }}, with ${metric.label} ${scores(evidence, one)} and a difference of ${withInterval(evidence, one)}.`;
}

function size(evidence: Evidence): Sentence {
  const { datasets, contract } = evidence;
  const count = (...path: string[]) => evidence.fact(path, "count");
  const parts: Words[] = [
    phrase`${count("results", "sizing", "datasets", "length")} data set${datasets.length > 1 && "s"}`,
    ...(contract.condition ? [phrase`${count("contract", "condition", "levels", "length")} levels`] : []),
    phrase`${count("results", "sizing", "seeds")} seeds`,
  ];
  const failures = ["results", "trials", "failed"];
  const failed = evidence.results.trials.failed === 0 ? evidence.wording(failures, "none") : count(...failures);
  return say`${series(parts)}; ${count("results", "trials", "ok")} trials completed, tuning included, and ${failed} failed.`;
}

/** Where the question came from. Nobody typed the topic of a follow-up or of a model's suggestion. */
function source({ evidence, record: { request } }: Dossier): { label: string; sentences: Sentence[] }[] {
  const { topic, origin } = evidence.contract.question;
  if (request.kind === "topic" && request.followUp)
    return [{ label: "Follows up", sentences: [say`The lab's study ${code(request.followUp.id)}.`] }];
  if (origin?.kind === "suggestion") return [{ label: "Topic", sentences: [say`The model suggested it.`] }];
  const label = { seed: "Seed topic", neighbour: "Varied from", variation: "Varied from", "follow-up": "Topic" };
  return [{ label: origin ? label[origin.kind] : "As typed", sentences: [quoted("person", `“${topic}”`)] }];
}

export function frontMatter(
  dossier: Dossier,
  raised: Raised[],
  mainLimitation: Sentence[],
): Pick<Document, "title" | "byline" | "notice" | "abstract" | "glance"> {
  const { evidence, answer, record } = dossier;
  const blocking = raised.filter(({ finding }) => finding.serious && finding.state === "open");
  const writer = record.model ? `with the language model ${listed(writersOf(record))}` : "with no language model";
  const answered =
    answer.quoted.length > 0
      ? answer.quoted.map((one, index, all) =>
          inBrief(evidence, one, one.contrast.a.level !== all[index - 1]?.contrast.a.level),
        )
      : [say`${answer.finding}.`];
  const ranked = evidence.results.ranking && [say`First against second in the ranking, ${overData(evidence, "the ")}.`];
  return {
    title: title(dossier),
    byline: [
      `Written by a machine: research, ${writer}`,
      `Study ${record.id}${record.paperVersion ? `, version ${record.paperVersion}` : ""} · ${record.created.slice(0, 10)} · ${blocking.length > 0 ? "withheld" : "draft"}, not reviewed by a person`,
    ],
    notice:
      blocking.length > 0
        ? [say`This paper is withheld, and must not be relied on.`, ...blocking.flatMap(({ sentences }) => sentences)]
        : [],
    abstract: abstract(dossier),
    glance: [
      ...source(dossier),
      { label: "As tested", sentences: [say`${evidence.contract.question.sentence}`] },
      { label: "Answer", sentences: [...(ranked ?? []), ...answered] },
      { label: "Size", sentences: [size(evidence)] },
      { label: "Main limitation", sentences: mainLimitation },
    ],
  };
}
