import type { Progress } from "../../src/platform/context.ts";
import { formatBytes, formatDuration } from "../../src/platform/units.ts";
import type { Activity, ItemProgress, StageProgress } from "../../src/web/overview/progress.ts";
import { grouped } from "../parts.tsx";
import { Section } from "./section.tsx";

export function countInWords({ done, total, unit }: NonNullable<Progress["count"]>): string {
  return unit === "bytes"
    ? `${formatBytes(done)} of ${formatBytes(total)}`
    : `${grouped(done)} of ${grouped(total)} ${total === 1 ? unit.slice(0, -1) : unit}`;
}

export function Stages({
  stages,
  items,
  activity,
}: {
  stages: StageProgress[];
  items: ItemProgress[];
  activity: Activity | null;
}) {
  const item = items.findIndex(({ state }) => state !== "done" && state !== "pending");
  return (
    <section class="card ov-section" id="ov-stages" aria-label="Stages">
      <ol class="ov-stages">
        {stages.map(({ name, state }) => (
          <li class={`ov-${state}`} aria-current={state === "done" || state === "pending" ? undefined : "step"}>
            <strong>{name}</strong>
            <small>
              {state === "pending" && stages.some((one) => one.state === "abandoned") ? "not reached" : state}
              {name === "experiment" && item >= 0 && `, item ${item + 1} of ${items.length}`}
            </small>
          </li>
        ))}
      </ol>
      {activity && (
        <p class="ov-now">
          <span>
            {activity.label}
            {activity.count && <span class="muted">: {countInWords(activity.count)}</span>}
          </span>
          {activity.secondsLeft && <span class="muted">About {formatDuration(activity.secondsLeft)} left in all</span>}
        </p>
      )}
    </section>
  );
}

export function Items({ items, activity, over }: { items: ItemProgress[]; activity: Activity | null; over: boolean }) {
  return (
    <Section title="The contract">
      {items.length === 0 ? (
        <p class="muted">{over ? "It has no plan." : "Its items appear here once the plan has been made."}</p>
      ) : (
        <ol class="ov-items">
          {items.map(({ title, state, steps, trials }) => (
            <li class={`ov-${state}`}>
              <p>
                <span>{title}</span>
                <small>
                  {state}
                  {trials > 0 && state !== "pending" ? `, ${grouped(trials)} trial${trials > 1 ? "s" : ""}` : ""}
                </small>
              </p>
              {state !== "done" && state !== "pending" && <small>{steps.join(". ")}.</small>}
              {state === "running" && activity?.count && <Count label={activity.label} count={activity.count} />}
            </li>
          ))}
        </ol>
      )}
    </Section>
  );
}

function Count({ label, count }: { label: string; count: NonNullable<Activity["count"]> }) {
  return (
    <>
      <progress value={count.done} max={count.total} aria-label={label} />
      <small>
        {label}: {countInWords(count)}
        {count.secondsLeft && `, about ${formatDuration(count.secondsLeft)} left`}
      </small>
    </>
  );
}
