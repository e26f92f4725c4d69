import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ReviewPage } from "../../../views/review/form.tsx";
import { studyUrl } from "../../../views/study-frame.tsx";
import type { Review } from "../../evidence/review.ts";
import type { Document } from "../../paper/document.ts";
import { Failure } from "../../platform/errors.ts";
import type { Answers } from "../../stages/people/form.ts";
import { sameName } from "../../stages/people/said.ts";
import { REVIEWS_TITLE } from "../../stages/people/stamp-section.ts";
import { armNames, underReview } from "../../stages/people/under-review.ts";
import { readReviews } from "../../stages/review/records.ts";
import { runCommand } from "../commands.ts";
import type { Lab, Visit } from "../lab.ts";
import type { App, Done } from "../pages.tsx";
import { paperOf } from "../paper.ts";
import { form, signedBy, type Typed } from "../people/forms.tsx";
import { answersOf, reviewProblems, typedReview } from "../people/review-form.ts";
import { unfinished, visited } from "../people/said.ts";
import type { Summary } from "../summaries.ts";
import { decisionRoutes } from "./decisions.tsx";
import { findingRoutes } from "./findings.tsx";
import { historyRoutes } from "./history.tsx";
import { labReviewRoutes } from "./reviews.tsx";

export interface Reviewing {
  study: Summary;
  /** Why it cannot be reviewed now. */
  unfinished: string | null;
  paperVersion: number;
  arms: string[];
  /** The visitor has reviewed this version, so another review would supersede that one. */
  again: boolean;
  /** Without the section that prints other people's scores. */
  paper: Document | null;
}

export function reviewRoutes(app: App): void {
  form(app, "/studies/:id/review", {
    load: reviewing,
    view: (data) => <ReviewPage {...data} />,
    read: typedReview,
    act: (c, typed) => (typed.more ? undefined : submit(c, typed)),
  });
  for (const declare of [findingRoutes, historyRoutes, decisionRoutes, labReviewRoutes]) declare(app);
}

function reviewing(c: Visit): Reviewing {
  const { files, study } = visited(c);
  const { paperVersion = 1 } = files.record;
  const reason = unfinished(study, files);
  const paper = reason ? undefined : paperOf(files);
  if (!paper) {
    const why = reason ?? "This study's paper is missing.";
    return { study, unfinished: why, paperVersion, arms: [], again: false, paper: null };
  }
  const isOwn = ({ by, paperVersion: read }: Review): boolean =>
    read === paperVersion && by.kind === "person" && sameName(by.name) === sameName(c.var.person ?? "");
  return {
    study,
    unfinished: null,
    paperVersion,
    arms: armNames(files),
    again: readReviews(files).some(isOwn),
    paper: { ...paper, sections: paper.sections.filter(({ title }) => title !== REVIEWS_TITLE) },
  };
}

async function submit(c: Visit, typed: Typed): Promise<Done> {
  const { files, study } = visited(c);
  const reason = unfinished(study, files);
  if (reason) throw new Failure(`${reason} Nothing was recorded.`, "What you typed is kept.");
  const by = signedBy(c, typed, reviewProblems(typed, underReview(files)));
  const value = await record(c.var.lab, study.id, { ...answersOf(typed), by });
  const { id } = value.review;
  return { url: `${studyUrl(study.id, "history")}?recorded=${id}`, value };
}

async function record(lab: Lab, id: string, answers: Answers): Promise<{ review: Review }> {
  const folder = mkdtempSync(join(tmpdir(), "research-review-"));
  try {
    const file = join(folder, "review.json");
    writeFileSync(file, JSON.stringify(answers), { mode: 0o600 });
    return await runCommand(lab, { name: ["review"], flags: { file }, operands: [id] });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
