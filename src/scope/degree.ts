import type { Condition, Level } from "../evidence/measures.ts";
import { wordsOf } from "./names/words.ts";

const PERCENT = /(?<![\d.,])(\d+(?:\.\d+)?) ?(?:%|per ?cent\b)/gi;
const SEVERE = /\b(?:heav(?:y|ily)|severe(?:ly)?|extreme(?:ly)?|strong(?:ly)?|high(?:ly)?|very)\b/gi;
const MILD = /\b(?:mild(?:ly)?|slight(?:ly)?|light(?:ly)?|low)\b/gi;
/** "How many" asks for a degree, and states none. */
const PLENTY = /(?<!\bhow )\b(?:lots|a lot|plenty|many|much|most)\b/gi;
/** They may stand between a degree and its condition, or inside the condition's name. */
const FILLERS = new Set(["of", "the", "my", "our", "all", "is", "are", "levels", "amounts", "training"]);

/**
 * The level that a topic asks about: the hardest for "lots of values are missing", the mildest for "slight label noise",
 * and the nearest for "30% label noise". Undefined unless it states exactly one degree, directly before the condition.
 */
export function levelAskedIn(topic: string, { label, aliases, levels }: Condition): Level | undefined {
  const names = [label, ...aliases];
  const [none, ...stressed] = levels;
  const [mildest, hardest] = [stressed[0], stressed.at(-1)];
  const stated = (degree: RegExp, phrases = names) =>
    [...topic.matchAll(degree)].some((match) => opensWith(topic.slice(match.index + match[0].length), phrases));

  const percents = percentsIn(topic);
  if (percents.length > 0 && stated(PERCENT, [...names, ...stressed.map((one) => one.label.replace(PERCENT, ""))]))
    return percents.length === 1 ? nearest(stressed, percents[0] as number) : undefined;
  // Where the levels take something away, plenty of it is no hardship.
  const adds = none && hardest && mildest && none.value < mildest.value && mildest.value <= hardest.value;
  const severe = stated(SEVERE) || (adds === true && stated(PLENTY));
  const contrasted = topic.search(SEVERE) >= 0 && topic.search(MILD) >= 0;
  if (contrasted) return undefined;
  return severe ? hardest : stated(MILD) ? mildest : undefined;
}

/** Whether its first words are those of a phrase, in any order: "values are missing" for "missing values". */
function opensWith(text: string, phrases: string[]): boolean {
  const stemsIn = (words: string) => wordsOf(words).flatMap(({ lower, stem }) => (FILLERS.has(lower) ? [] : stem));
  const said = stemsIn(text);
  return phrases
    .map(stemsIn)
    .some((stems) => stems.length > 0 && String(said.slice(0, stems.length).sort()) === String(stems.sort()));
}

function percentsIn(text: string): number[] {
  return [...text.matchAll(PERCENT)].map((match) => Number(match[1]));
}

/** By ratio, among the levels that are percentages. */
function nearest(levels: Level[], percent: number): Level | undefined {
  return levels
    .flatMap((level) => percentsIn(level.short).map((own) => ({ level, distance: Math.abs(Math.log(own / percent)) })))
    .filter(({ distance }) => Number.isFinite(distance))
    .toSorted((a, b) => a.distance - b.distance)[0]?.level;
}
