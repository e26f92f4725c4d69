import type { Part } from "../../evidence/part.ts";
import { parseRecipe, partsOf } from "../../evidence/recipe.ts";
import type { Family, Protocol } from "../../lab/protocol.ts";

/** The parts that these recipes do not all share. When they share all, what the first is at its top. */
export function variedParts(protocol: Protocol, recipes: string[]): Part[] {
  const trees = recipes.map((recipe) => partsOf(parseRecipe(recipe, protocol.parts), protocol.parts));
  const tops = [...new Set(trees.flatMap((parts) => parts.slice(0, 1)))];
  const varied = (part: Part): boolean => !trees.every((parts) => parts.includes(part));
  // Different learners bring different usual preprocessing, which is not what is being compared.
  if (tops.length > 1) return tops.some(varied) ? tops.filter(varied) : tops;
  const inner = [...new Set(trees.flat())].filter(varied);
  return inner.length > 0 ? inner : tops;
}

/** The parts that every recipe holds. */
function sharedParts(protocol: Protocol, recipes: string[]): Part[] {
  const [first = [], ...rest] = recipes.map((recipe) => partsOf(parseRecipe(recipe, protocol.parts), protocol.parts));
  return first.filter((part) => rest.every((parts) => parts.includes(part)));
}

/** The learners that every recipe holds. */
export function heldLearners(protocol: Protocol, recipes: string[]): Part[] {
  return sharedParts(protocol, recipes).filter(({ kind }) => kind === "learner");
}

export function notesOn(parts: Part[]): string {
  return parts.map(({ label, does, helps }) => `${label}: ${does} ${helps}`).join("\n");
}

/** The smallest family that has a note, and holds what each proposed recipe brings that the baselines, or else its rivals, lack. */
export function familyUnderStudy(protocol: Protocol, proposed: string[], baselines: string[]): Family | undefined {
  const partsIn = (recipe: string): Part[] => partsOf(parseRecipe(recipe, protocol.parts), protocol.parts);
  const known =
    baselines.length === 0 && proposed.length > 1 ? sharedParts(protocol, proposed) : baselines.flatMap(partsIn);
  const brought = proposed.flatMap((recipe) => partsIn(recipe).find((part) => !known.includes(part)) ?? []);
  const holds = ({ name, members }: Family): boolean =>
    proposed.every((recipe) => members.includes(recipe)) ||
    (brought.length > 0 && brought.every(({ families }) => families.includes(name)));
  return protocol.families
    .filter((family) => family.matters && proposed.length > 0 && holds(family))
    .toSorted((x, y) => x.members.length - y.members.length)[0];
}
