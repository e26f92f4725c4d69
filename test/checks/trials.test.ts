import { describe, expect, test } from "bun:test";
import type { DatasetRef } from "../../src/evidence/contract.ts";
import type { Trial } from "../../src/evidence/trial.ts";
import { methodOfFiles } from "../../src/lab/repository-method.ts";
import { checkTrials } from "../../src/stages/checks/trials/checks.ts";
import { codeOf, pinsSeed, reads } from "../../src/stages/checks/trials/python.ts";
import { ACCURACY, contrast, datasetRef, NOISE, RMSE } from "../evidence/study.ts";
import { CODE, FILE, moments, type Planted, raisedIn, SOUND } from "./trials-scene.ts";

/** What is raised after the pilot, and at the end if that differs. */
type Case = [name: string, planted: Planted, early: string[], late?: string[]];

function cases(check: string, ...all: Case[]): void {
  describe(check, () => {
    for (const [name, planted, early, late = early] of all)
      test(name, () => expect(moments(planted).map(raisedIn)).toEqual([early, late]));
  });
}

const RECIPE = { method: { kind: "recipe", recipe: "tree" } } as const;
const NOISY = { condition: NOISE, contrasts: [contrast("a@low", "b@low")] };
const data = (...changes: Partial<DatasetRef>[]) => ({
  datasets: changes.map((own, index) => ({ ...datasetRef(["one", "two"][index] ?? ""), ...own })),
});
const place = ({ phase, dataset, level, seed, params }: Trial) => ({
  predictions: JSON.stringify([phase, dataset, level, seed, params]),
});

cases(
  "a clean study",
  ["of free code", {}, []],
  ["of a person's files", { arms: { a: { method: FILE }, b: { method: FILE } }, chosenByPerson: true }, []],
  ["under a condition", { contract: NOISY }, []],
);

const TWINS: Planted = { outcome: (trial) => trial.arm !== "dummy" && place(trial) };
cases(
  "identical arms",
  ["everywhere", TWINS, ["serious identical-arms:a+b"]],
  ["not at one level alone", { contract: NOISY, outcome: (trial) => trial.level === "low" && place(trial) }, []],
);

const STRAW = { scores: { b: 0.5 } };
const IDLE: Planted = {
  scores: { a: 0.1, b: 0.4, dummy: 0.05 },
  contract: {
    metrics: [{ ...ACCURACY, name: "forgetting", better: "lower", favoursIdling: true }, ACCURACY],
    contrasts: [contrast("a", "b", "primary", "forgetting")],
  },
};
const DUMB = "no-better-than-dummy:b";
cases(
  "no better than the dummy",
  ["a baseline of free code", { ...STRAW, arms: { b: { method: CODE } } }, [`serious ${DUMB}`]],
  ["a baseline that is lucky by a hair", { scores: { b: 0.505 }, arms: { b: { method: FILE } } }, [`serious ${DUMB}`]],
  [
    "one whose luck only the interval shows",
    { scores: { b: 0.511 }, arms: { b: { method: FILE } } },
    [],
    [`serious ${DUMB}`],
  ],
  ["a metric that idling wins, where the arms have learnt", { ...IDLE, guarded: { a: 0.8, b: 0.7, dummy: 0.5 } }, []],
  [
    "the same, where the baseline has not",
    { ...IDLE, guarded: { a: 0.8, b: 0.5, dummy: 0.5 } },
    [`foremost ${DUMB}`],
    [`serious ${DUMB}`],
  ],
  ["a weak baseline that works", { scores: { b: 0.56 }, arms: { b: { method: FILE } } }, []],
  ["a recipe that a supported verdict rests on", STRAW, [`foremost ${DUMB}`], [`serious ${DUMB}`]],
  ["a recipe that a person chose", { ...STRAW, chosenByPerson: true }, [`foremost ${DUMB}`]],
  [
    "a recipe that lacks only the part under study",
    { ...STRAW, arms: { a: { ...RECIPE, label: "k-NN with scaling" }, b: { label: "k-NN without scaling" } } },
    [`foremost ${DUMB}`],
  ],
  [
    "a question that seeks no winner",
    { ...STRAW, form: "effect", arms: { b: { method: CODE } } },
    [`foremost ${DUMB}`],
  ],
  [
    "data on which nothing works",
    { scores: { a: 0.49, b: 0.5 }, arms: { b: { method: CODE } } },
    ["minor no-better-than-dummy:a", `foremost ${DUMB}`],
  ],
  [
    "the dummy as the chosen baseline",
    {
      ...STRAW,
      arms: { b: { method: { kind: "recipe", recipe: "dummy" } } },
      outcome: ({ arm }) => arm !== "a" && { constant: "output" },
      chosenByPerson: true,
    },
    [],
  ],
);

