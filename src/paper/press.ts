import { serially, WorkerFault, WorkerProcess } from "../inference/worker.ts";
import { Failure } from "../platform/errors.ts";
import type { Document } from "./document.ts";
import type { PressCalls, Refusal } from "./press-worker.ts";
import { REHEARSAL } from "./rehearsal.ts";
import { type Rendering, Unsettable } from "./rendering.ts";

/** A paper takes a second or two, so a study that is stopped waits for it. */
const NEVER = new AbortController().signal;

/** Sets papers in a process of its own. Typst and Vega take some 200 MB, which only the end of a process gives back. */
class Press {
  private holders = 0;
  private worker: WorkerProcess<PressCalls> | undefined;
  /** A review that changes nothing asks for the same paper again. */
  private last: { document: string; rendering: Rendering } | undefined;
  private readonly inTurn = serially();

  get held(): boolean {
    return this.holders > 0;
  }

  /** Until the hold is let go, this process's papers are set here. The worker ends with any hold, and so cannot grow. */
  hold(): AsyncDisposable {
    this.holders++;
    return {
      [Symbol.asyncDispose]: () => {
        this.holders--;
        return this.inTurn(() => this.stop());
      },
    };
  }

  /** Has the worker start and rehearse while the paper is composed. Whatever goes wrong, `set` meets again. */
  warm(): void {
    if (!this.held || this.worker) return;
    const worker = new WorkerProcess<PressCalls>("press", {});
    this.worker = worker;
    this.inTurn(() => worker.call("set", REHEARSAL, NEVER)).catch(() => {});
  }

  async set(document: Document): Promise<Rendering> {
    const text = JSON.stringify(document);
    if (this.last?.document === text) return this.last.rendering;
    const answer = await this.inTurn(() => this.ask(document));
    if ("files" in answer) {
      this.last = { document: text, rendering: answer };
      return answer;
    }
    const { message, remedy, element } = answer;
    const cause = remedy === undefined ? new Error(message) : new Failure(message, remedy);
    throw element ? new Unsettable(element, cause) : cause;
  }

  private async ask(document: Document, restarted = false): Promise<Rendering | Refusal> {
    this.worker ??= new WorkerProcess("press", {});
    try {
      return await this.worker.call("set", document, NEVER);
    } catch (error) {
      await this.stop();
      if (!(error instanceof WorkerFault)) throw error;
      if (!restarted) return this.ask(document, true);
      throw new Failure(
        `The typesetter failed twice: ${error.message}`,
        "Run `research doctor`, then `research resume`.",
      );
    }
  }

  private async stop(): Promise<void> {
    this.last = undefined;
    await this.worker?.close();
    this.worker = undefined;
  }
}

export const press = new Press();
