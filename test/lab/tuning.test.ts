import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { Space } from "../../src/evidence/part.ts";
import { configurations } from "../../src/lab/tuning.ts";
import { seeded } from "../support/seeded.ts";

const space = Space.parse({
  rate: { type: "float", default: 0.123456, low: 0.001, high: 100, log: true },
  depth: { type: "int", default: 3, low: 0, high: 100 },
  rule: { type: "choice", default: "a", values: ["a", "b", "c", "d", null] },
});

function column(given: Space, key: string) {
  return configurations(given, 6).map((params) => params[key]);
}

test("the defaults come first, as they are", () => {
  expect(configurations(space, 1)).toEqual([{ rate: 0.123456, depth: 3, rule: "a" }]);
  expect(configurations(space, 6)[0]).toEqual({ rate: 0.123456, depth: 3, rule: "a" });
});

test("the rest try each slice of each range once, to three digits", () => {
  expect(new Set(column(space, "rate").slice(1))).toEqual(new Set([0.00251, 0.0251, 0.251, 2.51, 25.1]));
  expect(new Set(column(space, "depth").slice(1))).toEqual(new Set([8, 28, 48, 68, 88]));
  expect(new Set(column(space, "rule").slice(1))).toEqual(new Set(["a", "b", "c", "d", null]));
});

test("a key's values do not depend on the other keys, and two keys do not move together", () => {
  const other = Space.parse({ width: space.depth, depth: space.depth });
  expect(column(other, "depth")).toEqual(column(space, "depth"));
  expect(column(other, "width")).not.toEqual(column(other, "depth"));
});

test("no configuration is tried twice", () => {
  expect(configurations({}, 6)).toEqual([{}]);
  const flag = Space.parse({ on: { type: "choice", default: true, values: [false, true] } });
  expect(configurations(flag, 6)).toEqual([{ on: true }, { on: false }]);
});

test("rounding never leaves the range", async () => {
  const size = fc.double({ min: 1e-6, max: 1e6, noNaN: true });
  const within = (low: number, width: number, log: boolean, budget: number) => {
    const high = low + width;
    const tried = configurations({ x: { type: "float", default: low, low, high, log } }, budget);
    return tried.length <= budget && tried.every(({ x }) => Number(x) >= low && Number(x) <= high);
  };
  await fc.assert(fc.property(size, size, fc.boolean(), fc.integer({ min: 1, max: 20 }), within), seeded());
});
