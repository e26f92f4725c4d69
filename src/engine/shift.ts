import { type Failure, HandedOver } from "../platform/errors.ts";
import type { Shelf } from "./shelf.ts";

/** What ties a running study to its owner: the shared models, and the ways to end it. */
export class Shift {
  private readonly stopping = new AbortController();
  private busy = 0;
  private handing = false;

  constructor(readonly shelf: Shelf) {}

  get signal(): AbortSignal {
    return this.stopping.signal;
  }

  stop(cause: Failure): void {
    this.stopping.abort(cause);
  }

  /** Stops the study as soon as no model call or trial of it would be lost. */
  handOver(): void {
    this.handing = true;
    if (this.busy === 0) this.stop(new HandedOver());
  }

  /** A model call or a trial. None begins once the study is being handed over. */
  async work<T>(task: () => Promise<T>, signal: AbortSignal): Promise<T> {
    if (this.handing && !signal.aborted) await new Promise((wake) => signal.addEventListener("abort", wake));
    signal.throwIfAborted();
    this.busy++;
    try {
      return await task();
    } finally {
      this.busy--;
      if (this.handing) setImmediate(() => this.handOver());
    }
  }
}
