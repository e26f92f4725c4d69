import type { BatchDigest } from "../src/web/routes/studies.tsx";
import { Live, Page } from "./layout.tsx";
import { Advice, Badge, Heading, Time } from "./parts.tsx";
import { LabTotals } from "./studies.tsx";
import { studyUrl } from "./study-frame.tsx";

const EARLIER = 10;

export function DigestPage({ batch, totals, found, failed, pending, next, batches }: BatchDigest) {
  const others = batches.filter(({ id }) => id !== batch).slice(0, EARLIER);
  return (
    <Page title={`Digest of ${batch}`}>
      <Live>
        <div class="stack">
          <Heading title="Digest" note={<code>{batch}</code>} />
          <LabTotals {...totals} />
          {found.length > 0 && <h2>What was found</h2>}
          {found.map(({ id, title, answer, verdict, standing }) => (
            <article class="card stack tight">
              <h3>
                <a href={studyUrl(id, "paper")}>{title}</a>
              </h3>
              <p class="serif">{answer}</p>
              <p class="row muted">
                <Badge word={verdict} />
                <Badge word={standing} />
                <code>{id}</code>
              </p>
            </article>
          ))}
          <Unfinished title="What failed" studies={failed} />
          <Unfinished title="Not finished yet" studies={pending} />
          {next.length > 0 && <h2>What to try next</h2>}
          {next.map(({ id, question, why }) => (
            <article class="card stack tight">
              <h3>
                <a href={`/start?follow-up=${encodeURIComponent(id)}`}>{question}</a>
              </h3>
              <p class="muted">{why}</p>
            </article>
          ))}
          {others.length > 0 && (
            <p class="row muted">
              Other batches:{" "}
              {others.map(({ id, created }) => (
                <a href={`/batches/${id}`}>
                  <Time at={created} />
                </a>
              ))}
            </p>
          )}
        </div>
      </Live>
    </Page>
  );
}

function Unfinished({ title, studies }: { title: string; studies: BatchDigest["failed"] }) {
  return (
    <>
      {studies.length > 0 && <h2>{title}</h2>}
      {studies.map(({ id, topic, state, cause, remedy }) => (
        <article class="card stack tight">
          <h3>
            <a href={studyUrl(id)}>{topic || id}</a>
          </h3>
          <p>
            {cause} {["stopped", "abandoned", "unreadable"].includes(state) && <Advice text={remedy} />}
          </p>
          <p class="row muted">
            <Badge word={state} />
            <code>{id}</code>
          </p>
        </article>
      ))}
    </>
  );
}
