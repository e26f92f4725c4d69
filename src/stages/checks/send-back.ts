import { blocks, type Finding, STAGES, type StageName } from "../../evidence/finding.ts";
import { Document } from "../../paper/document.ts";
import { sha256 } from "../../platform/hash.ts";
import { abilitiesOf, FILES, methodFile, readJson } from "../artifacts.ts";
import { fallBack } from "../ideation/runner-up.ts";
import { lastOf } from "../ledger.ts";
import { isFreeCode, recipeOf } from "../planning/arms.ts";
import { readContract } from "../planning/planning.ts";
import type { StageOutcome, Study } from "../study.ts";
import { touches } from "../writing/edits.ts";
import { freeProse } from "./prose.ts";

/** For each version of the paper: how often the system may send a study back to one stage, and for one finding. */
const MOST_ROUNDS = 3;
const MOST_TRIES: Partial<Record<StageName, number>> = { experiment: 2 };

/** A person's comment at a gate. It is answered like a finding, and is no part of the paper. */
export const isComment = ({ id }: Finding): boolean => id.startsWith("comment:");

export function timesSentBack(study: Study, { id }: Finding): number {
  return STAGES.flatMap((stage) => study.sentBack(stage)).filter((round) => round.some((one) => one.id === id)).length;
}

/** A finding about free code, with the arm and the code that are to be repaired. */
function aimedAtCode(study: Study, finding: Finding): Finding | undefined {
  const coded = readContract(study).arms.filter(isFreeCode);
  const sourceOf = (name: string): string => study.read(methodFile(name)) ?? "";
  const { arm: named, quote, raisedBy, stage } = finding;
  const arm =
    coded.find(({ name }) => (named ? name === named : quote && sourceOf(name).includes(quote))) ??
    (!named && raisedBy === "person" && stage === "experiment" && coded.length === 1 ? coded[0] : undefined);
  return arm && { ...finding, stage: "experiment", arm: arm.name, code: sha256(sourceOf(arm.name)) };
}

function aboutProse(study: Study, { quote, raisedBy, serious }: Finding): boolean {
  if (!quote || study.read(FILES.document) === undefined) return false;
  const prose = freeProse(readJson(study, FILES.document, Document), readContract(study));
  // A person's own sentence goes only for a serious fault, or at a person's word.
  return prose.some(
    ({ text, author }) => touches(quote, text) && (author === "model" || serious || raisedBy === "person"),
  );
}

/** The finding, addressed to the stage that can do something about it. Undefined if none can. */
function addressed(study: Study, finding: Finding): Finding | undefined {
  if (aboutProse(study, finding)) return { ...finding, stage: "writing" };
  const { code, judge } = abilitiesOf(study);
  const { stage, raisedBy, serious } = finding;
  const repair = serious && code && stage !== "writing" && aimedAtCode(study, finding);
  if (repair) return repair;
  if (raisedBy === "check") {
    const personWaits = study.record.request.gates.includes("plan") && !lastOf(study, "unseal");
    return serious && stage === "planning" && personWaits && lastOf(study, "trial") ? finding : undefined;
  }
  if (serious && stage === "planning") return judge || raisedBy === "person" ? finding : undefined;
  return raisedBy === "person" || (serious && stage === "writing") ? { ...finding, stage: "writing" } : undefined;
}

/** Before unsealing, a recipe that a check faults gives way to the next direction, if there is one. */
function runnerUp(study: Study, findings: Finding[]): StageOutcome | undefined {
  for (const { arm: name, message, raisedBy } of findings.filter(blocks)) {
    const arm = raisedBy === "check" && name ? readContract(study).arms.find((one) => one.name === name) : undefined;
    const method = arm && (arm.method.kind === "code" ? arm.method.description : recipeOf(arm));
    const back = method && fallBack(study, { method, message });
    if (back) return back;
  }
  return undefined;
}

/**
 * Where the study must go back to for these findings, the earliest stage first. Undefined when the tries are used up,
 * or when no stage could change anything: what is serious then stays open, and withholds the paper.
 */
export function sendBack(study: Study, findings: Finding[]): StageOutcome | undefined {
  const versions = study.record.paperVersion ?? 1;
  const live = findings.filter(({ state }) => state === "open" || state === "disclosed");
  const due = live
    .flatMap((finding) => addressed(study, finding) ?? [])
    .filter((finding) => {
      const tries = MOST_TRIES[finding.stage] ?? 1;
      if (finding.raisedBy === "person") return timesSentBack(study, finding) < tries;
      const rounds = study
        .sentBack(finding.stage)
        .filter((round) => round.every(({ raisedBy }) => raisedBy !== "person"));
      return rounds.length < MOST_ROUNDS * versions && timesSentBack(study, finding) < tries * versions;
    });
  const to = STAGES.find((stage) => due.some((finding) => finding.stage === stage));
  const back: StageOutcome | undefined = to && { next: "back", to, findings: due.filter(({ stage }) => stage === to) };
  return to === "experiment" ? back : (runnerUp(study, live) ?? back);
}
