/** Calls for the model in memory go ahead of those that would unload it, but only so many. */
const OVERTAKES = 8;

interface Waiter<Key> {
  key: Key;
  admit(): void;
}

/** Lets in any number of callers with one key at a time. `change` runs between two keys, with nobody inside. */
export class Turns<Key> {
  private current: Key | undefined;
  private changed: Promise<void> = Promise.resolve();
  private inside = 0;
  private overtakes = 0;
  private waiting: Waiter<Key>[] = [];

  constructor(private readonly change: (from: Key) => Promise<void>) {}

  async take<T>(key: Key, work: () => Promise<T>): Promise<T> {
    await new Promise<void>((admit) => {
      this.waiting.push({ key, admit });
      this.admit();
    });
    try {
      await this.changed;
      return await work();
    } finally {
      this.inside--;
      this.admit();
    }
  }

  private admit(): void {
    const rival = this.waiting.find(({ key }) => key !== this.current);
    const yields = rival && (this.overtakes >= OVERTAKES || !this.waiting.some(({ key }) => key === this.current));
    if (yields) {
      if (this.inside > 0) return;
      if (this.current !== undefined) this.changed = this.change(this.current);
      this.current = rival.key;
      this.overtakes = 0;
    }
    const admitted = this.waiting.filter(({ key }) => key === this.current);
    this.waiting = this.waiting.filter(({ key }) => key !== this.current);
    if (rival && !yields) this.overtakes += admitted.length;
    this.inside += admitted.length;
    for (const waiter of admitted) waiter.admit();
  }
}
