import { describe, expect } from "bun:test";
import * as fc from "fast-check";
import { analyse } from "../../src/evidence/analyse.ts";
import { ALPHA, holm, intervalOf, pValue } from "../../src/evidence/interval.ts";
import { readDifference } from "../../src/evidence/reading.ts";
import type { Trial } from "../../src/evidence/trial.ts";
import { verdictOf } from "../../src/evidence/verdict.ts";
import { ACCURACY, contractOf, contrast, eventsOf, freezeOf, gridOf } from "../evidence/study.ts";
import { holds } from "./support.ts";

const between = (low: number, high: number) => fc.nat(10_000).map((step) => low + (step / 10_000) * (high - low));
const exactly = <T>(length: number, one: fc.Arbitrary<T>) => fc.array(one, { minLength: length, maxLength: length });

describe("a study of two arms, on two data sets with three seeds", () => {
  const world = fc.record({
    metric: fc.constantFrom("accuracy", "rmse"),
    lead: between(-0.1, 0.1),
    noise: fc.constantFrom(0.002, 0.02, 0.1),
    draws: fc.noBias(exactly(12, exactly(6, between(-1, 1)))),
  });
  type World = typeof world extends fc.Arbitrary<infer T> ? T : never;

  function resultsOf(
    { metric, lead, noise, draws }: World,
    { sides = ["a", "b"], change = (value: number) => value, order = (trials: Trial[]) => trials } = {},
  ) {
    const contrasts = [contrast(sides[0] ?? "", sides[1] ?? "", "primary", metric)];
    const base = contractOf("beat", { a: "proposed", b: "baseline" }, { contrasts });
    const contract = { ...base, metrics: base.metrics.filter(({ name }) => name === metric) } as typeof base;
    const left = [...draws];
    const trials = gridOf(contract, ({ arm }) => {
      const [own = 0, ...groups] = left.pop() ?? [];
      const value = 0.5 + (arm === "a" ? lead : 0) + noise * own;
      return { [metric]: { value: change(value), without: groups.map((one) => change(value + (noise * one) / 4)) } };
    });
    return analyse(contract, eventsOf(freezeOf(contract, trials), order(trials)));
  }
  const contrastOf = (...given: Parameters<typeof resultsOf>) => {
    const { difference, low, high, p, wins, losses } = Object.values(resultsOf(...given).contrasts)[0] ?? {};
    return { difference: difference ?? NaN, low: low ?? NaN, high: high ?? NaN, p: p ?? NaN, wins, losses };
  };
  const near = ({ difference, low, high, p }: Record<"difference" | "low" | "high" | "p", number>) =>
    Object.fromEntries(Object.entries({ difference, low, high, p }).map(([key, one]) => [key, expect.closeTo(one, 7)]));

  holds("is mirrored when the arms change sides", world, (one) => {
    const { difference, low, high, p, wins, losses } = contrastOf(one);
    const mirrored = near({ difference: -difference, low: -high, high: -low, p });
    expect(contrastOf(one, { sides: ["b", "a"] })).toMatchObject({ ...mirrored, wins: losses, losses: wins });
  });

  holds(
    "is the same when scores shift, or errors change their unit",
    fc.tuple(world, between(0.1, 50)),
    ([one, by]) => {
      const change = (value: number) => (one.metric === "rmse" ? value * by : value + by);
      expect(contrastOf(one, { change })).toMatchObject(near(contrastOf(one)));
    },
  );

  holds("is the same in any order of its trials", fc.tuple(world, exactly(12, fc.nat())), ([one, ranks]) => {
    const order = (trials: Trial[]) =>
      trials.toSorted((a, b) => (ranks[trials.indexOf(a)] ?? 0) - (ranks[trials.indexOf(b)] ?? 0));
    expect(resultsOf(one, { order })).toEqual(resultsOf(one));
  });

  holds("has an interval around the difference of its arms' means, and a verdict that follows it", world, (one) => {
    const { scores, verdict } = resultsOf(one);
    const { difference, low, high } = contrastOf(one);
    const [a = NaN, b = NaN] = ["a", "b"].map((arm) => scores[one.metric]?.none?.[arm]?.mean ?? NaN);
    expect(difference).toBeCloseTo(one.metric === "rmse" ? Math.log(a / b) : a - b, 9);
    expect([low < difference, difference < high]).toEqual([true, true]);
    expect(verdict === "supported").toBe(one.metric === "rmse" ? high < 0 : low > 0);
  });

  holds("has no verdict without any one of its trials", fc.tuple(world, fc.nat(11)), ([one, lost]) => {
    expect(resultsOf(one, { order: (trials) => trials.toSpliced(lost, 1) }).verdict).toBeNull();
  });
});

const difference = fc.record({
  estimate: between(-0.05, 0.05),
  variance: between(0.0005, 0.015).map((deviation) => deviation ** 2),
  df: fc.oneof(between(1, 60), fc.constant(Infinity)),
});

holds("an interval excludes zero just when its p-value is small", fc.tuple(difference, fc.nat(9)), ([one, others]) => {
  const { low, high } = intervalOf(one, others + 1);
  expect(low > 0 || high < 0).toBe((others + 1) * pValue(one) < ALPHA);
  expect(intervalOf(one, others + 2).high).toBeGreaterThan(high);
});

holds(
  "Holm's p-values are those of closed testing with Bonferroni's rule",
  fc.array(fc.oneof(between(0, 1), between(0, 0.05), fc.constant(0.01)), { maxLength: 6 }),
  (ps) => {
    const subsets = Array.from({ length: 2 ** ps.length }, (_, bits) =>
      [...ps.keys()].filter((at) => bits & (1 << at)),
    );
    const bonferroni = (subset: number[]) => Math.min(1, ...subset.map((at) => subset.length * (ps[at] ?? NaN)));
    const closed = ps.map((_, at) => Math.max(...subsets.filter((subset) => subset.includes(at)).map(bonferroni)));
    expect(holm(ps)).toEqual(closed);
  },
);

describe("a verdict", () => {
  const primary = fc.array(fc.option(difference, { freq: 8 }), { minLength: 1, maxLength: 3 });
  const hypothesis = fc.constantFrom("better", "as-good", "comparative");
  const moved = (all: typeof primary extends fc.Arbitrary<infer T> ? T : never, to: (estimate: number) => number) =>
    all.map((one) => one && { ...one, estimate: to(one.estimate) });

  holds("is supported just when every baseline is beaten", primary, (all) => {
    const beaten = all.every((one) => one && readDifference(one, ACCURACY).reading === "better");
    expect(verdictOf("better", all, ACCURACY) === "supported").toBe(beaten);
  });

  holds("of as-good is that of better, a margin further on", primary, (all) => {
    const further = moved(all, (estimate) => estimate + ACCURACY.effect);
    expect(verdictOf("as-good", all, ACCURACY)).toBe(verdictOf("better", further, ACCURACY));
  });

  holds("never falls when the proposed arm gains", fc.tuple(primary, between(0, 0.03)), ([all, gain]) => {
    const rank = (some: typeof all) =>
      ["refuted", "inconclusive", "supported"].indexOf(verdictOf("better", some, ACCURACY));
    expect(rank(moved(all, (estimate) => estimate + gain))).toBeGreaterThanOrEqual(rank(all));
  });

  holds("ignores the metric's direction and the baselines' order", fc.tuple(primary, hypothesis), ([all, kind]) => {
    const turned = moved(all, (estimate) => -estimate).toReversed();
    expect(verdictOf(kind, turned, { ...ACCURACY, better: "lower" })).toBe(verdictOf(kind, all, ACCURACY));
  });
});
