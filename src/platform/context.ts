import type { Settings } from "./settings.ts";

export interface Progress {
  label: string;
  /** Absent for a plain notice. */
  count?: { done: number; total: number; unit: "bytes" | "trials" | "items" };
  /** It says where a model runs, so a study that takes the model up later is told too. */
  lasting?: boolean;
  /** Of the whole study. It is shown in place of what the count alone would suggest. */
  secondsLeft?: number;
}

/** What slow work is handed: where things live, whom to tell, and when to stop. */
export interface Context {
  settings: Settings;
  report(progress: Progress): void;
  signal: AbortSignal;
}
