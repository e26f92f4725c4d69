import type { Question, SettledArm } from "../evidence/question.ts";
import { partsOnlyIn } from "../evidence/recipe.ts";
import { isTabular } from "../lab/protocol.ts";
import { BadInput } from "../platform/errors.ts";
import { armsOf } from "./arms.ts";
import { levelAskedIn } from "./degree.ts";
import { type Reading, recipeSubject, type Setting, type Subject } from "./reading.ts";
import { impliedBy } from "./subjects.ts";
import { sentenceOf } from "./wording.ts";

/** Fills in what a reading leaves unsaid. One that makes no experiment is `BadInput`, which says why. */
export function buildQuestion(topic: string, reading: Reading, framedBy: Question["framedBy"]): Question {
  const { protocol, form } = reading;
  const subjects = [...reading.varied, ...reading.against, ...reading.fixed];
  const implied = (what: "condition" | "metric") =>
    subjects.map((subject) => impliedBy(subject, what, protocol)).find(Boolean);

  const conditionName = reading.condition ?? implied("condition");
  const condition = conditionName ? defined(conditionName, protocol.conditions, "condition") : undefined;
  const overLevels = form === "tolerance" || form === "crossing";
  if (!condition && overLevels) {
    throw new BadInput(`The form ${form} needs a condition.`, "Name one, or choose another form.");
  }
  const metric = defined(
    reading.metric ?? implied("metric") ?? condition?.metric ?? protocol.metric,
    protocol.metrics,
    "metric",
  );
  const level = condition && !overLevels ? levelAskedIn(topic, condition) : undefined;
  const arms = armsOf(reading);
  const recipesIn = (role: string) => arms.flatMap((arm) => (arm.role === role ? arm.candidates : []));
  const sentence = sentenceOf(form, arms, {
    protocol: protocol.label,
    metric: metric.label,
    quality: reading.quality,
    condition: condition?.label,
    steps: isTabular(protocol) ? "steps" : "choices",
    replaces: recipesIn("baseline").some((one) => partsOnlyIn(one, recipesIn("proposed"), protocol.parts).length > 0),
  });
  return {
    topic,
    sentence,
    protocol: protocol.name,
    form,
    arms,
    condition: condition?.name ?? null,
    ...(level && { level: level.name }),
    metric: metric.name,
    framedBy,
  };
}

/** The reading that asks for exactly these arms. One with neither a recipe nor code is `BadInput`. */
export function readingOfArms(arms: SettledArm[], setting: Setting): Reading {
  const inRole = (wanted: SettledArm["role"]) => arms.filter(({ role }) => role === wanted).map(subjectOf);
  return { ...setting, varied: inRole("proposed"), against: inRole("baseline"), fixed: [] };
}

function subjectOf({ label, recipe, code }: SettledArm): Subject {
  if (recipe) return recipeSubject(recipe);
  if (code) return { type: "code", label, description: code };
  throw new BadInput(
    `The arm "${label}" has neither a recipe nor a description to code from.`,
    "A method in a file of your own is studied with `research compare`.",
  );
}

/** Undefined for a reading that makes no experiment. */
export function tryQuestion(topic: string, read: () => Reading, framedBy: Question["framedBy"]): Question | undefined {
  try {
    return buildQuestion(topic, read(), framedBy);
  } catch (error) {
    if (error instanceof BadInput) return undefined;
    throw error;
  }
}

function defined<T extends { name: string }>(name: string, among: T[], what: string): T {
  const found = among.find((item) => item.name === name);
  if (found) return found;
  throw new BadInput(
    `The protocol has no ${what} \`${name}\`.`,
    `Choose among ${among.map((item) => item.name).join(", ")}.`,
  );
}
