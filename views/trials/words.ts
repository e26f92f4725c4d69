import { formatFact } from "../../src/evidence/formats.ts";
import type { Metric } from "../../src/evidence/measures.ts";
import type { Named, Names } from "../../src/web/trials/names.ts";

export const PHASES: Record<string, string> = { screen: "Screening", tune: "Tuning", pilot: "Pilot", sealed: "Sealed" };

export function phaseLabel(phase: string): string {
  return Object.hasOwn(PHASES, phase) ? (PHASES[phase] as string) : phase;
}

export function labelIn(named: Named[], name: string): string {
  return named.find((one) => one.name === name)?.label ?? name;
}

/** An arm keeps its colour in every chart. Past six, the colours come round again with another stroke. */
export function seriesClass({ arms }: Names, arm: string): string {
  const index = Math.max(
    0,
    arms.findIndex(({ name }) => name === arm),
  );
  return `series-${(index % 6) + 1} stroke-${Math.floor(index / 6) % 3}`;
}

export function scoreText(score: number | null | undefined): string {
  if (score === null || score === undefined) return "–";
  return score >= 0.01 && score < 1 ? score.toFixed(4) : (formatFact(score, "figures:4") ?? "");
}

/** A log ratio is a change in percent, as in the paper. */
export function differenceText(value: number, { scale, effect }: Metric): string {
  const decimals = Math.min(12, Math.max(0, 2 - Math.floor(Math.log10(effect))));
  return formatFact(value, scale === "log-ratio" ? "change:1" : `signed:${decimals}`) ?? "";
}
