import { ticksOf } from "../../src/paper/plots/ticks.ts";
import { Recent } from "../../src/web/recent.ts";
import type { Axes, Point } from "../../src/web/trials/training.ts";

export type Domain = [low: number, high: number];

export interface Tick {
  value: number;
  text: string;
}

const ticks = new Recent<Tick[]>(200);

/** Charts stretch and their text does not, so these are for the narrowest screen. `room` is in the paper's points. */
export function ticksIn(domain: Domain, room: number, of: Parameters<typeof ticksOf>[2] = "scores"): Tick[] {
  const key = `${domain} ${room} ${of}`;
  return (
    ticks.get(key) ??
    ticks.set(
      key,
      ticksOf(domain, room, of, (text) => 0.6 * text.length),
    )
  );
}

export function percentIn([low, high]: Domain): (value: number) => number {
  return (value) => Math.round((10_000 * (value - low)) / (high - low)) / 100;
}

/** A single value gets some room around it. */
export function domainOf(values: number[], padding: number): Domain {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const spare = high > low ? padding * (high - low) : Math.abs(high) / 20 || 1;
  return [low - spare, high + spare];
}

interface Props {
  /** What it shows, for someone who cannot see it. */
  summary: string;
  axes: Axes;
  /** A line breaks at a null. */
  series: { label: string; class: string; points: (Point | null)[] }[];
  y?: Domain;
  /** Names for x = 0, 1, 2 and so on. Each point then gets a dot. */
  steps?: string[];
}

export function LineChart({ summary, axes, series, y: given, steps }: Props) {
  const points = series.flatMap((one) => one.points.filter((point) => point !== null));
  const along = (axis: 0 | 1) => points.map((point) => point[axis]);
  const xs: Domain = steps ? [-0.3, steps.length - 0.7] : domainOf(along(0), 0.02);
  const ys = given ?? domainOf(along(1), 0.08);
  const [x, y] = [percentIn(xs), percentIn([ys[1], ys[0]])];
  const whole = along(0).every(Number.isInteger);
  const xTicks =
    steps?.map((text, value) => ({ value, text })) ??
    ticksIn(xs, 150).filter(({ value }) => !whole || Math.abs(value - Math.round(value)) < 1e-9);
  const pathOf = (line: (Point | null)[]) =>
    line.map((point, at) => (point ? `${line[at - 1] ? "L" : "M"}${x(point[0])} ${y(point[1])}` : "")).join("");
  return (
    <div class="chart">
      <svg role="img" aria-label={summary}>
        <text class="chart-axis" x="-3.3em" y="-1.1em">
          {axes.y}
        </text>
        {ticksIn(ys, 165).map(({ value, text }) => (
          <>
            <line class="chart-rule" x2="100%" y1={`${y(value)}%`} y2={`${y(value)}%`} />
            <text x="-8" y={`${y(value)}%`} dy="0.35em" text-anchor="end">
              {text}
            </text>
          </>
        ))}
        <line class="chart-edge" x2="100%" y1="100%" y2="100%" />
        {xTicks.map(({ value, text }) => (
          <text x={`${x(value)}%`} y="100%" dy="1.5em" text-anchor="middle">
            {text}
          </text>
        ))}
        <text class="chart-axis" x="50%" y="100%" dy="3.1em" text-anchor="middle">
          {axes.x}
        </text>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          {series.map((one) => (
            <path class={`chart-line ${one.class}`} d={pathOf(one.points)}>
              <title>{one.label}</title>
            </path>
          ))}
        </svg>
        {series.flatMap((one) =>
          (steps || one.points.length === 1 ? one.points : []).map(
            (point) => point && <circle class={one.class} cx={`${x(point[0])}%`} cy={`${y(point[1])}%`} r="3.25" />,
          ),
        )}
      </svg>
    </div>
  );
}

/** An arm's line in small, before its name. */
export function Swatch({ kind }: { kind: string }) {
  return (
    <svg class="chart-swatch" width="20" height="10" aria-hidden="true">
      <path class={`chart-line ${kind}`} d="M1 5h18" />
    </svg>
  );
}
