import type { Child } from "hono/jsx";
import type { Success } from "../../src/evidence/grid.ts";
import { capitalised } from "../../src/evidence/words.ts";
import { linesOf } from "../../src/web/files/excerpt.ts";
import type { OfStudy } from "../../src/web/files/study-page.ts";
import type { TrialView } from "../../src/web/trials/detail.ts";
import { thinned } from "../../src/web/trials/training.ts";
import { seconds } from "../files/filter.tsx";
import { fileUrl, Source, Trail } from "../files/source.tsx";
import { Figures, grouped, Notice, Problem } from "../parts.tsx";
import { StudyPage, studyUrl } from "../study-frame.tsx";
import { Curves } from "./charts.tsx";
import { labelIn, phaseLabel, scoreText } from "./words.ts";

type Props = OfStudy<TrialView>;
type Pair = [label: string, value: Child];

const CAUSES = {
  error: "its code raised an error",
  "invalid-output": "its output was not valid",
  time: "it ran out of time",
  memory: "it ran out of memory",
  crash: "its process crashed",
};

export function TrialPage(view: Props) {
  const { study, trial, superseded, names, metrics, axes, problems } = view;
  const { outcome, hashes } = trial;
  const list = studyUrl(study.id, "trials");
  const among = (field: "phase" | "arm" | "dataset" | "level", label: string) => (
    <a href={`${list}?${field}=${encodeURIComponent(trial[field])}`}>{label}</a>
  );
  const rows = trial.phase === "sealed" ? "sealed rows" : "the validation split";
  const scores = Object.entries(outcome.status === "ok" ? outcome.scores : {}).map(([name, { value }]) => ({
    label: capitalised(labelIn(metrics, name)),
    value: value === null ? "undefined" : scoreText(value),
    note: `on ${rows}`,
  }));
  const place: Pair[] = [
    ["Arm", among("arm", labelIn(names.arms, trial.arm))],
    ["Data set", among("dataset", trial.dataset)],
    ["Level", among("level", labelIn(names.levels, trial.level))],
    ["Phase", among("phase", phaseLabel(trial.phase).toLowerCase())],
    ["Seed", String(trial.seed)],
  ];
  const params = Object.entries(trial.params).map(
    ([name, value]): Pair => [name, <code>{JSON.stringify(value)}</code>],
  );
  const origin = Object.entries({
    Layer: trial.layer,
    Overlay: trial.overlay,
    Code: hashes.code,
    Data: hashes.data,
    Environment: hashes.environment,
    Predictions: outcome.status === "ok" && outcome.predictions,
  }).map(([label, value]): Pair => [label, value && <code>{value}</code>]);
  return (
    <StudyPage study={study} tab="trials" title={`Trial ${trial.key}`}>
      <div class="stack">
        <Trail steps={[{ label: "Trials", href: list }]} here={trial.key} />
        {problems.contract && <Problem {...problems.contract} />}
        {superseded && (
          <Notice tone="warn" title="This trial does not count">
            <p>The arms were frozen again after it ran, with other code or another plan.</p>
          </Notice>
        )}
        {outcome.status === "failed" && (
          <Notice tone="bad" title={`This trial failed: ${CAUSES[outcome.cause]}`}>
            <pre>{outcome.message}</pre>
          </Notice>
        )}
        {scores.length > 0 && <Figures items={scores} />}
        <div class="trial-facts">
          <Pairs title="Trial" pairs={place} />
          <Pairs title="Parameters" pairs={params} />
          {outcome.status === "ok" && <Pairs title="Size and cost" pairs={costOf(outcome)} />}
        </div>
        {axes && outcome.status === "ok" && outcome.curve?.[0] && (
          <section class="card stack">
            <h2>Training curve</h2>
            <Curves axes={axes} byArm={{ [trial.arm]: thinned(outcome.curve) }} names={names} />
          </section>
        )}
        <MethodCode {...view} />
        <Log {...view} />
        <Pairs title="Environment and hashes" pairs={origin} />
      </div>
    </StudyPage>
  );
}

function costOf({ trainRows, items, constant, cost }: Success): Pair[] {
  return [
    ["Trained on", `${grouped(trainRows)} rows`],
    ["Scored on", `${grouped(items)} items`],
    ["Warning", constant && `every item got the same ${constant}`],
    ["Time", `${seconds(cost.fitSeconds)} to fit, ${seconds(cost.predictSeconds)} to predict`],
    ["Memory", `${grouped(Math.round(cost.memoryMb))} MB`],
    ["Tokens", cost.tokens !== undefined && grouped(cost.tokens)],
    ["Device", cost.device],
  ];
}

function Pairs({ title, pairs }: { title: string; pairs: Pair[] }) {
  const given = pairs.filter(([, value]) => value);
  return (
    <section class="card stack tight">
      <h2>{title}</h2>
      {given.length === 0 ? (
        <p class="muted">None.</p>
      ) : (
        <dl class="pairs trial-pairs">
          {given.map(([label, value]) => (
            <>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </>
          ))}
        </dl>
      )}
    </section>
  );
}

function MethodCode({ study, trial, code, problems }: Props) {
  const commit = code?.commit && `${studyUrl(study.id, "commits", code.commit)}?file=${encodeURIComponent(code.path)}`;
  return (
    <section id="code" class="stack tight">
      <h2>Code</h2>
      {problems.code && <Problem {...problems.code} />}
      {!code && !problems.code && (
        <p class="muted">
          The code with this trial's hash is not kept.{" "}
          {trial.phase === "sealed"
            ? "Neither the study's files nor its history hold it."
            : "A study keeps its arms, but not every candidate or draft that it tried."}
        </p>
      )}
      {code && (
        <>
          <p class="muted trial-origin">
            <a href={commit || fileUrl(study.id, code.path)}>{code.path}</a>
            {code.commit && `, as it was in commit ${code.commit.slice(0, 7)}`}. Its hash is the one that this trial
            recorded.
          </p>
          <Source label="The method's code" lines={linesOf(code.text)} firstLine={1} boxed="start" />
        </>
      )}
    </section>
  );
}

function Log({ study, log, problems }: Props) {
  return (
    <section id="log" class="stack tight">
      <h2>Log</h2>
      {problems.log && <Problem {...problems.log} />}
      {!log && !problems.log && <p class="muted">There is none. A trial that prints nothing has no log.</p>}
      {log && (
        <>
          <p class="muted trial-origin">
            {log.start > 0 && "The end of "}
            <a href={fileUrl(study.id, log.path)}>{log.path}</a>
          </p>
          <Source label="The trial's log" {...log} anchor="log-" boxed="end" />
        </>
      )}
    </section>
  );
}
