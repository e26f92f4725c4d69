import { listed } from "../../evidence/words.ts";
import type { Sentence } from "../../paper/document.ts";
import { abilitiesOf, FILES } from "../artifacts.ts";
import type { Raised } from "../checks/raise.ts";
import { sentencesIn } from "../review/mentions.ts";
import { otherLeaders } from "./answer-orders.ts";
import { proposalProse } from "./background.ts";
import type { Assessment } from "./blueprint.ts";
import { datasetCount, divergence, overData } from "./claims.ts";
import type { Dossier } from "./dossier.ts";
import { type Outline, paragraph } from "./entries.ts";
import { dependenceOnLevel, outclassed } from "./perspective.ts";
import { priorWork } from "./related-work.ts";
import { guardClaims } from "./results.ts";
import { authorSummarised, modelReviewer, otherModels, trustIn, unreadByModel, writersOf } from "./roles.ts";
import { code, phrase, say } from "./sentence.ts";
import { standIns } from "./stand-ins.ts";

const PACKAGES = { python: "Python", torch: "PyTorch", "scikit-learn": "scikit-learn", numpy: "NumPy" };

/** False where the evaluation does not say how much it learns from, or learns from nothing. */
export function learnsFromItems({ results }: Dossier["evidence"]): boolean {
  return Object.values(results.sizes).some((byLevel) => Object.values(byLevel).some(({ trainRows }) => trainRows > 0));
}

export function scopeOfClaims({ evidence, environment }: Dossier): Sentence {
  const data = evidence.datasets.length > 1 ? phrase`these ${datasetCount(evidence)} data sets` : "this one data set";
  const sizes = evidence.datasets.flatMap(({ name }) =>
    evidence.levels.map((level) => ["results", "sizes", name, level, "trainRows"]),
  );
  const [largest] = sizes
    .filter((path) => evidence.point(path))
    .toSorted((x, y) => (evidence.point(y)?.value ?? 0) - (evidence.point(x)?.value ?? 0));
  const rows =
    learnsFromItems(evidence) &&
    phrase`, with at most ${evidence.fact(largest ?? ["contract", "budget", "maxRows"], "count")} training ${evidence.words.items}`;
  const simulated = evidence.contract.condition && `, and simulated ${evidence.contract.condition.label}`;
  return say`The claims are about ${environment.subject && `the model ${environment.subject} on `}${data}${rows}${simulated}; other data may give another answer.`;
}

/** A scorer that the product did not write is marked as such. */
export function evaluatorOf({ protocol }: Dossier): Sentence[] {
  if (protocol.evaluator === "lab")
    return [say`The evaluator is the lab's own: the harness froze and ran it, and cannot vouch for its scores.`];
  if (protocol.evaluator !== "machine") return [];
  return [
    say`The evaluator was machine-written: the model wrote it for this study, and it passed the harness's checks and was frozen before any method was written.`,
  ];
}

export function limitations(dossier: Dossier, raised: Raised[]): Outline {
  const { evidence, events } = dossier;
  const { results, contract } = evidence;
  const earlier = evidence.fact(["results", "earlierStudies"], "words");
  const standing = [
    [
      scopeOfClaims(dossier),
      say`The intervals are conditional on the development ${evidence.words.items}, and do not cover the choice of data sets.`,
    ],
    evaluatorOf(dossier),
    ...(contract.condition?.limit ? [[say`${contract.condition.limit}`]] : []),
    ...evidence.words.limits.map((limit) => [say`${limit}`]),
    [
      contract.budget.tuning === 1
        ? say`No arm was tuned.`
        : say`Tuning was brief, at no more than ${evidence.fact(["contract", "budget", "tuning"], "words")} configurations for each arm${results.development && ", after any variants that the method section counts"}.`,
      say`A method with more parameters may gain more from a longer search.`,
    ],
    results.earlierStudies === 0
      ? [say`In this lab's records, ${earlier} earlier study had unsealed these ${evidence.words.items}.`]
      : [
          say`In this lab's records, ${earlier} earlier ${results.earlierStudies > 1 ? "studies" : "study"} had unsealed the same ${evidence.words.items}, so they are no longer wholly fresh.`,
        ],
    ...(contract.arms.some(({ method }) => method.kind === "code")
      ? [
          [
            say`The free code was written by a model; that it does what its description says rests on checks${abilitiesOf(dossier, "reviewer").judge && " and a model's review"}, not on proof.`,
          ],
        ]
      : []),
    ...events.flatMap((event) =>
      event.type === "amendment" ? [[say`The plan was amended.`, say`${event.change}`, say`${event.reason}`]] : [],
    ),
    ...evidence.arms
      .filter(({ name }) => results.superseded?.[name] !== undefined)
      .map((arm) => [
        say`As first frozen, ${arm.full} scored ${evidence.supersededScore(arm)} in ${evidence.metric.label} on the sealed ${evidence.words.items}; the changed code, which this paper reports, scored ${evidence.score(arm)}.`,
      ]),
  ];
  const found = raised.filter(({ finding }) => finding.state !== "fixed").map(({ sentences }) => sentences);
  const items = [...found, ...standing].filter((item) => item.length > 0);
  return { title: "Limitations", entries: [{ id: "limitations", block: { kind: "list", items } }] };
}

