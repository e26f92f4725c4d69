import type { ShownEvent } from "../../src/web/overview/events.ts";
import type { EventList } from "../../src/web/routes/study.tsx";
import { Badge, Pager, Time } from "../parts.tsx";
import { StudyPage, studyUrl } from "../study-frame.tsx";
import { countInWords } from "./progress.tsx";
import { Section } from "./section.tsx";

export function EventsPage({ study, events, paging }: EventList) {
  return (
    <StudyPage study={study} tab="" title="Events" live={paging.page === 1}>
      <div class="stack">
        <Section title="Events, newest first" more={[studyUrl(study.id), "Back to the overview"]}>
          <EventLines events={events} dated />
        </Section>
        <Pager {...paging} />
      </div>
    </StudyPage>
  );
}

export function EventLines({ events, dated }: { events: ShownEvent[]; dated?: boolean }) {
  if (events.length === 0)
    return <p class="muted">No events are stored for this study. Its commits keep its history.</p>;
  return (
    <ol class="ov-events">
      {events.map((event) => (
        <li>
          <small>
            {dated && <Time at={event.at} show="day" />} <Time at={event.at} show="clock" />
          </small>
          <span>
            <Told event={event} />
          </span>
        </li>
      ))}
    </ol>
  );
}

function Told({ event }: { event: ShownEvent }) {
  if (event.type === "progress")
    return <>{event.count ? `${event.label}: ${countInWords(event.count)}` : event.label}</>;
  return event.type === "step" ? (
    <>
      <span class="muted">{event.stage} · </span>
      {event.title}
    </>
  ) : (
    <>
      <Badge word={event.state} /> {event.ending?.cause}
    </>
  );
}
