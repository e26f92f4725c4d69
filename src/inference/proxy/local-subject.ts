import type { Tag } from "../../machine/arbiter/claims.ts";
import type { Context } from "../../platform/context.ts";
import { Failure } from "../../platform/errors.ts";
import { Rejection } from "../api-server.ts";
import type { Finished } from "../batcher.ts";
import type { Decoded, Order } from "../decoding.ts";
import type { Placed } from "../llama-load.ts";
import { type LlamaEngine, LlamaSeat, type LlamaWorker } from "../llama-seat.ts";
import type { ModelInfo } from "../model.ts";
import { serially, WorkerFault } from "../worker.ts";
import { ordersOf, replyOf } from "./local-request.ts";
import type { Body, Endpoint, Errand, Generated, Subject } from "./subject.ts";

interface Pending {
  order: Order;
  signal: AbortSignal;
  sent: boolean;
  /** It was being decoded when the worker ended. */
  retried: boolean;
  resolve(decoded: Decoded): void;
  reject(error: unknown): void;
}

/** llama.cpp in a worker of its own, which decodes all waiting requests together. */
export class LocalSubject implements Subject {
  private readonly seat: LlamaSeat<Placed>;
  private readonly inTurn = serially();
  private readonly pending = new Map<number, Pending>();
  private orders = 0;
  private announced = false;

  constructor(
    private readonly ctx: Context,
    readonly info: ModelInfo,
    path: string,
    engine?: LlamaEngine,
  ) {
    this.seat = new LlamaSeat(
      ctx,
      {
        kind: "subject",
        name: info.name,
        path,
        load: (worker, input, signal) => worker.call("loadBatcher", input, signal),
        loaded: (placed, whyCpu) => this.announce(placed, whyCpu),
      },
      engine,
    );
  }

  async ready(): Promise<void> {
    await this.inTurn(() => this.seat.keep(() => this.load(), this.ctx.signal));
  }

  /** The arbiter leaves it in place until the work is done. */
  keep<T>(work: () => Promise<T>, signal: AbortSignal, tag?: Tag): Promise<T> {
    return this.seat.keep(work, signal, tag);
  }

  async generate(endpoint: Endpoint, body: Body, { signal }: Errand): Promise<Generated> {
    const decode = (wanted: Omit<Order, "id">) =>
      new Promise<Decoded>((resolve, reject) => {
        const order = { ...wanted, id: this.orders++ };
        this.pending.set(order.id, { order, signal, sent: false, retried: false, resolve, reject });
      });
    const decoding = ordersOf(endpoint, body).map((choices) => Promise.all(choices.map(decode)));
    void this.inTurn(() => this.drain());
    return replyOf(endpoint, this.info.name, await Promise.all(decoding));
  }

  close(): Promise<void> {
    return this.inTurn(() => this.seat.stop());
  }

  private async drain(): Promise<void> {
    while (this.pending.size > 0) {
      try {
        for (const finished of await this.seat.keep(() => this.step(), this.ctx.signal)) this.settle(finished);
      } catch (error) {
        await this.seat.stop();
        for (const [id, one] of this.pending) {
          if (error instanceof WorkerFault && !one.retried) Object.assign(one, { sent: false, retried: true });
          else this.fail(id, error instanceof WorkerFault ? this.broken(error) : error);
        }
      }
    }
  }

  private async step(): Promise<Finished[]> {
    const worker = await this.load();
    const cancel = [...this.pending].flatMap(([id, { signal }]) => (signal.aborted ? [id] : []));
    for (const id of cancel) this.fail(id, this.pending.get(id)?.signal.reason);
    const fresh = [...this.pending.values()].filter(({ sent }) => !sent);
    for (const one of fresh) one.sent = true;
    return worker.call("step", { add: fresh.map(({ order }) => order), cancel }, this.ctx.signal);
  }

  private settle(finished: Finished): void {
    if ("refusal" in finished) this.fail(finished.id, new Rejection(400, finished.refusal));
    else this.pending.get(finished.id)?.resolve(finished);
    this.pending.delete(finished.id);
  }

  private fail(id: number, error: unknown): void {
    this.pending.get(id)?.reject(error);
    this.pending.delete(id);
  }

  private async load(): Promise<LlamaWorker> {
    try {
      return await this.seat.worker(this.ctx.signal);
    } catch (error) {
      await this.seat.stop();
      throw error instanceof WorkerFault ? this.broken(error) : error;
    }
  }

  private announce({ gpu }: Placed, whyCpu: string): void {
    const device = gpu ? `the GPU (${gpu})` : `the CPU, since ${whyCpu}`;
    if (!this.announced) this.ctx.report({ label: `The model under study, ${this.info.name}, runs on ${device}.` });
    this.announced = true;
  }

  private broken({ message }: WorkerFault): Failure {
    return new Failure(
      `llama.cpp failed on ${this.info.name}, the model under study: ${message}`,
      "If memory ran out, free some and run `research resume`, or choose a smaller model with --subject-model.",
    );
  }
}
