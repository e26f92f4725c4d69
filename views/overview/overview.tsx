import type { Inline } from "../../src/paper/document.ts";
import type { Overview } from "../../src/web/overview/overview.ts";
import { Advice, Badge, grouped, Notice, Problem, Time } from "../parts.tsx";
import { StudyPage, studyUrl } from "../study-frame.tsx";
import { EventLines } from "./events.tsx";
import { GatePanel } from "./gate.tsx";
import { Items, Stages } from "./progress.tsx";
import { Reply } from "./reply.tsx";
import { Section } from "./section.tsx";

export function OverviewPage(overview: Overview) {
  const { study, stages, items, activity, gate, ending, paper, findings, events, problems } = overview;
  const over = study.state === "finished" || study.state === "abandoned";
  return (
    <StudyPage study={study} tab="" live>
      <div class="stack">
        <Asked {...overview} />
        {problems.map((problem) => (
          <Problem {...problem} />
        ))}
        <Standstill {...overview} />
        <Stages stages={stages} activity={activity} />
        {gate && <GatePanel id={study.id} gate={gate} cause={ending?.cause ?? ""} />}
        <div class="ov-columns">
          <div class="stack">
            {paper && <Answer {...overview} paper={paper} />}
            {over && overview.question && <OpenQuestions {...overview} />}
            {study.model && <Reply id={study.id} reply={overview.reply} />}
            <Section title="Recent events" more={[studyUrl(study.id, "events"), "All events"]}>
              <EventLines events={events} />
            </Section>
          </div>
          <div class="stack">
            {findings.open > 0 && <Findings {...overview} />}
            <Items items={items} activity={activity} over={over} />
            <Trials {...overview} />
          </div>
        </div>
      </div>
    </StudyPage>
  );
}

function Asked({ question, follows, imported }: Overview) {
  if (!question && !follows && !imported) return null;
  return (
    <div class="ov-asked">
      {question && <small>The question, as tested</small>}
      {question && <p class="serif">{question}</p>}
      {follows && (
        <small>
          It follows up <a href={studyUrl(follows)}>{follows}</a>.
        </small>
      )}
      {imported && (
        <small>
          Imported from another home on <Time at={imported} show="day" />.
        </small>
      )}
    </div>
  );
}

/** Why it is not going on. */
function Standstill({ study, ending, gate, queue, stopping }: Overview) {
  if (stopping) return <Notice tone="warn" title="It has been asked to stop, and is ending its trials." />;
  if (queue) {
    const ahead = queue.ahead === 1 ? "1 study is" : `${grouped(queue.ahead)} studies are`;
    return (
      <Notice title={queue.ahead > 0 ? `${ahead} ahead of it in the queue.` : "It is next in the queue."}>
        {!queue.served && (
          <p>
            <Advice text={`Nothing is running the queue at the moment. \`research resume ${study.id}\` would.`} />
          </p>
        )}
      </Notice>
    );
  }
  return ending && !gate ? <Problem error={ending.cause} remedy={ending.remedy} /> : null;
}

const CAUTIONS: Record<string, string> = {
  withheld: "This paper is withheld: a serious finding is open, so do not rely on its answer.",
  retracted: "This paper has been retracted.",
  contested: "This paper is contested.",
};

function Answer({ study: { id, state, standing }, paper }: Overview & { paper: NonNullable<Overview["paper"]> }) {
  const caution =
    CAUTIONS[standing ?? ""] ?? (state !== "finished" && "The study has not finished, so this may change.");
  const words = (inline: Inline) => {
    if (inline.kind !== "fact") return "text" in inline ? inline.text : "";
    return <a href={`${studyUrl(id, "facts")}?id=${encodeURIComponent(inline.fact)}`}>{inline.text}</a>;
  };
  return (
    <Section title="Answer" more={[studyUrl(id, "paper"), "Read the paper"]}>
      {caution && <Notice tone="warn">{caution}</Notice>}
      <h3 class="serif">{paper.title.map((inline) => ("text" in inline ? inline.text : ""))}</h3>
      {paper.answer.map(({ inlines }) => (
        <p class="serif">{inlines.map(words)}</p>
      ))}
    </Section>
  );
}

const QUESTIONS_SHOWN = 3;

function OpenQuestions({ study: { id }, openQuestions: open }: Overview) {
  const address = studyUrl(id, "open-questions");
  const start = `/start?follow-up=${encodeURIComponent(id)}`;
  return (
    <Section title="Open questions" more={open?.length ? [start, "Follow up"] : undefined}>
      {!open && (
        <form id="ov-ask" method="post" action={address}>
          <button type="submit">Work them out</button>
          <span id="ov-asking" hidden hx-post={address} hx-trigger="load" hx-swap="none" />
        </form>
      )}
      {open?.length === 0 && <p class="muted">It leaves none that a follow-up could take.</p>}
      {open && open.length > 0 && (
        <>
          <ol class="ov-questions">
            {open.slice(0, QUESTIONS_SHOWN).map(({ question, why }) => (
              <li>
                {question}
                <small>{why}</small>
              </li>
            ))}
          </ol>
          <small>
            A follow-up takes the first
            {open.length > 1 && (
              <>
                , or <a href={`${start}&count=${open.length}`}>start all {open.length}</a>
              </>
            )}
            .
          </small>
        </>
      )}
    </Section>
  );
}

function Findings({ study, findings: { open, first } }: Overview) {
  return (
    <Section
      title={`${open} open finding${open > 1 ? "s" : ""}`}
      more={[studyUrl(study.id, "findings"), "All findings"]}
    >
      {first.map(({ serious, message }) => (
        <p class="ov-finding">
          {serious && <Badge word="serious" tone="bad" />} {message}
        </p>
      ))}
    </Section>
  );
}

function Trials({ study: { id }, trials: { ok, failed, sealed } }: Overview) {
  const all = studyUrl(id, "trials");
  if (ok + failed === 0) return null;
  return (
    <Section title="Trials" more={[all, "See the grid"]}>
      <dl class="ov-tally">
        <div>
          <dt>Recorded</dt>
          <dd>{grouped(ok + failed)}</dd>
        </div>
        <div>
          <dt>On sealed data</dt>
          <dd>{grouped(sealed)}</dd>
        </div>
        <div>
          <dt>Failed</dt>
          <dd>{failed > 0 ? <a href={`${all}?status=failed`}>{grouped(failed)}</a> : 0}</dd>
        </div>
      </dl>
    </Section>
  );
}
