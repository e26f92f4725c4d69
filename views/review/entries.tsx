import type { Entry, ReleaseEntry, ReplicationEntry, VersionEntry } from "../../src/web/people/timeline.ts";
import { Badge } from "../parts.tsx";
import { studyUrl } from "../study-frame.tsx";
import { Answer, findingUrl, Item } from "./entry.tsx";
import { FileLink, rawUrl } from "./findings.tsx";
import { Review } from "./review-entry.tsx";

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
