import { MODES } from "../evidence/finding.ts";
import type { Review } from "../evidence/review.ts";
import { Failure } from "../platform/errors.ts";
import { summariseReviews } from "../stages/people/agreement.ts";
import { currentReviews, dayOf } from "../stages/people/said.ts";
import { scoresInWords } from "../stages/people/stamp-section.ts";
import { filesOf, readReviews } from "../stages/review/records.ts";
import { findStudy, listStudies, readRecord } from "../store/studies.ts";
import { describeLab } from "./agreement-view.ts";
import { type Cli, oneLine } from "./output.ts";

export function reviews(cli: Cli, idOrPrefix?: string): void {
  const { home } = cli.settings;
  if (idOrPrefix === undefined) {
    labReviews(cli);
    return;
  }
  const { id } = findStudy(cli.settings, idOrPrefix);
  const all = readReviews(filesOf(home, readRecord(home, id)));
  const current = currentReviews(all);
  const marked = all.map((review) => ({ ...review, superseded: !current.includes(review) }));
  const none = `${id} has no reviews. \`research review ${id} --by NAME\` records yours.`;
  cli.print(marked, marked.map(describe).join("\n\n") || none);
}

function labReviews(cli: Cli): void {
  const { home } = cli.settings;
  const { records, unreadable } = listStudies(home);
  const leftOut = unreadable.map(({ message }) => message);
  const studies = records.flatMap((record) => {
    try {
      return [readReviews(filesOf(home, record))];
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      leftOut.push(`${record.id}: ${error.message}`);
      return [];
    }
  });
  for (const cause of leftOut) cli.report({ label: `Left out: ${oneLine(cause)}` });
  const lab = summariseReviews(studies);
  cli.print({ ...lab, leftOut }, describeLab(lab));
}

function describe(review: Review & { superseded: boolean }): string {
  const { by, scores, audit } = review;
  const who =
    by.kind === "model" ? `A model's review, which never raises standing: ${by.name}` : `Review by ${by.name}`;
  const fields: [string, string[]][] = [
    [by.kind === "model" ? "Model's scores" : "Scores", [scoresInWords(scores)]],
    ["Summary", [review.summary]],
    ["Strengths", review.strengths],
    ["Weaknesses", review.weaknesses],
    ["Ethics", [review.ethics]],
    ["Reproducibility", [review.reproducibility]],
    ["Faults found", [MODES.filter((mode) => audit[mode]).join(", ") || "none"]],
    ["Used an LLM", by.kind === "model" ? [] : [review.usedLlm ? "yes" : "no"]],
  ];
  const about = `${review.id}, of version ${review.paperVersion}, ${dayOf(review.at)}`;
  return [
    oneLine(`${who} (${about}${review.superseded ? ", superseded" : ""})`),
    ...fields.flatMap(([name, texts]) =>
      texts.map((text, at) => `  ${(at === 0 ? name : "").padEnd(17)}${oneLine(text)}`),
    ),
  ].join("\n");
}
