import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Subprocess } from "bun";
import { lastLines, linesOf } from "../machine/command.ts";
import { type Gpu, gpuAccess } from "../machine/gpus.ts";
import type { Layer } from "../machine/layers.ts";
import { pythonArgv, pythonEnvironment } from "../machine/python.ts";
import { makeScratch, type SandboxKind, sandboxCommand } from "../machine/sandbox.ts";
import { weightsAccess } from "../machine/weights.ts";
import { assetPath } from "../platform/assets.ts";
import { Failure } from "../platform/errors.ts";
import type { Settings } from "../platform/settings.ts";

const GRACE_MS = 5000;

/** What every trial of an executor has. */
export interface Workplace {
  settings: Settings;
  kind: SandboxKind;
  layer: Layer;
  preload: string[];
  driverLayer?: Layer;
}

/** The folders that only some trials may see. A sandbox cannot change them once it has started. */
export interface View {
  overlay?: string;
  weights?: string;
  /** The folder that holds the jobs' checkpoint folders. */
  checkpoints?: string;
}

export type Verb = "run" | "inspect" | "script" | "split";

/** One process of runtime/driver.py, with the sandboxed processes below it. It takes one request at a time. */
export class Driver {
  private readonly scratch: string;
  private readonly desk: string | undefined;
  private readonly process: Subprocess<"pipe", "pipe", "pipe">;
  private readonly answers: AsyncGenerator<string, void>;
  private readonly complaint: Promise<string>;
  private ending: Promise<void> | undefined;

  constructor(
    { settings, kind, layer, preload, driverLayer }: Workplace,
    readonly view: View,
    readonly gpus: Gpu[],
  ) {
    const { python } = layer;
    const runtime = assetPath("src/lab/runtime");
    const confinement = assetPath("src/machine/runtime");
    const gpu = gpuAccess(gpus);
    const weights = weightsAccess(view.weights);
    const overlay = view.overlay ? [view.overlay] : [];
    if (view.checkpoints) {
      mkdirSync(view.checkpoints, { recursive: true });
      this.desk = mkdtempSync(join(view.checkpoints, ".in-use-"));
    }
    this.scratch = makeScratch();
    const sandbox = {
      kind,
      python,
      folders: [runtime, ...layer.folders],
      readable: [...layer.readable, ...gpu.readable, ...weights.readable, ...overlay],
      writable: this.desk ? [this.desk] : [],
      devices: gpu.devices,
      environment: { ...layer.environment, ...gpu.environment, ...weights.environment },
    };
    const parent = sandboxCommand(sandbox, join(runtime, "warm_parent.py"), this.scratch);
    const configuration = {
      parent: { ...parent, argv: [...parent.argv, ...preload] },
      seconds: settings.trialSeconds,
      memoryMb: settings.trialMemoryMb,
      scratch: this.scratch,
      desk: this.desk ?? null,
      overlay: view.overlay ?? null,
      device: gpus.length > 0 ? "cuda" : "cpu",
      hostPaths: [
        [this.scratch, confinement, weights.environment.RESEARCH_WEIGHTS ?? [], overlay],
        [sandbox.folders, sandbox.writable, python.standardLibrary],
      ].flat(2),
    };
    const importable = [confinement, ...new Set([...layer.folders, ...(driverLayer?.folders ?? [])])];
    // In its own session, Ctrl-C reaches it only as an abort. It stops when its input closes, as it does if we die.
    this.process = Bun.spawn(pythonArgv(python, join(runtime, "driver.py"), JSON.stringify(configuration)), {
      env: { ...pythonEnvironment(python, importable), ...driverLayer?.environment, ...sandbox.environment },
      stdio: ["pipe", "pipe", "pipe"],
      detached: true,
    });
    this.answers = linesOf(this.process.stdout);
    this.complaint = lastLines(this.process.stderr);
  }

  get usable(): boolean {
    if (this.desk && !existsSync(this.desk)) return false;
    return !this.ending && this.process.exitCode === null && this.process.signalCode === null;
  }

  async ask(verb: Verb, argument: unknown, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted();
    const stop = (): void => void this.close();
    signal.addEventListener("abort", stop);
    try {
      const [, answer] = await Promise.allSettled([this.send([verb, argument]), this.answers.next()]);
      if (answer.status === "fulfilled" && !answer.value.done && !signal.aborted) return JSON.parse(answer.value.value);
      await this.close();
      signal.throwIfAborted();
      throw new Failure(
        `The trial driver stopped: ${(await this.complaint) || `it was ended by ${this.process.signalCode}`}`,
        "No outcome was recorded for this trial. Run `research doctor`, then `research resume`.",
      );
    } finally {
      signal.removeEventListener("abort", stop);
    }
  }

  close(): Promise<void> {
    this.ending ??= this.end();
    return this.ending;
  }

  private async send(request: unknown): Promise<void> {
    await this.process.stdin.write(`${JSON.stringify(request)}\n`);
    await this.process.stdin.flush();
  }

  private async end(): Promise<void> {
    const force = setTimeout(() => this.process.kill("SIGKILL"), GRACE_MS);
    // Its stderr closes only when the warm parent, which shares it, has gone too.
    await Promise.allSettled([this.process.stdin.end(), this.process.exited, this.complaint]);
    clearTimeout(force);
    rmSync(this.scratch, { recursive: true, force: true });
  }
}
