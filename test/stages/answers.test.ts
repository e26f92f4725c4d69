import { expect, test } from "bun:test";
import { analyse } from "../../src/evidence/analyse.ts";
import type { Arm, Contract } from "../../src/evidence/contract.ts";
import { formatFact } from "../../src/evidence/formats.ts";
import type { ParamValue } from "../../src/evidence/part.ts";
import type { Form } from "../../src/evidence/question.ts";
import type { Trial } from "../../src/evidence/trial.ts";
import { contrastsFor } from "../../src/stages/planning/contract-parts.ts";
import { answerOf } from "../../src/stages/writing/answer.ts";
import { Evidence } from "../../src/stages/writing/evidence.ts";
import { intervalFigure } from "../../src/stages/writing/figures.ts";
import { parameterTables } from "../../src/stages/writing/parameter-table.ts";
import { dependenceOnLevel, outclassed, trend } from "../../src/stages/writing/perspective.ts";
import { context, whereItFell } from "../../src/stages/writing/results.ts";
import { plainText, say } from "../../src/stages/writing/sentence.ts";
import { ACCURACY, contractOf, eventsOf, freezeOf, gridOf, NOISE, type Place, RMSE, score } from "../evidence/study.ts";

const accuracy = { ...ACCURACY, label: "accuracy" };
const rmse = { ...RMSE, label: "RMSE" };
const PAIR = { oak: "proposed", elm: "baseline" } as const;
const NOISY = {
  condition: { ...NOISE, levels: NOISE.levels.map((level) => ({ ...level, label: `${level.name} noise` })) },
};

/** Only the proposed arms' scores vary with the items, by `wobble`. */
function study(
  form: Form,
  roles: Record<string, Arm["role"]>,
  at: (place: Place) => number,
  changes: Partial<Contract> = {},
  wobble = 0.001,
) {
  const bare = contractOf(form, roles, { metrics: [accuracy, rmse], ...changes });
  const arms = bare.arms.map(({ name }) => ({ role: "proposed" as const, label: name, candidates: [name] }));
  const contract = {
    ...bare,
    question: { ...bare.question, arms },
    contrasts: contrastsFor(form, bare.arms, bare.condition, bare.metrics),
  };
  const [primary, guard] = contract.metrics.map(({ name }) => name) as [string, string];
  const trials = gridOf(contract, (place) => ({
    [primary]: score(at(place), place.arm === "oak" ? wobble : 0),
    [guard]: score(0.5, place.arm === "oak" ? 0.0001 : 0),
  }));
  const evidence = new Evidence(contract, analyse(contract, eventsOf(freezeOf(contract, trials), trials)));
  const { finding, claims } = answerOf(evidence);
  return { evidence, finding: plainText([say`${finding}`]), claims: plainText(claims) };
}

const oakAt = (value: number) => (place: Place) => (place.arm === "oak" ? value : 0.8);

test.each([
  ["beat", 0.85, "Oak gave better accuracy than elm", "0.850 against 0.800, a difference of +0.050"],
  ["beat", 0.75, "Oak gave worse accuracy than elm", "negative result"],
  ["beat", 0.805, "There was no clear difference in accuracy between oak and elm", "inconclusive"],
  ["match", 0.8, "Oak matched elm in accuracy", "within the margin of 0.010"],
  ["match", 0.75, "Oak fell short of elm in accuracy", "lies wholly beyond the margin"],
  ["match", 0.79, "Oak fell short of elm in accuracy", "rules out a tie"],
  ["match", 0.795, "Oak could not be shown to match elm in accuracy", "inconclusive"],
  ["effect", 0.8, "Oak gave practically the same accuracy as elm", "Oak tied on both data sets"],
] as const)("%s, with %p against 0.8: %s", (form, value, title, claim) => {
  const { finding, claims } = study(form, PAIR, oakAt(value));
  expect(finding).toBe(title);
  expect(claims).toContain(claim);
});

test("a gap with no interval is untested, not unclear", () => {
  expect(study("beat", PAIR, oakAt(0.3), { metrics: [rmse, accuracy] }, 0).finding).toBe(
    "The comparison of oak and elm could not be tested, as the difference did not vary at all",
  );
});

test("a lower error is the better one, in the claim and in the figure", () => {
  const { finding, claims, evidence } = study("beat", PAIR, oakAt(0.4), { metrics: [rmse, accuracy] });
  expect(finding).toBe("Oak gave better RMSE than elm");
  expect(claims).toContain("0.400 against 0.800, a difference of −50.0%");
  expect(intervalFigure(evidence)).toMatchObject([{ plot: { ends: { left: "favours oak", right: "favours elm" } } }]);
});

