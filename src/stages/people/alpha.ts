import { sum } from "../../evidence/distributions.ts";

export type Level = "nominal" | "ordinal";

/**
 * Krippendorff's alpha. Each unit lists the values that its raters gave; one with a single value is left out.
 * Null when all values are the same, since chance agreement is then perfect too.
 */
export function krippendorffAlpha(units: number[][], level: Level): number | null {
  const pairable = units.filter((values) => values.length > 1);
  const all = pairable.flat();
  const counts = [...Map.groupBy(all, (value) => value)].map(([value, { length }]) => ({ value, length }));
  if (counts.length < 2) return null;
  // The ordinal distance between two values is the distance between their mid-ranks.
  const ranks = new Map(
    counts.map(({ value, length }) => [value, all.filter((other) => other < value).length + length / 2]),
  );
  const distance = (a: number, b: number): number =>
    level === "nominal" ? Number(a !== b) : ((ranks.get(a) ?? 0) - (ranks.get(b) ?? 0)) ** 2;
  const within = (values: number[]): number => sum(values.flatMap((a) => values.map((b) => distance(a, b))));
  const observed = sum(pairable.map((values) => within(values) / (values.length - 1)));
  const between = counts.flatMap((a) => counts.map((b) => a.length * b.length * distance(a.value, b.value)));
  return 1 - observed / (sum(between) / (all.length - 1));
}
