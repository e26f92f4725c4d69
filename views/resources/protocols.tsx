import type { ProtocolList, ProtocolView } from "../../src/web/resources/protocols.tsx";
import { Badge, Heading, Table } from "../parts.tsx";
import { datasetUrl } from "./dataset.tsx";
import { Pairs, ResourcePage, Section, sentence } from "./frame.tsx";
import { Markdown } from "./markdown.tsx";
import { Conditions, Metrics, Parts } from "./protocol-tables.tsx";

const SCORERS = { lab: "the lab's own scorer", machine: "a machine-written scorer" };

export function ProtocolsPage({ protocols }: ProtocolList) {
  return (
    <ResourcePage tab="protocols">
      <Heading
        title="Protocols"
        note="The kinds of experiment that this lab can run. Each fixes how data is split and scored, and what can be varied."
      />
      <Table label="Protocols">
        <thead>
          <tr>
            <th>Protocol</th>
            <th class="optional">Metric</th>
            <th class="number">Parts</th>
            <th class="number optional">Conditions</th>
            <th class="number optional">Data sets</th>
          </tr>
        </thead>
        <tbody>
          {protocols.map(({ name, label, description, evaluator, metric, parts, conditions, datasets }) => (
            <tr>
              <td class="lead">
                <a href={`/protocols/${name}`}>{sentence(label)}</a>{" "}
                <Badge word={evaluator && SCORERS[evaluator]} tone="warn" />
                <small>{description}</small>
              </td>
              <td class="optional res-unbroken">{metric}</td>
              <td class="number">{parts}</td>
              <td class="number optional">{conditions}</td>
              <td class="number optional">{datasets}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </ResourcePage>
  );
}

export function ProtocolPage(protocol: ProtocolView) {
  const { name, label, description, evaluator, baseline, lineup, layer, datasets, conditions, parts } = protocol;
  const links = datasets.map((dataset) => <a href={datasetUrl({ name: dataset, protocol: name })}>{dataset}</a>);
  const pairs = {
    Name: <code>{name}</code>,
    "Scored by": evaluator && SCORERS[evaluator],
    "Standard baseline": <code>{baseline}</code>,
    "A ranking compares": <code>{lineup.join(", ")}</code>,
    Layer: <a href="/layers">{layer}</a>,
    "Data sets": links.length > 0 && <span class="row">{links}</span>,
    Procedure: protocol.procedure,
  };
  return (
    <ResourcePage tab="protocols" title={sentence(label)}>
      <Heading title={sentence(label)} note={description}>
        <a class="button primary" href={`/start?protocol=${name}`}>
          Start a study with it
        </a>
      </Heading>
      <div class="card res-facts">
        <Pairs pairs={pairs} />
      </div>
      <Section title="Metrics">
        <Metrics {...protocol} />
      </Section>
      {conditions.length > 0 && (
        <Section title="Conditions" note="Changes that the harness applies to every arm. The primary level is in bold.">
          <Conditions conditions={conditions} />
        </Section>
      )}
      {[...Map.groupBy(parts, ({ kind }) => kind)].map(([kind, ofKind]) => (
        <Section title={`Parts: ${kind}`}>
          <Parts kind={kind} parts={ofKind} />
        </Section>
      ))}
      <Section title="What a method implements">
        <Markdown text={protocol.interface} />
      </Section>
    </ResourcePage>
  );
}
