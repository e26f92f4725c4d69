/** What ends one process of a study. `after` counts records: steps, model calls and lines of the ledger. */
export type Trap =
  | { kind: "none" }
  /** SIGKILL from within, at the first of these boundaries that is reached. */
  | { kind: "boundary"; at: string[] }
  /** SIGKILL from outside. Its clock starts at a record that this process made, and so never in start-up. */
  | { kind: "moment"; after: number; delayMs: number }
  | { kind: "fill"; after: number; file: string; spareBytes: number };

/** What the uninterrupted run showed of the study's course. */
export interface Course {
  boundaries: string[];
  /** From each record to the next, or to the end. */
  gapsMs: number[];
}

/** Else most moments would fall into the few waits for Python to start. */
const HEAVIEST_GAP_MS = 150;

export function seeded(seed: string): () => number {
  let draws = 0;
  return () => new Bun.CryptoHasher("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
}

/** One item from each of `count` equal shares of the total weight, so that they cover the whole list. */
export function spread<T>(items: T[], count: number, random: () => number, weigh = (_: T) => 1): T[] {
  let total = 0;
  const ends = items.map((item) => {
    total += weigh(item);
    return total;
  });
  return Array.from({ length: count }, (_, share) => {
    const point = ((share + random()) / count) * total;
    return items[ends.findIndex((end) => end > point)] as T;
  });
}

export function moments({ gapsMs }: Course, count: number, random: () => number): Trap[] {
  const gaps = gapsMs.map((ms, index) => ({ ms, after: index + 1 }));
  return spread(gaps, count, random, ({ ms }) => Math.min(ms, HEAVIEST_GAP_MS)).map(({ ms, after }) => ({
    kind: "moment",
    after,
    delayMs: random() * ms,
  }));
}

/** The room that is left decides which write fails: a record, one of git's objects, the database or a trial's folder. */
export function fills({ gapsMs }: Course, count: number, random: () => number, file: string): Trap[] {
  return spread([...gapsMs.keys()], count, random).map((index) => ({
    kind: "fill",
    after: index + 1,
    file,
    spareBytes: 4096 * Math.floor(random() ** 2 * 16),
  }));
}
