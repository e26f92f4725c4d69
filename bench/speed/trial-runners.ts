import { join } from "node:path";
import { Outcome } from "../../src/evidence/trial.ts";
import type { Job } from "../../src/lab/executor.ts";
import { openExecutor } from "../../src/lab/local-executor.ts";
import { lastLines, linesOf } from "../../src/machine/command.ts";
import type { Layer } from "../../src/machine/layers.ts";
import { pythonArgv, pythonEnvironment } from "../../src/machine/python.ts";
import type { Context } from "../../src/platform/context.ts";
import { sideBySide } from "../../src/platform/side-by-side.ts";
import { WORKERS } from "./measure.ts";

/** From nothing running to nothing running. */
export type Runner = (jobs: Job[]) => Promise<Outcome[]>;

/** As a study runs them, each with a folder for checkpoints. */
export function inSandbox(ctx: Context): Runner {
  return async (jobs) => {
    const executor = await openExecutor(ctx);
    try {
      return await sideBySide(jobs, WORKERS, async (job, { index }) => {
        const checkpoints = join(ctx.settings.home, "checkpoints", String(index));
        return (await executor.run({ ...job, checkpoints }, ctx.signal)).outcome;
      });
    } finally {
      await executor.close();
    }
  };
}

export function processPerTrial(layer: Layer): Runner {
  return (jobs) =>
    sideBySide(jobs, WORKERS, async (job) => {
      await using python = new BarePython(layer, job);
      return await python.run(job);
    });
}

export function bareLoop(layer: Layer): Runner {
  return async (jobs) => {
    await using started = new AsyncDisposableStack();
    const pythons: BarePython[] = [];
    return await sideBySide(jobs, WORKERS, (job, { worker }) => {
      pythons[worker] ??= started.use(new BarePython(layer, job));
      return pythons[worker].run(job);
    });
  };
}

/** The interpreter, packages, bytecode and single thread that a trial has, with no sandbox. */
class BarePython {
  private readonly process: Bun.Subprocess<"pipe", "pipe", "pipe">;
  private readonly answers: AsyncGenerator<string, void>;
  private readonly complaint: Promise<string>;

  constructor({ python, folders, environment }: Layer, { protocol }: Job) {
    this.process = Bun.spawn(pythonArgv(python, join(import.meta.dir, "bare_trials.py")), {
      env: { ...pythonEnvironment(python, [...folders, ...protocol.folders]), ...environment },
      stdio: ["pipe", "pipe", "pipe"],
      // As our drivers are: on a busy machine, Linux shares the cores out by session.
      detached: true,
    });
    this.answers = linesOf(this.process.stdout);
    this.complaint = lastLines(this.process.stderr);
  }

  async run(job: Job): Promise<Outcome> {
    await this.process.stdin.write(`${JSON.stringify(job)}\n`);
    await this.process.stdin.flush();
    const answer = await this.answers.next();
    if (answer.done) throw new Error(`A bare trial failed: ${await this.complaint}`);
    return Outcome.parse(JSON.parse(answer.value));
  }

  /** It is not made to wait for the interpreter's own clearing up. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.process.kill("SIGKILL");
    await this.process.exited;
  }
}
