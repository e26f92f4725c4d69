import { capitalised } from "../../src/evidence/words.ts";
import type { OfStudy } from "../../src/web/files/study-page.ts";
import type { TrialList } from "../../src/web/trials/list.ts";
import { Filter, seconds } from "../files/filter.tsx";
import { Badge, Empty, Figures, grouped, Pager, Problem, Table, useLink } from "../parts.tsx";
import { StudyPage, studyUrl } from "../study-frame.tsx";
import { Measured } from "./charts.tsx";
import { Grid } from "./grid.tsx";
import { labelIn, phaseLabel, scoreText } from "./words.ts";

type Props = OfStudy<TrialList>;

export function TrialsPage(list: Props) {
  const { study, names, phases, grid, charts, problems } = list;
  const over = study.state === "finished" || study.state === "abandoned";
  const waiting = over ? "not run" : "still to come";
  const link = useLink();
  const figures = phases.map(({ phase, ok, failed, waiting: left }) => ({
    label: phaseLabel(phase),
    value: (
      <a class="trial-total" href={link({ phase, page: "" })}>
        {grouped(ok)}
      </a>
    ),
    note: ["done", failed > 0 && `${grouped(failed)} failed`, left > 0 && `${grouped(left)} ${waiting}`]
      .filter(Boolean)
      .join(", "),
  }));
  return (
    <StudyPage study={study} tab="trials" live>
      <div class="stack">
        {problems.map((problem) => (
          <Problem {...problem} />
        ))}
        {phases.length === 0 ? (
          <Empty title={over ? "No trials" : "No trials yet"}>
            <p>
              {over
                ? "This study ended before it measured anything."
                : "A trial is one arm on one data set, with one seed. Each appears here as it ends."}
            </p>
          </Empty>
        ) : (
          <>
            <Figures items={figures} />
            <Filters {...list} />
            {grid && grid.rows.length > 0 && <Grid id={study.id} grid={grid} names={names} waiting={waiting} />}
            {charts && <Measured charts={charts} names={names} />}
            <Rows {...list} />
          </>
        )}
      </div>
    </StudyPage>
  );
}

function Filters({ study, query, names, phases, superseded, grid, charts, paging }: Props) {
  const choices = (named: { name: string; label: string }[]) =>
    named.map(({ name, label }) => ({ value: name, label }));
  const statuses = [
    { value: "ok", label: "done" },
    { value: "failed", label: "failed" },
    ...(superseded > 0 ? [{ value: "superseded", label: `superseded (${grouped(superseded)})` }] : []),
  ];
  const inPhases = phases.map(({ phase }) => ({ value: phase, label: phaseLabel(phase).toLowerCase() }));
  const datasets = names.datasets.map((name) => ({ value: name, label: name }));
  return (
    <nav class="row" aria-label="Filters">
      <Filter name="phase" label="Phase" chosen={query.phase} choices={inPhases} />
      <Filter name="arm" label="Arm" chosen={query.arm} choices={choices(names.arms)} />
      <Filter name="dataset" label="Data set" chosen={query.dataset} choices={datasets} />
      {names.levels.length > 1 && (
        <Filter name="level" label="Level" chosen={query.level} choices={choices(names.levels)} />
      )}
      <Filter name="status" label="Status" chosen={query.status} choices={statuses} />
      {(grid || charts) && paging.total > 0 && <a href="#list">To the list of trials</a>}
      {Object.values(query).some(Boolean) && <a href={studyUrl(study.id, "trials")}>Clear the filters</a>}
    </nav>
  );
}

function Rows({ study, names, metric, trials, paging }: Props) {
  if (trials.length === 0) return <Empty title="No trial that has run matches" />;
  const byLevel = names.levels.length > 1;
  return (
    <section id="list" class="stack tight">
      <h2>{paging.total === 1 ? "1 trial" : `${grouped(paging.total)} trials, newest first`}</h2>
      <Table label="Trials">
        <thead>
          <tr>
            <th>Arm</th>
            <th>Data set</th>
            {byLevel && <th>Level</th>}
            <th class="optional">Phase</th>
            <th class="number optional">Seed</th>
            <th class="number">{capitalised(metric?.label ?? "score")}</th>
            <th class="number optional">Time</th>
          </tr>
        </thead>
        <tbody>
          {trials.map(({ key, arm, dataset, level, phase, seed, score, seconds: time, failure, superseded }) => (
            <tr>
              <td class="lead trial-lead">
                <a href={studyUrl(study.id, "trials", key)}>{labelIn(names.arms, arm)}</a>{" "}
                {superseded && <Badge word="superseded" />}
                {failure && (
                  <small>
                    {failure.cause}: {failure.message}
                  </small>
                )}
              </td>
              <td>{dataset}</td>
              {byLevel && <td>{labelIn(names.levels, level)}</td>}
              <td class="optional">{phaseLabel(phase).toLowerCase()}</td>
              <td class="number optional">{seed}</td>
              <td class="number">{failure ? <Badge word="failed" /> : scoreText(score)}</td>
              <td class="number optional muted">{time !== null && seconds(time)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
      <Pager {...paging} />
    </section>
  );
}
