import type { Context } from "../platform/context.ts";
import type { Ended } from "../store/events.ts";
import { enqueue, type Order, places } from "../store/queue.ts";
import { Alarm } from "./alarm.ts";
import type { Engine } from "./engine.ts";
import { Feed } from "./events.ts";
import { leaveToBackground, ownUntil, POLL_MS, recoverQueue, stopStudy } from "./owner.ts";

/** A study, and how to run it. */
export interface Ticket {
  id: string;
  order: Order;
}

/** Queues the studies in order, and leaves them to a process in the background. */
export async function detachAll(ctx: Context, engine: Engine, tickets: Ticket[]): Promise<void> {
  await recoverQueue(ctx.settings.home);
  for (const { id, order } of tickets) enqueue(ctx.settings.home, id, order);
  leaveToBackground(ctx.settings, engine);
}

export function detach(ctx: Context, engine: Engine, id: string, order: Order): Promise<void> {
  return detachAll(ctx, engine, [{ id, order }]);
}

/**
 * Queues the studies in order, and reports their events until each has ended, however the others do.
 * Runs the queue whenever nobody else does. An abort stops them all.
 */
export async function attendAll(ctx: Context, engine: Engine, tickets: Ticket[]): Promise<Ended[]> {
  const { home } = ctx.settings;
  await recoverQueue(home);
  const ids = tickets.map(({ id }) => id);
  const feed = new Feed(ctx, ids);
  const ahead = places(home).filter(({ study }) => !ids.includes(study)).length;
  for (const { id, order } of tickets) enqueue(home, id, order);
  if (ahead > 0) ctx.report({ label: `${ahead === 1 ? "1 study is" : `${ahead} studies are`} ahead in the queue.` });

  const ends = new Map<string, Ended>();
  for (;;) {
    const open = tickets.filter(({ id }) => !ends.has(id));
    await reporting(
      feed,
      drive(
        ctx,
        engine,
        open.map(({ id }) => id),
      ),
    );
    const queued = new Set(places(home).map(({ study }) => study));
    for (const { id, order } of open.filter(({ id }) => !queued.has(id))) {
      const ended = feed.takeEnd(id);
      if (ended && (!ended.orphaned || ctx.signal.aborted)) {
        ends.set(id, ended);
        continue;
      }
      // With no event to say why it left the queue, the database was replaced.
      if (ended) ctx.report({ label: `The process that ran ${id} died. Taking it up again.` });
      enqueue(home, id, order);
    }
    if (ends.size === ids.length) return ids.flatMap((id) => ends.get(id) ?? []);
    await Bun.sleep(POLL_MS);
  }
}

export async function attend(ctx: Context, engine: Engine, id: string, order: Order): Promise<Ended> {
  const [ended] = await attendAll(ctx, engine, [{ id, order }]);
  return ended as Ended;
}

async function drive(ctx: Context, engine: Engine, ids: string[]): Promise<void> {
  let stopping: Promise<unknown> | undefined;
  // At once, and not when the running studies have ended, or the rest would be handed to a background process.
  const stop = () => {
    stopping = Promise.allSettled(ids.map((id) => stopStudy(ctx.settings.home, id)));
  };
  ctx.signal.addEventListener("abort", stop);
  try {
    if (ctx.signal.aborted) stop();
    else await ownUntil(ctx, engine, ids);
  } finally {
    ctx.signal.removeEventListener("abort", stop);
    await stopping;
  }
}

/** Reports until `work` is done, and waits for it even if reporting fails, so that no trial is left running. */
async function reporting(feed: Feed, work: Promise<void>): Promise<void> {
  let working = true;
  const alarm = new Alarm();
  void Promise.allSettled([work]).then(() => {
    working = false;
    alarm.ring();
  });
  try {
    while (working) {
      await alarm.sleep(POLL_MS);
      feed.drain();
    }
  } finally {
    await work;
  }
}
