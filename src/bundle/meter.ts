import { setImmediate } from "node:timers/promises";
import type { Context } from "../platform/context.ts";

export const CHUNK_BYTES = 2 ** 18;
const TURN_MS = 50;

/** Reports bytes as they pass. Signal handlers run only between turns of the event loop, so it yields now and then. */
export function meter(ctx: Context, label: string, total: number): (bytes: number) => Promise<void> {
  let [done, due] = [0, 0];
  return async (bytes) => {
    done += bytes;
    if (performance.now() < due && done < total) return;
    ctx.report({ label, count: { done, total, unit: "bytes" } });
    await setImmediate();
    ctx.signal.throwIfAborted();
    due = performance.now() + TURN_MS;
  };
}
