import type { Child } from "hono/jsx";
import { MENDED_AT } from "../../src/stages/people/form.ts";
import { ITEMS, type Item } from "../../src/stages/people/release.ts";
import type { Decision, Releasing, Retracting, Revising } from "../../src/web/routes/decisions.tsx";
import { Notice } from "../parts.tsx";
import { StudyPage, studyUrl } from "../study-frame.tsx";
import { Choice, FieldProblem, FormState, Line, Refusal, Signature, Tick, useFilled, Words } from "./fields.tsx";

const SEE: Record<Item, { label: string; path: string[] }> = {
  facts: { label: "The paper", path: ["paper"] },
  citations: { label: "The citations", path: ["files", "paper", "citations.md"] },
  artifacts: { label: "The experiment's files", path: ["files", "experiment"] },
  safety: { label: "The study's files", path: ["files"] },
  disclosure: { label: "“Who wrote this paper”", path: ["paper"] },
};

interface Props extends Decision {
  path: string;
  title: string;
  button: string;
  children: Child;
}

/** With an obstacle, the fields are shown only to give back what was typed. */
function DecisionPage({ study, obstacle, path, title, button, children }: Props) {
  const { typed, refused } = useFilled();
  const shown = !obstacle || Object.values(typed).some(Boolean);
  return (
    <StudyPage study={study} tab="history" title={title}>
      <form class="stack narrow" method="post" action={studyUrl(study.id, "history", path)}>
        <h2>{title}</h2>
        <Refusal />
        {obstacle && obstacle !== refused?.error && (
          <Notice tone="warn" title={obstacle}>
            {study.standing === "withheld" && <a href={studyUrl(study.id, "findings")}>See its findings</a>}
          </Notice>
        )}
        {shown && children}
        <p class="row">
          {!obstacle && (
            <button type="submit" class={path === "retract" ? "danger" : "primary"}>
              {button}
            </button>
          )}
          <a href={studyUrl(study.id, "history")}>{obstacle ? "Back to the history" : "Cancel"}</a>
        </p>
      </form>
    </StudyPage>
  );
}

export function RevisePage({ arms, asked, ...decision }: Revising) {
  const filled = useFilled();
  const typed = { ...asked, ...filled.typed };
  return (
    <FormState value={{ ...filled, typed }}>
      <DecisionPage {...decision} path="revise" title="Revise the paper" button="Revise">
        <p class="muted">
          A new version answers people's criticisms, and tries open findings again. This version is kept. The new one
          needs a review of its own.
        </p>
        <Words
          name="comment"
          label="Comment"
          hint={
            decision.study.model
              ? "Optional. A sentence by the model that you put in double quotation marks is struck out."
              : "Optional. A comparison has no model, so only planning can act on it, as in “8 seeds”."
          }
          most={1500}
          rows={4}
        />
        <details open={Boolean(typed.stage || typed.arm) || !decision.study.model}>
          <summary>Where the comment goes</summary>
          <div class="stack tight">
            <div class="rv-pair">
              <Choice name="stage" label="Stage" none="The usual stage" values={MENDED_AT} />
              <Choice name="arm" label="Free code to repair" none="None" values={arms} />
            </div>
            <small>Usually to writing. A change to a method or the plan makes the results exploratory.</small>
          </div>
        </details>
      </DecisionPage>
    </FormState>
  );
}

export function ReleasePage({ checklist, paper, reviewed, ...decision }: Releasing) {
  const { id, standing } = decision.study;
  return (
    <DecisionPage {...decision} path="release" title="Sign the paper off" button="Sign off">
      <p class="muted">
        The released paper prints these statements under your name. You get its source for arXiv. Nothing is uploaded.
      </p>
      <input type="hidden" name="paper" value={paper} />
      <FieldProblem name="paper" />
      {!reviewed && <Notice tone="warn">No person has reviewed this version, and its first page will say so.</Notice>}
      <div class="card stack">
        {ITEMS.map((item) => (
          <div class="rv-item">
            <Tick name={item}>{checklist[item]}</Tick>
            <a href={studyUrl(id, ...SEE[item].path)} target="_blank" rel="noreferrer">
              {SEE[item].label}
            </a>
          </div>
        ))}
        {standing === "contested" && (
          <Tick name="contested">
            I know that its trials did not reproduce on a trusted machine, and that its first page will say so.
          </Tick>
        )}
      </div>
      <Signature />
    </DecisionPage>
  );
}

export function RetractPage({ released, ...decision }: Retracting) {
  const { id } = decision.study;
  return (
    <DecisionPage {...decision} path="retract" title="Retract the paper" button="Retract for good">
      <Notice tone="warn" title="A retraction is final.">
        <p>
          Page one will say who retracted the paper, and why. It can never be revised or released again. No file is
          deleted.{released && " It has been released: withdraw it yourself wherever it was submitted."}
        </p>
      </Notice>
      <Words name="reason" label="Reason" hint="The paper prints it." />
      <Signature />
      <Line
        name="confirm"
        label="The study's id"
        hint={
          <span>
            To confirm, type <code>{id}</code>.
          </span>
        }
      />
    </DecisionPage>
  );
}
