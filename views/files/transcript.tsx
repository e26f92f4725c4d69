import type { CallList, CallSummary, CallView } from "../../src/web/files/calls.ts";
import type { OfStudy } from "../../src/web/files/study-page.ts";
import { Badge, Empty, Figures, grouped, Notice, Pager, Table, Time } from "../parts.tsx";
import { StudyPage, studyUrl } from "../study-frame.tsx";
import { Filter, seconds } from "./filter.tsx";
import { fileUrl, Trail } from "./source.tsx";

const UNREAD = "Its file is damaged, or too large to show.";

export function TranscriptPage({ study, purpose, purposes, calls, paging }: OfStudy<CallList>) {
  const choices = Object.entries(purposes).map(([value, count]) => ({ value, label: `${value} (${grouped(count)})` }));
  return (
    <StudyPage study={study} tab="transcript" live>
      {choices.length === 0 ? (
        <Empty title="No model calls">
          <p>{study.model ? "Each call is listed here once it is answered." : "This study uses no model."}</p>
        </Empty>
      ) : (
        <div class="stack">
          <div class="row">
            <Filter name="purpose" label="Purpose" chosen={purpose} choices={choices} />
            <span class="muted">{paging.total === 1 ? "1 call" : `${grouped(paging.total)} calls, newest first`}</span>
          </div>
          <Table label="Model calls">
            <thead>
              <tr>
                <th class="number">Call</th>
                <th>Purpose</th>
                <th class="optional">Role</th>
                <th class="optional">Model</th>
                <th class="number optional">Tokens in</th>
                <th class="number">Tokens out</th>
                <th class="number optional">Time</th>
              </tr>
            </thead>
            <tbody>
              {calls.map(({ number, file, call }) => (
                <tr>
                  <td class="number muted">{number}</td>
                  <td class="lead call-lead">
                    <a href={studyUrl(study.id, "transcript", String(number))}>{call?.purpose ?? file}</a>{" "}
                    {call && <Trouble {...call} />}
                    <small>{call ? (call.problem ?? call.gist) : UNREAD}</small>
                  </td>
                  <td class="optional">{call?.role}</td>
                  <td class="optional call-model">
                    {call?.model}
                    {call?.insteadOf && <small>as fallback for {call.insteadOf}</small>}
                  </td>
                  <td class="number optional">{call && grouped(call.promptTokens)}</td>
                  <td class="number">{call && grouped(call.completionTokens)}</td>
                  <td class="number optional">{call && seconds(call.seconds)}</td>
                </tr>
              ))}
            </tbody>
          </Table>
          <Pager {...paging} />
        </div>
      )}
    </StudyPage>
  );
}

function Trouble({ problem, refused }: CallSummary) {
  if (problem !== null) return <Badge word="no answer" tone="bad" />;
  return refused > 0 ? <Badge word={`${refused} refused`} tone="warn" /> : null;
}

export function CallPage({ study, number, file, previous, next, call, exchanges, answer }: OfStudy<CallView>) {
  const url = (other: number | "") => studyUrl(study.id, "transcript", String(other));
  return (
    <StudyPage study={study} tab="transcript" title={`Call ${number}`}>
      <div class="stack">
        <div class="file-head">
          <Trail steps={[{ label: "Transcript", href: url("") }]} here={`${number}: ${call?.purpose ?? file}`} />
          <div class="row">
            {previous !== null && <a href={url(previous)}>Earlier call</a>}
            {next !== null && <a href={url(next)}>Later call</a>}
            <a href={fileUrl(study.id, file)}>Its file</a>
          </div>
        </div>
        {call ? <Readings {...call} /> : <Notice tone="warn" title={UNREAD} />}
        {call?.problem && (
          <Notice tone="bad" title="The model gave no usable answer">
            <p>{call.problem}</p>
          </Notice>
        )}
        {exchanges.map((exchange, index) => (
          <Exchange {...exchange} title={exchanges.length > 1 ? `Try ${index + 1} of ${exchanges.length}` : ""} />
        ))}
        {answer !== null && (
          <Said who="The answer, as it was accepted">
            {typeof answer === "string" ? answer : JSON.stringify(answer, null, 2)}
          </Said>
        )}
      </div>
    </StudyPage>
  );
}

function Readings({ role, step, model, insteadOf, at, promptTokens, completionTokens, seconds: time }: CallSummary) {
  const items = [
    { label: "Role", value: role, note: step.join(" › ") },
    { label: "Model", value: model, note: insteadOf && `as fallback for ${insteadOf}` },
    { label: "Tokens written", value: grouped(completionTokens), note: `${grouped(promptTokens)} read` },
    { label: "Time", value: seconds(time), note: <Time at={at} /> },
  ];
  return <Figures items={items} />;
}

function Exchange({
  title,
  repeated,
  messages,
  text,
  problem,
  standIn,
  ...cost
}: CallView["exchanges"][number] & { title: string }) {
  return (
    <section class="stack">
      {title && <h2>{title}</h2>}
      {standIn && (
        <Notice tone="warn" title={`${standIn.model} answered, as the fallback`}>
          <p>{standIn.cause}</p>
        </Notice>
      )}
      {repeated > 0 && (
        <p class="muted">It began with the same {repeated === 1 ? "message" : `${repeated} messages`}.</p>
      )}
      {messages.map(({ role, content }) => (
        <Said who={`Sent as ${role}`}>{content}</Said>
      ))}
      <Said who={`Reply: ${grouped(cost.completionTokens)} tokens in ${seconds(cost.seconds)}`} reply>
        {text}
      </Said>
      {problem !== undefined && (
        <Notice tone="warn" title="This reply was refused">
          <p>{problem}</p>
        </Notice>
      )}
    </section>
  );
}

function Said({ who, reply, children }: { who: string; reply?: boolean; children: string }) {
  return (
    <div class={`stack tight call-said ${reply ? "call-reply" : ""}`}>
      <h3>{who}</h3>
      <pre tabindex={0}>{children || "(nothing)"}</pre>
    </div>
  );
}
