import type { Finding } from "../../evidence/finding.ts";
import type { Review } from "../../evidence/review.ts";
import type { Judgements } from "../../evidence/standing.ts";
import { FILES, parseJson } from "../../stages/artifacts.ts";
import { type Attested, Envelope, openEnvelope } from "../../stages/exchange/attestation.ts";
import { type Release, readReleases } from "../../stages/people/release.ts";
import { currentReviews } from "../../stages/people/said.ts";
import { letterFile } from "../../stages/review/letter.ts";
import type { OpenStudy } from "../workspace.ts";

export interface VersionEntry {
  kind: "version";
  paperVersion: number;
  current: boolean;
  /** Paths in the study. The PDF is null while the version is being written. */
  pdf: string | null;
  letter: string | null;
}

export interface ReviewEntry extends Omit<Review, "version"> {
  kind: "review";
  superseded: boolean;
  /** False if it came in a crate. */
  vouched: boolean;
  findings: Pick<Finding, "id" | "state" | "serious" | "message" | "mode" | "quote">[];
}

export interface ReplicationEntry
  extends Pick<
    Attested,
    "at" | "ok" | "fingerprint" | "ownStudy" | "trials" | "agreeing" | "identical" | "differences" | "disagreements"
  > {
  kind: "replication";
  trustedAs: string | null;
  /** It is about the trials that the paper now reports. */
  current: boolean;
}

export type ReleaseEntry = { kind: "release" } & Omit<Release, "version">;

type Dated =
  | ReviewEntry
  | ReplicationEntry
  | ReleaseEntry
  | { kind: "dismissal"; at: string; by: string; reason: string; finding: string; message: string }
  | { kind: "retraction"; at: string; by: string; reason: string };

export type Entry = VersionEntry | Dated;

/** Oldest first. */
export function timelineOf(files: OpenStudy, said: Judgements): Entry[] {
  const { retraction, findings } = said;
  const dated: Dated[] = [
    ...reviewsIn(said),
    ...said.replications.map((line) => replicationOf(line, said.subject)),
    ...readReleases(files).map(({ version: _, ...release }) => ({ kind: "release" as const, ...release })),
    ...findings.flatMap(({ id, message, dismissal }) =>
      dismissal ? { kind: "dismissal" as const, ...dismissal, finding: id, message } : [],
    ),
  ];
  const entries: Entry[] = dated.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const written = files.record.standing !== null;
  for (let number = 1; number <= said.paperVersion && (written || said.paperVersion > 1); number++) {
    entries.splice(placeOf(files, entries, number), 0, versionOf(files, number, said.paperVersion));
  }
  if (!retraction) return entries;
  const later = entries.findIndex((one) => "at" in one && Date.parse(one.at) > Date.parse(retraction.at));
  const { at, by, reason } = retraction;
  return entries.toSpliced(later < 0 ? entries.length : later, 0, { kind: "retraction", at, by, reason });
}

/** No record dates a version. Its letter's file does, unless a copy changed that, so what was said of each version comes first. */
function placeOf({ withFile }: OpenStudy, entries: Entry[], version: number): number {
  if (version === 1) return 0;
  const written = withFile(letterFile(version), (_, { mtimeMs }) => mtimeMs) ?? Infinity;
  const earlier = entries.findLastIndex((one) => "paperVersion" in one && one.paperVersion < version);
  const next = entries.findIndex((one, at) => at > earlier && ("paperVersion" in one || Date.parse(one.at) > written));
  return next < 0 ? entries.length : next;
}

function versionOf({ record, withFile }: OpenStudy, paperVersion: number, latest: number): VersionEntry {
  const current = paperVersion === latest;
  const present = (file: string) => (current && record.standing === null ? null : (withFile(file, () => file) ?? null));
  const pdf = present(current ? "paper/paper.pdf" : `paper/versions/${paperVersion}/paper.pdf`);
  return { kind: "version", paperVersion, current, pdf, letter: present(letterFile(paperVersion)) };
}

function reviewsIn({ reviews, findings, unvouched = [] }: Judgements): ReviewEntry[] {
  const current = new Set(currentReviews(reviews));
  return reviews.map((review) => {
    const { version: _, ...rest } = review;
    return {
      kind: "review",
      ...rest,
      superseded: !current.has(review),
      vouched: !unvouched.includes(review.id),
      findings: findings
        .filter((finding) => finding.review === review.id)
        .map(({ id, state, serious, message, mode, quote }) => ({ id, state, serious, message, mode, quote })),
    };
  });
}

function replicationOf(line: Judgements["replications"][number], subject: string): ReplicationEntry {
  const envelope = parseJson(JSON.stringify(line.envelope ?? null), Envelope, FILES.replications);
  const attested = openEnvelope(envelope, FILES.replications);
  const { at, ok, fingerprint, ownStudy, trials, agreeing, identical, differences, disagreements } = attested;
  const found = { at, ok, fingerprint, ownStudy, trials, agreeing, identical, differences, disagreements };
  return { kind: "replication", ...found, trustedAs: line.trustedAs, current: attested.subject === subject };
}
