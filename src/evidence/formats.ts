import { inWords } from "./words.ts";

/**
 * How a fact is printed. Stored papers name these, and `verify` applies them again, so none may ever change.
 * The digit after the colon counts decimals, or for `figures` significant figures.
 */
export type Format =
  "text" | "count" | "words" | `${"fixed" | "signed" | "figures" | "percent" | "change" | "growth"}:${number}`;

/** By the number of decimals. To make one costs far more than to use it. */
const printers: Intl.NumberFormat[] = [];

export function magnitudeTo(value: number, digits: number): string {
  printers[digits] ??= new Intl.NumberFormat("en-GB", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return printers[digits].format(Math.abs(value));
}

function signOf(value: number, plus: string): string {
  return value < 0 ? "−" : value > 0 ? plus : "";
}

/** Undefined for a format that does not apply to the value. */
export function formatFact(value: unknown, format: string): string | undefined {
  if (value === null) return "n/a";
  if (format === "text") return String(value);
  if (typeof value !== "number") return undefined;
  const [style, precision] = format.split(":");
  const digits = Number(precision ?? 0);
  if (!Number.isInteger(digits) || digits < 0 || digits > 12) return undefined;
  switch (style) {
    case "words":
      return inWords(value);
    case "count":
    case "fixed":
      return signOf(value, "") + magnitudeTo(value, digits);
    case "signed":
      return signOf(value, "+") + magnitudeTo(value, digits);
    case "figures": {
      const magnitude = value === 0 ? 0 : Math.floor(Math.log10(Math.abs(value)));
      return signOf(value, "") + magnitudeTo(value, Math.min(12, Math.max(0, digits - 1 - magnitude)));
    }
    case "percent":
      return `${signOf(value, "")}${magnitudeTo(value * 100, digits)}%`;
    case "change":
      return `${signOf(value, "+")}${magnitudeTo(Math.expm1(value) * 100, digits)}%`;
    case "growth":
      return `${signOf(value, "")}${magnitudeTo(Math.expm1(value) * 100, digits)}%`;
    default:
      return undefined;
  }
}
