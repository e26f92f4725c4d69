import { MODES } from "../../src/evidence/finding.ts";
import { capitalised } from "../../src/evidence/words.ts";
import { AUDIT, PREFACE, PROSE, SCORE_NAMES, SCORES, USED_LLM, WEAKNESSES } from "../../src/stages/people/guidance.ts";
import type { Reviewing } from "../../src/web/routes/review.tsx";
import { useSurroundings } from "../layout.tsx";
import { Paper } from "../paper/paper.tsx";
import { Empty, Notice } from "../parts.tsx";
import { StudyPage, studyUrl } from "../study-frame.tsx";
import { FieldProblem, Refusal, Scale, Signature, useFilled, Words } from "./fields.tsx";
import { Fault, NO_OR_YES, steps, Weakness } from "./questions.tsx";

/** Names a person's draft of a review in their browser. */
export function useDraftKey(id: string): string {
  return `review ${id} ${useSurroundings().person ?? ""}`;
}

export function ReviewPage(reviewing: Reviewing) {
  const { study, paper, unfinished } = reviewing;
  const posted = Object.keys(useFilled().typed).length > 0;
  return (
    <StudyPage study={study} tab="review">
      {paper ? (
        <div class="rv-desk">
          <section class="rv-paper" aria-label="The paper" tabindex={0}>
            <p class="rv-jump">
              <a href="#review">Go to the form</a>
            </p>
            <Paper id={study.id} document={paper} />
            <button type="button" class="primary rv-quote" hidden>
              Quote this in the review
            </button>
          </section>
          <ReviewForm {...reviewing} />
        </div>
      ) : posted ? (
        <div class="narrow">
          <ReviewForm {...reviewing} />
        </div>
      ) : (
        <Empty title={unfinished ?? ""}>
          <p>
            A paper can be reviewed once its study is finished. <a href={studyUrl(study.id)}>See the overview</a>.
          </p>
        </Empty>
      )}
    </StudyPage>
  );
}

function ReviewForm({ study, paperVersion, arms, again }: Reviewing) {
  const { typed } = useFilled();
  const written = Object.keys(typed).filter((name) => /^weaknesses\.\d+\.text$/.test(name)).length;
  const posted = Object.keys(typed).length > 0;
  return (
    <form
      id="review"
      class="rv-form stack"
      method="post"
      action={studyUrl(study.id, "review")}
      aria-label="Your review"
      data-draft={useDraftKey(study.id)}
      data-posted={posted ? "" : undefined}
    >
      {/* A disabled first button keeps Enter in a field from submitting what cannot be taken back. */}
      <button type="submit" disabled hidden />
      <Refusal />
      <Version current={String(paperVersion)} />
      <div class="stack tight">
        <h2>Your review of version {paperVersion}</h2>
        <p class="muted">{PREFACE.join(" ")}</p>
      </div>
      {study.standing === "retracted" && <Notice tone="warn">This paper is retracted. No review changes that.</Notice>}
      {again && <Notice>You have reviewed this version. A new review supersedes that one, and both are kept.</Notice>}
      <Words name="summary" label="Summary" hint={PROSE.summary} rows={4} />
      <Words name="strengths" label="Strengths" hint="One to a line. Optional." />
      <section class="rv-part stack">
        <div>
          <h3>Weaknesses</h3>
          <small>{WEAKNESSES}</small>
        </div>
        {Array.from({ length: Math.max(1, written + (typed.more ? 1 : 0)) }, (_, at) => (
          <Weakness at={String(at)} arms={arms} />
        ))}
        <template>
          <Weakness at="NEW" arms={arms} />
        </template>
        <p>
          <button type="submit" name="more" value="yes">
            Add a weakness
          </button>
        </p>
      </section>
      <section class="rv-part stack">
        <h3>Scores</h3>
        {SCORE_NAMES.map((name) => (
          <Scale name={`scores.${name}`} label={capitalised(name)} hint={SCORES[name].asks} options={steps(name)} />
        ))}
      </section>
      <section class="rv-part stack">
        <div>
          <h3>Integrity audit</h3>
          <small>Did you find any of these? {AUDIT}</small>
        </div>
        {MODES.map((mode) => (
          <Fault mode={mode} arms={arms} />
        ))}
      </section>
      <section class="rv-part stack">
        <Words name="ethics" label="Ethics" hint={PROSE.ethics} rows={2} />
        <Words name="reproducibility" label="Reproducibility" hint={PROSE.reproducibility} rows={2} />
        <Scale name="used-llm" label="Use of a language model" hint={USED_LLM} options={NO_OR_YES} />
        <Signature />
        <p class="row">
          <button type="submit" class="primary">
            Submit review
          </button>
          <small>It cannot be taken back.</small>
        </p>
        <small class="rv-kept" role="status" />
      </section>
    </form>
  );
}

/** Hidden until the form, or the draft that a script puts into it, is of an earlier version. */
function Version({ current }: { current: string }) {
  const begun = useFilled().typed["paper-version"] ?? current;
  return (
    <div class="rv-changed" hidden={begun === current}>
      <input type="hidden" name="paper-version" value={begun} />
      <Notice tone="warn" title={`The paper is now at version ${current}.`}>
        <label class="rv-tick">
          <input type="checkbox" name="reread" value={current} />
          <span>I have read version {current}, and this review is of it.</span>
        </label>
        <FieldProblem name="paper-version" />
      </Notice>
    </div>
  );
}