test("a pooled claim names the data set that goes the other way, and opposite effects that cancel", () => {
  const split = (up: number) => (place: Place) => (place.arm === "elm" ? 0.8 : place.dataset === "one" ? up : 0.76);
  expect(study("effect", PAIR, split(0.95)).claims).toContain("Oak led on one data set and trailed on one (two).");
  expect(study("effect", PAIR, split(0.84)).claims).toMatch(
    /hides opposite effects: oak did better on one .* worse on two/,
  );
});

test("a clear average that rests on one data set says so, and an even one does not", () => {
  const oak = (one: number, two: number) => (place: Place) =>
    place.arm === "elm" ? 0.6 : place.dataset === "one" ? one : two;
  expect(study("effect", PAIR, oak(0.605, 0.9)).claims).toMatch(
    /varied widely between data sets, from two \(\+0\.300, .* to one \(\+0\.005, /,
  );
  expect(study("effect", PAIR, oak(0.3, 0.595)).claims).toMatch(/varied widely between data sets, from one \(−0\.300/);
  expect(study("effect", PAIR, oak(0.8, 0.9)).claims).not.toContain("varied widely");
});

test("a data set that is too small for an interval can still be the worst, and the figure names it", () => {
  const bare = contractOf("beat", PAIR, { metrics: [accuracy] });
  const contract = { ...bare, contrasts: contrastsFor("beat", bare.arms, null, bare.metrics) };
  const grid = (items: number, oak: number) =>
    gridOf(contract, (place) => ({ accuracy: score(oakAt(oak)(place), place.arm === "oak" ? 0.001 : 0) }), items);
  const trials = [
    ...grid(1000, 0.81).filter(({ dataset }) => dataset === "one"),
    ...grid(90, 0.78).filter(({ dataset }) => dataset === "two"),
  ];
  const evidence = new Evidence(contract, analyse(contract, eventsOf(freezeOf(contract, trials), trials)));
  expect(plainText(whereItFell(evidence))).toMatch(
    /worst for oak on two \(−0.020, with no interval of its own\), and best on one /,
  );
  const [figure] = intervalFigure(evidence);
  expect(figure?.kind === "figure" && plainText(figure.caption)).toContain("but has no row: two.");
});

test("a ranking is told from the side of its first arm, whichever way the contract pairs them", () => {
  const scores: Record<string, number> = { ash: 0.7, elm: 0.848, oak: 0.85 };
  const roles = { ash: "proposed", elm: "proposed", oak: "proposed" } as const;
  const { finding, claims, evidence } = study("ranking", roles, ({ arm }) => scores[arm] ?? 0, NOISY);
  expect(finding).toBe("With low noise, oak and elm led a field of three methods in accuracy");
  expect(claims).toContain("oak (0.850) ranked first in accuracy, followed by elm (0.848) and ash (0.700)");
  expect(evidence.headline.map(({ a, b, result }) => [a.name, b.name, result.reading, result.wins])).toEqual([
    ["oak", "elm", "unresolved", 2],
    ["oak", "ash", "better", 2],
  ]);
});

test("a ranking says when another arm leads at another level", () => {
  const roles = { elm: "proposed", oak: "proposed" } as const;
  const { claims } = study(
    "ranking",
    roles,
    ({ arm, level }) => (arm === "elm" ? 0.8 : level === "high" ? 0.6 : 0.9),
    NOISY,
  );
  expect(claims).toContain("with high noise, elm had the best estimate (0.800, against 0.600 for oak)");
});

test("a lead too small to be of interest is no change of order", () => {
  const roles = { elm: "proposed", oak: "proposed" } as const;
  const oak = (level: string) => (level === "high" ? 0.799 : 0.9);
  const { claims } = study("ranking", roles, ({ arm, level }) => (arm === "elm" ? 0.8 : oak(level)), NOISY);
  expect(claims).toContain("oak (0.900) ranked first");
  expect(claims).not.toContain("depends on the level");
});

test("how much gives the levels on either side of the crossing, or that none was reached", () => {
  const falling = (place: Place) =>
    place.arm === "elm" && place.level === "high" ? 0.6 : place.arm === "elm" ? 0.9 : 0.8;
  const tolerance = study("tolerance", { elm: "proposed" }, falling, NOISY);
  expect(tolerance.claims).toContain("between low noise and high noise");
  const crossing = study("crossing", PAIR, falling, NOISY);
  expect(crossing.finding).toBe("Oak gave better accuracy than elm once there was high noise");
  expect(study("crossing", PAIR, oakAt(0.9), NOISY).claims).toContain("No crossing was reached");
});

test("arms that share a learner go by what is done to it", () => {
  const arms = ["a forest with SMOTE", "a forest"].map((label, index) => ({
    name: index ? "elm" : "oak",
    role: index ? ("baseline" as const) : ("proposed" as const),
    label,
    method: { kind: "recipe" as const, recipe: label },
  }));
  expect(study("effect", PAIR, oakAt(0.7), { arms }).finding).toBe("SMOTE worsened the accuracy of a forest");
});

// Stored papers are verified through these, so they may never change.
test.each([
  [-0.0125, "signed:2", "−0.01"],
  [1234.5, "figures:3", "1,235"],
  [0.04567, "figures:2", "0.046"],
  [Math.log(1.25), "change:1", "+25.0%"],
  [Math.log(1.05), "growth:1", "5.0%"],
  [0.806, "percent:0", "81%"],
  [0.5, "fixed:3", "0.500"],
  [1500, "count", "1,500"],
  [6, "words", "six"],
  [null, "fixed:3", "n/a"],
])("%p as %s is %s", (value, format, text) => {
  expect(formatFact(value, format)).toBe(text);
});

test("an effect that comes and goes between the levels is told level by level", () => {
  const peak = ({ arm, level }: Place) => (arm === "oak" && level === "low" ? 0.9 : 0.8);
  const { evidence } = study("effect", PAIR, peak, NOISY);
  expect(plainText(dependenceOnLevel(evidence, false))).toBe(
    "Level by level against elm, oak did practically the same with none noise; did better with low noise; and did practically the same with high noise.",
  );
  expect(plainText(trend(evidence))).toContain("did better with low noise (+0.100)");
  const steady = study("effect", PAIR, oakAt(0.9), NOISY).evidence;
  expect(dependenceOnLevel(steady, false)).toEqual([]);
  expect(plainText(trend(steady))).toContain("oak did better at every level: +0.100 with none noise");
});

test.each([
  [0.95, 0.8, "For context, ash, the standard baseline, did better than oak: 0.950 against 0.850."],
  [0.852, 0.8, ""],
  [0.9, 0.95, ""],
])("a standard baseline at %p beside a baseline at %p is brought forward as %j", (ash, elm, said) => {
  const roles = { ...PAIR, ash: "baseline" } as const;
  const arms = contractOf("effect", roles, {}).arms.map((arm) =>
    arm.name === "ash" ? { ...arm, shownAs: "standard" as const } : arm,
  );
  const { evidence } = study("effect", roles, ({ arm }) => ({ ash, elm })[arm] ?? 0.85, { arms });
  expect(plainText(outclassed(evidence, true))).toBe(said);
});

test("a metric may have its own words for better and worse", () => {
  const forgetting = {
    ...accuracy,
    label: "forgetting",
    better: "lower" as const,
    comparatives: { better: "less", worse: "more" },
  };
  expect(study("beat", PAIR, oakAt(0.5), { metrics: [forgetting, rmse] }).finding).toBe(
    "Oak gave less forgetting than elm",
  );
});

test("a control is set against the method", () => {
  const roles = { ...PAIR, ash: "baseline" } as const;
  const arms = contractOf("effect", roles, {}).arms.map((arm) =>
    arm.name === "ash" ? { ...arm, shownAs: "control" as const } : arm,
  );
  const { evidence } = study("effect", roles, ({ arm }) => ({ ash: 0.9, elm: 0.8 })[arm] ?? 0.85, { arms });
  expect(plainText(context(evidence))).toMatch(
    /^As a control, ash scored 0.900 .* Oak gave worse accuracy than ash: 0.850 against 0.900, a difference of −0.050/,
  );
});

test("the parameters' table gives what the frozen code tried in tuning, in whatever order its trials ended", () => {
  const contract = contractOf("beat", PAIR, { metrics: [accuracy] });
  const sealed = gridOf(contract, () => ({ accuracy: score(0.8, 0.001) }));
  const [first] = sealed as [Trial];
  const tuned = (depth: ParamValue, code = "c"): Trial => ({
    ...first,
    key: `${depth}`,
    phase: "tune",
    params: { depth },
    hashes: { ...first.hashes, code },
  });
  const printed = (tuning: Trial[]) => {
    const freeze = { ...freezeOf(contract, sealed), code: { oak: "c" } };
    const [block] = parameterTables(
      new Evidence(contract, analyse(contract, eventsOf(freeze, [...tuning, ...sealed]))),
    );
    return block?.kind === "table" && block.groups[0]?.rows[0]?.slice(0, 3).map((cell) => plainText([say`${cell}`]));
  };
  const tuning = [tuned(10), tuned(null), tuned(2), tuned(3), tuned(50, "an earlier version")];
  expect(printed(tuning)).toEqual(["Depth", "2 to 10 and none", "3"]);
  expect(printed(tuning.toReversed())).toEqual(printed(tuning));
  expect(printed([tuned(10), tuned(3), tuned(3)])).toEqual(["Depth", "3 and 10", "3"]);
});
