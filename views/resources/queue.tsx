import type { MachineView, Queued } from "../../src/web/resources/machine.tsx";
import { Action, Advice, Badge, grouped, Notice, Table, Time } from "../parts.tsx";
import { studyUrl } from "../study-frame.tsx";

const RUNNERS = {
  service: "The service, `research work`, runs the queue and waits for more.",
  owner: "A `research` process owns the queue, and runs it until it is empty.",
};
const IDLE = "Starting a study starts a process to run it. `research work` keeps one running as a service.";
const STRANDED =
  "Run `research resume ID` for one of these studies, or `research work` to serve the queue from now on.";

export function Queue({ runner, total, studies }: MachineView["queue"]) {
  if (total === 0) {
    return (
      <p class="muted">
        <Advice text={`No study is running or waiting. ${runner ? RUNNERS[runner] : IDLE}`} />
      </p>
    );
  }
  return (
    <>
      {runner ? (
        <p class="muted">
          <Advice text={RUNNERS[runner]} />
        </p>
      ) : (
        <Notice tone="warn" title="Nothing is running the queue.">
          <p>
            <Advice text={STRANDED} />
          </p>
        </Notice>
      )}
      <Table label="Queue">
        <thead>
          <tr>
            <th class="number optional res-place">Place</th>
            <th>Study</th>
            <th>State</th>
            <th class="optional">Batch</th>
            <th class="optional">Deadline</th>
            <th>
              <span class="unseen">Action</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {studies.map((study, index) => (
            <Row {...study} place={index + 1} />
          ))}
        </tbody>
      </Table>
      {total > studies.length && <p class="muted">{grouped(total - studies.length)} more wait behind these.</p>}
    </>
  );
}

function Row({ id, topic, state, stage, stopping, batch, deadline, place }: Queued & { place: number }) {
  return (
    <tr id={`queued-${id}`}>
      <td class="number optional muted">{place}</td>
      <td class="lead">
        <a href={studyUrl(id)}>{topic}</a>
        <code>{id}</code>
      </td>
      <td>
        <Badge word={stopping ? "stopping" : state} /> {state === "running" && <small>{stage}</small>}
      </td>
      <td class="optional">{batch && <a href={`/batches/${encodeURIComponent(batch)}`}>{batch}</a>}</td>
      <td class="optional">{deadline && <Time at={deadline} />}</td>
      <td class="number">
        <Action to={studyUrl(id, "stop")}>
          Stop<span class="unseen"> {id}</span>
        </Action>
      </td>
    </tr>
  );
}
