/** A number as a paper prints it. */
export interface Printed {
  /** With no separators or unit, and an ASCII sign: "-1428.50". */
  text: string;
  value: number;
  /** What its last digit is worth. */
  unit: number;
  /** Significant ones: a measure of how unlikely it is to agree by chance. */
  digits: number;
  percent: boolean;
  /** It follows "about", "<" or the like. */
  hedged: boolean;
  /** What a result may have been multiplied by to give it. */
  scales: number[];
  start: number;
  end: number;
}

const SIGN = /(?<![\p{L}\d%)\]])([-+−–]) ??|(?<![\p{L}\d._]|\p{L}[-‐‑])/u.source;
const FIGURES = /(?:[1-9]\d{0,2}(?:[,\u202f\u2009]\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+/u.source;
const TIMES_TEN = / ?[×x·*] ?10(?:\^|(?=[⁻⁰¹²³⁴-⁹]))/u.source;
const EXPONENT = /[-+−]?\d{1,3}|⁻?[⁰¹²³⁴-⁹]{1,3}/u.source;
const NUMBER = new RegExp(`(?:${SIGN})(${FIGURES})(?:(?:[eE]|${TIMES_TEN})(${EXPONENT}))?(?!\\.?\\d)( ?%)?`, "gu");
const POWER_OF_TEN = new RegExp(`(?:(?<=\\d)|(?= ?×))${TIMES_TEN}(${EXPONENT})`, "gu");
const HEDGE =
  /([<>≤≥≈∼~]|\b(about|around|roughly|approximately|nearly|almost|above|below|under|at least|at most|up to|within|(more|less) than|exceed\w*)) ?$/i;
const UNITS: [RegExp, number[]][] = [
  [/^ ?ms\b|\bms\b/, [1e3]],
  [/^ ?s\b|\(s(ec\w*)?\)/, [1e-3, 60]],
  [/^ ?min|\(min\w*\)/, [1 / 60]],
  [/^ ?h(ours?|rs?)?\b|\(h\w*\)/, [1 / 60, 1 / 3600]],
  [/^ ?[kK]\b|\([kK]\)/, [1e-3]],
  [/^ ?(M|million)\b|\(M\)/, [1e-6]],
  [/^ ?(B|G|billion)\b|\([BG]\)/, [1e-9]],
  [/^ ?GB\b|\(GB\)/, [1e-3, 1 / 1024]],
];
/** Half a unit, and a little more for a value that was rounded twice. */
const ROUNDING = 0.55;

const asciiExponent = (exponent: string): string => exponent.normalize("NFKC").replace("−", "-");

/** Writes powers of ten without a caret: "2 × 10^3" as "2e3", and "10^-3" alone as "1e-3". */
export function withExponents(text: string): string {
  return text
    .replace(POWER_OF_TEN, (_, exponent) => `e${asciiExponent(exponent)}`)
    .replace(/(?<![\d.])10\^(-?\d+)/g, "1e$1");
}

/** `heading` is a label that may give the unit, as "Time (ms)" does. */
export function numbersIn(text: string, heading = ""): Printed[] {
  return [...text.matchAll(NUMBER)].map((match) => {
    const [whole, sign = "+", grouped = "", power, percent] = match;
    const figures = grouped.replace(/[^\d.]/g, "");
    const exponent = power && asciiExponent(power);
    const written = `${sign === "+" ? "" : "-"}${figures}${exponent ? `e${exponent}` : ""}`;
    const end = match.index + whole.length;
    const after = text.slice(end, end + 9);
    const units = UNITS.flatMap(([name, scales]) => (name.test(after) || name.test(`: ${heading}`) ? scales : []));
    return {
      text: written,
      value: Number(written),
      unit: 10 ** (Number(exponent ?? 0) - (figures.split(".")[1]?.length ?? 0)),
      digits: figures.replace(".", "").replace(/^0+/, "").length,
      percent: Boolean(percent),
      hedged: HEDGE.test(text.slice(Math.max(0, match.index - 16), match.index)),
      scales: [1, 100, ...(percent || !figures.includes(".") ? [] : [0.01]), ...units],
      start: match.index,
      end,
    };
  });
}

/** The values that round to it, at one scale. */
export function rangeOf({ value, unit }: Printed, scale: number): [low: number, high: number] {
  return [(value - ROUNDING * unit) / scale, (value + ROUNDING * unit) / scale];
}

/** The scale at which a result rounds to the printed number. Only a proportion becomes a percentage, or the reverse. */
export function agreement(printed: Printed, result: number): number | undefined {
  return printed.scales.find((scale) => {
    if (scale === 100 && Math.abs(result) > 1 && !printed.percent) return false;
    if (scale === 0.01 && (Math.abs(result) > 100 || Math.abs(result) <= 1 || printed.digits < 2)) return false;
    const [low, high] = rangeOf(printed, scale);
    return result >= low && result <= high;
  });
}

/** The scale that brings a result closest, and the factor that still lies between them. */
export function nearest(printed: Printed, result: number): { scale: number; factor: number } {
  const [best = { scale: 1, factor: 1 }] = printed.scales
    .map((scale) => {
      const ratio = (Math.abs(result * scale) + printed.unit) / (Math.abs(printed.value) + printed.unit);
      return { scale, factor: Math.max(ratio, 1 / ratio) };
    })
    .sort((a, b) => a.factor - b.factor);
  return best;
}

/** Off by less than one in the last digit, as after cutting digits off or averaging rounded values. */
export function nearlyAgrees(printed: Printed, result: number): boolean {
  return printed.scales.some((scale) => Math.abs(result * scale - printed.value) < 0.999 * printed.unit);
}

export function shown(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
}