export function conclusion({ evidence, answer }: Dossier): Outline {
  const { verdict } = evidence.results;
  const broken = evidence.family("guard").some(({ result }) => result.guard === "broken");
  const next =
    verdict === "inconclusive"
      ? say`Settling the question needs a larger study, with more seeds where runs differ much, and more data where the sealed ${evidence.words.items} are few.`
      : say`Anyone choosing a method for other data should repeat the comparison there.`;
  const sentences = [
    say`${overData(evidence)}, ${answer.finding}.`,
    ...(evidence.results.ranking ? otherLeaders(evidence) : divergence(evidence, answer.quoted[0])),
    ...(evidence.contract.question.form === "crossing" ? [] : dependenceOnLevel(evidence, false)),
    ...(broken || evidence.metric.favoursIdling ? guardClaims(evidence).slice(0, 1) : []),
    ...outclassed(evidence, false),
    next,
  ];
  return { title: "Conclusion", entries: paragraph("conclusion", sentences) };
}

function modelStatement(dossier: Dossier, discussed: boolean, reviewed: boolean): Sentence[] {
  const { model } = dossier.record;
  if (!model) return [say`No language model was used.`];
  const prose = { motivation: proposalProse(dossier, "motivation"), rationale: proposalProse(dossier, "rationale") };
  const accounts = priorWork(dossier);
  const summaries = accounts.flatMap(({ sentences }) => sentences);
  const second = accounts.filter(({ fromSummary }) => fromSummary).length;
  const by = (author: Sentence["author"], sentences: Sentence[]): boolean =>
    sentences.some((one) => one.author === author);
  const { question, arms } = dossier.evidence.contract;
  const summarised =
    by("model", summaries) && `${by("harness", summaries) ? "some of " : ""}the accounts of related work`;
  const written = [
    question.origin?.kind === "suggestion" && "the topic",
    question.framedBy === "model" && "the reading of the topic",
    by("model", prose.motivation) && "the motivation that opens the introduction",
    by("model", prose.rationale) && "the introduction's remarks on the methods",
    authorSummarised(dossier.record) && summarised,
    dossier.protocol.evaluator === "machine" && "the protocol with its evaluator",
    arms.some(({ method }) => method.kind === "code") && "the free code with its specification",
    discussed && "the discussion",
  ].filter((part) => part !== false);
  const name = `${listed(writersOf(dossier.record))}${model.backend === "api" ? ", reached through an API," : ""}`;
  return [
    written.length > 0
      ? say`The language model ${name} wrote ${listed(written)}.`
      : say`Nothing that the language model ${name} wrote passed the checks.`,
    ...(by("person", Object.values(prose).flat())
      ? [say`A person wrote or edited the opening of the introduction.`]
      : []),
    ...(second > 0
      ? [
          say`${second < accounts.length ? "Some" : "The"} accounts of related work rest on the library's model-written summaries, not on the papers' own text.`,
        ]
      : []),
    trustIn(dossier.record, model),
    ...standIns(dossier.record),
    ...otherModels(dossier.record, summarised || undefined),
    ...modelReviewer(dossier.record, reviewed),
    reviewed ? say`No person has reviewed it.` : say`No model and no person reviewed the paper.`,
  ];
}

export function authorship(
  dossier: Dossier,
  discussion: Outline[],
  { reviewed, checked = [], said }: Assessment,
): Outline {
  const authors = sentencesIn(discussion).map(({ author }) => author);
  const discussed = authors.includes("model");
  const { environment, record } = dossier;
  const versions = Object.entries(PACKAGES).flatMap(([name, label]) =>
    environment.packages[name] ? [`${label} ${environment.packages[name]}`] : [],
  );
  const confinement = environment.sandbox === "none" ? "with no sandbox" : `in a ${environment.sandbox} sandbox`;
  const who = [
    say`A machine wrote this paper.`,
    say`The harness, ${code("research")}, ran every trial and composed every sentence, table and figure that holds a measurement or a comparison.`,
    ...modelStatement(dossier, discussed, reviewed),
    ...(reviewed ? unreadByModel(said?.reviews) : []),
    ...(authors.includes("person") ? [say`A person wrote or edited the discussion.`] : []),
    ...checked,
  ];
  const how = [
    say`Methods ran ${confinement}, on ${listed(versions)}.`,
    say`The command ${code(`research verify ${record.id}`)} recomputes every number from the ledger of trials, and ${code(FILES.citations)} gives the passage behind each citation.`,
  ];
  return { title: "Who wrote this paper", entries: [...paragraph("authorship", who), ...paragraph("provenance", how)] };
}