const flat = (where: (trial: Trial) => boolean, constant: "output" | "class" = "output"): Planted => ({
  outcome: (trial) => where(trial) && { constant },
});
const ofA = ({ arm }: Trial) => arm === "a";
cases(
  "constant predictions",
  ["of free code", flat(ofA), ["serious constant-predictions:a"]],
  ["of a recipe", flat(({ arm }) => arm === "b"), ["foremost constant-predictions:b"]],
  ["on one data set", flat((trial) => ofA(trial) && trial.dataset === "two"), ["minor constant-predictions:a"]],
  ["at the hardest level", { ...flat(({ level }) => level === "high"), contract: NOISY }, []],
  ["one class, where classes are scored", flat(ofA, "class"), ["serious constant-predictions:a"]],
  [
    "one class, where probabilities are scored",
    { ...flat(ofA, "class"), contract: { metrics: [{ ...ACCURACY, counting: false }] } },
    [],
  ],
);

const PERFECT = { a: 1, b: 0.998 };
const EASY = data({ noGiveaway: true });
const SHIPPED = data({ shipped: true }, { shipped: true });
const ERROR = {
  ...data({}),
  metrics: [RMSE],
  contrasts: [contrast("a", "b", "primary", "rmse")],
} as Planted["contract"];
cases(
  "perfect scores",
  ["on a lab's data", { scores: PERFECT, contract: data({}) }, ["serious perfect-score:one"]],
  ["where no column tells", { scores: { a: 1, b: 0.98 }, contract: EASY }, ["foremost perfect-score:one"]],
  ["of every arm, where no column tells", { scores: PERFECT, contract: EASY }, ["serious perfect-score:one"]],
  ["of code alone, where no column tells", { scores: { a: 1 }, contract: EASY }, ["serious perfect-score:one"]],
  [
    "of one arm, where a column may tell",
    { scores: { a: 1, b: 0.98 }, contract: data({}) },
    ["serious perfect-score:one"],
  ],
  ["on few items", { scores: PERFECT, contract: data({}), items: 80 }, ["foremost perfect-score:one"]],
  ["on a handful", { scores: PERFECT, contract: data({}), items: 30 }, []],
  ["on easy shipped data", { scores: PERFECT, contract: SHIPPED }, []],
  ["of code alone, on shipped data", { scores: { a: 1 }, contract: SHIPPED }, ["serious perfect-code:a"]],
  ["where the dummy is as good", { scores: { a: 1, b: 0.999, dummy: 0.99 } }, []],
  ["an error near zero", { scores: { a: 0.3, b: 9, dummy: 40 }, contract: ERROR }, ["serious perfect-score:one"]],
  ["an error in small units", { scores: { a: 0.0002, b: 0.0003, dummy: 0.001 }, contract: ERROR }, []],
);

cases(
  "overlap",
  [
    "large and small",
    { contract: data({ overlap: 0.4 }, { overlap: 0.08 }) },
    ["serious overlap:one", "minor overlap:two"],
  ],
  ["as real data has", { contract: data({ overlap: 0.02 }, { overlap: 0.12, shipped: true }) }, []],
  ["in a reserve that was not used", { contract: { reserve: [{ ...datasetRef("spare"), overlap: 0.9 }] } }, []],
);

