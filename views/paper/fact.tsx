import { capitalised } from "../../src/evidence/words.ts";
import type { FactValue } from "../../src/paper/document.ts";
import type { Fact } from "../../src/web/facts/trace.ts";
import type { FactData, TrialBehind } from "../../src/web/routes/facts.tsx";
import { Badge, grouped, Notice, Pager } from "../parts.tsx";
import { studyUrl } from "../study-frame.tsx";
import { servedAddresses } from "./addresses.ts";

const PHASES = { screen: "screening", tune: "tuning", pilot: "pilot", sealed: "sealed" };

type Value = FactValue["value"] | undefined;

export function inFull(value: Value): string {
  return value === undefined ? "no such fact" : value === null ? "no value" : String(value);
}

/** Short enough for a column. */
export function rounded(value: Value): string {
  if (typeof value !== "number") return inFull(value);
  const text = Number.isInteger(value)
    ? grouped(value)
    : Math.abs(value) < 0.001
      ? value.toPrecision(2)
      : value.toFixed(4);
  return text.replace(/^-/, "−");
}

export function paramsText(params: TrialBehind["params"]): string {
  const short = (value: unknown) => (typeof value === "number" ? Number(value.toPrecision(4)) : value);
  return Object.entries(params)
    .map(([name, value]) => `${name}=${short(value)}`)
    .join(", ");
}

export function Agreement({ paper, source }: Fact) {
  if (!paper) return <Badge word="not in the paper" />;
  return paper.agrees ? (
    <Badge word={`agrees with the ${source}`} tone="good" />
  ) : (
    <Badge word={`differs from the ${source}`} tone="bad" />
  );
}

export function FactTrace({ study, fact, related, measure, trials, paging, damagedLines }: FactData) {
  const { paper, source } = fact;
  const to = servedAddresses(study.id);
  const groups = Map.groupBy(trials, ({ phase, arm, level, frozenCode }) => `${phase} ${arm} ${frozenCode} ${level}`);
  return (
    <>
      <p class="row">
        <span class="trace-value">{paper?.printed[0] ?? rounded(fact.value)}</span>
        <Agreement {...fact} />
      </p>
      {damagedLines > 0 && (
        <Notice tone="bad" title={`The ledger has lines that cannot be read: ${grouped(damagedLines)}.`}>
          <p>They are left out here. Verify the study to see which.</p>
        </Notice>
      )}
      <dl class="pairs">
        {paper && paper.printed.length > 1 && (
          <>
            <dt>Printed as</dt>
            <dd>{paper.printed.join(" · ")}</dd>
          </>
        )}
        {paper && (
          <>
            <dt>In the paper</dt>
            <dd>
              <code>{paper.stored.map(inFull).join(", ")}</code>
            </dd>
          </>
        )}
        <dt>{source === "ledger" ? "Recomputed now" : "In the contract"}</dt>
        <dd>
          <code>{inFull(fact.value)}</code>
        </dd>
      </dl>
      <p>
        {fact.how}{" "}
        {source === "contract" && <a href={studyUrl(study.id, "files", "plan", "contract.json")}>Read the contract</a>}
      </p>
      {related.length > 0 && (
        <table class="trace-table" aria-label="Related facts">
          {related.map(({ id, label, value }) => (
            <tr>
              <td>{capitalised(label)}</td>
              <td class="number">
                {id === fact.id ? (
                  <strong>{rounded(value)}</strong>
                ) : (
                  <a class="paper-values" href={to.fact(id)}>
                    {rounded(value)}
                  </a>
                )}
              </td>
            </tr>
          ))}
        </table>
      )}
      {paging.total > 0 && (
        <h3>{paging.total === 1 ? "The trial" : `The ${grouped(paging.total)} trials`} behind it</h3>
      )}
      {[...groups.values()].map((group) => (
        <Trials id={study.id} trials={group} measure={measure} />
      ))}
      <Pager {...paging} />
      <p class="muted">
        <code>{fact.id}</code>
      </p>
    </>
  );
}

/** Of one arm, level and phase. */
function Trials({ id, trials, measure }: { id: string; trials: TrialBehind[]; measure: string }) {
  const { arm, label, phase, frozenCode } = trials[0] as TrialBehind;
  return (
    <table class="trace-table">
      <caption>
        <strong>{capitalised(label)}</strong>{" "}
        <span class="muted trace-kind">
          {PHASES[phase]} ·{" "}
          {frozenCode ? <a href={studyUrl(id, "files", "experiment", "methods", `${arm}.py`)}>code</a> : "earlier code"}
        </span>
      </caption>
      <thead>
        <tr>
          <th>Trial</th>
          <th>Data set</th>
          <th class="number">Seed</th>
          <th class="number">{capitalised(measure)}</th>
        </tr>
      </thead>
      <tbody>
        {trials.map(({ key, dataset, seed, params, status, value }) => (
          <tr>
            <td>
              <a href={studyUrl(id, "trials", key)}>
                <code>{key.slice(0, 7)}</code>
              </a>
            </td>
            <td>
              {dataset}
              {phase === "tune" && <small>{paramsText(params)}</small>}
            </td>
            <td class="number">{seed}</td>
            <td class="number" title={value === null ? undefined : String(value)}>
              {status === "failed" ? <Badge word="failed" /> : rounded(value)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
