import type { Totals } from "../src/engine/totals.ts";
import { STAGES } from "../src/evidence/finding.ts";
import { formatDuration } from "../src/platform/units.ts";
import type { Group, StudyList } from "../src/web/routes/studies.tsx";
import type { Summary } from "../src/web/summaries.ts";
import { Live, Page } from "./layout.tsx";
import {
  Badge,
  Empty,
  Figures,
  grouped,
  Heading,
  Notice,
  Pager,
  Problem,
  Table,
  Tabs,
  Time,
  useLink,
} from "./parts.tsx";
import { studyUrl } from "./study-frame.tsx";

const GROUPS: Record<Group, string> = {
  active: "Running",
  waiting: "Waiting for you",
  papers: "Papers",
  failed: "Failed",
};

export function StudiesPage(list: StudyList) {
  const { query, totals, unreadable, batch, tasks } = list;
  return (
    <Page title="Studies">
      <Heading title="Studies">
        <search>
          <form
            action="/studies"
            hx-get="/studies"
            hx-trigger="input delay:200ms, submit"
            hx-target="#live"
            hx-select="#live"
            hx-swap="outerHTML"
            hx-replace-url="true"
            hx-sync="this:replace"
          >
            <input
              type="search"
              name="q"
              value={query.q}
              placeholder="Search"
              aria-label="Search the studies"
              aria-keyshortcuts="/"
            />
            {query.show && <input type="hidden" name="show" value={query.show} />}
          </form>
        </search>
        {batch && (
          <a class="button" href={`/batches/${batch}`}>
            Latest batch
          </a>
        )}
        {totals.papers > 0 && (
          <a class="button" href="/reviews">
            Reviews
          </a>
        )}
        <a class="button primary" href="/start">
          New study
        </a>
      </Heading>
      <Live>
        <div class="stack">
          {tasks.map(({ id, title }) => (
            <Notice tone="busy">
              <a href={`/tasks/${id}`}>{title}</a>
            </Notice>
          ))}
          {unreadable.map((problem) => (
            <Problem {...problem} />
          ))}
          {totals.studies > 0 ? <Listing {...list} /> : <FirstVisit />}
        </div>
      </Live>
    </Page>
  );
}

function FirstVisit() {
  return (
    <Empty title="No studies yet">
      <p>
        Give a topic in your own words. The model proposes, the harness measures, and every number in the paper leads
        back to its trials.
      </p>
      <p>
        <a class="button primary" href="/start">
          Start the first study
        </a>
      </p>
    </Empty>
  );
}

export function LabTotals({ studies, papers, seconds, tokens, perPaper }: Totals) {
  const items = [
    { label: "Studies", value: grouped(studies) },
    { label: "Papers", value: grouped(papers), note: "neither withheld nor retracted" },
    { label: "Running time", value: formatDuration(seconds), note: `${grouped(tokens)} tokens` },
    {
      label: "Cost of a paper",
      value: perPaper ? formatDuration(perPaper.seconds) : "–",
      note: perPaper && `${grouped(perPaper.tokens)} tokens, failures counted`,
    },
  ];
  return <Figures items={items} />;
}

function Listing({ query, totals, counts, studies, paging }: StudyList) {
  const link = useLink();
  const groups = (Object.keys(GROUPS) as Group[]).map((group) => ({
    show: group,
    label: GROUPS[group],
    count: counts[group],
  }));
  const tabs = [{ show: "", label: "All", count: totals.studies }, ...groups].map(({ show, ...tab }) => ({
    ...tab,
    href: link({ show, page: "" }),
    current: show === query.show,
  }));
  const sorter = (sort: typeof query.sort, label: string, kind: string) => (
    <th class={kind} aria-sort={sort === query.sort ? "descending" : undefined}>
      <a href={link({ sort, page: "" })}>{label}</a>
    </th>
  );
  return (
    <>
      <LabTotals {...totals} />
      <Tabs label="Kinds of study" tabs={tabs} />
      {studies.length === 0 ? (
        <Empty title="No study matches">
          <p>
            Search looks at the topic, id, model, state, verdict and standing. <a href="/studies">Show them all</a>.
          </p>
        </Empty>
      ) : (
        <Table label="Studies">
          <thead>
            <tr>
              <th>Study</th>
              <th>State</th>
              <th class="optional">Stage</th>
              <th class="optional">Verdict</th>
              <th>Standing</th>
              {sorter("seconds", "Time", "number optional")}
              {sorter("tokens", "Tokens", "number optional")}
              {sorter("created", "Started", "number optional")}
            </tr>
          </thead>
          <tbody>
            {studies.map((study) => (
              <Row {...study} />
            ))}
          </tbody>
        </Table>
      )}
      <Pager {...paging} />
    </>
  );
}

function Row({ id, topic, state, stage, verdict, standing, seconds, tokens, created }: Summary) {
  const passed = state === "finished" ? STAGES.length : STAGES.indexOf(stage);
  return (
    <tr id={`study-${id}`}>
      <td class="lead">
        <a href={studyUrl(id)}>{topic}</a>
        <code>{id}</code>
      </td>
      <td>
        <Badge word={state} />
      </td>
      <td class="optional">
        <span class="pips" aria-hidden="true">
          {STAGES.map((_, index) => (
            <i class={index < passed ? "done" : index === passed ? state : undefined} />
          ))}
        </span>
        <small>{state === "finished" ? "done" : stage}</small>
      </td>
      <td class="optional">{verdict}</td>
      <td>
        <Badge word={standing} />
      </td>
      <td class="number optional">{formatDuration(seconds)}</td>
      <td class="number optional">{grouped(tokens)}</td>
      <td class="number optional muted">
        <Time at={created} />
      </td>
    </tr>
  );
}
