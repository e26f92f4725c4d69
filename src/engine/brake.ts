const FREE_FAILURES = 2;
const FIRST_WAIT_MS = 10_000;
const LONGEST_WAIT_MS = 900_000;

/** Slows a batch whose studies fail one after another, so that a server that is away for a while does not cost them all. */
export class Brake {
  private readonly batches = new Map<string, { failures: number; until: number }>();

  /** Gives the seconds that the batch's next study must now wait. */
  record(batch: string, failed: boolean, now = Date.now()): number {
    const failures = failed ? (this.batches.get(batch)?.failures ?? 0) + 1 : 0;
    const wait = failures > FREE_FAILURES ? FIRST_WAIT_MS * 2 ** (failures - FREE_FAILURES - 1) : 0;
    const until = now + Math.min(wait, LONGEST_WAIT_MS);
    this.batches.set(batch, { failures, until });
    return (until - now) / 1000;
  }

  holds(batch: string | undefined, now = Date.now()): boolean {
    return batch !== undefined && (this.batches.get(batch)?.until ?? 0) > now;
  }
}
