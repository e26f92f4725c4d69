import { expect, test } from "bun:test";
import { sideBySide } from "../../src/platform/side-by-side.ts";

function gates(count: number) {
  const held = Array.from({ length: count }, () => Promise.withResolvers<string>());
  const begun: [index: number, worker: number][] = [];
  const all = sideBySide(held, 2, ({ promise }, { index, worker }) => {
    begun.push([index, worker]);
    return promise;
  });
  return { held, begun, all };
}

test("the worker that is free takes the next item, and results keep the items' order", async () => {
  const { held, begun, all } = gates(3);
  expect(begun.map(([index]) => index)).toEqual([0, 1]);
  held[1]?.resolve("b");
  held[2]?.resolve("c");
  await Bun.sleep(0);
  held[0]?.resolve("a");
  expect(await all).toEqual(["a", "b", "c"]);
  expect(begun[2]).toEqual([2, 1]);
});

test("a failure begins nothing more, and is thrown only once the work under way has ended", async () => {
  const { held, begun, all } = gates(4);
  const outcome = all.catch((error) => error.message);
  held[0]?.reject(new Error("first"));
  expect(await Promise.race([outcome, Bun.sleep(5)])).toBeUndefined();
  held[1]?.resolve("b");
  expect(await outcome).toBe("first");
  expect(begun).toHaveLength(2);
});
