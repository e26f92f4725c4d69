import { STAGES } from "../evidence/finding.ts";
import type { Context, Progress } from "../platform/context.ts";
import { allEventsAfter, type Ended, lastNumber, type StudyEvent } from "../store/events.ts";

/** An event as a line of progress. */
export function progressOf(event: Exclude<StudyEvent, Ended>): Progress {
  const { secondsLeft } = event;
  if (event.type === "progress") return { label: event.label, count: event.count, secondsLeft };
  const stage = `stage ${STAGES.indexOf(event.stage) + 1} of ${STAGES.length}, ${event.stage}`;
  return { label: `[${stage}] ${event.title}`, secondsLeft };
}

/** Reports the new events of some studies. Those of several are told apart by a number, such as "2/5". */
export class Feed {
  private seen: number;
  private readonly ends = new Map<string, Ended>();

  constructor(
    private readonly ctx: Context,
    private readonly ids: string[],
  ) {
    this.seen = lastNumber(ctx.settings.home);
  }

  takeEnd(id: string): Ended | undefined {
    this.drain();
    const ended = this.ends.get(id);
    this.ends.delete(id);
    return ended;
  }

  drain(): void {
    const { home } = this.ctx.settings;
    // A database that was made afresh numbers its events afresh.
    if (lastNumber(home) < this.seen) this.seen = 0;
    for (const { number, study, event } of allEventsAfter(home, this.seen)) {
      this.seen = number;
      if (!this.ids.includes(study)) continue;
      if (event.type === "ended") this.ends.set(study, event);
      if (this.ids.length > 1) {
        const progress = event.type === "ended" ? { label: `${study} is ${event.state}.` } : progressOf(event);
        this.ctx.report({ ...progress, label: `${this.ids.indexOf(study) + 1}/${this.ids.length} ${progress.label}` });
      } else if (event.type !== "ended") this.ctx.report(progressOf(event));
    }
  }
}
