import { lstatSync } from "node:fs";
import { LabReviewsPage } from "../../../views/review/lab.tsx";
import type { Review } from "../../evidence/review.ts";
import { Failure } from "../../platform/errors.ts";
import { FILES } from "../../stages/artifacts.ts";
import { type LabReviews, summariseReviews } from "../../stages/people/agreement.ts";
import { readReviews } from "../../stages/review/records.ts";
import { workspaceOf } from "../../store/studies.ts";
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
  stamp: { changed: number } & Pick<Summary, "standing" | "seconds">;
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

/** Only the studies that have changed are read again, and the figures are worked out again only if any reviews have. */
function labReviews(home: string, summaries: Summary[]) {
  const before = known.get(home);
  const folder = workspaceOf(home, "");
  const studies = new Map<string, Reviewed>();
  let same = true;
  for (const { id, standing, seconds } of summaries) {
    const changed = lstatSync(`${folder}/${id}/${FILES.reviews}`, { throwIfNoEntry: false })?.ctimeMs;
    if (changed === undefined) continue;
    // A new version takes running time, so this spares a look at each record.
    const stamp = { changed, standing, seconds };
    const cached = before?.studies.get(id);
    same &&= cached?.stamp.changed === changed;
    studies.set(id, cached && Bun.deepEquals(cached.stamp, stamp) ? cached : read(home, id, stamp));
  }
  const kept = same && before?.studies.size === studies.size ? before.lab : undefined;
  const now = { studies, lab: kept ?? summariseReviews([...studies.values()].map(({ reviews }) => reviews)) };
  known.set(home, now);
  return now;
}

function read(home: string, id: string, stamp: Reviewed["stamp"]): Reviewed {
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
