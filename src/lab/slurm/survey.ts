import { rmSync } from "node:fs";
import { z } from "zod";
import { LayerTarget } from "../../machine/layer-fit.ts";
import { ensureLayer, type Layer } from "../../machine/layers.ts";
import type { Context } from "../../platform/context.ts";
import { prettyJson, writeAtomic } from "../../platform/files.ts";
import { hashOf } from "../../platform/hash.ts";
import { withLock } from "../../platform/lock.ts";
import { readStored } from "../../store/stored.ts";
import type { Environment } from "../executor.ts";
import type { Allocation } from "./allocation.ts";
import { Dispatcher } from "./dispatcher.ts";
import type { Order } from "./order.ts";
import { Spool } from "./spool.ts";

const Surveyed = z.object({
  version: z.literal(1),
  /** The node's GPUs, if trials use them. */
  target: LayerTarget.optional(),
  environment: z.looseObject({
    layer: z.string(),
    hash: z.string(),
    sandbox: z.enum(["bubblewrap", "landlock", "none"]),
    packages: z.record(z.string(), z.string()),
  }),
});

/**
 * The environment that trials will have, as one short job found it. That shows early whether the nodes see our files,
 * and tells a login node which GPUs to build the layer for. It is kept until `forget` is called or the settings change.
 */
export async function surveyNodes(
  ctx: Context,
  order: Order,
  allocation: Allocation,
): Promise<{ environment: Environment; layer: Layer; forget(): void }> {
  const spool = Spool.of(ctx.settings.home, `nodes-${hashOf([order, allocation.options]).slice(0, 16)}`);
  const file = `${spool.folder}.json`;
  const { environment, target } = await withLock(`${spool.folder}.lock`, ctx.signal, async () => {
    const known = readStored(file, Surveyed, "Delete it.");
    if (known) return known;
    ctx.report({ label: "Trying a Slurm node with one short job" });
    const dispatcher = new Dispatcher(ctx, spool, order, allocation);
    try {
      const ask = (question: "gpus" | "environment") => dispatcher.ask(question, question, ctx.signal);
      const target = order.needs.gpus > 0 ? LayerTarget.parse(await ask("gpus")) : undefined;
      if (target) await ensureLayer(ctx, order.needs.layer, { target });
      const found = Surveyed.parse({ version: 1, target, environment: await ask("environment") });
      writeAtomic(file, prettyJson(found));
      return found;
    } finally {
      await dispatcher.close();
    }
  });
  const layer = await ensureLayer(ctx, order.needs.layer, { target });
  return { environment, layer, forget: () => rmSync(file, { force: true }) };
}
