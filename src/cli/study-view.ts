import { existsSync } from "node:fs";
import { join } from "node:path";
import { stateOf } from "../engine/status.ts";
import { STAGES } from "../evidence/finding.ts";
import { Question } from "../evidence/question.ts";
import { entriesOf } from "../platform/roles.ts";
import { formatDuration } from "../platform/units.ts";
import { titleOf } from "../stages/agenda/earlier.ts";
import { FILES } from "../stages/artifacts.ts";
import type { Ending } from "../store/course.ts";
import { readStored } from "../store/stored.ts";
import { workspaceOf } from "../store/studies.ts";
import type { StudyRecord } from "../store/study-record.ts";
import { oneLine } from "./output.ts";

/** A study under --json. */
interface StudyView
  extends Pick<StudyRecord, "id" | "topic" | "state" | "stage" | "verdict" | "standing" | "tokens" | "seconds"> {
  path: string;
  pdf: string | null;
}

export function viewOf(home: string, record: StudyRecord): StudyView {
  const { id, topic, stage, verdict, standing, tokens, seconds } = record;
  const path = workspaceOf(home, id);
  const file = join(path, "paper/paper.pdf");
  const pdf = existsSync(file) ? file : null;
  return { id, topic, state: stateOf(home, record), stage, verdict, standing, path, pdf, tokens, seconds };
}

export function withEnding(view: StudyView, ending: Ending | null): StudyView & Partial<Ending> {
  return ending ? { ...view, cause: ending.cause, remedy: ending.remedy } : view;
}

export function describeStudy(view: StudyView, record: StudyRecord): string {
  const done = view.state === "finished";
  const stage = `stage ${STAGES.indexOf(view.stage) + 1} of ${STAGES.length}, ${view.stage}`;
  const tokens = record.model ? `, ${view.tokens.toLocaleString("en-GB")} tokens` : "";
  const request = record.request.kind === "topic" ? record.request : undefined;
  const question = request?.question && (readStored(join(view.path, FILES.question), Question) ?? request.question);
  const fields: [string, string | null | undefined][] = [
    ["Study", view.id],
    ["Topic", view.topic],
    ["Question", question?.sentence === view.topic ? null : question?.sentence],
    ["Imported", record.imported && `${record.imported.at.slice(0, 10)}, from another home`],
    ["Follows", request?.followUp?.id],
    ["Proposal", request?.proposal?.file],
    ["State", done ? view.state : `${view.state} (${stage})`],
    [
      "Model",
      record.model && [...(record.earlierModels ?? []), record.model.name].join(record.stoodIn ? ", " : ", then "),
    ],
    [
      "Roles",
      entriesOf(record.model?.roles)
        .map(([role, { name }]) => `${role} ${name}`)
        .join(", ") || null,
    ],
    ["Used", formatDuration(view.seconds) + tokens],
    ["Title", view.pdf && titleOf(view.path)],
    ["Verdict", view.verdict ?? (done ? "none: a comparison is incomplete" : null)],
    ["Standing", view.standing === "withheld" ? `withheld: see ${join(view.path, FINDINGS)}` : view.standing],
    ["Folder", view.path],
    ["Paper", view.pdf],
    ["Check it", done ? `research verify ${view.id}` : null],
  ];
  return fields.flatMap(([name, value]) => (value ? `${name.padEnd(9)} ${oneLine(value)}` : [])).join("\n");
}

const FINDINGS = "review/findings.jsonl";
