import { lstatSync } from "node:fs";
import { LabReviewsPage } from "../../../views/review/lab.tsx";
import type { Review } from "../../evidence/review.ts";
import { Failure } from "../../platform/errors.ts";
import { FILES } from "../../stages/artifacts.ts";
import { type LabReviews, summariseReviews } from "../../stages/people/agreement.ts";
import { readReviews } from "../../stages/review/records.ts";
import { RECORD_FILE, workspaceOf } from "../../store/studies.ts";
import type { Visit } from "../lab.ts";
import { type App, type Paging, page, paged } from "../pages.tsx";
import { allStudies, type Summary, type Unreadable } from "../summaries.ts";
import { openStudy } from "../workspace.ts";

const PAGE_SIZE = 15;
const MOST_LEFT_OUT = 20;
const WORDLESS = { summary: "", strengths: [], weaknesses: [], ethics: "", reproducibility: "", unread: undefined };

export interface ReviewsOverview extends LabReviews {
  /** Finished papers whose present version no person of this lab has reviewed. Newest first. */
  awaiting: Summary[];
  paging: Paging;
  leftOut: Unreadable[];
}

interface Reviewed {
  stamp: string;
  /** Without their text. */
  reviews: Review[];
  byPerson: boolean;
  problem?: Unreadable;
}

const known = new Map<string, { studies: Map<string, Reviewed>; lab: LabReviews }>();

export function labReviewRoutes(app: App): void {
  page(app, "/reviews", overview, (data) => <LabReviewsPage {...data} />);
}

function overview(c: Visit): ReviewsOverview {
  const { home } = c.var.lab.settings;
  const { studies, unreadable } = allStudies(home);
  const { studies: reviewed, lab } = labReviews(home, studies);
  const awaiting = studies.filter(
    ({ id, state, standing }) => state === "finished" && standing !== "retracted" && !reviewed.get(id)?.byPerson,
  );
  const { items, paging } = paged(c, awaiting, PAGE_SIZE);
  const leftOut = [...unreadable, ...[...reviewed.values()].flatMap(({ problem }) => problem ?? [])];
  return { awaiting: items, paging, ...lab, leftOut: leftOut.slice(0, MOST_LEFT_OUT) };
}

/** Only the studies that have changed are read again, and the figures are worked out again only if any has. */
function labReviews(home: string, summaries: Summary[]) {
  const before = known.get(home);
  const folder = workspaceOf(home, "");
  const studies = new Map<string, Reviewed>();
  for (const { id } of summaries) {
    const changed = changedAt(`${folder}/${id}/${FILES.reviews}`);
    if (changed === undefined) continue;
    const stamp = `${changed} ${changedAt(`${folder}/${id}/${RECORD_FILE}`)}`;
    const cached = before?.studies.get(id);
    studies.set(id, cached?.stamp === stamp ? cached : read(home, id, stamp));
  }
  if (before?.studies.size === studies.size && [...studies].every(([id, one]) => before.studies.get(id) === one))
    return before;
  const now = { studies, lab: summariseReviews([...studies.values()].map(({ reviews }) => reviews)) };
  known.set(home, now);
  return now;
}

function changedAt(path: string): number | undefined {
  return lstatSync(path, { throwIfNoEntry: false })?.ctimeMs;
}

function read(home: string, id: string, stamp: string): Reviewed {
  try {
    const files = openStudy(home, id);
    const { paperVersion = 1, imported } = files.record;
    const reviews = readReviews(files).map((review) => ({ ...review, ...WORDLESS }));
    const byPerson = reviews.some(
      (one) => one.by.kind === "person" && one.paperVersion === paperVersion && !imported?.reviews.includes(one.id),
    );
    return { stamp, reviews, byPerson };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { stamp, reviews: [], byPerson: false, problem: { id, error: error.message, remedy: error.remedy } };
  }
}
