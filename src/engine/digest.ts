import { existsSync } from "node:fs";
import { join } from "node:path";
import { blocks } from "../evidence/finding.ts";
import { Document } from "../paper/document.ts";
import type { Context } from "../platform/context.ts";
import { Failure } from "../platform/errors.ts";
import { writeAtomic } from "../platform/files.ts";
import { explain } from "../platform/system-errors.ts";
import { type LeftOpen, leftOpen } from "../stages/agenda/left-open.ts";
import { FILES } from "../stages/artifacts.ts";
import { filesOf, readFindings } from "../stages/review/records.ts";
import { plainText } from "../stages/writing/sentence.ts";
import { batchFile, readBatch } from "../store/batches.ts";
import { readStored } from "../store/stored.ts";
import { readRecord, workspaceOf } from "../store/studies.ts";
import type { StudyRecord } from "../store/study-record.ts";
import { digestPage } from "./digest-page.ts";
import { currentEnding, stateOf } from "./status.ts";
import { isPaper, type Totals, totalsOf } from "./totals.ts";

const NEXT_STEPS = 5;

interface Found extends Pick<StudyRecord, "id" | "verdict" | "standing"> {
  title: string;
  /** As on the paper's first page. */
  answer: string;
  pdf: string | null;
}

interface Unfinished {
  id: string;
  topic: string;
  state: StudyRecord["state"] | "unreadable";
  cause: string;
  remedy: string;
}

/** What some studies came to. Every result in it is a paper's own sentence. */
export interface Digest {
  batch: string | null;
  totals: Totals;
  found: Found[];
  failed: Unfinished[];
  /** At a gate, in the queue or running. */
  pending: Unfinished[];
  next: (LeftOpen & { id: string })[];
}

export async function digestOf(ctx: Context, ids: string[], batch: string | null): Promise<Digest> {
  const { home } = ctx.settings;
  const parts: Pick<Digest, "found" | "failed" | "pending"> = { found: [], failed: [], pending: [] };
  const records: StudyRecord[] = [];
  const open: Digest["next"][] = [];
  for (const id of ids) {
    try {
      const stored = readRecord(home, id);
      const record = { ...stored, state: stateOf(home, stored) };
      if (isPaper(record)) parts.found.push(foundBy(home, record));
      else if (["waiting", "queued", "running"].includes(record.state)) parts.pending.push(unfinished(home, stored));
      else parts.failed.push(unfinished(home, stored));
      records.push(record);
      if (isPaper(record) || record.state === "abandoned")
        open.push((await leftOpen(ctx, record)).map((question) => ({ id, ...question })));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      parts.failed.push({ id, topic: "", state: "unreadable", cause: error.message, remedy: error.remedy });
    }
  }
  // `start --follow-up` takes a study's first.
  const firsts = open.flatMap((questions) => questions.slice(0, 1));
  const next = firsts.filter(({ question }, index) => firsts.findIndex((one) => one.question === question) === index);
  return { batch, totals: totalsOf(records), ...parts, next: next.slice(0, NEXT_STEPS) };
}

/** The queue must go on even if the page cannot be written. */
export async function keepDigest(ctx: Context, id: string): Promise<void> {
  const { home } = ctx.settings;
  try {
    const batch = readBatch(home, id);
    if (batch) writeAtomic(batchFile(home, id, "md"), digestPage(await digestOf(ctx, batch.studies, id)));
  } catch (error) {
    ctx.report({ label: `The digest of ${id} could not be written: ${explain(error).message}` });
  }
}

function foundBy(home: string, { id, topic, verdict, standing }: StudyRecord): Found {
  const workspace = workspaceOf(home, id);
  const paper = readStored(join(workspace, FILES.document), Document);
  const answer = paper?.glance.find(({ label }) => label === "Answer")?.sentences ?? [];
  const title = paper ? plainText([{ author: "harness", inlines: paper.title }]) : topic;
  const pdf = join(workspace, "paper/paper.pdf");
  return { id, title, answer: plainText(answer), verdict, standing, pdf: existsSync(pdf) ? pdf : null };
}

function unfinished(home: string, record: StudyRecord): Unfinished {
  const { id, topic, stage, standing } = record;
  const about = { id, topic, state: stateOf(home, record) };
  const ending = currentEnding(home, record);
  if (ending) return { ...about, cause: ending.cause, remedy: ending.remedy };
  if (about.state !== "finished")
    return { ...about, cause: `It is at the ${stage} stage.`, remedy: `Watch it with \`research logs -f ${id}\`.` };
  const serious = readFindings(filesOf(home, record)).filter(blocks);
  const cause = [`Its paper is ${standing}.`, ...serious.map(({ message }) => message)].join(" ");
  return { ...about, cause, remedy: `See \`research findings ${id}\`.` };
}
