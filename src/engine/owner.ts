import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../platform/context.ts";
import { Interrupted } from "../platform/errors.ts";
import { takenKeys } from "../platform/keys.ts";
import { tryLock } from "../platform/lock.ts";
import { type Settings, serverOf } from "../platform/settings.ts";
import { dequeue, type Place, placeOf, places, requestStop } from "../store/queue.ts";
import { endingOf, stopped } from "./advance.ts";
import { afterDeath } from "./deaths.ts";
import type { Engine } from "./engine.ts";
import { canRun } from "./order.ts";
import { POLL_MS, Scheduler } from "./scheduler.ts";
import { announceService, serviceWillRun } from "./service.ts";
import { ownerLock } from "./status.ts";

export { POLL_MS };

/** `research __owner`: runs the queue, or stands by while another process does, until nothing is left for it. */
export async function serveQueue(ctx: Context, engine: Engine): Promise<void> {
  while (!ctx.signal.aborted && unserved(ctx.settings).length > 0) {
    const owned = await asOwner(ctx.settings.home, () => new Scheduler(ctx, engine, {}).run());
    if (!owned) await Bun.sleep(5 * POLL_MS);
  }
}

/** `research work`: runs the queue until it is told to stop. While idle it is not the owner, so that others can be. */
export async function serveForEver(ctx: Context, engine: Engine): Promise<void> {
  const { home } = ctx.settings;
  const service = await announceService(ctx.settings);
  ctx.report({ label: `Running the studies of ${home}, and waiting for more.` });
  try {
    while (!ctx.signal.aborted) {
      if (runnable(ctx.settings).length > 0)
        await asOwner(home, () => new Scheduler(ctx, engine, { service: true }).run());
      await Bun.sleep(3 * POLL_MS);
    }
  } finally {
    service.release();
  }
}

/** If the home has no owner, runs the queue until these studies have ended, and hands the rest to a process of its own. */
export async function ownUntil(ctx: Context, engine: Engine, own: string[]): Promise<void> {
  if (!unserved(ctx.settings).some(({ study }) => own.includes(study))) return;
  const owned = await asOwner(ctx.settings.home, () => new Scheduler(ctx, engine, { own }).run());
  if (owned) leaveToBackground(ctx.settings, engine);
}

export function leaveToBackground(settings: Settings, engine: Engine): void {
  if (unserved(settings).length > 0) spawnOwner(settings, engine);
}

function spawnOwner(settings: Settings, engine: Engine): void {
  const { home, cache, apiKey } = settings;
  const apiUrl = serverOf(settings);
  const [program = "", ...args] = engine.ownerCommand;
  const key = apiUrl && apiKey ? { RESEARCH_API_URL: apiUrl, RESEARCH_API_KEY: apiKey } : {};
  const env = { ...process.env, ...takenKeys, RESEARCH_HOME: home, RESEARCH_CACHE: cache, ...key };
  const log = openSync(join(home, "owner.log"), "a");
  spawn(program, args, { cwd: home, env, detached: true, stdio: ["ignore", log, log] }).unref();
  closeSync(log);
}

/** Returns once the study has left the queue and all of its trials have ended. */
export async function stopStudy(home: string, id: string, signal?: AbortSignal): Promise<void> {
  requestStop(home, id, stopped(endingOf(new Interrupted("Stopped before its turn came."), id)));
  while (placeOf(home, id)) {
    signal?.throwIfAborted();
    if (!(await recoverQueue(home))) await Bun.sleep(POLL_MS);
    else requestStop(home, id, stopped(endingOf(new Interrupted(), id)));
  }
}

/** If the home has no owner, clears up after the last one. */
export function recoverQueue(home: string): Promise<boolean> {
  return asOwner(home, async () => {});
}

async function asOwner(home: string, work: () => Promise<void>): Promise<boolean> {
  const lock = tryLock(ownerLock(home));
  if (!lock) return false;
  try {
    for (const place of places(home).filter(({ claimed }) => claimed)) {
      const ended = afterDeath(home, place);
      if (ended) dequeue(home, place.study, ended);
    }
    await work();
    return true;
  } finally {
    lock.release();
  }
}

function runnable(settings: Settings): Place[] {
  return places(settings.home).filter(({ order }) => canRun(settings, order));
}

/** Those that this process can run, and no service will. */
function unserved(settings: Settings): Place[] {
  return runnable(settings).filter(({ order }) => !serviceWillRun(settings.home, order));
}
