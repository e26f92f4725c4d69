export interface Waiter<Wish, Grant> {
  wish: Wish;
  since: number;
  /** Takes it out of the line. */
  grant(granted: Grant): void;
  refuse(reason: unknown): void;
}

/** Those who wait for something, in their order of arrival. An abort takes one out, and throws its reason. */
export class Line<Wish, Grant> {
  private readonly waiters = new Set<Waiter<Wish, Grant>>();

  constructor(private readonly changed: () => void) {}

  get all(): Waiter<Wish, Grant>[] {
    return [...this.waiters];
  }

  async join(wish: Wish, signal: AbortSignal): Promise<Grant> {
    signal.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<Grant>();
    const leaving =
      <T>(then: (value: T) => void) =>
      (value: T): void => {
        this.waiters.delete(waiter);
        signal.removeEventListener("abort", abort);
        then(value);
      };
    const waiter = { wish, since: performance.now(), grant: leaving(resolve), refuse: leaving(reject) };
    const abort = (): void => {
      waiter.refuse(signal.reason);
      this.changed();
    };
    signal.addEventListener("abort", abort);
    this.waiters.add(waiter);
    this.changed();
    return promise;
  }
}
