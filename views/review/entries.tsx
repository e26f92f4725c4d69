import type { Child } from "hono/jsx";
import { MODES } from "../../src/evidence/finding.ts";
import { capitalised } from "../../src/evidence/words.ts";
import { allowedScores } from "../../src/stages/people/form.ts";
import { SCORE_NAMES } from "../../src/stages/people/guidance.ts";
import { modeInWords } from "../../src/stages/people/said.ts";
import type {
  Entry,
  ReleaseEntry,
  ReplicationEntry,
  ReviewEntry,
  VersionEntry,
} from "../../src/web/people/timeline.ts";
import { Badge, Time } from "../parts.tsx";
import { studyUrl } from "../study-frame.tsx";
import { FileLink, rawUrl } from "./findings.tsx";

const BEST = Object.fromEntries(SCORE_NAMES.map((name) => [name, Math.max(...allowedScores(name))]));

const findingUrl = (id: string, finding: string): string =>
  `${studyUrl(id, "findings")}#finding-${encodeURIComponent(finding)}`;

export function EntryItem({ id, entry }: { id: string; entry: Entry }) {
  switch (entry.kind) {
    case "version":
      return <Version id={id} entry={entry} />;
    case "review":
      return <Review id={id} entry={entry} />;
    case "replication":
      return <Replication id={id} entry={entry} />;
    case "release":
      return <Release id={id} entry={entry} />;
    case "dismissal":
      return (
        <Item entry={entry} title={`${entry.by} dismissed a finding`}>
          <p class="muted">
            <a href={findingUrl(id, entry.finding)}>{entry.message}</a>
          </p>
          <blockquote>{entry.reason}</blockquote>
        </Item>
      );
    case "retraction":
      return (
        <Item entry={entry} title={`${entry.by} retracted the paper`}>
          <blockquote>{entry.reason}</blockquote>
        </Item>
      );
  }
}

function Item({ entry, title, marks, children }: { entry: Entry; title: string; marks?: Child; children: Child }) {
  return (
    <li class={`rv-entry rv-${entry.kind}`}>
      <div class="row">
        <h3>{title}</h3>
        {marks}
        {"at" in entry && (
          <small>
            <Time at={entry.at} />
          </small>
        )}
      </div>
      {children}
    </li>
  );
}

function Version({ id, entry }: { id: string; entry: VersionEntry }) {
  const { paperVersion, current, pdf, letter } = entry;
  return (
    <Item entry={entry} title={`Version ${paperVersion}`} marks={current && pdf && <Badge word="current" />}>
      <p class="row">
        {current && pdf && <a href={studyUrl(id, "paper")}>Read it</a>}
        {pdf ? <a href={rawUrl(id, pdf)}>PDF</a> : <span class="muted">It has no PDF{current && " yet"}.</span>}
        {letter && (
          <FileLink id={id} file={letter}>
            Response to the reviews
          </FileLink>
        )}
      </p>
    </Item>
  );
}

function Review({ id, entry }: { id: string; entry: ReviewEntry }) {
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

function Answer({ label, items }: { label: string; items: Child[] }) {
  const given = items.filter(Boolean);
  if (given.length === 0) return null;
  return (
    <>
      <dt>{label}</dt>
      <dd class="stack tight">
        {given.map((item) => (
          <p>{item}</p>
        ))}
      </dd>
    </>
  );
}

function Replication({ id, entry }: { id: string; entry: ReplicationEntry }) {
  const { ok, trustedAs, ownStudy, current, trials, agreeing, identical, disagreements } = entry;
  const uncounted = ownStudy
    ? "It is from the home that made the study, so it does not count."
    : !current
      ? "It is about earlier trials, so it no longer counts."
      : trustedAs === null && "Nobody here has trusted its key, so it does not count.";
  const mark = <Badge word={ok ? "agrees" : "disagrees"} tone={uncounted ? "plain" : ok ? "good" : "bad"} />;
  return (
    <Item entry={entry} title={trustedAs === null ? "An attestation" : `Replication by ${trustedAs}`} marks={mark}>
      <p>
        {agreeing} of {trials} trials agreed, {identical} of them exactly. {uncounted}
      </p>
      <dl class="pairs rv-answers">
        <Answer label="Key" items={[<code>{entry.fingerprint}</code>]} />
        <Answer label="That machine" items={entry.differences} />
        <Answer
          label="Disagreed"
          items={disagreements.map(({ key, arm, dataset, seed, why }) => (
            <>
              <a href={studyUrl(id, "trials", key)}>{`${arm} on ${dataset}, seed ${seed}`}</a>: {why}
            </>
          ))}
        />
      </dl>
    </Item>
  );
}

function Release({ id, entry }: { id: string; entry: ReleaseEntry }) {
  const { number, by, standing, source, confirmed } = entry;
  return (
    <Item entry={entry} title={`Release ${number}, signed off by ${by}`} marks={<Badge word={standing} />}>
      <p>
        <a href={rawUrl(id, source.file)}>Source for arXiv</a>
      </p>
      <details id={`release-${number}`}>
        <summary>What was confirmed</summary>
        <ul>
          {Object.values(confirmed).map((words) => (
            <li>{words}</li>
          ))}
        </ul>
      </details>
    </Item>
  );
}
