import { NONE } from "../../evidence/measures.ts";
import { capitalised, withoutArticle } from "../../evidence/words.ts";
import type { Block, Sentence } from "../../paper/document.ts";
import { atLevel, bounds, difference, direction, overData, readingWord } from "./claims.ts";
import type { Comparison, Evidence, Path } from "./evidence.ts";
import type { NamedArm } from "./names.ts";
import { code, inlines, phrase, say, type Words } from "./sentence.ts";

export const MOST_DATA_COLUMNS = 8;

interface Group {
  title?: string;
  rows: Words[][];
}

/** The first `texts` columns hold words, and the rest numbers. */
export function table(id: string, caption: Sentence[], heads: string[], texts: number, groups: Group[]): Block {
  return {
    kind: "table",
    id,
    caption,
    columns: heads.map((head, index) => ({ head, holds: index < texts ? "text" : "number" })),
    groups: groups
      .filter(({ rows }) => rows.length > 0)
      .map(({ title, rows }) => ({ title, rows: rows.map((cells) => cells.map(inlines)) })),
  };
}

export function heading({ full }: NamedArm): string {
  return capitalised(withoutArticle(full));
}

function byRole(evidence: Evidence, arms: NamedArm[], cells: (arm: NamedArm) => Words[]): Group[] {
  const rows = (asked: boolean): Words[][] =>
    arms.filter((arm) => evidence.asked.includes(arm) === asked).map((arm) => [heading(arm), ...cells(arm)]);
  return [{ rows: rows(true) }, { rows: rows(false) }];
}

function gridArms(evidence: Evidence): NamedArm[] {
  return evidence.arms.filter(({ role }) => role !== "ablation");
}

export function armsTable(evidence: Evidence): Block {
  const roles = { standard: "standard baseline", control: "control", prior: "from related work", dummy: "dummy" };
  const ranked = evidence.contract.question.form === "ranking" || evidence.contract.question.form === "tolerance";
  const groups = byRole(evidence, evidence.arms, ({ name, role, shownAs, method, from }) => [
    shownAs ? (from ? "from an earlier study" : roles[shownAs]) : ranked && role === "proposed" ? "under study" : role,
    method.kind === "recipe"
      ? code(method.recipe)
      : method.kind === "code"
        ? "free code"
        : from
          ? "an earlier study's code"
          : "the user's file",
    evidence.fact(["results", "tried", name], "count"),
  ]);
  const caption = [
    say`The arms, and how many configurations each tried per data set${evidence.contract.condition && " and level"}.`,
  ];
  return table("arms", caption, ["Method", "Role", "Recipe", "Tried"], 3, groups);
}

export function dataTable(evidence: Evidence): Block {
  const { contract, level, results } = evidence;
  const features = evidence.datasets.some((dataset) => dataset.features > 1);
  const classes = evidence.datasets.some((dataset) => dataset.classes !== undefined);
  const rows = evidence.datasets.map((dataset) => {
    const list = contract.datasets.includes(dataset) ? "datasets" : "reserve";
    const planned = (field: string): Words =>
      evidence.fact(["contract", list, contract[list].indexOf(dataset), field], "count");
    const used = (field: string): Words =>
      results.sizes[dataset.name]?.[level]
        ? evidence.fact(["results", "sizes", dataset.name, level, field], "count")
        : "n/a";
    return [
      dataset.name,
      dataset.source,
      planned("rows"),
      ...(features ? [planned("features")] : []),
      ...(classes ? [dataset.classes === undefined ? "n/a" : planned("classes")] : []),
      used("trainRows"),
      used("items"),
    ];
  });
  const heads = [
    "Data set",
    "Source",
    capitalised(evidence.words.items),
    ...(features ? ["Features"] : []),
    ...(classes ? ["Classes"] : []),
    "Training",
    "Sealed",
  ];
  const caption = [
    say`The data.`,
    say`${atLevel(evidence)}each trial learnt from the training ${evidence.words.items} and was scored on the sealed ${evidence.words.items}.`,
  ];
  return table("data", caption, heads, 2, [{ rows }]);
}

function estimateCells(evidence: Evidence, one: Comparison): Words[] {
  const { result, path, metric } = one;
  const tied = result.obstacle === "zero-variance" && result.difference === 0;
  const reading = tied
    ? evidence.wording([...path, "obstacle"], "same scores")
    : evidence.wording([...path, "reading"], readingWord(result));
  return [difference(evidence, one), result.low === null ? "n/a" : bounds(evidence, path, metric), reading];
}

