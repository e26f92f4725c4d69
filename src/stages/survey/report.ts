import type { Question } from "../../evidence/question.ts";
import type { Novelty, Reference } from "../../evidence/reference.ts";
import { listed } from "../../evidence/words.ts";
import { asText, bullets, sectioned } from "../markdown.ts";
import { accountOf, authorsOf } from "./account.ts";
import { type NearStudy, WELL_COVERED } from "./novelty.ts";
import type { Survey } from "./survey.ts";

const VERDICTS: Record<Novelty, string> = {
  "studied-here": "Not new here: an earlier study of this lab measured the same thing.",
  "close-work": "Close work exists, so this study is at most a further test.",
  "none-found": "The library covers each part of the question, and no work on the whole of it was found.",
  unknown: `Unknown: the library has fewer than ${WELL_COVERED} related works on some part of the question.`,
};

const titled = ({ key, title, year }: Reference): string => asText(`${title} (${year ?? "undated"}; ${key})`);

function studyLine({ id, question, arms, state, verdict, standing, outcome, same }: NearStudy): string {
  const ended = [state, verdict, standing === "draft" ? null : standing].filter(Boolean).join(", ");
  const ran = arms.map(({ label }) => label).join("; ");
  return `${id} (${ended}${same ? "; the same question" : ""}): ${question.sentence} Arms: ${ran}. ${outcome}`.trim();
}

export function relatedLines({ papers }: Survey): string[] {
  return papers.map((paper) => {
    const { key, year } = paper.reference;
    return `${authorsOf(paper.reference)} (${year ?? "undated"}; ${key}) ${accountOf(paper).sentences.join(" ")}`;
  });
}

export function noveltyText(survey: Survey): string {
  const { novelty, close, coverage, searched, earlier, papers, further } = survey;
  const { answered, problems } = searched.online;
  const references = [...papers, ...further].map(({ reference }) => reference);
  const nearest = close.length > 0 ? references.filter(({ key }) => close.includes(key)) : references;
  return [
    VERDICTS[novelty],
    `Of the library's ${searched.works.toLocaleString("en-GB")} works, ${searched.related} were found to be related (chosen by ${searched.chosenBy}). ${
      answered.length > 0 ? `Before that, ${listed(answered)} added to it.` : "Nothing online was searched."
    }`,
    bullets([...coverage.map(({ facet, works }) => `${works} on ${facet}`), ...problems].map(asText)),
    nearest.length > 0 && `Nearest papers:\n\n${bullets(nearest.slice(0, 3).map(titled))}`,
    earlier.length > 0
      ? `The lab's nearest studies:\n\n${bullets(earlier.map(studyLine).map(asText))}`
      : "The lab has no earlier study near this one.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** What the lead, the peer and the evaluator are told of earlier work. */
export function briefing(survey: Survey): string {
  const { themes, own, earlier } = survey;
  const parts = {
    "Related work": relatedLines(survey),
    "What it leaves open": themes?.open ?? [],
    "The lab's notes and code": own.map(({ title, passage }) => `${title}: ${passage.text}`),
    "The lab's earlier studies": earlier.map(studyLine),
  };
  const told = Object.entries(parts).filter(([, lines]) => lines.length > 0);
  return told.map(([title, lines]) => `${title}:\n${bullets(lines)}`).join("\n\n") || "No related work was found.";
}

/** `ideation/survey.md`, for people. */
export function printSurvey(question: Question, survey: Survey): string {
  const { papers, further, own, themes } = survey;
  const read = papers.map((paper) => {
    const { reference, names } = paper;
    const { by, sentences } = accountOf(paper);
    const writer = { model: "this study's model", library: "the library, model-written", authors: "a quotation" }[by];
    const source = reference.passage.kind === "source" ? "From the paper" : "The library's model-written summary";
    return [
      `### ${titled(reference)}`,
      asText(`${authorsOf(reference)} ${sentences.join(" ")} (Wording: ${writer}. It is on ${listed(names)}.)`),
      ...(by === "library" ? [] : [`> ${source}: ${asText(reference.passage.text)}`]),
    ].join("\n\n");
  });
  const known = themes?.known.map(({ point, keys }) => asText(`${point} (${keys.join(", ")})`));
  return sectioned("Survey", asText(question.sentence), {
    Novelty: noveltyText(survey),
    "What is known, in the model's unchecked words": bullets(known ?? []),
    "What is open, in the model's unchecked words": bullets(themes?.open.map(asText) ?? []),
    "Nearest papers": read.join("\n\n") || "None was found.",
    "Further works": bullets(further.map(({ reference }) => titled(reference))),
    "The lab's notes and code": bullets(own.map(({ key, title }) => asText(`${title} (${key})`))),
  });
}
