import type { Param, Part } from "../../src/evidence/part.ts";
import { printValue } from "../../src/evidence/recipe-syntax.ts";
import type { ProtocolView } from "../../src/web/resources/protocols.tsx";
import { Badge, Table } from "../parts.tsx";
import { sentence } from "./frame.tsx";
import { workUrl } from "./library.tsx";

export function Metrics({ metrics, metric, guards }: ProtocolView) {
  return (
    <Table label="Metrics">
      <thead>
        <tr>
          <th>Metric</th>
          <th>Better</th>
          <th class="optional">Scale</th>
          <th class="number">Smallest effect</th>
          <th class="number optional">Guard margin</th>
        </tr>
      </thead>
      <tbody>
        {metrics.map(({ name, label, definition, better, scale, effect, margin }) => (
          <tr>
            <td class="lead">
              <strong>{sentence(label)}</strong> {name === metric && <Badge word="default" tone="good" />}
              {guards.includes(name) && <Badge word="guard" />}
              <small>{definition}</small>
            </td>
            <td>{better}</td>
            <td class="optional res-unbroken">{scale}</td>
            <td class="number">{effect}</td>
            <td class="number optional">{margin}</td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

export function Conditions({ conditions }: Pick<ProtocolView, "conditions">) {
  return (
    <Table label="Conditions">
      <thead>
        <tr>
          <th>Condition</th>
          <th class="res-medium">Levels</th>
          <th class="optional">Metric</th>
        </tr>
      </thead>
      <tbody>
        {conditions.map(({ label, does, levels, primary, metric }) => (
          <tr>
            <td class="lead">
              <strong>{sentence(label)}</strong>
              <small>{does}</small>
            </td>
            <td>
              {levels.map(({ name, short }, index) => (
                <>
                  {index > 0 && ", "}
                  {name === primary ? <strong>{short}</strong> : short}
                </>
              ))}
            </td>
            <td class="optional res-unbroken">{metric}</td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

export function Parts({ kind, parts }: { kind: string; parts: Part[] }) {
  return (
    <Table label={`Parts: ${kind}`}>
      <thead>
        <tr>
          <th>Part</th>
          <th class="res-half">Slots and parameters</th>
        </tr>
      </thead>
      <tbody>
        {parts.map(({ name, does, reference, slots, params }) => (
          <tr>
            <td class="lead">
              <strong>{name}</strong>
              <small>
                {does} {reference && <a href={workUrl(reference)}>{reference}</a>}
              </small>
            </td>
            <td class="res-wide">
              {Object.entries(slots).map(([slot, { default: filled, kinds }]) => (
                <Argument text={`${slot}=${filled}`} note={`takes ${kinds.join(" or ")}`} />
              ))}
              {Object.entries(params).map(([param, range]) => (
                <Argument text={`${param}=${printValue(range.default)}`} note={tuning(range)} />
              ))}
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

function Argument({ text, note }: { text: string; note: string }) {
  return (
    <p>
      <code>{text}</code> <small>{note}</small>
    </p>
  );
}

function tuning(param: Param): string {
  if (!param.tuned) return "";
  if (param.type === "choice") return `tuned among ${param.values.map(printValue).join(", ")}`;
  return `tuned from ${param.low} to ${param.high}${param.log ? ", on a log scale" : ""}`;
}