export function contrastTable(evidence: Evidence): Block {
  const { headline, metric, contract, datasets } = evidence;
  const pooled = datasets.length > 1;
  const rowsOf = (comparisons: Comparison[]): Words[][] =>
    comparisons.map((one) => {
      const { a, b, contrast, path } = one;
      const counts = phrase`${evidence.fact([...path, "wins"], "count")}–${evidence.fact([...path, "losses"], "count")}`;
      const level = contract.condition ? [evidence.levelNamed(contrast.a.level).short] : [];
      const against = a === b ? evidence.levelNamed(contrast.b.level).label : withoutArticle(b.label);
      return [
        capitalised(withoutArticle(a.label)),
        against,
        ...level,
        ...estimateCells(evidence, one),
        ...(pooled ? [counts] : []),
      ];
    });
  const context = evidence.family("context").filter(({ b }) => b.shownAs !== "dummy" || evidence.asked.length <= 2);
  const groups = [
    { title: "Main comparisons", rows: rowsOf(headline) },
    { title: "At the other levels", rows: rowsOf(evidence.family("levels")) },
    { title: "Ablations", rows: rowsOf(evidence.family("ablations")) },
    { title: "For context", rows: rowsOf(context) },
  ];
  const heads = [
    "Method",
    "Against",
    ...(contract.condition ? ["Level"] : []),
    "Difference",
    "95% interval",
    "Reading",
    ...(pooled ? ["Won–lost"] : []),
  ];
  const simultaneous = (headline[0]?.result.simultaneous ?? 1) > 1;
  const caption = [
    say`Paired differences in ${metric.label} (${direction(metric)}), ${overData(evidence, "the ")}.`,
    ...(simultaneous ? [say`The intervals of the main comparisons are simultaneous.`] : []),
    ...(groups.slice(1).some(({ rows }) => rows.length > 0)
      ? [say`Readings outside the main comparisons carry Holm's correction.`]
      : []),
  ];
  return table("contrasts", caption, heads, 2, groups);
}

export function levelTables(evidence: Evidence): Block[] {
  const { metric, levels, contract } = evidence;
  const head = (level: string): string => capitalised(evidence.levelNamed(level).short);
  const harder = levels.filter((level) => level !== NONE);
  const dropped = gridArms(evidence).filter((arm) => harder.every((level) => evidence.drop(arm, level)));
  const dropCell = (one: Comparison | undefined): Words =>
    one && [difference(evidence, one), one.result.low !== null && phrase` (${bounds(evidence, one.path, metric)})`];
  return [
    table(
      "levels",
      [
        say`${metric.label} at each level of ${contract.condition?.label}, ${overData(evidence, "the ")} (${direction(metric)}).`,
      ],
      ["Method", ...levels.map(head)],
      1,
      byRole(evidence, gridArms(evidence), (arm) => levels.map((level) => evidence.score(arm, level))),
    ),
    table(
      "drops",
      [
        say`Each method's change in ${metric.label} from its own score with ${evidence.levelNamed(NONE).label}, with its 95% interval.`,
      ],
      ["Method", ...harder.map(head)],
      1,
      byRole(evidence, dropped, (arm) => harder.map((level) => dropCell(evidence.drop(arm, level)))),
    ),
  ];
}

export function metricsTable(evidence: Evidence): Block {
  const { metrics } = evidence.contract;
  const groups = byRole(evidence, evidence.arms, (arm) => {
    const seconds: Path = ["results", "cost", arm.name, "seconds"];
    const time = evidence.point(seconds) ? evidence.fact(seconds, "figures:2") : "n/a";
    return [...metrics.map((metric) => evidence.score(arm, evidence.level, metric)), time];
  });
  const lower = metrics.filter(({ better }) => better === "lower").map(({ label }) => label);
  const caption = [
    say`${atLevel(evidence)}the primary metric, the guard metrics and the time to fit and predict, ${overData(evidence, "the ")}.`,
    ...(lower.length === 0
      ? []
      : [
          say`Lower is better for ${lower.length === metrics.length ? "all of them" : `${lower.join(", ")} and time`}.`,
        ]),
  ];
  return table("metrics", caption, ["Method", ...metrics.map(({ label }) => capitalised(label)), "Seconds"], 1, groups);
}

export function datasetTables(evidence: Evidence): Block[] {
  const { metric, levels, contract, datasets } = evidence;
  return Array.from({ length: Math.ceil(datasets.length / MOST_DATA_COLUMNS) }, (_, page) => {
    const names = datasets.slice(page * MOST_DATA_COLUMNS, (page + 1) * MOST_DATA_COLUMNS).map(({ name }) => name);
    const groups = levels.map((level) => ({
      title: contract.condition ? `With ${evidence.levelNamed(level).label}` : undefined,
      rows: (level === evidence.level ? evidence.arms : gridArms(evidence)).map((arm) => [
        heading(arm),
        ...names.map((name) => evidence.score(arm, level, metric, name)),
      ]),
    }));
    const caption = [say`${metric.label} on each data set, averaged over seeds (${direction(metric)}).`];
    return table(page === 0 ? "datasets" : `datasets-${page}`, caption, ["Method", ...names], 1, groups);
  });
}
