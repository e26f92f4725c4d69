import type { Overview } from "../../src/web/overview/overview.ts";
import { Advice, Badge, grouped, Notice, Problem, Time } from "../parts.tsx";
import { StudyPage, studyUrl } from "../study-frame.tsx";
import { Answer, OpenQuestions } from "./answer.tsx";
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
        <Stages stages={stages} items={items} activity={activity} />
        {gate && <GatePanel id={study.id} gate={gate} cause={ending?.cause ?? ""} />}
        <div class="ov-columns">
          <div class="stack">
            {paper && <Answer {...overview} paper={paper} />}
            {over && overview.question && <OpenQuestions {...overview} />}
            {study.model && <Reply id={study.id} reply={overview.reply} />}
          </div>
          <div class="stack">
            {findings.open > 0 && <Findings {...overview} />}
            <Items items={items} activity={activity} over={over} />
            <Trials {...overview} />
          </div>
        </div>
        <Section title="Recent events" more={[studyUrl(study.id, "events"), "All events"]}>
          <EventLines events={events} />
        </Section>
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
