import { randomUUID } from "node:crypto";
import type { Child } from "hono/jsx";
import { EditPage, SendBackPage } from "../../../views/overview/gate-forms.tsx";
import { studyUrl } from "../../../views/study-frame.tsx";
import { refuseSecret } from "../../engine/create.ts";
import { EDITABLE } from "../../engine/gates.ts";
import type { StageName } from "../../evidence/finding.ts";
import { BadInput } from "../../platform/errors.ts";
import { explain } from "../../platform/system-errors.ts";
import { isFreeCode } from "../../stages/planning/arms.ts";
import { addEvent } from "../../store/events.ts";
import type { Gate } from "../../store/study-record.ts";
import { argumentsOf, type Command, runCommand } from "../commands.ts";
import type { Visit } from "../lab.ts";
import { contractOf } from "../ledger.ts";
import { type AtGate, gateOf, notWaiting, requireAsSeen, saveEdit, whileDeciding } from "../overview/gate.ts";
import { type App, action, type Done, type Fields, page, render, wantsJson } from "../pages.tsx";
import { Recent } from "../recent.ts";
import { Refusal } from "../refusal.ts";
import { type Summary, summaryOf } from "../summaries.ts";
import type { Task } from "../tasks.ts";
import { studyIn } from "../workspace.ts";

export interface GateForm {
  study: Summary;
  /** Null only on a form that comes back after the study has gone on. */
  gate: AtGate | null;
  problem?: { error: string; remedy: string };
}

type Comment = Record<"comment" | "stage" | "arm", string>;

export interface SendBackForm extends GateForm {
  typed: Comment;
  /** Where a comment can go, the usual place first. */
  stages: StageName[];
  /** Those with free code. */
  arms: string[];
}

const BEFORE: Record<Gate, StageName[]> = {
  proposal: ["ideation"],
  plan: ["planning", "ideation"],
  paper: ["writing", "experiment", "planning", "ideation"],
};

/** For the way back from a task that failed. A comment may be too long for an address. */
const drafts = new Recent<Comment>(50);

export function gateRoutes(app: App): void {
  action(app, "/studies/:id/approve", (c, fields) => decide(c, fields, "approve", {}, ""));
  page(
    app,
    "/studies/:id/edit",
    (c) => waiting(gateForm(c)),
    (form) => <EditPage {...form} text={form.gate.text} />,
  );
  action(app, "/studies/:id/edit", edit);
  const commentForm = (c: Visit) => {
    const draft = drafts.get(c.req.query("draft") ?? "");
    return draft ? sendBackForm(c, draft) : waiting(sendBackForm(c, { comment: "", stage: "", arm: "" }));
  };
  page(app, "/studies/:id/send-back", commentForm, (form) => <SendBackPage {...form} />);
  action(app, "/studies/:id/send-back", sendBack);
}

function gateForm(c: Visit): GateForm {
  const { home } = c.var.lab.settings;
  const study = studyIn(c);
  return { study: summaryOf(home, study.record), gate: gateOf(home, study) };
}

function waiting<Form extends GateForm>(form: Form): Form & { gate: AtGate } {
  if (!form.gate) throw notWaiting();
  return { ...form, gate: form.gate };
}

function sendBackForm(c: Visit, typed: Comment): SendBackForm {
  const form = gateForm(c);
  const coded = form.gate?.name === "paper" ? contractOf(studyIn(c))?.arms.filter(isFreeCode) : [];
  const arms = coded?.map(({ name }) => name) ?? [];
  const possible = (stage: StageName) =>
    form.study.model ? stage !== "experiment" || arms.length > 0 : stage === "planning";
  return { ...form, typed, stages: form.gate ? BEFORE[form.gate.name].filter(possible) : [], arms };
}

function edit(c: Visit, fields: Fields): Promise<Done> {
  const { id } = studyIn(c).record;
  const [text, seen] = [fields.text("text"), fields.text("seen")];
  const save = async () => {
    if (fields.all("text").length === 0) throw new BadInput("No text was sent.", "Send the whole file as `text`.");
    await saveEdit(c.var.lab.settings, id, seen, text);
    const { gate } = gateForm(c);
    if (gate) record(c, id, `edited the ${gate.name}`);
    return { url: studyUrl(id), value: gate };
  };
  return orAgain(c, save, (problem) => {
    const form = { study: summaryOf(c.var.lab.settings.home, studyIn(c).record), gate: readableGate(c), problem };
    // What was typed for one gate must not be offered as the text of the next.
    const gate = form.gate && EDITABLE[form.gate.name] === fields.text("file") ? form.gate : null;
    return <EditPage {...form} gate={gate} text={text} outdated={gate !== null && gate.seen !== seen} />;
  });
}

function readableGate(c: Visit): AtGate | null {
  try {
    return gateForm(c).gate;
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}

function sendBack(c: Visit, fields: Fields): Promise<Done> {
  const typed = { comment: fields.text("comment"), stage: fields.text("stage"), arm: fields.text("arm") };
  const send = async () => {
    if (!typed.comment.trim()) throw new BadInput("The comment is empty.", "Say what should change.");
    await refuseSecret(c.var.lab.settings, "The comment", typed.comment);
    const draft = randomUUID();
    drafts.set(draft, typed);
    const flags = { ...typed, arm: typed.stage === "experiment" && typed.arm };
    return decide(c, fields, "revise", flags, `/send-back?draft=${draft}`);
  };
  return orAgain(c, send, (problem) => <SendBackPage {...sendBackForm(c, typed)} problem={problem} />);
}

function decide(c: Visit, fields: Fields, name: "approve" | "revise", flags: Command["flags"], back: string): Task {
  const { lab } = c.var;
  const study = studyIn(c);
  const { id } = study.record;
  const gate = requireAsSeen(lab.settings.home, study, fields.text("seen")).name;
  const command = { name: [name], flags: { ...flags, detach: true }, operands: [id] };
  argumentsOf(command);
  const [title, deed] =
    name === "approve"
      ? [`Approving the ${gate}`, `approved the ${gate}`]
      : [`Sending the ${gate} back`, `sent the ${gate} back`];
  return lab.tasks.start(title, studyUrl(id) + back, async (progress) => {
    const value = await whileDeciding(study, () => runCommand(lab, command, progress));
    record(c, id, deed);
    return { url: studyUrl(id), value };
  });
}

function record(c: Visit, id: string, deed: string): void {
  addEvent(c.var.lab.settings.home, id, { type: "progress", label: `${c.var.person ?? "The operator"} ${deed}.` });
}

/** Whatever goes wrong, the form comes back with what was typed. */
async function orAgain(
  c: Visit,
  act: () => Promise<Done>,
  form: (problem: NonNullable<GateForm["problem"]>) => Child,
): Promise<Done> {
  try {
    return await act();
  } catch (cause) {
    if (wantsJson(c)) throw cause;
    const failure = explain(cause);
    const status = failure instanceof Refusal ? failure.status : failure instanceof BadInput ? 400 : 500;
    return render(c, form({ error: failure.message, remedy: failure.remedy }), status);
  }
}
