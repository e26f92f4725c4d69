import type { Part } from "../evidence/part.ts";
import { parseRecipe, partsOf, type Recipe } from "../evidence/recipe.ts";
import { partNamed } from "../evidence/recipe-names.ts";
import type { Family, Protocol } from "../lab/protocol.ts";
import { BadInput } from "../platform/errors.ts";
import type { Subject } from "./reading.ts";

/** A `method` stands alone, a `step` needs a learner, and an `ensemble` can do either. */
export type Shape = "method" | "ensemble" | "step";

export function familyNamed(name: string, protocol: Protocol): Family {
  const family = protocol.families.find((candidate) => candidate.name === name);
  if (family) return family;
  throw new BadInput(
    `There is no family \`${name}\`.`,
    `Choose among ${protocol.families.map((f) => f.name).join(", ")}.`,
  );
}

/** The recipes that a subject stands for, the most usual first. Free code has none. */
export function membersOf(subject: Subject, protocol: Protocol): Recipe[] {
  if (subject.type === "code") return [];
  const texts = subject.type === "recipe" ? [subject.recipe] : familyNamed(subject.name, protocol).members;
  return texts.map((text) => parseRecipe(text, protocol.parts));
}

export function shapeOfRecipe(recipe: Recipe, protocol: Protocol): Shape {
  const part = partNamed(recipe.part, protocol.parts);
  if (part.kind === "learner" || "base" in recipe.args) return "method";
  return part.phrase ? "ensemble" : "step";
}

export function shapeOf(subject: Subject, protocol: Protocol): Shape {
  const [first] = membersOf(subject, protocol);
  return first ? shapeOfRecipe(first, protocol) : "method";
}

/** What a subject implies when the topic is silent. A part takes it from the narrowest of its families that says. */
export function impliedBy(
  subject: Subject,
  what: "condition" | "metric" | "learner",
  protocol: Protocol,
): string | undefined {
  if (subject.type === "family") return familyNamed(subject.name, protocol)[what];
  const steps = membersOf(subject, protocol)
    .flatMap((recipe) => partsOf(recipe, protocol.parts).filter(({ name }) => spells(recipe, name)))
    .filter(({ kind }) => kind !== "learner" || what === "learner")
    .filter((part) => what !== "condition" || !hasOtherUses(part, protocol));
  const families = protocol.families
    .filter((family) => family[what] && steps.some((step) => step.families.includes(family.name)))
    .toSorted((a, b) => a.members.length - b.members.length);
  const controlled = protocol.conditions.find(({ controls }) => steps.some(({ name }) => controls.includes(name)));
  return families[0]?.[what] ?? (what === "condition" ? controlled?.name : undefined);
}

/** Where a word may mean several conditions, it means one of these. A learner implies none, but may be made for one. */
export function conditionsTreatedBy(subject: Subject, protocol: Protocol): string[] {
  const heads = membersOf(subject, protocol).map(({ part }) => part);
  const families = protocol.families.filter(
    ({ members }) => heads.length > 0 && heads.every((head) => members.includes(head)),
  );
  const implied = impliedBy(subject, "condition", protocol);
  return implied ? [implied] : families.flatMap(({ condition }) => condition ?? []);
}

/** Most of its families treat no condition, so a topic that names none does not mean one. */
function hasOtherUses(part: Part, protocol: Protocol): boolean {
  const own = protocol.families.filter(({ name }) => part.families.includes(name));
  return own.filter(({ condition }) => !condition).length > own.length / 2;
}

/** Whether the recipe names the part itself, and does not just get it as a default. */
function spells(recipe: Recipe, part: string): boolean {
  const inner = Object.values(recipe.args).filter((value) => typeof value === "object" && value !== null);
  return recipe.part === part || inner.some((value) => spells(value, part));
}
