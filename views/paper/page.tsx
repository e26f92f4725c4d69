import type { PaperData } from "../../src/web/routes/paper.tsx";
import type { Summary } from "../../src/web/summaries.ts";
import { Action, Empty, grouped, Notice, Problem } from "../parts.tsx";
import { StudyPage, studyUrl } from "../study-frame.tsx";
import { Paper } from "./paper.tsx";

const MOST_PROBLEMS = 100;

export function PaperPage({ study, document, problem }: PaperData) {
  if (!document) {
    return (
      <StudyPage study={study} tab="paper" live>
        {problem ? <Problem {...problem} /> : <NoPaper {...study} />}
      </StudyPage>
    );
  }
  return (
    <StudyPage study={study} tab="paper">
      <Paper id={study.id} document={document}>
        <Tools {...study} />
      </Paper>
    </StudyPage>
  );
}

function NoPaper({ id, state, stage }: Summary) {
  const over = state === "abandoned" || state === "finished";
  return (
    <Empty title={over ? "This study has no paper" : "No paper yet"}>
      <p>
        {over
          ? `It ended at the ${stage} stage without one.`
          : `The study is at the ${stage} stage. Its paper appears here once the trials have run and it is written.`}{" "}
        <a href={studyUrl(id)}>See {over ? "what happened" : "its progress"}</a>.
      </p>
    </Empty>
  );
}

function Tools({ id, state }: Summary) {
  const url = (part: string) => studyUrl(id, "paper", part);
  return (
    <div class="paper-tools">
      <p class="muted">Click any number to see the trials behind it.</p>
      <p class="row">
        <a href={url("pdf")}>PDF</a>
        <a href={url("latex")} title="A zip, with the figures and references">
          LaTeX
        </a>
        <a href={url("markdown")} title="A zip, with the figures">
          Markdown
        </a>
      </p>
      {state === "finished" && (
        <details>
          <summary>RO-Crate</summary>
          <form class="stack tight" method="post" action={url("crate")}>
            <p class="muted">All that another machine needs to reproduce it, with logs and the model's transcript.</p>
            <label class="choice">
              <input type="checkbox" name="no-data" value="yes" /> Leave out the data sets
            </label>
            <button type="submit">Download the crate</button>
          </form>
        </details>
      )}
      <Action to={url("verify")}>Verify</Action>
    </div>
  );
}

export function VerifiedPage({ study, ok, problems }: { study: Summary; ok: boolean; problems: string[] }) {
  return (
    <StudyPage study={study} tab="paper" title="Verification">
      <div class="stack narrow">
        {ok ? (
          <Notice tone="good" title="Verified">
            <p>Every file matches the manifest, and every fact and citation follows from the ledger.</p>
          </Notice>
        ) : (
          <Notice tone="bad" title="Not verified">
            <ul>
              {problems.slice(0, MOST_PROBLEMS).map((problem) => (
                <li>{problem}</li>
              ))}
            </ul>
            {problems.length > MOST_PROBLEMS && <p>And {grouped(problems.length - MOST_PROBLEMS)} more.</p>}
          </Notice>
        )}
        <p class="muted">
          This checks that the record is consistent, and runs no trial. <code>research reproduce {study.id}</code> runs
          them again.
        </p>
        <p>
          <a href={studyUrl(study.id, "paper")}>Back to the paper</a>
        </p>
      </div>
    </StudyPage>
  );
}
