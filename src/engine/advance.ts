import { join } from "node:path";
import { type Finding, STAGES, type StageName } from "../evidence/finding.ts";
import { Interrupted } from "../platform/errors.ts";
import { prettyJson, writeAtomic } from "../platform/files.ts";
import type { Settings } from "../platform/settings.ts";
import { explain } from "../platform/system-errors.ts";
import { forgetStudy, rememberStudy } from "../stages/memory/shelve.ts";
import { COURSE_FILE, type Ending, readCourse } from "../store/course.ts";
import type { Ended } from "../store/events.ts";
import type { Order, Revision } from "../store/queue.ts";
import { maskSecrets } from "../store/secrets.ts";
import { RECORD_FILE, readRecord, workspaceOf } from "../store/studies.ts";
import type { StudyRecord } from "../store/study-record.ts";
import type { Engine } from "./engine.ts";
import { dueApproval, GATE_AFTER, remedyAt, waitingAt } from "./gates.ts";
import { dueRevision, keepVersion } from "./revision.ts";
import { Run } from "./run.ts";
import type { Shift } from "./shift.ts";
import { studyFor } from "./study.ts";

interface Arrival {
  state: StudyRecord["state"];
  ending: Ending | null;
  /** Of its commit. */
  message: string;
}

/** Takes a study as far as it goes. Every stage runs, from the first: the journal makes finished steps free. */
export async function advance(
  settings: Settings,
  shift: Shift,
  engine: Engine,
  id: string,
  order: Order,
): Promise<Ended> {
  const stored = readRecord(settings.home, id);
  const atRest = isOver(stored) || (stored.state === "waiting" && !dueApproval(stored, order));
  if (atRest && !dueRevision(stored, order)) return storedEnd(settings.home, id);
  const run = await Run.open(settings, shift, engine, id);
  try {
    await begin(run, order);
    const { state, ending, message } = await runStages(run, engine);
    if (run.record.paperVersion) rememberStudy(settings, { ...run.record, state });
    await run.close();
    run.saveCourse({ ending: await maskSecrets(ending, settings.apiKey) });
    await run.commitState(state, message);
  } catch (error) {
    await stop(run, run.causeOf(error));
  }
  return storedEnd(settings.home, id);
}

export function isOver({ state }: Pick<StudyRecord, "state">): boolean {
  return state === "finished" || state === "abandoned";
}

/** How a study that is not running last ended, by its workspace. */
export function storedEnd(home: string, id: string): Ended {
  const record = readRecord(home, id);
  return { type: "ended", state: record.state, ending: storedEnding(home, record) };
}

/** A gate's remedy names the files where they are now, since the home may have been moved or copied. */
export function storedEnding(home: string, { id, state, stage }: StudyRecord): Ending | null {
  const workspace = workspaceOf(home, id);
  const { ending } = readCourse(workspace);
  const gate = state === "waiting" ? GATE_AFTER[stage] : undefined;
  return ending && gate ? { ...ending, remedy: remedyAt(gate, id, workspace) } : ending;
}

export function endingOf(error: unknown, id: string): Ending {
  const failure = explain(error);
  const remedy = failure instanceof Interrupted ? `Run \`research resume ${id}\` to go on.` : failure.remedy;
  return { cause: failure.message, remedy, exitCode: failure.exitCode };
}

/** For a study whose workspace is not open. Only the owner may call it. */
export function markStopped(home: string, id: string, ending: Ending): void {
  const record = readRecord(home, id);
  if (isOver(record)) return;
  const workspace = workspaceOf(home, id);
  writeAtomic(join(workspace, COURSE_FILE), prettyJson({ ...readCourse(workspace), ending }));
  writeAtomic(join(workspace, RECORD_FILE), prettyJson({ ...record, state: "stopped" }));
}

export function stopped(ending: Ending): Ended {
  return { type: "ended", state: "stopped", ending };
}

/** For a study whose workspace is not open. It must leave the queue even if nothing can be written there. */
export function stopOutside(home: string, study: string, error: unknown): Ended {
  const ending = endingOf(error, study);
  try {
    markStopped(home, study, ending);
    return stopped(ending);
  } catch (other) {
    const { message } = explain(other);
    if (message === ending.cause) return stopped(ending);
    return stopped({ ...ending, cause: `${ending.cause} That could not be recorded: ${message}` });
  }
}

