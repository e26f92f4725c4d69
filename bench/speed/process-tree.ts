import { readdirSync, readFileSync } from "node:fs";

/** In MB of proportional set size, which shares each page out among the processes that map it. */
export interface Footprint {
  owner: number;
  /** The embedder and the typesetter. */
  workers: number;
  /** Drivers, sandboxes, warm parents and the trials themselves. */
  trials: number;
}

export function footprintOf(owner: number): Footprint {
  const footprint = { owner: pssMb(owner), workers: 0, trials: 0 };
  for (const child of childrenOf(owner)) {
    const kind = read(`/proc/${child}/cmdline`).includes("__worker") ? "workers" : "trials";
    // Listed before any is read: a page would count more than once if a process forked in between.
    for (const pid of withDescendants(child)) footprint[kind] += pssMb(pid);
  }
  return footprint;
}

function withDescendants(pid: number): number[] {
  return [pid, ...childrenOf(pid).flatMap(withDescendants)];
}

function childrenOf(pid: number): number[] {
  const threads = unlessGone(() => readdirSync(`/proc/${pid}/task`), []);
  return threads.flatMap((thread) => read(`/proc/${pid}/task/${thread}/children`).match(/\d+/g)?.map(Number) ?? []);
}

function pssMb(pid: number): number {
  return (Number(/^Pss:\s+(\d+) kB/m.exec(read(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0) * 1024) / 1e6;
}

function read(path: string): string {
  return unlessGone(() => readFileSync(path, "utf8"), "");
}

function unlessGone<T>(look: () => T, gone: T): T {
  try {
    return look();
  } catch (error) {
    if (["ENOENT", "ESRCH"].includes((error as NodeJS.ErrnoException).code ?? "")) return gone;
    throw error;
  }
}
