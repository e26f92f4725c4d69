import type { Cell, Mark, TrialGrid } from "../../src/web/trials/grid.ts";
import type { Names } from "../../src/web/trials/names.ts";
import { Table } from "../parts.tsx";
import { studyUrl } from "../study-frame.tsx";
import { labelIn, phaseLabel } from "./words.ts";

interface Props {
  id: string;
  grid: TrialGrid;
  names: Names;
  /** What a frozen trial that has not run is called. */
  waiting: string;
}

export function Grid({ id, grid: { phase, arms, rows, moreRows }, names, waiting }: Props) {
  const here = studyUrl(id, "trials");
  const byLevel = names.levels.length > 1 && rows.some(({ level }) => level !== null);
  const words = { ok: "done", failed: "failed", waiting };
  const cells = rows.flatMap((row) => row.cells.filter((cell) => cell !== null));
  const mark = ({ key, seed, status }: Mark) => {
    const title = `Seed ${seed}: ${words[status]}`;
    if (key === null) return <i class="trial-mark trial-waiting" title={title} />;
    // The count beside them is the way in by keyboard.
    return (
      <a class={`trial-mark trial-${status}`} href={`${here}/${encodeURIComponent(key)}`} title={title} tabindex={-1}>
        {seed}
      </a>
    );
  };
  return (
    <section class="stack tight">
      <div class="file-head">
        <h2>{phaseLabel(phase)} trials</h2>
        <small class="row">
          {(["ok", "failed", "waiting"] as const).map((status) => (
            <span>
              <i class={`trial-mark trial-${status}`} /> {words[status]}
            </span>
          ))}
        </small>
      </div>
      <div class="trial-grid">
        <Table label="The grid of trials">
          <thead>
            <tr>
              <th>Data set</th>
              {byLevel && <th>Level</th>}
              {arms.map((arm) => (
                <th>{labelIn(names.arms, arm)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ dataset, level, cells }, at) => {
              const first = rows[at - 1]?.dataset !== dataset;
              const place = new URLSearchParams({ phase, dataset, ...(level !== null && { level }) });
              return (
                <tr class={first ? undefined : "trial-same"}>
                  <th scope="row">{first ? dataset : <span class="unseen">{dataset}</span>}</th>
                  {byLevel && <th scope="row">{labelIn(names.levels, level ?? "")}</th>}
                  {cells.map((cell, column) => (
                    <td>
                      {cell && (
                        <div>
                          <Count {...cell} href={`${here}?${place}&arm=${encodeURIComponent(arms[column] ?? "")}`} />
                          {cell.marks ? <span>{cell.marks.map(mark)}</span> : <Bar {...cell} />}
                        </div>
                      )}
                    </td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </Table>
      </div>
      {cells.some(({ marks }) => marks === null) && (
        <small>Choose an arm, a data set or a cell to see a mark for each trial.</small>
      )}
      {moreRows > 0 && <small>{moreRows} more rows are left out. Choose a data set to see them.</small>}
    </section>
  );
}

function Count({ ok, failed, waiting, href }: Cell & { href: string }) {
  return (
    <a href={href} class={failed > 0 ? "trial-count trial-short" : "trial-count"}>
      {ok}/{ok + failed + waiting}
      {failed > 0 && <span class="unseen">, {failed} failed</span>}
    </a>
  );
}

/** One failure in hundreds stays wide enough to see. */
function Bar({ ok, failed, waiting }: Cell) {
  const share = (count: number) => Math.round((100 * count) / (ok + failed + waiting));
  const bad = failed > 0 ? Math.max(6, share(failed)) : 0;
  const good = Math.min(share(ok), 100 - bad);
  return (
    <svg class="trial-bar" aria-hidden="true">
      <rect width={`${good}%`} height="100%" />
      {bad > 0 && <rect x={`${good}%`} width={`${bad}%`} height="100%" />}
    </svg>
  );
}