async function begin(run: Run, order: Order): Promise<void> {
  const gate = dueApproval(run.record, order);
  const revision = dueRevision(run.record, order);
  if (revision) await reopen(run, revision);
  const approved = gate ? [...run.course.approved, gate] : run.course.approved;
  run.saveCourse({ settings: order.settings, approved, ending: null });
  const earlierModels = run.authors().filter((name) => name !== order.model?.name);
  run.saveRecord({
    state: "running",
    model: order.model,
    earlierModels: earlierModels.length > 0 ? earlierModels : undefined,
  });
  await run.commit(gate ? `Approve the ${gate}` : "Resume the study");
}

/** A revised paper needs its approval and its standing again. */
async function reopen(run: Run, { comment }: Revision): Promise<void> {
  const { stage, id } = run.record;
  forgetStudy(run.ctx.settings, id);
  const next = stage === "review" ? { paperVersion: keepVersion(run), standing: null } : {};
  run.saveCourse({ approved: run.course.approved.filter((gate) => gate !== "paper") });
  // Once the record has changed, the revision is no longer due, so the comment must be on disk before that.
  if (comment) return sendBack(run, "A person", comment.stage, [comment], { state: "running", ...next });
  run.saveRecord({ state: "running", ...next });
  await run.commit("Begin a revision");
}

async function runStages(run: Run, engine: Engine): Promise<Arrival> {
  let stage: StageName | undefined = STAGES[0];
  while (stage) {
    run.ctx.signal.throwIfAborted();
    run.saveRecord({ stage });
    const outcome = await engine.stages[stage](studyFor(run, stage));
    if (outcome.next === "abandon") {
      const ending = { cause: outcome.reason, remedy: outcome.remedy, exitCode: outcome.refused ? 2 : 1 };
      return { state: "abandoned", ending, message: "Abandon the study" };
    }
    if (outcome.next === "back") {
      if (STAGES.indexOf(outcome.to) > STAGES.indexOf(stage))
        throw new Error(`The ${stage} stage sent the study forward, to ${outcome.to}`);
      await sendBack(run, `The ${stage} stage`, outcome.to, outcome.findings);
      stage = outcome.to;
      continue;
    }
    const { verdict = run.record.verdict, standing = run.record.standing } = outcome;
    run.saveRecord({ verdict, standing });
    const gate = GATE_AFTER[stage];
    if (outcome.reopen) run.saveCourse({ approved: run.course.approved.filter((one) => one !== gate) });
    await run.commit(`Finish the ${stage} stage`);
    if (gate && run.record.request.gates.includes(gate) && !run.course.approved.includes(gate)) {
      const ending = waitingAt(gate, studyFor(run, stage));
      return { state: "waiting", ending, message: `Wait for the ${gate} to be approved` };
    }
    stage = STAGES[STAGES.indexOf(stage) + 1];
  }
  return { state: "finished", ending: null, message: "Finish the study" };
}

/** What is done again needs its approval, its verdict and its standing again. */
async function sendBack(
  run: Run,
  who: string,
  to: StageName,
  findings: Finding[],
  changes: Partial<StudyRecord> = {},
): Promise<void> {
  const redone = STAGES.slice(STAGES.indexOf(to));
  const { sentBack, approved } = run.course;
  run.saveCourse({
    sentBack: { ...sentBack, [to]: [...(sentBack[to] ?? []), findings] },
    approved: approved.filter((gate) => !redone.some((stage) => GATE_AFTER[stage] === gate)),
  });
  run.saveRecord({ ...changes, standing: null, verdict: redone.includes("experiment") ? null : run.record.verdict });
  const reasons = findings.map(({ message }) => `\n  ${message}`).join("");
  run.ctx.report({ label: `${who} sent the study back to ${to}.${reasons}` });
  await run.commit(`Go back to ${to}`);
}

/** The first cause is the one that is kept. Whatever else goes wrong while stopping is reported beside it. */
async function stop(run: Run, error: unknown): Promise<void> {
  const ending = await maskSecrets(endingOf(error, run.record.id), run.ctx.settings.apiKey);
  const alsoReport = (other: unknown) => {
    const { message } = explain(other);
    if (message !== ending.cause) run.ctx.report({ label: `While stopping: ${message}` });
  };
  if (process.env.RESEARCH_DEBUG === "1") run.ctx.report({ label: Bun.inspect(error) });
  await run.close().catch(alsoReport);
  run.saveCourse({ ending });
  run.saveRecord({ state: "stopped" });
  await run.commitState("stopped", "Stop the study").catch(alsoReport);
}
