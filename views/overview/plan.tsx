import type { Arm, Contract } from "../../src/evidence/contract.ts";
import { formatDuration } from "../../src/platform/units.ts";
import { amount } from "../../src/stages/ideation/proposal-page.ts";
import { grouped, Table } from "../parts.tsx";

export function Plan({ arms, datasets, reserve, datasetRule, condition, metrics, items, budget }: Contract) {
  const [primary, ...guards] = metrics;
  const { tuning, pilotSeeds, minSeeds, maxSeeds, power, maxRows, agent } = budget;
  return (
    <>
      <Table label="Arms">
        <thead>
          <tr>
            <th>Arm</th>
            <th>Role</th>
            <th>Method</th>
          </tr>
        </thead>
        <tbody>
          {arms.map(({ label, role, shownAs, method }) => (
            <tr>
              <td class="lead">{label}</td>
              <td>{shownAs ? `${role} (${shownAs})` : role}</td>
              <td class="lead">
                <Method method={method} />
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
      <dl class="pairs ov-plan">
        <dt>Data sets</dt>
        <dd>
          {datasets.map(({ name, rows, sealedRows }) => (
            <p>
              {name} <span class="muted">({`${grouped(rows)} rows, ${grouped(sealedRows)} sealed`})</span>
            </p>
          ))}
          <small>
            {datasetRule} {reserve.length > 0 && `In reserve: ${reserve.map(({ name }) => name).join(", ")}.`}
          </small>
        </dd>
        {condition && <dt>Condition</dt>}
        {condition && (
          <dd>
            {condition.label}:{" "}
            {condition.levels
              .map(({ name, short }) => short + (name === condition.primary ? " (primary)" : ""))
              .join(", ")}
          </dd>
        )}
        <dt>Metrics</dt>
        <dd>
          <p>
            {primary.label}{" "}
            <span class="muted">(primary; the smallest effect of interest is {amount(primary.effect, primary)})</span>
          </p>
          {guards.map((guard) => (
            <p>
              {guard.label} <span class="muted">(a guard, with a margin of {amount(guard.margin, guard)})</span>
            </p>
          ))}
        </dd>
        <dt>Items</dt>
        <dd>
          {items.map(({ title, steps }, index) => (
            <p>
              {index + 1}. {title} <small>{steps.join(". ")}.</small>
            </p>
          ))}
        </dd>
        <dt>Budget</dt>
        <dd>
          Each arm tries up to {tuning} configurations per data set and level, on at most {grouped(maxRows)} rows. A
          pilot of {pilotSeeds} seeds, then {minSeeds === maxSeeds ? minSeeds : `${minSeeds} to ${maxSeeds}`} seeds,
          aiming at a power of {power}.
          {agent &&
            ` Each arm of free code gets ${agent.steps} turns, ${grouped(agent.tokens)} tokens and ${formatDuration(agent.seconds)}.`}
        </dd>
      </dl>
    </>
  );
}

function Method({ method }: Pick<Arm, "method">) {
  if (method.kind === "code") return <>Free code: {method.description}</>;
  return (
    <span>
      <code>{method.kind === "recipe" ? method.recipe : method.file}</code>
    </span>
  );
}
