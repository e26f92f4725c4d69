import { distance } from "fastest-levenshtein";
import { BadInput } from "../platform/errors.ts";
import type { Part } from "./part.ts";

interface Named {
  name: string;
  label: string;
  aliases: string[];
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, "");
}

function spellings(named: Named): string[] {
  return [named.name, named.label, ...named.aliases].map(plain);
}

/** By name first, then by label or alias, whatever the case, spaces and hyphens. */
export function findNamed<T extends Named>(word: string, among: T[]): T | undefined {
  const exact = among.find(({ name }) => name === word);
  if (exact) return exact;
  const wanted = plain(word);
  return among.find(({ name }) => plain(name) === wanted) ?? among.find((named) => spellings(named).includes(wanted));
}

export function nearestNames(word: string, among: Named[]): string[] {
  const typed = plain(word);
  // The start of a longer name counts too, for a little more.
  const gapTo = (spelling: string) =>
    Math.min(distance(typed, spelling), 1 + distance(typed, spelling.slice(0, typed.length + 1)));
  const gap = (named: Named) => Math.min(...spellings(named).map(gapTo));
  return among
    .map((named) => ({ name: named.name, gap: gap(named) }))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, 3)
    .map(({ name }) => name);
}

export function partNamed(name: string, parts: Part[]): Part {
  const part = parts.find((candidate) => candidate.name === name);
  if (part) return part;
  throw new BadInput(`There is no part \`${name}\`.`, `The nearest are ${nearestNames(name, parts).join(", ")}.`);
}
