import { join } from "node:path";
import { blocks, STAGES, type StageName } from "../evidence/finding.ts";
import { hashOf } from "../platform/hash.ts";
import { FILES } from "../stages/artifacts.ts";
import { readAnswers } from "../stages/checks/register.ts";
import { isComment } from "../stages/checks/send-back.ts";
import { readFindings } from "../stages/review/records.ts";
import type { Study } from "../stages/study.ts";
import type { Ending } from "../store/course.ts";
import type { Order } from "../store/queue.ts";
import type { Gate, StudyRecord } from "../store/study-record.ts";

export const GATE_AFTER: Partial<Record<StageName, Gate>> = { ideation: "proposal", planning: "plan", review: "paper" };

/** What a person may edit at each gate, and before `revise`. */
export const EDITABLE: Record<Gate, string> = {
  proposal: FILES.proposal,
  plan: FILES.contract,
  paper: FILES.discussionPage,
};

/** The gate that this order passes. Of two approvals at once, the slower must not pass the next gate unread. */
export function dueApproval(record: StudyRecord, { approve, seen }: Order): Gate | undefined {
  const current = seen === undefined || seen === hashOf(record);
  return approve && current && record.state === "waiting" ? GATE_AFTER[record.stage] : undefined;
}

export function remedyAt(gate: Gate, id: string, workspace: string): string {
  const file = join(workspace, EDITABLE[gate]);
  const reading =
    gate === "paper"
      ? `Read ${join(workspace, "paper/paper.pdf")} and, if you like, edit ${file}`
      : `Read and, if you like, edit ${file}`;
  return `${reading}, then run \`research approve ${id}\`. \`research revise ${id} --comment "…"\` sends it back.`;
}

export function waitingAt(gate: Gate, study: Study): Ending {
  const { id } = study.record;
  const latest = STAGES.flatMap((stage) => study.sentBack(stage).at(-1) ?? []).filter(
    (finding) =>
      isComment(finding) &&
      (gate === "paper"
        ? finding.stage === "writing" || finding.stage === "experiment"
        : GATE_AFTER[finding.stage] === gate),
  );
  const answers = latest.flatMap((comment) => readAnswers(study)[comment.id]?.text ?? []);
  const open = readFindings(study).filter(blocks);
  return {
    cause: [
      ...answers.map((text) => `On your comment: ${text}`),
      ...open.map(({ message }) => `Open finding: ${message}`),
      `The ${gate} waits for your approval.`,
    ].join("\n"),
    remedy: remedyAt(gate, id, study.path),
    exitCode: 0,
  };
}