const PINNED = SOUND.replace("random_state=seed", "random_state=42");
const STILL: Planted = { outcome: (trial) => ofA(trial) && place({ ...trial, seed: 0 }) };
const asking = (temperature: number) =>
  `def build(seed, depth):\n    return ask(depth, temperature=${temperature}, seed=7)`;
cases(
  "collapsed seeds",
  ["a pinned seed", { ...STILL, sources: { a: PINNED } }, ["serious collapsed-seeds:a"]],
  ["a pinned seed, with rows that vary", { sources: { a: PINNED } }, ["minor collapsed-seeds:a"]],
  ["a deterministic method", { ...STILL, sources: { a: PINNED.replaceAll("RandomForest", "Ridge") } }, []],
  [
    "sampling",
    { ...STILL, sources: { a: asking(0.7) }, protocol: { subject: "proxy" } },
    ["serious collapsed-seeds:a"],
  ],
  ["greedy decoding", { ...STILL, sources: { a: asking(0) }, protocol: { subject: "proxy" } }, []],
);

const SEARCHING = { a: SOUND.replace(/return (.*)/, "return GridSearchCV($1, {'min_samples_leaf': [1, 5]})") };
const SPENDING: Planted = {
  outcome: ({ arm }) => ({ cost: { fitSeconds: 1, predictSeconds: 1, memoryMb: 1, tokens: arm === "a" ? 900 : 100 } }),
};
const described = (description: string): Planted["arms"] => ({ a: { method: { kind: "code", description } } });
cases(
  "unequal budgets",
  ["fewer configurations", { tried: { b: 1 } }, ["minor unequal-tuning"]],
  ["fewer for a baseline's file", { tried: { b: 1 }, arms: { b: { method: FILE } } }, ["foremost unequal-tuning"]],
  [
    "fewer variants",
    { development: { a: { kind: "code", turns: 3, reviewed: false, rounds: 3, kept: 1 } } },
    [],
    ["minor unequal-variants:a"],
  ],
  ["a search of its own", { sources: SEARCHING }, ["serious own-search:a"]],
  ["a search that is declared", { sources: SEARCHING, arms: described("A grid search.") }, ["minor own-search:a"]],
  ["more rows", { outcome: (trial) => ofA(trial) && { trainRows: 1999 } }, ["serious unequal-rows:a"]],
  ["more rows for the baseline", { outcome: (trial) => ofA(trial) && { trainRows: 9 } }, ["minor unequal-rows:b"]],
  ["more tokens", SPENDING, ["serious unequal-tokens:a"]],
  ["more tokens, as declared", { ...SPENDING, arms: described("A vote of nine.") }, ["minor unequal-tokens:a"]],
  [
    "more tokens, under a guard",
    { ...SPENDING, contract: { metrics: [ACCURACY, { ...RMSE, name: "tokens-per-item" }] } },
    [],
  ],
);

const UNREAD = { a: SOUND.replace("max_depth=depth, ", "") };
const DEAF: Planted = { outcome: (trial) => ofA(trial) && place({ ...trial, params: {} }) };
cases(
  "an ignored parameter",
  ["never read", { ...DEAF, sources: UNREAD }, ["serious ignored-parameter:a"]],
  [
    "never read in a file",
    { ...DEAF, sources: UNREAD, arms: { a: { method: FILE } } },
    ["serious ignored-parameter:a"],
  ],
  ["read to no effect", DEAF, ["serious ignored-parameter:a"]],
  ["read to no effect in a file", { ...DEAF, arms: { a: { method: FILE } } }, ["minor ignored-parameter:a"]],
  ["idle in a recipe", { ...DEAF, arms: { a: RECIPE } }, []],
  ["read in a way that only the trials show", { sources: UNREAD }, []],
);

