import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { z } from "zod";
import { Outcome } from "../../evidence/trial.ts";
import { ensureLayer } from "../../machine/layers.ts";
import { Overlays } from "../../machine/overlays.ts";
import type { Context } from "../../platform/context.ts";
import { hashOf } from "../../platform/hash.ts";
import type { Environment, Executor, Job } from "../executor.ts";
import { openExecutor } from "../local-executor.ts";
import type { Needs } from "../protocol.ts";
import { type Allocation, allocationFor } from "./allocation.ts";
import { patiently } from "./commands.ts";
import { Dispatcher } from "./dispatcher.ts";
import { Order, traitsOf, UnfitNode } from "./order.ts";
import { Spool } from "./spool.ts";
import { surveyNodes } from "./survey.ts";

const DEFAULT_JOBS = 16;

const Ran = z.object({ outcome: Outcome, log: z.string() });

/** Trials run on the nodes. Splits, inspections, scripts and installs stay here, in the same sandbox. */
export async function openSlurmExecutor(ctx: Context, needs: Needs): Promise<Executor> {
  const allocation = await patiently(ctx, () => allocationFor(ctx, needs.gpus));
  const here = await openExecutor(ctx, { ...needs, gpus: 0 });
  const first = firstOrder(ctx, needs, allocation, here.environment);
  const { environment, layer, forget } = await surveyNodes(ctx, first, allocation).catch(async (error: unknown) => {
    await here.close();
    throw error;
  });
  const order = { ...first, expected: traitsOf(environment) };
  const dispatchers = new Map<string, Dispatcher>();
  const overlays = new Overlays(ctx, layer, needs.driverLayer ? await ensureLayer(ctx, needs.driverLayer) : undefined);
  const untagged = `run-${randomUUID().slice(0, 8)}`;

  async function run({ tag, ...job }: Job, signal: AbortSignal): ReturnType<Executor["run"]> {
    const { overlay, checkpoints } = job;
    // A node builds nothing.
    if (overlay && Object.keys(overlay.packages).length > 0) await overlays.ensure(overlay, signal);
    signal.throwIfAborted();
    const name = tag?.study ?? untagged;
    const dispatcher =
      dispatchers.get(name) ?? new Dispatcher(ctx, Spool.of(ctx.settings.home, name), order, allocation);
    dispatchers.set(name, dispatcher);
    const key = hashOf([job, environment.hash]).slice(0, 32);
    const request = { job: { ...job, tag, checkpoints: checkpoints && resolve(checkpoints) } };
    try {
      return Ran.parse(await dispatcher.ask(key, request, signal));
    } catch (error) {
      if (error instanceof UnfitNode) forget();
      throw error;
    }
  }

  return {
    ...here,
    environment: first.needs.gpus > 0 ? environment : here.environment,
    slots: ctx.settings.slurmJobs ?? DEFAULT_JOBS,
    run,
    async close() {
      await Promise.all([here.close(), ...[...dispatchers.values()].map((dispatcher) => dispatcher.close())]);
    },
  };
}

/** Only a node can tell which GPU it has, and which build of the layer suits it. */
function firstOrder({ settings }: Context, needs: Needs, allocation: Allocation, here: Environment): Order {
  const gpus = needs.gpus > 0 ? allocation.gpus : 0;
  const traits = traitsOf(here);
  return Order.parse({
    settings: { ...settings, sandbox: here.sandbox },
    needs: { ...needs, gpus },
    expected: gpus > 0 ? { program: traits.program, Python: traits.Python, sandbox: traits.sandbox } : traits,
    takingSeconds: allocation.takingSeconds,
  });
}
