import type { Context } from "../platform/context.ts";
import { HandedOver, Interrupted } from "../platform/errors.ts";
import { lockedOffline } from "../platform/policy.ts";
import { explain } from "../platform/system-errors.ts";
import { formatDuration } from "../platform/units.ts";
import { addEvent, type Ended } from "../store/events.ts";
import { claim, dequeue, enqueue, type Place, placeOf, places, unclaim } from "../store/queue.ts";
import { isLate, mayJoin, outOfTime, withShare } from "./admission.ts";
import { advance, stopOutside } from "./advance.ts";
import { Alarm } from "./alarm.ts";
import { Brake } from "./brake.ts";
import { keepDigest } from "./digest.ts";
import type { Engine } from "./engine.ts";
import { canRun, settingsFor } from "./order.ts";
import { Shelf } from "./shelf.ts";
import { Shift } from "./shift.ts";

export const POLL_MS = 100;
/** How long a command whose own studies have ended waits for others' trials and model calls. */
const HANDOVER_MS = 10_000;

/** On whose behalf the queue is run: a command's own studies, a service, or, with neither, nobody's in particular. */
export interface Duty {
  own?: string[];
  service?: boolean;
}

interface Running {
  place: Place;
  shift: Shift;
  done: Promise<void>;
}

/** Runs the queue, several studies at a time. Only the owner may. */
export class Scheduler {
  private readonly running = new Map<string, Running>();
  private readonly brake = new Brake();
  private readonly alarm = new Alarm();
  private readonly shelf: Shelf;
  private fault: { error: unknown } | undefined;
  private digests: Promise<void> = Promise.resolve();
  private readonly home: string;

  constructor(
    private readonly ctx: Context,
    private readonly engine: Engine,
    private readonly duty: Duty,
  ) {
    this.shelf = new Shelf(engine);
    this.home = ctx.settings.home;
  }

  /** Returns when nothing is left to run, when the command's own studies have ended, or after an abort. */
  async run(): Promise<void> {
    const interrupt = () => {
      for (const { place, shift } of this.running.values())
        shift.stop(this.staysQueued(place) ? new HandedOver() : this.ctx.signal.reason);
    };
    this.ctx.signal.addEventListener("abort", interrupt);
    try {
      while (!this.ctx.signal.aborted && this.tick()) await this.pause();
      if (!this.ctx.signal.aborted) await this.handOver();
    } catch (error) {
      for (const { shift } of this.running.values()) shift.stop(explain(error));
      throw error;
    } finally {
      await Promise.all([...this.running.values()].map(({ done }) => done));
      this.ctx.signal.removeEventListener("abort", interrupt);
      await Promise.all([this.shelf.close(), this.digests]);
    }
  }

  /** False when its duty is done. */
  private tick(): boolean {
    for (const running of this.running.values()) this.watch(running);
    const queue = places(this.home);
    const { own } = this.duty;
    if (own && !queue.some(({ study }) => own.includes(study))) return false;
    const line = queue.filter(({ study, order }) => !this.running.has(study) && canRun(this.ctx.settings, order));
    for (const place of line.filter(({ order }) => isLate(order))) {
      if (claim(this.home, place.study))
        this.leave(place, stopOutside(this.home, place.study, outOfTime(place.study, false)));
    }
    for (const next of line.filter(({ order }) => !isLate(order) && !this.brake.holds(order.batch))) {
      const beside = [...this.running.values()].map(({ place }) => place);
      if (!mayJoin(this.home, next, beside)) break;
      const place = claim(this.home, next.study, this.duty.service ? { deaths: 0, ...next.order } : undefined);
      if (place) this.start(place, queue);
    }
    return line.length > 0 || this.running.size > 0;
  }

  private watch({ place: { study, order }, shift }: Running): void {
    const place = placeOf(this.home, study);
    if (place?.stopping) shift.stop(new Interrupted("Stopped on request."));
    if (isLate(order)) shift.stop(outOfTime(study, true));
    if (place?.claimed) return;
    // The database was deleted, and the queue with it.
    enqueue(this.home, study, order);
    claim(this.home, study);
  }

  private start(place: Place, queue: Place[]): void {
    const { study } = place;
    const shift = new Shift(this.shelf);
    const work = async () => {
      const order = withShare(this.home, place, queue);
      const settings = settingsFor(this.ctx.settings, order);
      return advance({ ...settings, offline: settings.offline || lockedOffline() }, shift, this.engine, study, order);
    };
    const done = work()
      .catch((error) => stopOutside(this.home, study, error))
      .then((ended) => {
        this.running.delete(study);
        this.settle(place, shift, ended);
        // Code that Bun has compiled piles up by some megabytes a study, and no collection frees it.
        if (this.duty.service || place.order.batch) Bun.shrink();
      })
      .catch((error) => {
        this.fault = { error };
      })
      .finally(() => this.alarm.ring());
    this.running.set(study, { place, shift, done });
  }

  private settle(place: Place, { signal }: Shift, ended: Ended): void {
    const { study, order } = place;
    if (signal.reason instanceof HandedOver && ended.state === "stopped" && !placeOf(this.home, study)?.stopping) {
      unclaim(this.home, study);
      return;
    }
    this.leave(place, ended);
    if (!order.batch || signal.aborted) return;
    const seconds = this.brake.record(order.batch, ended.state === "stopped");
    const next = places(this.home).find((other) => other.order.batch === order.batch && !other.claimed);
    if (!next || seconds === 0) return;
    const label = `The studies before this one failed one after another, so it waits for ${formatDuration(seconds)}.`;
    addEvent(this.home, next.study, { type: "progress", label });
  }

  private leave({ study, order }: Place, ended: Ended): void {
    dequeue(this.home, study, ended);
    const { batch } = order;
    if (!batch || places(this.home).some((other) => other.order.batch === batch)) return;
    this.digests = this.digests.then(() => keepDigest(this.ctx, batch));
  }

  private async handOver(): Promise<void> {
    if (this.running.size === 0) return;
    this.ctx.report({ label: "Handing the other studies to a process in the background." });
    for (const { shift } of this.running.values()) shift.handOver();
    const giveUpAt = Date.now() + HANDOVER_MS;
    while (this.running.size > 0) {
      for (const running of this.running.values()) {
        this.watch(running);
        if (Date.now() > giveUpAt) running.shift.stop(new HandedOver());
      }
      await this.pause();
    }
  }

  /** Ctrl-C was meant for a command's own studies, and stopping a service for none. */
  private staysQueued({ study }: Place): boolean {
    return this.duty.service === true || (this.duty.own !== undefined && !this.duty.own.includes(study));
  }

  private async pause(): Promise<void> {
    await this.alarm.sleep(POLL_MS);
    if (this.fault) throw this.fault.error;
  }
}
