import { EventsPage } from "../../../views/overview/events.tsx";
import { OverviewPage } from "../../../views/overview/overview.tsx";
import { studyUrl } from "../../../views/study-frame.tsx";
import { countEvents } from "../../store/events.ts";
import { runCommand } from "../commands.ts";
import type { Visit } from "../lab.ts";
import { eventsOf, type ShownEvent } from "../overview/events.ts";
import { findOpenQuestions } from "../overview/open-questions.ts";
import { overviewOf } from "../overview/overview.ts";
import { type App, action, numberIn, type Paging, page } from "../pages.tsx";
import { type Summary, summaryOf } from "../summaries.ts";
import { studyIn } from "../workspace.ts";
import { gateRoutes } from "./gate.tsx";

const EVENTS_PER_PAGE = 100;

export interface EventList {
  study: Summary;
  /** Newest first. */
  events: ShownEvent[];
  paging: Paging;
}

export function studyRoutes(app: App): void {
  const overview = (c: Visit) => overviewOf(c.var.lab.settings.home, studyIn(c));
  page(app, "/studies/:id", overview, (data) => <OverviewPage {...data} />);
  page(app, "/studies/:id/events", eventList, (list) => <EventsPage {...list} />);

  action(app, "/studies/:id/stop", async (c) => {
    const { id } = studyIn(c).record;
    return { url: studyUrl(id), value: await runCommand(c.var.lab, { name: ["stop"], operands: [id] }) };
  });
  action(app, "/studies/:id/resume", (c) => {
    const { id, topic } = studyIn(c).record;
    const command = { name: ["resume"], flags: { detach: true }, operands: [id] };
    return c.var.lab.tasks.start(`Resuming “${topic}”`, studyUrl(id), async (progress) => ({
      url: studyUrl(id),
      value: await runCommand(c.var.lab, command, progress),
    }));
  });
  action(app, "/studies/:id/open-questions", async (c) => {
    const study = studyIn(c);
    const value = await findOpenQuestions(c.var.lab, study);
    if (c.req.header("hx-request")) return c.body(null, 204, { "HX-Trigger": "changed" });
    return { url: studyUrl(study.record.id), value };
  });
  gateRoutes(app);
}

function eventList(c: Visit): EventList {
  const { home } = c.var.lab.settings;
  const { record } = studyIn(c);
  const total = countEvents(home, record.id);
  const pages = Math.max(1, Math.ceil(total / EVENTS_PER_PAGE));
  const number = numberIn(c, "page", 1, pages);
  return {
    study: summaryOf(home, record),
    events: eventsOf(home, record.id, EVENTS_PER_PAGE, (number - 1) * EVENTS_PER_PAGE),
    paging: { page: number, pages, total },
  };
}
