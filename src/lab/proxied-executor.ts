import type { Services } from "../inference/proxy/services.ts";
import { TrialProxy } from "../inference/proxy/trial-proxy.ts";
import { serially } from "../inference/worker.ts";
import type { Context } from "../platform/context.ts";
import { Failure } from "../platform/errors.ts";
import type { Executor } from "./executor.ts";

/** After this long without a trial, the subject gives its memory back to the study's own model. */
const IDLE_MS = 5000;

/** Gives each trial a model proxy of its own, and charges the trial for what passed through it. */
export function withProxy(ctx: Context, executor: Executor, services: Services): Executor {
  // One trial fills a local model's batch, so a second beside it would only use up the first one's time.
  const slots = services.subject.info.backend === "api" ? executor.slots : 1;
  const inTurn = slots === 1 ? serially() : <T>(task: () => Promise<T>, _signal: AbortSignal) => task();
  let running = 0;
  let idle: NodeJS.Timeout | undefined;
  return {
    ...executor,
    slots,
    async run(job, signal) {
      clearTimeout(idle);
      running++;
      try {
        return await inTurn(
          () => services.withSubject(() => runProxied(ctx, executor, services, job, signal), signal, job.tag),
          signal,
        );
      } finally {
        if (--running === 0) idle = setTimeout(() => services.rest(), IDLE_MS).unref();
      }
    },
    async close() {
      clearTimeout(idle);
      await executor.close();
      await services.rest();
    },
  };
}

async function runProxied(
  { settings }: Context,
  executor: Executor,
  services: Services,
  ...[job, signal]: Parameters<Executor["run"]>
): ReturnType<Executor["run"]> {
  signal.throwIfAborted();
  const { subject } = services;
  const proxy = new TrialProxy(services, job.seed, settings.trialTokens);
  try {
    const { outcome, log } = await executor.run(
      { ...job, proxy: { socket: proxy.socket, model: subject.info.name } },
      AbortSignal.any([signal, proxy.broken.signal]),
    );
    proxy.broken.signal.throwIfAborted();
    const { excess, tokens } = proxy.meter;
    if (excess) return { outcome: { status: "failed", cause: "error", message: excess }, log };
    const { trouble, seconds } = proxy.holdUp();
    const silent = subject.info.backend === "api" && seconds > settings.trialSeconds / 2;
    if (trouble || (silent && outcome.status === "failed")) {
      throw new Failure(
        `The model server held up a trial: ${trouble ?? `it left a request unanswered for ${Math.round(seconds)} s`}.`,
        "Check the server, then run `research resume`. If it is only slow, raise --trial-seconds.",
      );
    }
    return { outcome: outcome.status === "ok" ? { ...outcome, cost: { ...outcome.cost, tokens } } : outcome, log };
  } catch (error) {
    throw proxy.broken.signal.aborted && !signal.aborted ? proxy.broken.signal.reason : error;
  } finally {
    await proxy.close();
  }
}
