import { BadInput } from "../platform/errors.ts";
import type { Part } from "./part.ts";
import { holdsDefault, labelOf } from "./recipe-label.ts";
import { partNamed } from "./recipe-names.ts";
import { printRecipe, type Recipe } from "./recipe-syntax.ts";
import {
  bare,
  defaultOf,
  EMPTY,
  expandRecipe,
  type Filled,
  isMethod,
  parseRecipe,
  partsOf,
  slotsOf,
  unmetNeed,
} from "./recipe-tree.ts";

export { expandRecipe, labelOf, parseRecipe, partsOf, printRecipe, type Recipe };

export interface Ablation {
  recipe: Recipe;
  label: string;
}

function withSlot(recipe: Recipe, name: string, inner: Recipe): Recipe {
  return { part: recipe.part, args: { ...recipe.args, [name]: inner } };
}

function baseOf(recipe: Recipe, parts: Part[]): Recipe | undefined {
  return slotsOf(recipe, parts).find(({ name }) => name === "base")?.inner;
}

/** Changes the learner that is reached through the `base` slots. */
function atLearner(recipe: Recipe, parts: Part[], change: (learner: Recipe) => Recipe): Recipe {
  const base = baseOf(recipe, parts);
  return base ? withSlot(recipe, "base", atLearner(base, parts, change)) : change(recipe);
}

function slotFor(learner: Recipe, kind: string, parts: Part[]): Filled {
  const filled = slotsOf(learner, parts).find(({ slot }) => slot.kinds.includes(kind));
  if (filled) return filled;
  throw new BadInput(`\`${learner.part}\` has no slot for a part of the kind ${kind}.`, "Choose another learner.");
}

/** Wraps as much of the recipe as the wrapper can take. */
function wrap(recipe: Recipe, wrapper: Recipe, parts: Part[]): Recipe {
  const wrapped = withSlot(wrapper, "base", recipe);
  const takes = partNamed(wrapper.part, parts).slots.base?.kinds.includes(partNamed(recipe.part, parts).kind);
  const base = baseOf(recipe, parts);
  if (!base || (takes && !unmetNeed(wrapped, parts))) return wrapped;
  return withSlot(recipe, "base", wrap(base, wrapper, parts));
}

function add(base: Recipe, member: Recipe, parts: Part[]): Recipe {
  const { kind } = partNamed(member.part, parts);
  if (kind === "wrapper") return wrap(base, member, parts);
  if (kind === "learner") return atLearner(base, parts, () => member);
  return atLearner(base, parts, (learner) => withSlot(learner, slotFor(learner, kind, parts).name, member));
}

/** A wrapper goes around `base`, a step goes into its learner's slot, and a learner takes its learner's place. */
export function withPart(base: Recipe, member: Recipe, parts: Part[]): Recipe {
  return parseRecipe(printRecipe(add(base, member, parts)), parts);
}

/** Empties the learner's slot for that kind. A slot that cannot be empty gets the least that can fill it. */
export function withoutKind(base: Recipe, kind: string, parts: Part[]): Recipe {
  return atLearner(base, parts, (learner) => {
    const { name, slot } = slotFor(learner, kind, parts);
    return withSlot(learner, name, bare(slot.least ?? EMPTY));
  });
}

/** Every recipe that is one step simpler: a wrapper unwrapped, or a slot reset to its default. */
export function ablationsOf(recipe: Recipe, parts: Part[]): Ablation[] {
  const seen = new Set<string>();
  return simplifications(recipe, parts).filter((ablation) => {
    const text = printRecipe(expandRecipe(ablation.recipe, parts));
    return !seen.has(text) && seen.add(text) && !unmetNeed(ablation.recipe, parts);
  });
}

function simplifications(recipe: Recipe, parts: Part[]): Ablation[] {
  const base = baseOf(recipe, parts);
  const unwrapped = base ? [{ recipe: base, label: `without ${partNamed(recipe.part, parts).label}` }] : [];
  const inside = slotsOf(recipe, parts).flatMap((filled) => {
    if (!filled.slot.kinds.some(isMethod))
      return holdsDefault(recipe, filled, parts) ? [] : [reset(recipe, filled, parts)];
    return simplifications(filled.inner, parts).map((ablation) => ({
      recipe: withSlot(recipe, filled.name, ablation.recipe),
      label: filled.name === "base" ? ablation.label : `${ablation.label} in the ${filled.name} member`,
    }));
  });
  return [...unwrapped, ...inside];
}

function reset(recipe: Recipe, { name, slot, inner }: Filled, parts: Part[]): Ablation {
  const usual = defaultOf(partNamed(recipe.part, parts), name, slot, parts);
  const args = Object.fromEntries(Object.entries(recipe.args).filter(([key]) => key !== name));
  const simpler = { part: recipe.part, args };
  if (usual.part === EMPTY) return { recipe: simpler, label: `without ${labelOf(inner, parts)}` };
  const instead = inner.part === EMPTY ? "" : ` in place of ${labelOf(inner, parts)}`;
  return { recipe: simpler, label: `with ${labelOf(usual, parts)}${instead}` };
}

/** The parts of one recipe that none of the others has. */
export function partsOnlyIn(recipe: string, others: string[], parts: Part[]): Part[] {
  const [own = [], ...rest] = [recipe, ...others].map((text) => partsOf(parseRecipe(text, parts), parts));
  return own.filter((part) => !rest.flat().includes(part));
}
