import { Failure } from "../platform/errors.ts";
import { type ReleaseState, releaseState } from "../stages/people/release.ts";
import { currentReviews, dayOf } from "../stages/people/said.ts";
import { filesOf, type Readable, readFindings, readReviews } from "../stages/review/records.ts";
import type { StudyRecord } from "../store/study-record.ts";
import { oneLine } from "./output.ts";
import { counted } from "./study-files.ts";

/** What `research show` adds about reviews, findings and release, once a study has a standing. */
export function peopleView(home: string, record: StudyRecord): { json: object; lines: string[] } {
  if (record.standing === null) return { json: {}, lines: [] };
  try {
    return viewOf(filesOf(home, record));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { json: { unreadable: error.message }, lines: [`Reviews   ${oneLine(error.message)}`] };
  }
}

function viewOf(files: Readable): { json: object; lines: string[] } {
  const { id, paperVersion = 1 } = files.record;
  const all = currentReviews(readReviews(files));
  const current = all.filter((review) => review.paperVersion === paperVersion);
  const people = current.filter(({ by }) => by.kind === "person").length;
  const reviews = { people, models: current.length - people, earlier: all.length - current.length };
  const findings = readFindings(files);
  const openFindings = findings.filter(({ state }) => state === "open").length;
  const release = releaseState(files);
  const tally = [
    people > 0 ? `by ${counted(people, "person", "people")}` : "none by a person",
    reviews.models > 0 && `by ${counted(reviews.models, "model")}`,
    reviews.earlier > 0 && `${reviews.earlier} of earlier versions`,
  ];
  const lines = [
    `Reviews   ${tally.filter(Boolean).join("; ")}${all.length > 0 ? `: research reviews ${id}` : ""}`,
    `Findings  ${findings.length > 0 ? `${openFindings} open, of ${findings.length}: research findings ${id}` : "none"}`,
    `Release   ${oneLine(describeRelease(release))}`,
  ];
  return { json: { reviews, openFindings, release }, lines };
}

function describeRelease({ state, latest }: ReleaseState): string {
  if (!latest) return "none";
  const since =
    state === "retracted" ? "; retracted since" : state === "outdated" ? "; the paper has changed since" : "";
  return `${latest.source.file}, by ${latest.by} on ${dayOf(latest.at)}${since}`;
}
