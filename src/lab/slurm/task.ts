import { hostname } from "node:os";
import type { Context } from "../../platform/context.ts";
import { explain } from "../../platform/system-errors.ts";
import { pause } from "./commands.ts";
import { Node, outwaitSignal } from "./node.ts";
import { Order, Request } from "./order.ts";
import { Spool } from "./spool.ts";

/** Long enough to bridge two items of a plan, which would otherwise each wait in the queue. */
const IDLE_MS = 20_000;

/** What a node runs: it takes the spool's trials one at a time, with a warm driver. The spool is `settings.home`. */
export async function serveTask(ctx: Context, orderName: string, task: string): Promise<void> {
  const spool = new Spool(ctx.settings.home);
  const inForce = (): boolean => spool.list("orders").includes(orderName);
  try {
    const order = spool.read("orders", orderName, Order);
    if (order && spool.list("waiting").length > 0) await work(ctx, spool, order, task, inForce);
    if (inForce()) spool.write("ended", task, {});
  } catch (error) {
    await outwaitSignal(ctx);
    const { message, remedy } = explain(error);
    const node = process.env.SLURMD_NODENAME ?? hostname();
    const fault = { message: `The Slurm node ${node} cannot run this study's trials. ${message}`, remedy };
    if (inForce()) spool.write("ended", task, { fault });
    throw error;
  }
}

async function work(ctx: Context, spool: Spool, order: Order, task: string, inForce: () => boolean): Promise<void> {
  const node = new Node(ctx, order);
  try {
    for (let busyAt = performance.now(); inForce(); ) {
      const key = spool.list("waiting").find((one) => spool.claim(one, task));
      if (key === undefined) {
        const idle = performance.now() - busyAt;
        if (idle > IDLE_MS) return;
        await pause(Math.min(20 + idle / 10, 250), ctx.signal);
        continue;
      }
      const request = spool.read("running", `${key}@${task}`, Request);
      const answer = request && (await node.answer(request));
      if (answer && inForce()) spool.write("done", key, answer);
      spool.remove("running", `${key}@${task}`);
      busyAt = performance.now();
      if (process.uptime() > order.takingSeconds) return;
    }
  } finally {
    await node.close();
  }
}
