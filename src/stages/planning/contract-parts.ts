import type { Arm, Contrast, Item } from "../../evidence/contract.ts";
import { type Condition, type Metric, NONE } from "../../evidence/measures.ts";
import type { Form } from "../../evidence/question.ts";
import type { Protocol } from "../../lab/protocol.ts";
import { BadInput } from "../../platform/errors.ts";
import { isFreeCode } from "./arms.ts";

export function metricNamed(protocol: Protocol, name: string): Metric {
  const metric = protocol.metrics.find((one) => one.name === name);
  if (metric) return metric;
  const known = protocol.metrics.map((one) => one.name).join(", ");
  throw new BadInput(`${protocol.name} has no metric "${name}".`, `Choose one of: ${known}.`);
}

/** The primary metric, then its guards. The default metric guards any other that takes its place. */
export function metricsFor(protocol: Protocol, condition: Condition | null, primary: string): [Metric, ...Metric[]] {
  const usual = condition?.guards.length ? condition.guards : protocol.guards;
  const metric = metricNamed(protocol, primary);
  const guards = [...new Set([condition?.metric ?? protocol.metric, ...usual, ...(metric.guards ?? [])])].filter(
    (name) => name !== primary,
  );
  return [metric, ...guards.map((name) => metricNamed(protocol, name))];
}

type Pair = [Arm, Arm];

function questionPairs(form: Form, arms: Arm[]): Pair[] {
  const proposed = arms.filter(({ role }) => role === "proposed");
  if (form === "tolerance") return [];
  if (form === "ranking") return proposed.flatMap((a, index) => proposed.slice(index + 1).map((b): Pair => [a, b]));
  const baselines = arms.filter(({ role, shownAs }) => role === "baseline" && !shownAs);
  return proposed.flatMap((a) => baselines.map((b): Pair => [a, b]));
}

export function contrastsFor(
  form: Form,
  arms: Arm[],
  condition: Condition | null,
  metrics: [Metric, ...Metric[]],
): Contrast[] {
  const [{ name: primaryMetric }, ...guards] = metrics;
  const primary = condition?.primary ?? NONE;
  const levels = condition?.levels.map(({ name }) => name) ?? [NONE];
  const proposed = arms.filter(({ role }) => role === "proposed");
  const pairs = questionPairs(form, arms);

  const between = (family: Contrast["family"], [a, b]: Pair, level: string, metric = primaryMetric): Contrast => ({
    id: `${a.name} vs ${b.name}, ${metric} at ${level}`,
    a: { arm: a.name, level },
    b: { arm: b.name, level },
    metric,
    family,
  });
  const drop = (arm: Arm, level: string): Contrast => ({
    id: `${arm.name}, ${primaryMetric} at ${level} vs ${NONE}`,
    a: { arm: arm.name, level },
    b: { arm: arm.name, level: NONE },
    metric: primaryMetric,
    family: form === "tolerance" && arm.role === "proposed" ? "primary" : "drops",
  });
  const against = (others: Arm[]): Pair[] => proposed.flatMap((a) => others.map((b): Pair => [a, b]));
  const familyAt = (level: string): Contrast["family"] =>
    level === primary || form === "crossing" ? "primary" : "levels";

  const ranking = form === "ranking";
  const contrasts = [
    ...pairs.flatMap((pair) => (ranking ? [primary] : levels).map((level) => between(familyAt(level), pair, level))),
    ...(ranking ? [] : pairs).flatMap((pair) => guards.map(({ name }) => between("guard", pair, primary, name))),
    ...arms
      .filter(({ role, shownAs }) => role !== "ablation" && shownAs !== "dummy")
      .flatMap((arm) => levels.filter((level) => level !== NONE).map((level) => drop(arm, level))),
    ...against(arms.filter(({ shownAs }) => shownAs)).map((pair) => between("context", pair, primary)),
    ...against(arms.filter(({ role }) => role === "ablation")).map((pair) => between("ablations", pair, primary)),
  ];
  return contrasts.toSorted((x, y) => Number(y.family === "primary") - Number(x.family === "primary"));
}

const FREE_CODE_STEPS = [
  "Plan each free-code method, and have the plan reviewed",
  "Write it, assess it, and pass the checks and the review of its code",
  "Improve it on development data, with the same budget for every arm",
];

export function itemsFor(arms: Arm[], gpus = 0): Item[] {
  const inRole = (wanted: Arm["role"]): string[] => arms.filter(({ role }) => role === wanted).map(({ name }) => name);
  const develop = (wanted: Arm["role"]): string[] => [
    ...(arms.some((arm) => arm.role === wanted && isFreeCode(arm))
      ? FREE_CODE_STEPS
      : ["Write each method, and check it on development rows"]),
    "Tune it for each data set and level",
  ];
  const items: Item[] = [
    {
      id: "environment",
      category: "environment",
      title: "Record the environment",
      steps: [
        "Record the layer and the sandbox",
        "Check that the data is the data that was planned for",
        "Time each recipe",
      ],
      arms: [],
    },
    {
      id: "baselines",
      category: "baseline",
      title: "Prepare the baselines",
      steps: develop("baseline"),
      arms: inRole("baseline"),
    },
    {
      id: "main",
      category: "main",
      title: "Run the main comparison",
      steps: [
        ...develop("proposed"),
        "Size the study by a pilot",
        "Freeze every arm, ablations too, and unseal",
        "Run the grid",
      ],
      arms: inRole("proposed"),
    },
    {
      id: "effectiveness",
      category: "effectiveness",
      title: "Check for an effect",
      steps: ["Read the primary contrasts"],
      arms: [],
    },
    {
      id: "analysis",
      category: "analysis",
      title: "Explain the outcome",
      steps: ["Run the ablations if there is an effect", "Otherwise find where the comparison goes worst"],
      arms: inRole("ablation"),
    },
  ];
  return items.map((item) => (gpus > 0 && item.category !== "effectiveness" ? { ...item, gpus } : item));
}
