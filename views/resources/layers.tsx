import { formatBytes } from "../../src/platform/units.ts";
import type { LayerEntry, LayerList } from "../../src/web/resources/layers.tsx";
import { Action, Advice, Badge, Heading, Table } from "../parts.tsx";
import { Awaited, ResourcePage, Section, sentence } from "./frame.tsx";

export function LayersPage({ names, layers }: LayerList) {
  const show = (entries: LayerEntry[]) => {
    const best = entries.toSorted((a, b) => Number(b.current) - Number(a.current));
    const others = entries.filter(({ layer }) => !layer);
    return (
      <>
        <Layers label="Layers" entries={names.flatMap((name) => best.filter(({ layer }) => layer === name))} />
        {others.length > 0 && (
          <Section title="Also in the cache" note={<Advice text="`research layers rm NAME` removes one." />}>
            <Layers label="Also in the cache" entries={others} />
          </Section>
        )}
      </>
    );
  };
  return (
    <ResourcePage tab="layers">
      <Heading
        title="Layers"
        note="The locked Python environments that trials run in. A study builds the one that it needs."
      />
      <Awaited later={layers} what="what is built" show={show} />
    </ResourcePage>
  );
}

function Layers({ label, entries }: { label: string; entries: LayerEntry[] }) {
  return (
    <Table label={label}>
      <thead>
        <tr>
          <th>Layer</th>
          <th class="res-medium">State</th>
          <th class="number optional res-medium">Size</th>
          <th class="res-slim">
            <span class="unseen">Action</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {entries.map((entry) => (
          <Row {...entry} />
        ))}
      </tbody>
    </Table>
  );
}

function Row({ name, layer, build, built, current, bytes, why }: LayerEntry) {
  const title = layer ? `${layer}${build ? `, ${build} build` : ""}` : name;
  const state = built ? (current ? "built, in use" : "built") : current ? "not built" : "passed over";
  return (
    <tr>
      <td class="lead">
        <strong>{title}</strong>
        {why && <small>{sentence(build && current ? `This machine gets this build: ${why}` : why)}.</small>}
      </td>
      <td>
        <Badge word={state} tone={built && current ? "good" : "plain"} />
      </td>
      <td class="number optional">
        {formatBytes(bytes)} {!built && <span class="muted">to download</span>}
      </td>
      <td class="number">
        {layer && !built && (
          <Action to="/layers/build" fields={{ layer, build: current ? "" : (build ?? "") }}>
            Build<span class="unseen"> {title}</span>
          </Action>
        )}
      </td>
    </tr>
  );
}
