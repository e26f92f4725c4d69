import { Cores } from "../machine/arbiter/cores.ts";
import type { Gpu } from "../machine/gpus.ts";
import { Interrupted } from "../platform/errors.ts";
import type { Driver, Verb, View } from "./driver.ts";

/** Enough for arms with and without an overlay to take turns, and neither to start anew. */
const WARM_PER_SLOT = 2;

/** Lets `size` requests in at a time, in the order of arrival, and keeps drivers warm for them. */
export class DriverPool {
  private readonly slots = new Cores();
  /** The last one used comes first, so that serial work warms only one. */
  private idle: Driver[] = [];
  private readonly busy = new Set<Driver>();
  private mostAtOnce = 0;
  private readonly closing = new AbortController();

  constructor(
    private readonly size: number,
    private readonly start: (view: View, gpus: Gpu[]) => Driver,
  ) {}

  /** The work's signal is aborted too when the pool closes. */
  async inSlot<T>(caller: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const signal = AbortSignal.any([caller, this.closing.signal]);
    const slot = await this.slots.lease({ cores: this.size }, signal);
    try {
      return await work(signal);
    } finally {
      slot.release();
    }
  }

  /** From within a slot. With no view, any driver will do. */
  async ask(verb: Verb, argument: unknown, signal: AbortSignal, view?: View, gpus: Gpu[] = []): Promise<unknown> {
    signal.throwIfAborted();
    const warm = this.idle.find((one) => one.usable && (!view || serves(one, view, gpus)));
    // Trials are a study's peak of memory, and its earlier stages leave tens of megabytes of garbage.
    if (!warm && view) Bun.gc(true);
    const driver = warm ?? this.start(view ?? {}, gpus);
    this.busy.add(driver);
    this.mostAtOnce = Math.max(this.mostAtOnce, this.busy.size);
    const others = this.idle.filter((one) => one !== driver);
    const kept = others
      .filter((one) => one.usable && (warm || !serves(driver, one.view, one.gpus)))
      .slice(0, WARM_PER_SLOT * this.mostAtOnce - this.busy.size);
    this.idle = kept;
    try {
      await Promise.all(others.filter((one) => !kept.includes(one)).map((one) => one.close()));
      return await driver.ask(verb, argument, signal);
    } finally {
      this.busy.delete(driver);
      this.idle = [driver, ...this.idle];
    }
  }

  /** They stay on the list, as drivers that cannot be used, so that `close` waits for them too. */
  async rest(): Promise<void> {
    await Promise.all(this.idle.map((driver) => driver.close()));
  }

  async close(): Promise<void> {
    this.closing.abort(new Interrupted("The executor was closed."));
    await Promise.all([...this.idle, ...this.busy].map((driver) => driver.close()));
  }
}

/** A place for checkpoints that was not asked for is only an empty folder. */
function serves(
  driver: Driver,
  { overlay, weights, checkpoints = driver.view.checkpoints }: View,
  gpus: Gpu[],
): boolean {
  const held = driver.view;
  const sameGpus =
    driver.gpus.length === gpus.length && gpus.every((gpu) => driver.gpus.some(({ uuid }) => uuid === gpu.uuid));
  return sameGpus && held.overlay === overlay && held.weights === weights && held.checkpoints === checkpoints;
}
