import { capitalised } from "../../src/evidence/words.ts";
import { moved } from "../../src/paper/plots/values.ts";
import type { Charts } from "../../src/web/trials/charts.ts";
import type { Names } from "../../src/web/trials/names.ts";
import type { Axes, Point, Training } from "../../src/web/trials/training.ts";
import { Notice } from "../parts.tsx";
import { Intervals } from "./intervals.tsx";
import { domainOf, LineChart, Swatch } from "./lines.tsx";
import { labelIn, scoreText, seriesClass } from "./words.ts";

interface Props {
  charts: Charts;
  names: Names;
}

export function Measured({ charts, names }: Props) {
  return (
    <>
      {charts.provisional && (
        <Notice tone="warn" title="Provisional">
          <p>
            Trials that the contract calls for have not run. A score or an interval appears once all of its own have.
            Nothing here is a verdict.
          </p>
        </Notice>
      )}
      {charts.exploratory && (
        <Notice tone="warn" title="Exploratory">
          <p>A method or the contract was changed after the data was unsealed.</p>
        </Notice>
      )}
      <Scores charts={charts} names={names} />
      {charts.intervals.length > 0 && <Intervals charts={charts} names={names} />}
      {charts.training && <Panels {...charts.training} names={names} />}
    </>
  );
}

/** The dummy lies so far off that it would flatten the other curves. */
function isDrawn({ arms }: Names, arm: string): boolean {
  return arms.find(({ name }) => name === arm)?.role !== "dummy";
}

function Scores({ charts: { metric, scores, levels, condition, dataset }, names }: Props) {
  const steps = levels.map((level) => labelIn(names.levels, level));
  const drawn = condition ? scores.filter(({ arm }) => isDrawn(names, arm)) : [];
  const values = drawn.flatMap(({ byLevel }) => byLevel.filter((score) => score !== null));
  const series = drawn.map(({ arm, byLevel }) => ({
    label: labelIn(names.arms, arm),
    class: seriesClass(names, arm),
    points: byLevel.map((score, at): Point | null => (score === null ? null : [at, score])),
  }));
  // An axis that spans less than the smallest effect of interest would make a trifle look large.
  const around = values.flatMap((score) => [-1, 1].map((way) => moved(score, way * metric.effect, metric.scale)));
  const title = capitalised(metric.label) + (condition ? ` by ${condition}` : "");
  return (
    <section class="card stack">
      <div>
        <h2>{title}</h2>
        <small>
          On sealed rows, averaged over seeds{dataset ? `, on ${dataset}` : " and data sets"}; {metric.better} is
          better.
          {scores.some(({ byLevel }) => byLevel.includes(null)) &&
            " There is no score where a trial failed or has not run."}
        </small>
      </div>
      <div class="trial-scores">
        {condition && values.length > 0 && (
          <LineChart
            summary={`${title}, a line for each arm. The table that follows has the values.`}
            axes={{ x: capitalised(condition), y: capitalised(metric.label) }}
            series={series}
            y={domainOf(around, 0.04)}
            steps={steps}
          />
        )}
        <section class="trial-values" aria-label={title} tabindex={0}>
          <table class="list">
            <thead>
              <tr>
                <th>Arm</th>
                {!condition && <th class="optional">Role</th>}
                {steps.map((step) => (
                  <th class="number">{condition ? step : capitalised(metric.label)}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {scores.map(({ arm, byLevel }) => (
                <tr>
                  <td>
                    {condition && <Swatch kind={isDrawn(names, arm) ? seriesClass(names, arm) : ""} />}
                    {labelIn(names.arms, arm)}
                  </td>
                  {!condition && <td class="optional muted">{names.arms.find(({ name }) => name === arm)?.role}</td>}
                  {byLevel.map((score) => (
                    <td class="number">{scoreText(score)}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      </div>
    </section>
  );
}

function Panels({ axes, panels, more, names }: Training & { names: Names }) {
  const arms = [...new Set(panels.flatMap(({ byArm }) => Object.keys(byArm)))];
  return (
    <section class="card stack">
      <div>
        <h2>Training curves</h2>
        <small>
          At the primary level, averaged over seeds. They decide nothing.
          {more > 0 && ` Choose a data set above to see any of the ${more} others.`}
        </small>
      </div>
      <p class="row">
        {arms.map((arm) => (
          <span>
            <Swatch kind={seriesClass(names, arm)} />
            {labelIn(names.arms, arm)}
          </span>
        ))}
      </p>
      <div class="trial-panels">
        {panels.map(({ dataset, byArm }) => (
          <div>
            <h3>{dataset}</h3>
            <Curves axes={axes} byArm={byArm} names={names} />
          </div>
        ))}
      </div>
    </section>
  );
}

export function Curves({ axes, byArm, names }: { axes: Axes; byArm: Record<string, Point[]>; names: Names }) {
  const series = Object.entries(byArm).map(([arm, points]) => ({
    label: labelIn(names.arms, arm),
    class: seriesClass(names, arm),
    points,
  }));
  const courses = series.map(
    ({ label, points }) => `${label} goes from ${scoreText(points[0]?.[1])} to ${scoreText(points.at(-1)?.[1])}`,
  );
  return <LineChart summary={`${axes.y} against ${axes.x}: ${courses.join("; ")}.`} axes={axes} series={series} />;
}
