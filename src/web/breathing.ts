import { setImmediate } from "node:timers/promises";

const BUSY_MS = 8;

/** Await what this gives between the pieces of a long job, and other requests are answered meanwhile. */
export function breathing(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < BUSY_MS) return;
    await setImmediate();
    since = performance.now();
  };
}
