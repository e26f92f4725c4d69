import type { Totals } from "../../src/engine/totals.ts";
import { formatDuration } from "../../src/platform/units.ts";
import type { Listed } from "../../src/web/site/published.ts";
import { Badge, Empty, grouped, Heading, Notice, Table } from "../parts.tsx";
import { LabTotals } from "../studies.tsx";
import { SitePage } from "./frame.tsx";

const LONGEST_REASON = 300;

export function IndexPage({
  studies,
  totals,
  unreadable,
}: {
  studies: Listed[];
  totals: Totals;
  unreadable: string[];
}) {
  return (
    <SitePage title="Studies" root="">
      <div class="stack">
        <Heading
          title="Studies"
          note="Every study that this lab began, failures included. Each number in a paper leads to its trials. A draft has not been reviewed by a person."
        />
        <LabTotals {...totals} />
        {unreadable.length > 0 && (
          <Notice tone="warn" title="These studies could not be read, and are in none of the totals">
            {unreadable.join(", ")}
          </Notice>
        )}
        {studies.length === 0 ? (
          <Empty title="No studies yet" />
        ) : (
          <Table label="Studies">
            <thead>
              <tr>
                <th>Study</th>
                <th class="optional">Verdict</th>
                <th>Standing</th>
                <th class="number optional">Time</th>
                <th class="number optional">Tokens</th>
                <th class="number optional">Started</th>
              </tr>
            </thead>
            <tbody>{studies.map(row)}</tbody>
          </Table>
        )}
      </div>
    </SitePage>
  );
}

function row({ id, topic, why, state, verdict, standing, seconds, tokens, created }: Listed) {
  return (
    <tr>
      <td class="lead">
        <a href={`studies/${encodeURIComponent(id)}/index.html`}>{topic || id}</a>
        <code>{id}</code>
        {why && <small>{why.length > LONGEST_REASON ? `${why.slice(0, LONGEST_REASON)}…` : why}</small>}
      </td>
      <td class="optional">{verdict}</td>
      <td>
        <Badge word={state === "finished" ? standing : state} />
      </td>
      <td class="number optional">{formatDuration(seconds)}</td>
      <td class="number optional">{grouped(tokens)}</td>
      <td class="number optional muted">
        <time>{created.slice(0, 10)}</time>
      </td>
    </tr>
  );
}