test("a limit that free code uses, and never reaches, is only disclosed", () => {
  const [early] = moments({ ...DEAF, sources: { a: SOUND.replaceAll(/\bdepth/g, "max_iter") } });
  const trials = early.trials.map((trial) => ({ ...trial, params: { max_iter: trial.params.depth ?? null } }));
  expect(raisedIn({ ...early, trials })).toEqual(["minor ignored-parameter:a"]);
});

test("a finding names the free code at fault, trials that exist, and the stage", () => {
  const [early] = moments({ ...TWINS, arms: { a: RECIPE, b: { method: CODE } } });
  const [{ finding } = { finding: undefined }] = checkTrials(early);
  expect(finding).toMatchObject({ arm: "b", stage: "experiment", evidence: { file: "experiment/methods/b.py" } });
  expect(early.trials.filter(({ key }) => finding?.evidence?.trials?.includes(key))).toHaveLength(4);
  expect(checkTrials(moments({ ...TWINS, arms: { a: RECIPE } })[0])[0]?.finding.stage).toBe("planning");
});

test("a number reaches a sentence only as a fact, and so only after unsealing", () => {
  const [early, late] = moments({ ...STRAW, contract: data({ overlap: 0.4 }), tried: { b: 1 } }).map(checkTrials);
  const inlines = (raised = early) => raised?.flatMap(({ sentences }) => sentences.flatMap((one) => one.inlines)) ?? [];
  expect(early).toHaveLength(3);
  expect(JSON.stringify([...inlines(), ...inlines(late)].filter(({ kind }) => kind !== "fact"))).not.toMatch(/\d/);
  expect(late?.[0]?.finding.message).toContain("about 40% of the sealed rows");
});

describe("reading code", () => {
  const OWN = "class Own(BaseEstimator):\n  def __init__(self, k=1, j=2):\n    self.k = k\n    self.j = j\n";
  test.each([
    ["def build(seed, **params):\n  return Tree()  # k", false],
    ['def build(seed, **params):\n  """Uses k."""\n  return Tree(params["j"], kind=1)', false],
    ["def build(seed, k=3):\n  return Tree(k=3 * k)", true],
    ['def build(seed, **params):\n  return Tree(params.get("k"))', true],
    ["def build(seed, **params):\n  return Tree(**params)", true],
    ["def build(seed, **given):\n  return Tree(*given.values())", true],
    [`${OWN}  def fit(self): use(self.j)\ndef build(seed, **params):\n  return Own(**params)`, false],
    [`${OWN}  def fit(self): use(self.j)\ndef build(seed, k, j):\n  return Own(k=k, j=j)`, false],
    [`${OWN}  def fit(self): use(self.k)\ndef build(seed, **params):\n  return Own(**params)`, true],
    [`${OWN.replace("BaseEstimator", "Tree")}def build(seed, **params):\n  return Own(**params)`, true],
  ])("whether k is used in %j", (body, used) => {
    expect(reads(codeOf(`SPACE = {\n  "k": {"values": [")"]},\n  "j": {},\n}\n${body}`), "k")).toBe(used);
  });

  test.each([
    ["rng = np.random.default_rng(0)\nrng.normal()", true],
    ["def build(seed):\n  seed = 1\n  return MLPClassifier(random_state=seed)", true],
    ["torch.manual_seed(SEED)\nnn.Linear(2, 2)", true],
    ["def build(seed=0):\n  return MLPClassifier(random_state=seed + 1)", false],
    ["np.random.seed(0)\nLogisticRegression(random_state=0)", false],
    ["# MLPClassifier(random_state=0)", false],
  ])("whether %j pins its seed, in a repository too", (source, pinned) => {
    expect([source, methodOfFiles({ "model.py": source })].map((one) => pinsSeed(codeOf(one)))).toEqual([
      pinned,
      pinned,
    ]);
  });
});
