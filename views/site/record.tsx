import type { Finding } from "../../src/evidence/finding.ts";
import type { Review } from "../../src/evidence/review.ts";
import { capitalised } from "../../src/evidence/words.ts";
import type { Published } from "../../src/web/site/published.ts";
import { Badge } from "../parts.tsx";
import { StudyFrame } from "./frame.tsx";

export function MethodsPage(one: Published) {
  return (
    <StudyFrame of={one} file="methods.html">
      {one.methods.map(({ name, label, code }) => (
        <section id={`arm-${name}`} class="stack tight">
          <h2>{capitalised(label)}</h2>
          <pre>{code}</pre>
        </section>
      ))}
    </StudyFrame>
  );
}

export function RecordPage(one: Published) {
  const { study, findings, reviews, unvouched } = one;
  const none = (
    <p class="muted">{["finished", "abandoned"].includes(study.state) ? "None." : "Shown once the study has ended."}</p>
  );
  return (
    <StudyFrame of={one} file="record.html">
      <div class="columns">
        <section class="stack">
          <h2>Findings</h2>
          {findings.length === 0 ? none : findings.map(finding)}
        </section>
        <section class="stack">
          <h2>Reviews</h2>
          {reviews.length === 0 ? none : reviews.map((each) => review(each, unvouched.includes(each.id)))}
        </section>
      </div>
    </StudyFrame>
  );
}

function finding({ state, serious, raisedBy, stage, message, quote, answer, dismissal }: Finding) {
  return (
    <article class="card stack tight">
      <p class="row muted">
        <Badge word={state} />
        {serious && <Badge word="serious" tone={state === "open" ? "bad" : "plain"} />}
        Raised by a {raisedBy}, of the {stage} stage
      </p>
      <p>{message}</p>
      {quote && <q class="muted">{quote}</q>}
      {answer && <p>Answer: {answer}</p>}
      {dismissal && (
        <p>
          Dismissed by {dismissal.by}: {dismissal.reason}
        </p>
      )}
    </article>
  );
}

function review({ by, at, paperVersion, scores, summary, usedLlm, audit, ...said }: Review, unvouched: boolean) {
  const faults = Object.entries(audit).flatMap(([mode, found]) => (found ? mode.replaceAll("-", " ") : []));
  const parts = {
    Strengths: said.strengths,
    Weaknesses: said.weaknesses,
    "Faults found": faults,
    Reproducibility: [said.reproducibility],
    Ethics: [said.ethics],
  };
  return (
    <article class="card stack tight">
      <h3>{by.name}</h3>
      <p class="muted">
        A {by.kind}
        {by.kind === "person" && usedLlm && " with a model's help"}, on version {paperVersion}, {at.slice(0, 10)}.
        {unvouched && " It came with the study, and nothing shows who wrote it."} Overall {scores.overall}/10, soundness{" "}
        {scores.soundness}/4, presentation {scores.presentation}/4, contribution {scores.contribution}/4, confidence{" "}
        {scores.confidence}/5.
      </p>
      <p>{summary}</p>
      {Object.entries(parts)
        .filter(([, lines]) => lines.some(Boolean))
        .map(([title, lines]) => (
          <>
            <h4>{title}</h4>
            <ul class="site-notes">
              {lines.map((line) => (
                <li>{line}</li>
              ))}
            </ul>
          </>
        ))}
    </article>
  );
}
