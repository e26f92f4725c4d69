import { listed } from "../../evidence/words.ts";
import type { Sentence } from "../../paper/document.ts";
import { type OtherRole, roleOf } from "../../platform/roles.ts";
import type { StudyRecord } from "../../store/study-record.ts";
import { say } from "./sentence.ts";

/** What the author's calls were for, by their purpose in the transcript. */
const WORK: [RegExp, string][] = [
  [/^(frame|measurable|suggest)/, "the question"],
  [/^lead$/, "the proposal"],
  [/^(motivation|rationale)$/, "the introduction"],
  [/^planner$/, "the plan"],
  [/protocol/, "the protocol"],
  [/^(plan|author|improve)$/, "the free code"],
  [/^diagram$/, "the diagram"],
  [/^discussion$/, "the discussion"],
];
const ROLE_WORK: Record<OtherRole, string> = {
  summariser: "the related work",
  peer: "the objections to the proposal",
  evaluator: "the judgement of the proposal",
  reviewer: "reviewing",
};

/** What a fallback did, and where the text went. */
export function standIns({ stoodIn = [] }: Pick<StudyRecord, "stoodIn">): Sentence[] {
  return stoodIn.flatMap(({ model, insteadOf, remote, purposes, throughout }) => [
    say`The local model ${insteadOf} failed, and ${model}, reached through an API, answered ${throughout ? "all" : "some"} of its calls, for ${listed([...new Set(purposes.map(workOf))])}.`,
    remote
      ? say`The text of those calls left this machine for a server.`
      : say`The text of those calls went to a server at a local address.`,
  ]);
}

function workOf(purpose: string): string {
  const role = roleOf(purpose);
  if (role !== "author") return ROLE_WORK[role];
  return WORK.find(([pattern]) => pattern.test(purpose))?.[1] ?? "other steps";
}
