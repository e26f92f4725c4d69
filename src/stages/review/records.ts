import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { z } from "zod";
import { Finding } from "../../evidence/finding.ts";
import { type Event, parseLedger } from "../../evidence/ledger.ts";
import { Review } from "../../evidence/review.ts";
import { type Judgements, Replication, Retraction, subjectOf } from "../../evidence/standing.ts";
import { workspaceOf } from "../../store/studies.ts";
import type { StudyRecord } from "../../store/study-record.ts";
import { FILES, parseJson } from "../artifacts.ts";
import type { Study } from "../study.ts";

/** A study's files, whether a stage or a person's command holds them. */
export type Folder = Pick<Study, "record" | "path" | "read" | "write">;

export type Readable = Omit<Folder, "write">;

/** A study's files as they are on disk, for a command that only reads them. */
export function filesOf(home: string, record: StudyRecord): Readable {
  const path = workspaceOf(home, record.id);
  const read = (file: string): string | undefined =>
    existsSync(join(path, file)) ? readFileSync(join(path, file), "utf8") : undefined;
  return { record, path, read };
}

export function readLines<T>(folder: Pick<Folder, "read">, path: string, schema: z.ZodType<T>): T[] {
  const lines = (folder.read(path) ?? "").split("\n");
  return lines.flatMap((line, index) => (line.trim() ? [parseJson(line, schema, `Line ${index + 1} of ${path}`)] : []));
}

export function writeLines(folder: Pick<Folder, "write">, path: string, values: object[]): void {
  folder.write(path, values.map((value) => `${JSON.stringify(value)}\n`).join(""));
}

export const readFindings = (folder: Pick<Folder, "read">): Finding[] => readLines(folder, FILES.findings, Finding);

export const readReviews = (folder: Pick<Folder, "read">): Review[] => readLines(folder, FILES.reviews, Review);

/** Give `events` where they are at hand: to read them again means checking the whole ledger. */
export function judgementsOf(
  folder: Pick<Folder, "record" | "read">,
  events: readonly Event[] = parseLedger(folder.read(FILES.ledger) ?? "").entries.map(({ event }) => event),
): Judgements {
  const retraction = folder.read(FILES.retraction);
  return {
    paperVersion: folder.record.paperVersion ?? 1,
    subject: subjectOf(events),
    findings: readFindings(folder),
    reviews: readReviews(folder),
    unvouched: folder.record.imported?.reviews,
    replications: readLines(folder, FILES.replications, Replication),
    retraction: retraction === undefined ? undefined : parseJson(retraction, Retraction, FILES.retraction),
  };
}
