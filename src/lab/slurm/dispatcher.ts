import { z } from "zod";
import { untilAborted } from "../../platform/abort.ts";
import type { Context } from "../../platform/context.ts";
import { Failure, HandedOver, Interrupted } from "../../platform/errors.ts";
import type { Allocation } from "./allocation.ts";
import { dismissing } from "./cancel.ts";
import { patiently, pause } from "./commands.ts";
import { Fleet } from "./fleet.ts";
import type { Order, Request } from "./order.ts";
import type { Spool } from "./spool.ts";
import { cancelNamed } from "./squeue.ts";

const COLLECT_MS = 40;
const TEND_MS = 200;
/** An answer stays on disk this long after it was handed over, by when it is in the ledger. */
const RECORDED_MS = 5000;

interface Asked extends PromiseWithResolvers<unknown> {
  at: number;
  callers: number;
}

/** The owner's side of a spool. It goes on collecting answers while the controller is away. */
export class Dispatcher {
  private readonly ending = new AbortController();
  private readonly ctx: Context;
  private readonly fleet: Fleet;
  private readonly open = new Map<string, Asked>();
  private readonly handedOver = new Map<string, number>();
  private readonly unwanted = new Set<string>();
  private readonly mustered: Promise<void>;
  private readonly loops: Promise<unknown>;
  private cutShort = false;

  constructor(
    ctx: Context,
    private readonly spool: Spool,
    order: Order,
    allocation: Allocation,
  ) {
    this.ctx = { ...ctx, signal: AbortSignal.any([ctx.signal, this.ending.signal]) };
    this.fleet = new Fleet(this.ctx, spool, order, allocation);
    this.mustered = patiently(this.ctx, () => this.fleet.muster());
    this.loops = Promise.all([
      this.every(COLLECT_MS, () => this.collect()),
      this.every(TEND_MS, () => patiently(this.ctx, () => this.tend())),
    ]);
  }

  /** A request that an earlier owner made under the same key is not made again. */
  async ask(key: string, request: Request, caller: AbortSignal): Promise<unknown> {
    const signal = AbortSignal.any([caller, this.ctx.signal]);
    let asked: Asked | undefined;
    try {
      await untilAborted(this.mustered, signal);
      asked = this.open.get(key) ?? this.post(key, request);
      asked.callers++;
      return await untilAborted(asked.promise, signal);
    } catch (error) {
      this.cutShort = true;
      if (asked && --asked.callers === 0) {
        this.open.delete(key);
        this.unwanted.add(key);
        this.spool.remove("waiting", key);
      }
      throw error;
    }
  }

  /** Cancels its jobs, unless another owner takes them over. If that fails, the spool stays for `stop` to try again. */
  async close(): Promise<void> {
    this.ending.abort(new Interrupted("The executor was closed."));
    await this.loops;
    if (this.ctx.signal.reason instanceof HandedOver) return;
    try {
      await dismissing(this.spool, () => cancelNamed(this.spool.jobName));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return this.ctx.report({ label: `${error.message} ${error.remedy}` });
    }
    this.spool.remove("done", ...this.handedOver.keys());
    this.spool.clear({ keepAnswers: this.cutShort });
  }

  private post(key: string, request: Request): Asked {
    const { spool } = this;
    this.unwanted.delete(key);
    if (this.handedOver.delete(key)) spool.remove("done", key);
    else if (this.isUnderWay(key)) return this.expect(key);
    spool.write("waiting", key, request);
    return this.expect(key);
  }

  /** The trays are read in the order in which a request passes through them, so that none slips by. */
  private isUnderWay(key: string): boolean {
    const { spool } = this;
    const running = (): boolean => spool.claims().some((claim) => claim.key === key);
    return spool.list("waiting").includes(key) || running() || spool.list("done").includes(key);
  }

  private expect(key: string): Asked {
    const asked = { ...Promise.withResolvers(), at: performance.now(), callers: 0 };
    this.open.set(key, asked);
    return asked;
  }

  private collect(): void {
    const now = performance.now();
    for (const key of this.open.size > 0 ? this.spool.list("done") : []) {
      const asked = this.open.get(key);
      const answer = asked && this.spool.read("done", key, z.unknown());
      if (!asked || !answer) continue;
      this.open.delete(key);
      this.handedOver.set(key, now);
      this.fleet.losses.sawAnswer();
      asked.resolve(answer);
    }
    for (const [key, at] of this.handedOver) {
      if (now - at < RECORDED_MS) break;
      this.spool.remove("done", key);
      this.handedOver.delete(key);
    }
  }

  private async tend(): Promise<void> {
    const unwanted = [...this.unwanted];
    if (unwanted.length > 0) await this.fleet.recall(unwanted);
    for (const key of unwanted) this.unwanted.delete(key);
    await this.fleet.tend(new Map([...this.open].map(([key, { at }]) => [key, at])));
  }

  private async every(ms: number, work: () => unknown): Promise<void> {
    try {
      await this.mustered;
      for (;;) {
        await pause(ms, this.ctx.signal);
        await work();
      }
    } catch (error) {
      this.ending.abort(error);
    }
  }
}
