import { expect } from "bun:test";
import { childrenRunning } from "../support/children.ts";
import { airGapped, bareJob, openBare } from "../support/machine.ts";
import { measure, withLayer } from "../support/trials.ts";

withLayer("an executor at rest has no process, and starts again with the next trial", async () => {
  const ctx = await airGapped();
  const drivers = () => childrenRunning(ctx.settings.cache);
  const executor = await openBare(ctx);
  await using _ = { [Symbol.asyncDispose]: executor.close };
  const job = bareJob("print(np.random.random())");
  const first = await measure(executor, job);
  expect(drivers()).toHaveLength(1);
  await executor.rest?.();
  expect(drivers()).toEqual([]);
  expect(await measure(executor, job)).toEqual(first);
});
