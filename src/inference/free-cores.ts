import { cpus } from "node:os";

const WINDOW_MS = 500;
const GLANCE_MS = 60;

/**
 * How many cores other programs leave free. llama.cpp's threads spin while they wait for each other, so one thread
 * too many makes it ten times slower, where one too few costs little.
 */
export class FreeCores {
  private last = sample();
  private measured = false;

  constructor(readonly most: number) {}

  /** A fresh look, after a time in which this process was idle. */
  async glance(): Promise<number> {
    this.last = sample();
    await Bun.sleep(GLANCE_MS);
    return this.measure();
  }

  /** A fresh look, unless the last figure is recent enough to stand. */
  async afterPause(): Promise<number | undefined> {
    return this.measured && performance.now() - this.last.at < WINDOW_MS ? undefined : this.glance();
  }

  /** Undefined until enough time has passed since the last figure. */
  update(): number | undefined {
    return performance.now() - this.last.at >= WINDOW_MS ? this.measure() : undefined;
  }

  private measure(): number {
    const [before, now] = [this.last, sample()];
    this.last = now;
    this.measured = true;
    const free = (now.idleMs - before.idleMs + now.ownMs - before.ownMs) / (now.at - before.at);
    // Some container runtimes count no time at all.
    return now.countsTime ? Math.max(1, Math.min(this.most, Math.floor(free + 0.3))) : this.most;
  }
}

function sample() {
  const idleMs = cpus().reduce((sum, { times }) => sum + times.idle, 0);
  const { user, system } = process.cpuUsage();
  return { at: performance.now(), idleMs, ownMs: (user + system) / 1000, countsTime: idleMs > 0 };
}
