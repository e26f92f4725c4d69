import type { Child } from "hono/jsx";
import type { GateForm, SendBackForm } from "../../src/web/routes/gate.tsx";
import { Field, Problem } from "../parts.tsx";
import { StudyPage, studyUrl } from "../study-frame.tsx";

const HINTS = {
  proposal: "Edits to Motivation, Rationale and the block under Design carry into the study.",
  plan: "It is checked before it is saved.",
  paper: "Your sentences are printed under Discussion, as a person's. They may hold no result.",
};

interface FormProps extends GateForm {
  title: string;
  to: string;
  /** None when there is nothing that it could do. */
  button: string | false;
  children: Child;
}

function Form({ study, gate, problem, title, to, button, children }: FormProps) {
  const form = (
    <form class="stack" method="post" action={studyUrl(study.id, to)}>
      <h2>{title}</h2>
      {problem && <Problem {...problem} />}
      {!gate && <p class="muted">This can no longer be sent. What you typed is here for you to copy.</p>}
      <input type="hidden" name="seen" value={gate?.seen} />
      {children}
      <p class="row">
        {gate && button && (
          <button type="submit" class="primary">
            {button}
          </button>
        )}
        <a href={studyUrl(study.id)}>{gate ? "Cancel" : "Back to the overview"}</a>
      </p>
    </form>
  );
  return (
    <StudyPage study={study} tab="" title={title} still={form}>
      {null}
    </StudyPage>
  );
}

/** `outdated`: the file is no longer the one that `text` began as. */
export function EditPage({ text, outdated, ...form }: GateForm & { text: string; outdated?: boolean }) {
  const { gate } = form;
  const title = gate ? `Edit the ${gate.name === "paper" ? "discussion" : gate.name}` : "Edit";
  return (
    <Form {...form} title={title} to="edit" button={outdated ? "Save over it" : "Save"}>
      <input type="hidden" name="file" value={gate?.file} />
      <div class="columns">
        <Field label={gate?.file ?? "Your text"} hint={gate && `${HINTS[gate.name]} Saving does not approve.`}>
          {/* A browser drops a line break that opens a textarea. */}
          <textarea class="ov-editor" name="text" rows={28} spellcheck={gate?.name !== "plan"}>{`\n${text}`}</textarea>
        </Field>
        {outdated && (
          <Field label="The file as it is now">
            <textarea class="ov-editor" rows={28} readonly>{`\n${gate?.text}`}</textarea>
          </Field>
        )}
      </div>
    </Form>
  );
}

export function SendBackPage({ typed, stages, arms, ...form }: SendBackForm) {
  const { gate } = form;
  const hint =
    gate?.name === "paper"
      ? "A sentence that you quote is struck out. A change to a method or the plan makes the results exploratory."
      : "The study acts on it, and then waits for you again. A proposal that is written again loses your edits.";
  return (
    <Form
      {...form}
      title={`Send the ${gate?.name ?? "study"} back`}
      to="send-back"
      button={stages.length > 0 && "Send back"}
    >
      {gate && stages.length === 0 && (
        <p class="muted">A comparison has no model to act on a comment. Edit the {gate.name} instead.</p>
      )}
      <div class="stack ov-comment">
        <Field label="Comment" hint={hint}>
          <textarea name="comment" rows={6} required autofocus>{`\n${typed.comment}`}</textarea>
        </Field>
        {stages.length === 1 && <input type="hidden" name="stage" value={stages[0]} />}
        {stages.length > 1 && <Choice label="To the stage" name="stage" options={stages} chosen={typed.stage} />}
        {arms.length > 1 && (
          <Choice label="Whose code, if it goes to the experiment" name="arm" options={arms} chosen={typed.arm} />
        )}
      </div>
    </Form>
  );
}

function Choice({ label, name, options, chosen }: { label: string; name: string; options: string[]; chosen: string }) {
  return (
    <Field label={label}>
      <select name={name}>
        {options.map((option) => (
          <option selected={option === chosen}>{option}</option>
        ))}
      </select>
    </Field>
  );
}
