import type { Metric } from "../../evidence/measures.ts";
import type { Form, Question, SettledArm } from "../../evidence/question.ts";
import { listed } from "../../evidence/words.ts";
import type { Protocol } from "../../lab/protocol.ts";
import { abilitiesOf, givenProposal } from "../artifacts.ts";
import { conditionOf } from "../datasets.ts";
import { asText, bullets, sectioned } from "../markdown.ts";
import { metricsFor } from "../planning/contract-parts.ts";
import type { Study } from "../study.ts";
import { noveltyText, relatedLines } from "../survey/report.ts";
import { type Brief, contextOf } from "./brief.ts";
import { type Direction, methodOf } from "./direction.ts";
import type { Draft, Drafting } from "./draft.ts";
import type { Design } from "./proposal.ts";
import type { Shortlist } from "./screening.ts";

const EDITS = "Edits to Motivation, Rationale and the block under Design carry into the study.";

const ENDINGS: Record<Drafting["ending"], string> = {
  accepted: "The evaluator accepted this draft.",
  rejected: "The evaluator rejected this draft.",
  stalled: "Revising made no more headway, so the best draft was taken without being accepted.",
  exhausted: "The rounds ran out, so the best draft was taken without being accepted.",
  unjudged: "No model that can judge evaluated this proposal. Its prose passed the checks.",
};

export function amount(size: number, { scale }: Metric): string {
  return scale === "log-ratio" ? `${(100 * Math.expm1(size)).toFixed(1)}%` : String(size);
}

function criteria(protocol: Protocol, question: Question): string {
  const condition = conditionOf(protocol, question);
  const [metric, ...guards] = metricsFor(protocol, condition, question.metric);
  const d = amount(metric.effect, metric);
  const answered = (what: string): string =>
    `Answered if, with simultaneous intervals, ${what} is shown to be better, worse, or within ${d}.`;
  const rules: Record<Form, string> = {
    beat: `Supported if the interval shows the proposed arm to be better than every baseline. Refuted if it rules out a gain of ${d}.`,
    match: `Supported if the interval rules out a loss of ${d} against every baseline. Refuted if it shows a larger loss.`,
    ranking: answered("some arm against another"),
    effect: answered("some arm against the baseline"),
    tolerance: answered("some arm at some level, against itself untouched,"),
    crossing: answered("the proposed arm against the baseline, at some level,"),
  };
  const level = condition?.levels.find(({ name }) => name === condition.primary);
  return bullets([
    `The primary metric is ${metric.label}${level ? `, with ${level.label}` : ""}.`,
    `${rules[question.form]} Otherwise inconclusive. Each of these outcomes gets a paper.`,
    `The guards, with how much worse is too much: ${listed(guards.map((one) => `${one.label} (${amount(one.margin, one)})`))}.`,
  ]);
}

function caseSections(study: Study, protocol: Protocol, { question }: Brief, draft: Draft): Record<string, string> {
  const { request } = study.record;
  const followUp = request.kind === "topic" ? request.followUp : undefined;
  const prose = (piece: "motivation" | "rationale"): string =>
    asText([...(givenProposal(study)?.[piece] ?? []), ...draft[piece].sentences].join(" ")) || " ";
  const context = contextOf(protocol, question, draft.arms).map(({ label }) => label);
  const arms = [
    ...draft.arms.map((arm) => `${arm.label} (${arm.role}): ${methodOf(arm)}`),
    ...draft.controls.map(({ recipe, reason }) => `${recipe} (control): ${reason}`),
    ...(context.length > 0 ? [`For context: ${listed(context)}`] : []),
  ];
  return {
    Question: asText(question.sentence),
    "Earlier study": followUp ? asText(`This follows up ${followUp.id}. ${followUp.open}`) : "",
    Motivation: prose("motivation"),
    Rationale: prose("rationale"),
    Approach: `${asText(draft.approach)}\n\n${bullets(arms.map(asText))}`,
    "Success criteria": criteria(protocol, question),
  };
}

/** What the evaluator judges. */
export function printCase(study: Study, protocol: Protocol, brief: Brief, draft: Draft): string {
  const { Question: question = "", ...sections } = caseSections(study, protocol, brief, draft);
  return sectioned("Proposal", question, sections);
}

function directionLine(direction: Direction, chosen: Direction, judged: boolean): string {
  const { arms, controls, idea, peer, pruned, merit } = direction;
  const names = [...arms.map(({ label }) => label), ...controls.map(({ recipe }) => `control ${recipe}`)];
  const fate = direction === chosen ? "Taken." : (pruned ?? "A runner-up.");
  const details = [
    idea && `Lead: ${idea}`,
    peer && `Peer (${judged ? peer.weight : "a comment only"}): ${peer.objection} Remedy: ${peer.remedy}`,
    merit !== null && `Screening merit on development data (higher is better): ${merit.toPrecision(4)}`,
  ].flatMap((line) => (line ? [`\n  - ${asText(line)}`] : []));
  return `${asText(`${fate} ${names.join("; ")}`)}${details.join("")}`;
}

const designBlock = (design: Omit<Design, "version">): string =>
  `\`\`\`json\n${JSON.stringify({ version: 1, ...design }, null, 2)}\n\`\`\``;

export function printProposal(
  study: Study,
  protocol: Protocol,
  brief: Brief,
  { directions, screened, chosen, drafting }: Shortlist & { chosen: Direction; drafting: Drafting },
): string {
  const { arms, controls, rounds, ending, taken } = drafting;
  const { data, survey } = brief;
  const evaluations = rounds.flatMap(({ evaluation: one }, index) =>
    one
      ? [`Draft ${index + 1}${index === taken ? " (taken)" : ""}: ${one.verdict}, ${one.score} of 5. ${one.feedback}`]
      : [],
  );
  const judged = abilitiesOf(study, "peer").judge;
  const tables = asText(`The data: ${listed(data.datasets.map(({ name }) => name))}. ${data.rule}`);
  return sectioned("Proposal", EDITS, {
    ...caseSections(study, protocol, brief, drafting),
    Design: `${tables}\n\n${designBlock({ screened, arms, controls: controls.map(({ recipe }) => recipe) })}`,
    "Related work": bullets(relatedLines(survey).map(asText)) || "None was found.",
    Novelty: noveltyText(survey),
    Directions: bullets(directions.map((direction) => directionLine(direction, chosen, judged))),
    Evaluation: `${ENDINGS[ending]}\n\n${bullets(evaluations.map(asText))}`,
  });
}

/** A comparison has no ideation: its proposal is only its design. */
export function printComparison(question: Question, arms: SettledArm[]): string {
  return sectioned("Proposal", EDITS, {
    Question: asText(question.sentence),
    Design: designBlock({ screened: 0, arms, controls: [] }),
  });
}
