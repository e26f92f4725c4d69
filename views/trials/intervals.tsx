import type { Metric } from "../../src/evidence/measures.ts";
import { capitalised } from "../../src/evidence/words.ts";
import { drawnOn } from "../../src/paper/plots/values.ts";
import type { Charts, IntervalRow } from "../../src/web/trials/charts.ts";
import type { Names } from "../../src/web/trials/names.ts";
import { Badge, Tabs, useLink } from "../parts.tsx";
import { domainOf, percentIn, ticksIn } from "./lines.tsx";
import { differenceText, labelIn } from "./words.ts";

const FAMILIES: Record<Charts["family"], string> = {
  primary: "Primary",
  guard: "Guards",
  levels: "Other levels",
  drops: "Drops",
  context: "Context",
  ablations: "Ablations",
};

const OBSTACLES: Record<NonNullable<IntervalRow["obstacle"]>, string> = {
  incomplete: "a trial failed or has not run",
  "not-run": "this ablation has not run",
  "undefined-metric": "the metric is undefined",
  "zero-variance": "the scores do not vary",
  "too-few-items": "too few sealed items",
};

export function Intervals({ charts, names }: { charts: Charts; names: Names }) {
  const { families, family, intervals, moreContrasts, dataset } = charts;
  const link = useLink();
  const tabs = families.map((name) => ({
    label: FAMILIES[name],
    href: `${link({ family: name })}#intervals`,
    current: name === family,
  }));
  const simultaneous = intervals.some(({ rows }) => rows.some((row) => row.simultaneous > 1));
  const corrected = !dataset && family !== "primary" && family !== "guard";
  return (
    <section id="intervals" class="card stack">
      <h2>Differences between arms</h2>
      {tabs.length > 1 && <Tabs label="Kinds of contrast" tabs={tabs} />}
      {intervals.map((group) => (
        <Forest {...group} names={names} charts={charts} />
      ))}
      <small>
        {simultaneous ? "Simultaneous 95%" : "95%"} intervals, which count the noise of both seeds and sealed items.
        {corrected && " Better and worse also need Holm's correction within this family."}
        {dataset && " One data set alone decides nothing."}
        {moreContrasts > 0 && ` ${moreContrasts} more are in experiment/results.json.`}
      </small>
    </section>
  );
}

function Forest({
  metric,
  rows,
  names,
  charts,
}: {
  metric: Metric;
  rows: IntervalRow[];
  names: Names;
  charts: Charts;
}) {
  const drawn = drawnOn(metric.scale);
  const guard = charts.family === "guard";
  const band = guard ? metric.margin : metric.effect;
  const domain = domainOf([-band, band, ...spanned(rows)].map(drawn), 0.08);
  const x = (value: number) => Math.max(0, Math.min(100, percentIn(domain)(drawn(value))));
  const levels = new Set(rows.flatMap(({ a, b }) => [a.level, b.level]));
  const at = (level = "") => ` at ${labelIn(names.levels, level)}`;
  const text = (value: number) => differenceText(value, metric);
  return (
    <div class={`forest ${charts.provisional ? "forest-provisional" : ""}`}>
      <ul>
        {rows.map(({ a, b, difference, low, high, ...row }) => (
          <li>
            <p>
              {labelIn(names.arms, a.arm)}
              {a.level !== b.level && at(a.level)} <span class="muted">against</span>
              {a.arm !== b.arm && ` ${labelIn(names.arms, b.arm)}`}
              {levels.size > 1 && at(b.level)}
            </p>
            <svg aria-hidden="true">
              <rect class="forest-band" x={`${x(-band)}%`} width={`${x(band) - x(-band)}%`} height="100%" />
              <line class="chart-edge" x1={`${x(0)}%`} x2={`${x(0)}%`} y2="100%" />
              {low !== null && high !== null && (
                <line class="forest-span" x1={`${x(low)}%`} x2={`${x(high)}%`} y1="50%" y2="50%" />
              )}
              {low !== null && x(low) === 0 && <Arrow at="0" d="M7 -4L0 0l7 4z" />}
              {high !== null && x(high) === 100 && <Arrow at="100%" d="M-7 -4L0 0l-7 4z" />}
              {difference !== null && <circle cx={`${x(difference)}%`} cy="50%" r="4" />}
            </svg>
            <p class="forest-reading">
              {difference !== null && <strong>{text(difference)} </strong>}
              <Reading {...row} provisional={charts.provisional && difference !== null} />
              <small>
                {low !== null && high !== null
                  ? `${text(low)} to ${text(high)}`
                  : `No interval: ${row.obstacle ? OBSTACLES[row.obstacle] : "too few or too uniform results"}`}
              </small>
            </p>
          </li>
        ))}
      </ul>
      <div class="forest-axis">
        <svg aria-hidden="true">
          {ticksIn(domain, 190, metric.scale).map((tick) => (
            <text x={`${percentIn(domain)(tick.value)}%`} y="1.3em" text-anchor="middle">
              {tick.text}
            </text>
          ))}
        </svg>
        <small>
          {capitalised(metric.label)}
          {charts.condition && levels.size === 1 && ` with ${charts.condition}${at([...levels][0])}`}, the first against
          the second; {metric.better} is better. The band is{" "}
          {guard ? "the guard's margin" : "the smallest effect of interest"}, {text(-band)} to {text(band)}.
        </small>
      </div>
    </div>
  );
}

/** What the axis must hold. An interval many times wider than most would flatten them, so it runs off the edge. */
function spanned(rows: IntervalRow[]): number[] {
  const widthOf = ({ low, high }: IntervalRow) => (high ?? 0) - (low ?? 0);
  const widths = rows.map(widthOf).filter((width) => width > 0);
  const usual = widths.sort((a, b) => a - b)[Math.floor(widths.length / 2)] ?? 0;
  return rows
    .flatMap((row) => (widthOf(row) > 4 * usual ? [row.difference] : [row.difference, row.low, row.high]))
    .filter((value) => value !== null);
}

function Arrow({ at, d }: { at: string; d: string }) {
  return (
    <svg x={at} y="50%" aria-hidden="true">
      <path class="forest-span" d={d} />
    </svg>
  );
}

function Reading({
  reading,
  small,
  guard,
  provisional,
}: Pick<IntervalRow, "reading" | "small" | "guard"> & { provisional: boolean }) {
  if (provisional) return <Badge word="provisional" tone="warn" />;
  if (guard) return <Badge word={guard} tone={guard === "broken" ? "bad" : "plain"} />;
  return <Badge word={small ? `${reading}, but small` : reading} />;
}
