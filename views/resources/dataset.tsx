import type { Content, DataEntry, DatasetView } from "../../src/web/resources/data.tsx";
import { Action, Advice, Figures, grouped, Heading, Notice, Table } from "../parts.tsx";
import { Awaited, Pairs, ResourcePage, Section, sentence } from "./frame.tsx";

export function datasetUrl({ name, protocol }: Pick<DataEntry, "name" | "protocol">): string {
  return `/data/sets/${encodeURIComponent(name)}${protocol ? `?${new URLSearchParams({ protocol })}` : ""}`;
}

export function DatasetPage(view: DatasetView) {
  const { name, protocol, task, target, rows, columns, classes, source, notes, warnings, readers, content } = view;
  const figures = [
    { label: task === "text" ? "Characters" : "Rows", value: grouped(rows) },
    ...(columns > 0 ? [{ label: "Columns", value: grouped(columns), note: "beside the target" }] : []),
    ...(target ? [{ label: "Target", value: target }] : []),
    ...(classes ? [{ label: "Classes", value: grouped(classes) }] : []),
  ];
  const links = readers.map((reader) => <a href={`/protocols/${reader}`}>{reader}</a>);
  const start = `/start?${new URLSearchParams({ data: name })}`;
  return (
    <ResourcePage tab="data" title={name}>
      <Heading title={name} note={sentence(view.description)}>
        {!protocol && (
          <a class="button" href={`/data/upload?${new URLSearchParams({ name, target, replace: "yes" })}`}>
            Upload it again
          </a>
        )}
        {readers.length > 0 && (
          <a class="button primary" href={start}>
            Start a study on it
          </a>
        )}
      </Heading>
      {warnings.map(({ note, remedy }) => (
        <Notice tone="warn" title={note}>
          <p>
            <Advice text={remedy} />
          </p>
        </Notice>
      ))}
      <Figures items={figures} />
      <Pairs
        pairs={{
          Kind: task,
          Source: source,
          Protocols: links.length > 0 ? <span class="row">{links}</span> : "None here reads this kind of data.",
          "How it was read": notes.length > 0 && notes.map((note) => <p>{note}</p>),
        }}
      />
      {content ? (
        <Awaited later={content} what="its content" show={(value) => <Contents {...value} columns={columns} />} />
      ) : (
        <Notice>
          <div class="row res-spread">
            <p>It is not on this machine yet. The first study that needs it fetches it.</p>
            <Action to={`/data/sets/${name}/pull`} fields={{ protocol: protocol ?? "" }}>
              Fetch it now
            </Action>
          </div>
        </Notice>
      )}
    </ResourcePage>
  );
}

function Contents({
  features = [],
  examples = [],
  shape,
  start,
  specification,
  columns,
}: Content & { columns: number }) {
  const settings = Object.entries(specification ?? {}).map(([name, value]) => [
    name,
    <code>{typeof value === "string" ? value : JSON.stringify(value)}</code>,
  ]);
  return (
    <>
      {features.length > 0 && (
        <Section title="Columns" note={features.length < columns && `The first ${features.length}.`}>
          <Table label="Columns">
            <thead>
              <tr>
                <th>Column</th>
                <th>Type</th>
                <th class="number">Missing</th>
                <th>Values</th>
              </tr>
            </thead>
            <tbody>
              {features.map(({ name, type, missing, values }) => (
                <tr>
                  <td>{name}</td>
                  <td class="muted">{type}</td>
                  <td class={missing > 0 ? "number" : "number muted"}>{grouped(missing)}</td>
                  <td class="res-wide">{values}</td>
                </tr>
              ))}
            </tbody>
          </Table>
        </Section>
      )}
      {examples.length > 0 && (
        <Section title="Its first items">
          {examples.map((example) => (
            <div class="card">
              <Pairs
                pairs={Object.fromEntries(Object.entries(example).map(([name, text]) => [sentence(name), text]))}
              />
            </div>
          ))}
        </Section>
      )}
      {shape && (
        <p>
          Its images are {shape[1]} by {shape[0]} pixels, {shape[2] === 1 ? "grey" : `with ${shape[2]} channels`}.
        </p>
      )}
      {start && (
        <Section title="How it begins">
          <pre>{start}</pre>
        </Section>
      )}
      {settings.length > 0 && (
        <Section title="Specification">
          <div class="card">
            <Pairs pairs={Object.fromEntries(settings)} />
          </div>
        </Section>
      )}
    </>
  );
}
