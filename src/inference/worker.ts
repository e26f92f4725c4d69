import type { Subprocess } from "bun";
import { messageOf } from "../platform/errors.ts";
import { selfCommand } from "../platform/self.ts";

/** Passes on the text of a call that is under way. It is made only if somebody is waiting for it. */
export type Tell = (soFar: () => string) => void;

/** What a worker offers: functions from one serialisable value to another. */
type Calls = Record<string, (input: never, tell: Tell) => Promise<unknown>>;
type Outcome = { value: unknown } | { error: string };

const STDERR_KEPT = 600;
const TELL_EVERY_MS = 80;

/** The worker's process ended during a call, or the call threw there. */
export class WorkerFault extends Error {}

/** Native code in a process of its own, so that a crash there loses nothing here. One call at a time. */
export class WorkerProcess<C extends Calls> {
  private readonly child: Subprocess<"ignore", "ignore", "pipe">;
  private readonly ended: Promise<Outcome>;
  private deliver: (outcome: Outcome) => void = () => {};
  private onText: ((soFar: string) => void) | undefined;

  constructor(name: "llama" | "embed" | "onnx" | "press", env: Record<string, string>) {
    this.child = Bun.spawn(selfCommand(["__worker", name]), {
      env: { ...process.env, HF_TOKEN: undefined, ...env },
      stdio: ["ignore", "ignore", "pipe"],
      // In a session of its own, the terminal's Ctrl-C does not reach it.
      detached: true,
      ipc: (message: Outcome | { soFar: string }) =>
        "soFar" in message ? this.onText?.(message.soFar) : this.deliver(message),
    });
    this.ended = this.explainEnd();
  }

  get exited(): Promise<unknown> {
    return this.child.exited;
  }

  /** Native work cannot be cut short, so an abort ends the process. */
  async call<K extends keyof C>(
    name: K,
    input: Parameters<C[K]>[0],
    signal: AbortSignal,
    onText?: (soFar: string) => void,
  ): Promise<Awaited<ReturnType<C[K]>>> {
    signal.throwIfAborted();
    const kill = () => this.child.kill("SIGKILL");
    signal.addEventListener("abort", kill);
    const answered = new Promise<Outcome>((resolve) => {
      this.deliver = resolve;
    });
    try {
      this.onText = onText;
      this.send({ name, input, watched: onText !== undefined });
      const outcome = await Promise.race([answered, this.ended]);
      signal.throwIfAborted();
      if ("error" in outcome) throw new WorkerFault(outcome.error);
      return outcome.value as Awaited<ReturnType<C[K]>>;
    } finally {
      this.onText = undefined;
      signal.removeEventListener("abort", kill);
    }
  }

  async close(): Promise<void> {
    this.child.kill("SIGKILL");
    await this.child.exited;
  }

  private send(message: unknown): void {
    try {
      this.child.send(message);
    } catch (error) {
      this.deliver({ error: `its process has ended (${messageOf(error)})` });
    }
  }

  private async explainEnd(): Promise<Outcome> {
    let tail = "";
    for await (const chunk of this.child.stderr) tail = (tail + Buffer.from(chunk).toString()).slice(-STDERR_KEPT);
    await this.child.exited;
    const how = this.child.signalCode ?? `status ${this.child.exitCode}`;
    return { error: `its process ended with ${how}${tail.trim() ? `, saying: ${tail.trim()}` : ""}` };
  }
}

/** The worker's side. The channel closes however the parent ends, and that ends this process. */
export function serveCalls(calls: Calls): Promise<never> {
  const die = () => process.kill(process.pid, "SIGKILL");
  if (!process.send) throw new Error("A worker is started by research itself.");
  if (!process.connected) die();
  process.on("disconnect", die);
  process.on("message", async ({ name, input, watched }: { name: string; input: never; watched: boolean }) => {
    let toldAt = -Infinity;
    const tell: Tell = (soFar) => {
      if (!watched || performance.now() - toldAt < TELL_EVERY_MS) return;
      toldAt = performance.now();
      process.send?.({ soFar: soFar() });
    };
    try {
      process.send?.({ value: await calls[name]?.(input, tell) });
    } catch (error) {
      process.send?.({ error: messageOf(error) });
    }
  });
  return new Promise(() => {});
}

/** Runs the tasks that it is given one after another. One that is aborted before its turn throws at once. */
export function serially(): <T>(task: () => Promise<T>, signal?: AbortSignal) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (task, signal) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const leave = (): void => reject(signal?.reason);
      signal?.addEventListener("abort", leave);
      last = last
        .then(() => {
          signal?.removeEventListener("abort", leave);
          signal?.throwIfAborted();
          return task();
        })
        .then(resolve, reject);
    });
}
