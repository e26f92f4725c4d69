import { MODES } from "../../src/evidence/finding.ts";
import { capitalised } from "../../src/evidence/words.ts";
import { allowedScores } from "../../src/stages/people/form.ts";
import { SCORE_NAMES } from "../../src/stages/people/guidance.ts";
import { modeInWords } from "../../src/stages/people/said.ts";
import type { ReviewEntry } from "../../src/web/people/timeline.ts";
import { Badge } from "../parts.tsx";
import { Answer, findingUrl, Item } from "./entry.tsx";

const BEST = Object.fromEntries(SCORE_NAMES.map((name) => [name, Math.max(...allowedScores(name))]));

export function Review({ id, entry }: { id: string; entry: ReviewEntry }) {
  const { by, scores, audit, findings, superseded, vouched, unread = [] } = entry;
  const model = by.kind === "model";
  const state = (finding: ReviewEntry["findings"][number] | undefined) =>
    finding && (
      <a href={findingUrl(id, finding.id)}>
        <Badge word={finding.state} />
      </a>
    );
  const weaknesses = entry.weaknesses.map((text) => (
    <>
      {text} {state(findings.find(({ message }) => message === text))}
    </>
  ));
  const faults = MODES.filter((mode) => audit[mode]).map((mode) => {
    const notes = findings.filter((one) => one.mode === mode && !entry.weaknesses.includes(one.message));
    return (
      <>
        {capitalised(modeInWords(mode))}.{" "}
        {notes.map((one) => (
          <>
            {one.message} {state(one)}{" "}
          </>
        ))}
      </>
    );
  });
  const marks = (
    <>
      {model && <Badge word="raises no standing" />}
      {superseded && <Badge word="superseded" />}
      {!vouched && <Badge word="imported, name not checked" tone="warn" />}
    </>
  );
  return (
    <Item entry={entry} title={`Review by ${model ? "the model " : ""}${by.name}`} marks={marks}>
      <dl class="rv-scores">
        {SCORE_NAMES.map((name) => (
          <div>
            <dt>{capitalised(name)}</dt>
            <dd>
              {scores[name]} <small>of {BEST[name]}</small>
            </dd>
          </div>
        ))}
      </dl>
      <p class="serif">{entry.summary}</p>
      <details id={`review-${entry.id}`} open={!model && !superseded}>
        <summary>The whole review</summary>
        <dl class="pairs rv-answers">
          <Answer label="Strengths" items={entry.strengths} />
          <Answer label="Weaknesses" items={weaknesses} />
          <Answer label="Integrity audit" items={faults.length > 0 ? faults : ["No fault was found."]} />
          <Answer label="Ethics" items={[entry.ethics]} />
          <Answer label="Reproducibility" items={[entry.reproducibility]} />
          <Answer label="Language model" items={model ? [] : [entry.usedLlm ? "One helped." : "None was used."]} />
          <Answer label="Not read" items={unread} />
        </dl>
      </details>
    </Item>
  );
}
