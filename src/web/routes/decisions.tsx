import { ReleasePage, RetractPage, RevisePage } from "../../../views/review/decisions.tsx";
import { studyUrl } from "../../../views/study-frame.tsx";
import { Failure } from "../../platform/errors.ts";
import {
  CHECKLIST,
  ITEMS,
  paperHash,
  type Release,
  readReleases,
  requireReleasable,
} from "../../stages/people/release.ts";
import { peoplesReviews } from "../../stages/people/said.ts";
import { armNames } from "../../stages/people/under-review.ts";
import { runCommand } from "../commands.ts";
import type { Visit } from "../lab.ts";
import type { App, Done } from "../pages.tsx";
import { form, named, reasonProblems, signedBy, type Typed } from "../people/forms.tsx";
import { saidOf, unfinished, visited } from "../people/said.ts";
import type { Summary } from "../summaries.ts";

export interface Decision {
  study: Summary;
  /** Why it cannot be done. */
  obstacle: string | null;
}

export interface Revising extends Decision {
  arms: string[];
  /** What a revision that failed was asked for with. */
  asked: Typed;
}

export interface Releasing extends Decision {
  checklist: typeof CHECKLIST;
  /** The hash of the paper as it is now. A sign-off sends it back. */
  paper: string;
  reviewed: boolean;
}

export interface Retracting extends Decision {
  released: boolean;
}

const REVISION = ["comment", "stage", "arm"];
const RETRACTED = "This paper is retracted.";

export function decisionRoutes(app: App): void {
  form(app, "/studies/:id/history/revise", {
    load: revising,
    view: (data) => <RevisePage {...data} />,
    read: named(...REVISION),
    act: revise,
  });
  form(app, "/studies/:id/history/release", {
    load: releasing,
    view: (data) => <ReleasePage {...data} />,
    read: named("by", "paper", "contested", ...ITEMS),
    act: release,
  });
  form(app, "/studies/:id/history/retract", {
    load: retracting,
    view: (data) => <RetractPage {...data} />,
    read: named("by", "reason", "confirm"),
    act: retract,
  });
}

function revising(c: Visit): Revising {
  const { files, study } = visited(c);
  const foreign = files.record.imported ? "This study was made in another home, and only that can revise it." : null;
  const obstacle = unfinished(study, files) ?? (study.standing === "retracted" ? RETRACTED : foreign);
  const asked = Object.fromEntries(REVISION.map((name) => [name, c.req.query(name) ?? ""]));
  return { study, obstacle, arms: obstacle ? [] : armNames(files), asked };
}

function revise(c: Visit, typed: Typed): Done {
  const { lab } = c.var;
  const { id } = visited(c).study;
  const flags = { ...typed, comment: typed.comment?.trim(), detach: true };
  const back = `${studyUrl(id, "history", "revise")}?${new URLSearchParams(typed)}`;
  return lab.tasks.start(`Revising ${id}`, back, async (progress) => ({
    url: studyUrl(id),
    value: await runCommand(lab, { name: ["revise"], flags, operands: [id] }, progress),
  }));
}

function releasing(c: Visit): Releasing {
  const { files, study } = visited(c);
  const said = saidOf(files);
  let obstacle = unfinished(study, files);
  try {
    requireReleasable(study.id, said, true);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    obstacle ??= error.message;
  }
  const reviewed = peoplesReviews(said).some(({ paperVersion }) => paperVersion === said.paperVersion);
  return { study, obstacle, checklist: CHECKLIST, paper: paperHash(files), reviewed };
}

async function release(c: Visit, typed: Typed): Promise<Done> {
  const { study, obstacle, paper } = releasing(c);
  if (obstacle) throw new Failure(obstacle, "Nothing was released.");
  const ticked = (name: string): boolean => typed[name] === "yes" || typed[name] === "true";
  const needed = [...ITEMS, ...(study.standing === "contested" ? ["contested"] : [])];
  const problems = Object.fromEntries(
    needed.flatMap((item) => (ticked(item) ? [] : [[item, "This is not confirmed."]])),
  );
  if (typed.paper !== paper) problems.paper = "The paper has changed since you opened this page. Read it again first.";
  const flags = { by: signedBy(c, typed, problems), confirm: ITEMS.filter(ticked), contested: ticked("contested") };
  const command = { name: ["release"], flags, operands: [study.id] };
  const value = await runCommand<{ release: Release; missing: string[] }>(c.var.lab, command);
  const query = new URLSearchParams({ released: String(value.release.number) });
  if (value.missing.length > 0) query.set("missing", value.missing.join(""));
  return { url: `${studyUrl(study.id, "history")}?${query}`, value };
}

function retracting(c: Visit): Retracting {
  const { files, study } = visited(c);
  const obstacle = unfinished(study, files) ?? (study.standing === "retracted" ? RETRACTED : null);
  return { study, obstacle, released: readReleases(files).length > 0 };
}

async function retract(c: Visit, typed: Typed): Promise<Done> {
  const { id } = visited(c).study;
  const problems = reasonProblems(typed);
  if (typed.confirm?.trim() !== id) problems.confirm = `Type ${id} to confirm that you mean this paper.`;
  const flags = { by: signedBy(c, typed, problems), reason: typed.reason };
  const value = await runCommand(c.var.lab, { name: ["retract"], flags, operands: [id] });
  return { url: studyUrl(id, "history"), value };
}
