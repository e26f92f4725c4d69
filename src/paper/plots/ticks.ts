import { magnitudeTo } from "../../evidence/formats.ts";
import type { Ruler } from "../page.ts";

export const TICK_SIZE = 7.5;
/** In points: between two labels, and how far one may stick out of its panel. */
const CLEARANCE = 5;
const CLOSEST = 22;

/** The densest round values whose labels clear each other on a narrow axis. Vega cannot measure them here. */
export function ticksOf(
  [low, high]: [number, number],
  width: number,
  of: "difference" | "log-ratio" | "scores",
  ruler: Ruler,
): { value: number; text: string }[] {
  const perUnit = width / (high - low);
  if (!Number.isFinite(perUnit) || perUnit <= 0) return [];
  const finest = Math.floor(Math.log10(CLOSEST / perUnit));
  const choices = [finest, finest + 1].flatMap((power) =>
    [1, 2, 3, 4, 5].map((multiple) => {
      const step = multiple * 10 ** power;
      const first = Math.ceil(low / step);
      const ticks = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => {
        const value = (first + index) * step;
        const text = labelOf(value, Math.min(20, Math.max(0, -power)), of);
        return { value, text, half: (TICK_SIZE * ruler(text)) / 2 };
      });
      const inside = ticks.filter(
        ({ value, half }) => Math.min(value - low, high - value) * perUnit >= half - CLEARANCE,
      );
      const needed = Math.max(CLOSEST, ...inside.map(({ half }) => 2 * half + CLEARANCE));
      return { ticks: inside, fits: step * perUnit >= needed, round: multiple !== 3 && multiple !== 4 };
    }),
  );
  const fitting = choices.filter(({ fits }) => fits);
  const readable = fitting.filter(({ ticks }) => ticks.length > 1);
  return (readable.find(({ round }) => round) ?? readable[0] ?? fitting[0])?.ticks ?? [];
}

function labelOf(value: number, decimals: number, of: "difference" | "log-ratio" | "scores"): string {
  if (value === 0) return "0";
  const digits = magnitudeTo(value, decimals);
  return `${value < 0 ? "−" : of === "scores" ? "" : "+"}${digits}${of === "log-ratio" ? "%" : ""}`;
}
