import { formatBytes } from "../../src/platform/units.ts";
import type { ModelEntry, ModelList } from "../../src/web/resources/models.tsx";
import { Action, Badge, Heading, Problem, Table, Time } from "../parts.tsx";
import { Awaited, ResourcePage, Section } from "./frame.tsx";

const ABILITIES =
  "A model that can code may write methods that no recipe covers. The reviews of one that can judge count beside the checks.";

export function ModelsPage({ models, catalogue, chosen, measured, unreadable }: ModelList) {
  const note = chosen
    ? `The settings name ${chosen}, so studies use that.`
    : "The best come first. A study takes the best that fits and is downloaded, or else downloads the default.";
  return (
    <ResourcePage tab="models">
      <Heading title="Models" note={note} />
      <Awaited
        later={models}
        what="which models fit this machine"
        show={(entries) => (
          <Table label="Models">
            <thead>
              <tr>
                <th>Model</th>
                <th class="optional">Licence</th>
                <th class="number">In the cache</th>
                <th>
                  <span class="unseen">Action</span>
                </th>
              </tr>
            </thead>
            <tbody>
              {entries.map((entry) => (
                <Row {...entry} offered={!entry.trainable && catalogue.includes(entry.name)} />
              ))}
            </tbody>
          </Table>
        )}
      />
      <Section title="Measured abilities" note={ABILITIES}>
        {unreadable.map((problem) => (
          <Problem {...problem} />
        ))}
        {measured.length > 0 ? (
          <Measured measured={measured} />
        ) : (
          <p class="muted">No model has been measured yet. A model's first study does that, and so does Check.</p>
        )}
      </Section>
    </ResourcePage>
  );
}

function Row({
  name,
  source,
  licence,
  present,
  bytes,
  trainable,
  offered,
  ...rest
}: ModelEntry & { offered: boolean }) {
  return (
    <tr>
      <td class="lead">
        <strong>{name}</strong> {rest.default && <Badge word="default here" tone="good" />}
        {trainable && <Badge word="trainable weights" />}
        <code>{source}</code>
      </td>
      <td class="optional muted">{licence}</td>
      <td class="number">{bytes === null ? <span class="muted">–</span> : formatBytes(bytes)}</td>
      <td class="number res-slim">
        {offered && (
          <Action to={present ? "/models/check" : "/models/pull"} fields={{ name }}>
            {present ? "Check" : "Download"}
            <span class="unseen"> {name}</span>
          </Action>
        )}
      </td>
    </tr>
  );
}

function Measured({ measured }: Pick<ModelList, "measured">) {
  const granted = (able: boolean) => <Badge word={able ? "yes" : "no"} tone={able ? "good" : "plain"} />;
  return (
    <Table label="Measured abilities">
      <thead>
        <tr>
          <th>Model</th>
          <th>Can code</th>
          <th>Can judge</th>
          <th class="number optional">Measured</th>
        </tr>
      </thead>
      <tbody>
        {measured.map(({ model, identity, code, judge, at }) => (
          <tr>
            <td class="lead">
              <strong>{model}</strong>
              <code>{identity}</code>
            </td>
            <td>{granted(code)}</td>
            <td>{granted(judge)}</td>
            <td class="number optional muted">
              <Time at={at} />
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
