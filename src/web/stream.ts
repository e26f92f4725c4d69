import { lstatSync } from "node:fs";
import { join } from "node:path";
import { streamSSE } from "hono/streaming";
import { EDITABLE } from "../engine/gates.ts";
import { ownerAlive } from "../engine/status.ts";
import { FILES } from "../stages/artifacts.ts";
import { allEventsAfter, eventsAfter, lastNumber } from "../store/events.ts";
import { places } from "../store/queue.ts";
import { RECORD_FILE, workspaceOf } from "../store/studies.ts";
import { visitor } from "./guards/session.ts";
import type { Lab, Visit } from "./lab.ts";
import { replyOf } from "./overview/reply.ts";
import type { App } from "./pages.tsx";
import { openStudy } from "./workspace.ts";

const TICK_MS = 250;
const KEEP_ALIVE_TICKS = 40;
/** A running study's reply is looked at more often than the rest. */
const GLANCES_PER_TICK = 3;
/** Its time left goes down during a long trial too. */
const CLOCK_MS = 10_000;

/**
 * `/events[?study=ID][&after=N]`. Each stored event is sent as `study`, with its number as the id, so a reconnect loses none.
 * `changed` says that a page may be out of date. It is sent on every connection, since pages are drawn from the home alone.
 * `reply`, for one study, holds all that its model has written in the current call, or else in the last.
 */
export function eventRoutes(app: App): void {
  app.get("/events", stream);
  app.get("/api/events", stream);
}

function stream(c: Visit): Response {
  const { lab } = c.var;
  const { home } = lab.settings;
  const open = c.req.query("study") ? openStudy(home, c.req.query("study")) : undefined;
  const study = open?.record.id;
  const asked = c.req.header("last-event-id") ?? c.req.query("after") ?? "";
  let seen = /^\d+$/.test(asked) ? Number(asked) : lastNumber(home);
  return streamSSE(c, async (out) => {
    let shown: string | undefined;
    let replied = "null";
    for (let tick = 0; !out.aborted && !lab.signal.aborted && visitor(c); tick++) {
      // A database that was made afresh numbers its events afresh.
      if (lastNumber(home) < seen) seen = 0;
      for (const { number, study: of, at, event } of study
        ? eventsAfter(home, study, seen)
        : allEventsAfter(home, seen)) {
        seen = number;
        await out.writeSSE({
          event: "study",
          id: String(number),
          data: JSON.stringify({ number, study: of, at, ...event }),
        });
      }
      const { mark, running } = markOf(lab, study);
      const now = `${seen} ${mark}`;
      if (now !== shown) await out.writeSSE({ event: "changed", id: String(seen), data: "" });
      else if (tick % KEEP_ALIVE_TICKS === 0) await out.write(":\n\n");
      shown = now;
      const glances = open && running ? GLANCES_PER_TICK : 1;
      for (let glance = 0; glance < glances; glance++) {
        const reply = JSON.stringify(open ? replyOf(home, open, running) : null);
        if (reply !== replied) await out.writeSSE({ event: "reply", data: reply });
        replied = reply;
        await out.sleep(TICK_MS / glances);
      }
    }
  });
}

/** Changes with whatever has no event of its own. */
function markOf({ settings: { home }, tasks }: Lab, study: string | undefined): { mark: string; running: boolean } {
  const all = places(home);
  const queue = all.filter((place) => !study || place.study === study);
  const watched = study
    ? [RECORD_FILE, FILES.ledger, "manifest.json", ...Object.values(EDITABLE)].map((file) => join(study, file))
    : [""];
  const times = watched.map((file) => lstatSync(workspaceOf(home, file), { throwIfNoEntry: false })?.ctimeMs);
  const owned = queue.some(({ claimed }) => claimed) && ownerAlive(home);
  const mark = JSON.stringify([
    all.findIndex((place) => place.study === study),
    queue.map((place) => [place.study, place.claimed, place.stopping]),
    owned,
    times,
    tasks.version,
    study && owned && Math.floor(Date.now() / CLOCK_MS),
  ]);
  return { mark, running: owned };
}
