import { capitalised } from "../../src/evidence/words.ts";
import type { PublishedEvidence, PublishedFact, TrialGroup } from "../../src/web/site/evidence.ts";
import type { Published } from "../../src/web/site/published.ts";
import { Agreement, inFull, paramsText, rounded } from "../paper/fact.tsx";
import { Backing } from "../paper/traces.tsx";
import { Badge, Table } from "../parts.tsx";
import { StudyFrame } from "./frame.tsx";

type Props = Published & { evidence: PublishedEvidence };

export function FactsPage(one: Props) {
  const { facts, figures } = one.evidence;
  const byAnchor = new Map(facts.map((fact) => [fact.anchor, fact]));
  const ways = [...new Set(facts.map(({ how }) => how))];
  return (
    <StudyFrame of={one} file="facts.html">
      <p class="muted">
        Every value that the paper quotes, computed again from the ledger and the contract when these pages were made.
        Each agrees with the paper unless it is marked.
      </p>
      <Table label="Facts">
        <thead>
          <tr>
            <th>Fact</th>
            <th>Printed, and in full</th>
            <th>Trials</th>
          </tr>
        </thead>
        <tbody class="site-facts">{facts.map((fact) => factRow(fact, ways.indexOf(fact.how) + 1))}</tbody>
      </Table>
      <h2>How they are computed</h2>
      <ol class="site-notes">
        {ways.map((how, index) => (
          <li id={`how-${index + 1}`}>{how}</li>
        ))}
      </ol>
      {figures.map(({ anchor, name, facts: drawn }) => (
        <section id={anchor} class="stack tight">
          <h2>The values in {name}</h2>
          <ul class="site-notes">
            {drawn.map((at) => (
              <li>
                {byAnchor.get(at)?.words}: <a href={`#${at}`}>{rounded(byAnchor.get(at)?.value)}</a>
              </li>
            ))}
          </ul>
        </section>
      ))}
    </StudyFrame>
  );
}

function factRow(fact: PublishedFact, way: number) {
  const { anchor, words, value, paper, source, trials } = fact;
  return (
    <tr id={anchor}>
      <td>
        {words} <a href={`#how-${way}`}>How?</a>
      </td>
      <td>
        {paper?.printed.join(" · ")} <code>{inFull(value)}</code>
        {!paper?.agrees && <Agreement {...fact} />}
      </td>
      <td>
        {trials.length === 0 && (source === "contract" ? "none: from the contract" : "none")}
        {trials.map(({ label, href }) => (
          <a href={href}>{label}</a>
        ))}
      </td>
    </tr>
  );
}

export function TrialsPage(one: Props & { file: string }) {
  const { groups, metrics } = one.evidence;
  const files = [...new Set(groups.map(({ file }) => file))];
  return (
    <StudyFrame of={one} file="trials-1.html">
      <p class="muted">
        Every trial in the ledger, failed ones too. Only sealed trials are scored on the sealed rows, and the results
        rest on those alone.
      </p>
      {files.length > 1 && (
        <nav class="row" aria-label="Pages">
          {files.map((file, index) =>
            file === one.file ? <strong>{index + 1}</strong> : <a href={file}>{index + 1}</a>,
          )}
        </nav>
      )}
      {groups
        .filter(({ file }) => file === one.file)
        .map((group) => (
          <Trials group={group} metrics={metrics} hasCode={one.methods.some(({ name }) => name === group.arm)} />
        ))}
    </StudyFrame>
  );
}

function Trials({ group, metrics, hasCode }: { group: TrialGroup; metrics: string[]; hasCode: boolean }) {
  const { anchor, arm, label, kind, rows } = group;
  return (
    <section id={anchor} class="stack tight site-trials">
      <h2>
        {capitalised(label)}{" "}
        <small>
          {kind} {hasCode && kind === "sealed" && <a href={`methods.html#arm-${arm}`}>code</a>}
        </small>
      </h2>
      <Table label={`${label}, ${kind}`}>
        <thead>
          <tr>
            {["Data set", "Seed", ...metrics.map(capitalised), "Seconds", "Parameters", "Key"].map((head) => (
              <th>{head}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr id={row.anchor}>
              <td>{row.dataset}</td>
              <td>{row.seed}</td>
              {row.failure ? (
                <td colspan={metrics.length + 1}>
                  <Badge word="failed" /> {row.failure}
                </td>
              ) : (
                [...row.scores, row.seconds].map((value) => (
                  <td>{value === null ? "–" : Number(value.toPrecision(6))}</td>
                ))
              )}
              <td>{paramsText(row.params)}</td>
              <td>
                <code>{row.key.slice(0, 12)}</code>
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </section>
  );
}

export function PassagesPage(one: Published) {
  return (
    <StudyFrame of={one} file="passages.html">
      {one.paper?.citations.map((citation) => (
        <article id={`c${citation.id}`} class="card trace narrow">
          <Backing {...citation} unlinked />
        </article>
      ))}
    </StudyFrame>
  );
}
