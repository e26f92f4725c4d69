import { parseLedger } from "../../evidence/ledger.ts";
import { type Judgements, subjectOf } from "../../evidence/standing.ts";
import { FILES } from "../../stages/artifacts.ts";
import { judgementsOf } from "../../stages/review/records.ts";
import type { Visit } from "../lab.ts";
import { type Summary, summaryOf } from "../summaries.ts";
import { type OpenStudy, openStudy } from "../workspace.ts";

const REMEMBERED = 1000;
const subjects = new Map<string, { stamp: string; subject: string }>();

/** The study that the address names. */
export function visited(c: Visit): { files: OpenStudy; study: Summary } {
  const { home } = c.var.lab.settings;
  const files = openStudy(home, c.req.param("id"));
  return { files, study: summaryOf(home, files.record) };
}

/** As `judgementsOf`, but the ledger is read only for a replication's sake, and then once. */
export function saidOf(files: OpenStudy): Judgements {
  const said = judgementsOf(files, []);
  return said.replications.length > 0 ? { ...said, subject: subjectIn(files) } : said;
}

function subjectIn({ path, read, withFile }: OpenStudy): string {
  const stamp = withFile(FILES.ledger, (_, { size, ctimeMs }) => `${size} ${ctimeMs}`) ?? "";
  const known = subjects.get(path);
  if (known?.stamp === stamp) return known.subject;
  const subject = subjectOf(parseLedger(read(FILES.ledger) ?? "").entries.map(({ event }) => event));
  if (subjects.size >= REMEMBERED) subjects.clear();
  subjects.set(path, { stamp, subject });
  return subject;
}

/** Why nothing can be said of its paper yet, if so. */
export function unfinished({ state }: Summary, { record }: OpenStudy): string | null {
  if (state === "finished") return null;
  if (state === "abandoned") return "This study was abandoned.";
  if (state === "waiting" && record.stage === "review") return "This paper waits for approval.";
  if ((record.paperVersion ?? 1) > 1 || record.state === "finished") return "This paper is being revised.";
  return "This study has no finished paper yet.";
}
