import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Request } from "../inference/model.ts";
import { Failure } from "../platform/errors.ts";
import type { Settings } from "../platform/settings.ts";
import { formatBytes, formatDuration } from "../platform/units.ts";
import { workspaceOf } from "../store/studies.ts";

/** English has about four, and code and tables fewer. */
const CHARACTERS_PER_TOKEN = 3;
const MEASURE_EVERY_MS = 5000;
const CLOCK_MS = 200;

export interface Spending {
  id: string;
  tokens(): number;
  seconds(): number;
}

/** Stops a study at its budgets of tokens, time and disk. */
export class Budgets {
  private reserved = 0;
  private readonly timers: NodeJS.Timeout[] = [];

  constructor(
    private readonly settings: Settings,
    private readonly spent: Spending,
    private readonly stop: (cause: Failure) => void,
  ) {
    if (settings.studyHours) this.timers.push(setInterval(() => this.checkTime(), CLOCK_MS));
    if (settings.studyDiskMb) this.timers.push(setInterval(() => this.checkDisk(), MEASURE_EVERY_MS));
  }

  /** A call that might not fit is not sent. */
  async within<T>({ messages, maxTokens }: Request<unknown>, send: () => Promise<T>): Promise<T> {
    const { studyTokens = Number.POSITIVE_INFINITY } = this.settings;
    const characters = messages.reduce((sum, { content }) => sum + content.length, 0);
    const most = Math.ceil(characters / CHARACTERS_PER_TOKEN) + maxTokens;
    if (this.spent.tokens() + this.reserved + most > studyTokens) {
      const [used, budget] = [this.spent.tokens(), studyTokens].map((tokens) => tokens.toLocaleString("en-GB"));
      throw this.end(`It has used ${used} of its ${budget} tokens, and the next call might not fit.`, "tokens");
    }
    this.reserved += most;
    try {
      return await send();
    } finally {
      this.reserved -= most;
    }
  }

  async checkDisk(): Promise<void> {
    const { home, studyDiskMb } = this.settings;
    if (!studyDiskMb) return;
    const { id } = this.spent;
    const bytes = (await bytesIn(workspaceOf(home, id))) + (await bytesIn(join(home, "checkpoints", id)));
    const budget = studyDiskMb * 1e6;
    if (bytes > budget)
      this.end(`It fills ${formatBytes(bytes)}, and its budget is ${formatBytes(budget)}.`, "disk-mb");
  }

  close(): void {
    for (const timer of this.timers) clearInterval(timer);
  }

  private checkTime(): void {
    const budget = (this.settings.studyHours ?? 0) * 3600;
    if (this.spent.seconds() >= budget) this.end(`It has run for its budget of ${formatDuration(budget)}.`, "hours");
  }

  private end(cause: string, unit: "tokens" | "hours" | "disk-mb"): Failure {
    const failure = new Failure(
      cause,
      `To go on, run \`research resume ${this.spent.id}\` with a larger --study-${unit}.`,
    );
    this.stop(failure);
    return failure;
  }
}

/** Files come and go while it counts, and one that has gone takes no room. */
async function bytesIn(folder: string): Promise<number> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const sizes = entries.map((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return bytesIn(path);
    return entry.isFile()
      ? stat(path).then(
          ({ size }) => size,
          () => 0,
        )
      : 0;
  });
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
}
