import type { Params, Space } from "../evidence/part.ts";
import type { Outcome, Phase } from "../evidence/trial.ts";
import type { Installed, Overlay } from "../machine/overlays.ts";

export type { Overlay };

/** The protocol, the data and the condition that a trial runs under. */
export interface Setting {
  protocol: { name: string; folders: string[] };
  dataset: { path: string; hash: string };
  /** Null at the level "none" of a study without a condition. */
  condition: { name: string; level: string; value: number } | null;
}

/** One trial, as plain data. */
export interface Job extends Setting {
  /** The method file's text. */
  source: string;
  params: Params;
  seed: number;
  phase: Phase;
  /** The most rows that the method may learn from, before the condition takes its share. */
  maxRows: number;
  metrics: string[];
  /** Packages that this method may import beside the layer. */
  overlay?: Overlay;
  /** The unix socket of this trial's model proxy, which the method reaches as `OPENAI_BASE_URL`, and the subject's name there. */
  proxy?: { socket: string; model: string };
  /** The subject's weights: a Hugging Face folder that the method may read. */
  weights?: { name: string; path: string };
  /**
   * A folder of this job's own, which outlives an interrupted trial and is removed once there is an outcome.
   * Keep all jobs' folders side by side: each further parent folder costs the start of a sandbox.
   */
  checkpoints?: string;
  /** Whose trial it is, for leases and queues. It has no bearing on the outcome. */
  tag?: { study: string; item: string };
}

export interface Split {
  developmentRows: number;
  sealedRows: number;
  sealedHash: string;
  /** The share of sealed items with a near copy among the others, if it was asked for and the protocol can tell. */
  overlap?: number;
  /** Why this data set cannot be studied in this setting, such as too few rows of the rare class. */
  unfit: string | null;
}

export interface Environment {
  layer: string;
  hash: string;
  sandbox: "bubblewrap" | "landlock" | "none";
  /** Versions by name, "python" among them. */
  packages: Record<string, string>;
  /** Those of a layer that only the driver has. */
  driverPackages?: Record<string, string>;
  /** The language model under study, if the protocol has one. `hash` above covers it. */
  subject?: string;
  /** The GPUs that trials run on, by name. `hash` covers it. */
  device?: string;
}

/** Text files by relative path, and the one among them to run. */
export interface Script {
  files: Record<string, string>;
  entry: string;
  overlay?: Overlay;
}

export interface Executor {
  readonly environment: Environment;
  /** How many jobs it runs at once. More may be submitted, and wait their turn. */
  readonly slots: number;
  /** A method's fault is a failed outcome. The harness's own fault, or an abort, throws. `log` is what it printed. */
  run(job: Job, signal: AbortSignal): Promise<{ outcome: Outcome; log: string }>;
  /** Imports a method in the sandbox, and reads its `SPACE` (empty if it declares none). */
  inspect(
    source: string,
    signal: AbortSignal,
    overlay?: Overlay,
  ): Promise<{ ok: true; space: Space } | { ok: false; problem: string }>;
  /** Runs Python in the sandbox under a trial's limits, with no data. `log` ends with the cause of a failure. */
  script(script: Script, signal: AbortSignal): Promise<{ ok: boolean; log: string }>;
  /** An overlay with these packages, such as "einops" or "xgboost>=2", and all that `over` holds. */
  install(requirements: string[], signal: AbortSignal, over?: Overlay): Promise<Installed>;
  split(setting: Setting & { overlap?: boolean }, signal: AbortSignal): Promise<Split>;
  /** Gives back the memory of the processes that it keeps warm. They start again with the next job. */
  rest?(): Promise<void>;
  /** Ends every process that it started. */
  close(): Promise<void>;
}
