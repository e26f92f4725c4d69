import type { DataEntry, DataList } from "../../src/web/resources/data.tsx";
import { Badge, grouped, Heading, Problem, Table } from "../parts.tsx";
import { datasetUrl } from "./dataset.tsx";
import { ResourcePage, Section, sentence } from "./frame.tsx";

export function DataPage({ own, builtIn, unreadable }: DataList) {
  return (
    <ResourcePage tab="data">
      <Heading title="Data" note="A study takes its protocol's built-in data sets, unless it is given others.">
        <a class="button primary" href="/data/upload">
          Add a data set
        </a>
      </Heading>
      {unreadable.map((problem) => (
        <Problem {...problem} />
      ))}
      <Section title="The lab's own" note={own.length === 0 && "None yet. Add a table, texts or questions."}>
        {own.length > 0 && <Datasets label="The lab's own data" entries={own} />}
      </Section>
      {[...Map.groupBy(builtIn, ({ protocol }) => protocol ?? "")].map(([protocol, entries]) => (
        <Section title={`Built into ${protocol}`}>
          <Datasets label={`Data of ${protocol}`} entries={entries} />
        </Section>
      ))}
    </ResourcePage>
  );
}

function Datasets({ label, entries }: { label: string; entries: DataEntry[] }) {
  return (
    <Table label={label}>
      <thead>
        <tr>
          <th>Name</th>
          <th class="optional res-medium">Kind</th>
          <th class="number res-slim">Rows</th>
          <th class="number optional res-slim">Columns</th>
          <th class="number optional res-slim">Classes</th>
        </tr>
      </thead>
      <tbody>
        {entries.map((entry) => (
          <tr>
            <td class="lead">
              <a href={datasetUrl(entry)}>{entry.name}</a>{" "}
              {entry.warnings.length > 0 && <Badge word="warnings" tone="warn" />}
              <small>{sentence(entry.description) || [entry.target, entry.source].filter(Boolean).join(" · ")}</small>
            </td>
            <td class="optional muted">{entry.task}</td>
            <td class="number">{grouped(entry.rows)}</td>
            <td class="number optional">{entry.columns > 0 && grouped(entry.columns)}</td>
            <td class="number optional">{entry.classes}</td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
