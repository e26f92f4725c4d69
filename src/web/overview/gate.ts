import { rmSync } from "node:fs";
import { join } from "node:path";
import { refuseSecret } from "../../engine/create.ts";
import { EDITABLE, GATE_AFTER } from "../../engine/gates.ts";
import { stateOf } from "../../engine/status.ts";
import { Contract } from "../../evidence/contract.ts";
import { findProtocol } from "../../lab/protocols.ts";
import { BadInput } from "../../platform/errors.ts";
import { writeAtomic } from "../../platform/files.ts";
import { hashOf } from "../../platform/hash.ts";
import type { Settings } from "../../platform/settings.ts";
import { parseJson } from "../../stages/artifacts.ts";
import { readProposal } from "../../stages/ideation/proposal.ts";
import { contractProblems } from "../../stages/planning/validation.ts";
import type { Study } from "../../stages/study.ts";
import { whileUnamended } from "../../store/amending.ts";
import { COURSE_FILE } from "../../store/course.ts";
import type { Gate } from "../../store/study-record.ts";
import { Refusal } from "../refusal.ts";
import { type OpenStudy, openStudy } from "../workspace.ts";

/** The gate that a study waits at. */
export interface AtGate {
  name: Gate;
  /** What a person may edit there. */
  file: string;
  text: string;
  /** Names this wait and this text. A decision or an edit counts only with it. */
  seen: string;
}

/** The workspaces for which a decision is on its way. Until its command has queued the study, that still seems to wait. */
const deciding = new Set<string>();

export function gateOf(home: string, study: OpenStudy): AtGate | null {
  const name = GATE_AFTER[study.record.stage];
  if (!name || study.record.imported || stateOf(home, study.record) !== "waiting") return null;
  const text = study.read(EDITABLE[name]) ?? "";
  return { name, file: EDITABLE[name], text, seen: hashOf([name, text, study.read(COURSE_FILE) ?? ""]) };
}

export function notWaiting(): Refusal {
  return new Refusal(
    409,
    "The study is not waiting at a gate.",
    "Somebody may have decided already. See its overview.",
  );
}

export function requireAsSeen(home: string, study: OpenStudy, seen: string): AtGate {
  const gate = gateOf(home, study);
  if (!gate || deciding.has(study.path)) throw notWaiting();
  if (gate.seen === seen) return gate;
  throw new Refusal(
    409,
    "The study has changed since that page was drawn, so nothing was done.",
    `Read the ${gate.name} as it is now, and then try again.`,
  );
}

/** Call it in the same turn as `requireAsSeen`. */
export function whileDeciding<T>({ path }: OpenStudy, decide: () => Promise<T>): Promise<T> {
  deciding.add(path);
  return decide().finally(() => deciding.delete(path));
}

/** The edit stays uncommitted until the study goes on, like one made in an editor. */
export async function saveEdit(settings: Settings, id: string, seen: string, text: string): Promise<void> {
  const { home } = settings;
  await refuseSecret(settings, "The text", text);
  await whileUnamended(home, id, async () => {
    const study = openStudy(home, id);
    const { name, file } = requireAsSeen(home, study, seen);
    // This also refuses a link, anywhere on the way to the file.
    if (!study.withFile(file, () => true))
      throw new BadInput(`${file} is missing.`, "Restore it with `git restore` in the study's folder.");
    requireSound(settings, name, text);
    const path = join(study.path, file);
    // `writeAtomic` would write its draft through a link of that name.
    rmSync(`${path}.${process.pid}.part`, { force: true });
    writeAtomic(path, text);
  });
}

function requireSound(settings: Settings, gate: Gate, text: string): void {
  try {
    const reader: Pick<Study, "path" | "read"> = { path: "", read: () => text };
    if (gate === "proposal") readProposal(reader as Study);
    if (gate !== "plan") return;
    const contract = parseJson(text, Contract, EDITABLE.plan);
    const problems = contractProblems(contract, findProtocol(settings, contract.question.protocol));
    if (problems.length > 0) throw new BadInput(["The plan does not hold together:", ...problems].join("\n"), "");
  } catch (cause) {
    if (!(cause instanceof BadInput)) throw cause;
    throw new BadInput(cause.message, "Nothing was saved. Mend it below, and save again.", { cause });
  }
}
