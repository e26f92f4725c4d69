import { randomUUID } from "node:crypto";
import { explain } from "../platform/system-errors.ts";
import { Refusal } from "./refusal.ts";

const AT_ONCE = 8;
const REMEMBERED = 100;
const LINES = 200;

/** Slow work that a visitor asked for, such as starting a study whose model must first be downloaded. */
export interface Task {
  id: string;
  title: string;
  state: "running" | "done" | "failed";
  /** The latest lines of its progress. */
  lines: string[];
  /** The page that it was asked for on, with what was typed. */
  back: string;
  outcome?: TaskOutcome;
  failure?: { error: string; remedy: string };
}

/** With `summary`, its page says that and links to `url`. Without, it goes straight there. */
export interface TaskOutcome {
  url: string;
  summary?: string[];
  /** What the command printed. */
  value?: unknown;
}

export type Work = (progress: { signal: AbortSignal; onLine(line: string): void }) => Promise<TaskOutcome>;

/** They last as long as the server. What they made lasts in the home. */
export class Tasks {
  /** Counts every change to any task. */
  version = 0;
  private readonly entries = new Map<string, { task: Task; stopping: AbortController; ended: Promise<void> }>();

  constructor(private readonly signal: AbortSignal) {}

  start(title: string, back: string, work: Work): Task {
    if (this.running().length >= AT_ONCE)
      throw new Refusal(429, `${AT_ONCE} tasks are running already.`, "Try again when one has ended.");
    const task: Task = { id: randomUUID(), title, back, state: "running", lines: [] };
    const stopping = new AbortController();
    const change = (changes: Partial<Task>) => {
      Object.assign(task, changes);
      this.version++;
    };
    const onLine = (line: string) => change({ lines: [...task.lines.slice(1 - LINES), line] });
    const ended = work({ signal: AbortSignal.any([this.signal, stopping.signal]), onLine }).then(
      (outcome) => change({ state: "done", outcome }),
      (cause) => {
        const { message: error, remedy } = explain(cause);
        change({ state: "failed", failure: stopping.signal.aborted ? CANCELLED : { error, remedy } });
      },
    );
    this.entries.set(task.id, { task, stopping, ended });
    const over = [...this.entries.values()].filter((entry) => entry.task.state !== "running");
    for (const { task: old } of over.slice(0, -REMEMBERED)) this.entries.delete(old.id);
    change({});
    return task;
  }

  find(id: string): Task | undefined {
    return this.entries.get(id)?.task;
  }

  running(): Task[] {
    return [...this.entries.values()].map(({ task }) => task).filter(({ state }) => state === "running");
  }

  async cancel(id: string): Promise<void> {
    this.entries.get(id)?.stopping.abort();
    await this.entries.get(id)?.ended;
  }

  async settled(): Promise<void> {
    await Promise.all([...this.entries.values()].map(({ ended }) => ended));
  }
}

const CANCELLED = { error: "It was cancelled.", remedy: "What it had downloaded is kept." };
