import { capitalised } from "../../src/evidence/words.ts";
import { type Agreement, type Distribution, ENOUGH } from "../../src/stages/people/agreement.ts";
import { modeInWords } from "../../src/stages/people/said.ts";
import type { ReviewsOverview } from "../../src/web/routes/reviews.tsx";
import { Live, Page } from "../layout.tsx";
import { Badge, Figures, grouped, Heading, Pager, Problem, Table, Time } from "../parts.tsx";
import { studyUrl } from "../study-frame.tsx";

const count = (number: number, word: string): string => `${grouped(number)} ${word}${number === 1 ? "" : "s"}`;

export function LabReviewsPage({ awaiting, paging, studies, distributions, agreement, leftOut }: ReviewsOverview) {
  const total = (kind: Distribution["kind"]): string =>
    grouped(distributions.reduce((sum, one) => sum + (one.kind === kind ? one.reviews : 0), 0));
  const figures = [
    { label: "Await a person", value: grouped(paging.total) },
    { label: "Studies with a review", value: grouped(studies) },
    { label: "Reviews by people", value: total("person") },
    { label: "Reviews by models", value: total("model") },
  ];
  return (
    <Page title="Reviews">
      <Heading title="Reviews" note="By itself a paper is a draft at most. A person's review raises its standing." />
      <Live>
        <div class="stack">
          {leftOut.map(({ id, error, remedy }) => (
            <Problem error={`${id} is left out. ${error}`} remedy={remedy} />
          ))}
          <Figures items={figures} />
          <h2 class="rv-topic">Awaiting a person's review</h2>
          {awaiting.length > 0 ? <Awaiting awaiting={awaiting} /> : <p class="muted">No paper awaits a review.</p>}
          <Pager {...paging} />
          <div class="rv-topic">
            <h2>Scores</h2>
            <p class="muted">
              {studies > 0 ? "A reviewer's latest review of each version counts." : "No study has a review yet."}
            </p>
          </div>
          <div class="columns">{distributions.map(scoresOf)}</div>
          {studies > 0 && (
            <>
              <div class="rv-topic">
                <h2>Agreement</h2>
                <p class="muted">
                  Between reviews of the same version of a paper. Alpha is Krippendorff's: 1 is full agreement, and 0 is
                  what chance would give. It is given from {ENOUGH.pairs} pairs on {ENOUGH.papers} papers.
                </p>
              </div>
              <div class="columns">{agreement.map(agreementOf)}</div>
            </>
          )}
        </div>
      </Live>
    </Page>
  );
}

function Awaiting({ awaiting }: Pick<ReviewsOverview, "awaiting">) {
  return (
    <Table label="Papers that await a review">
      <thead>
        <tr>
          <th>Paper</th>
          <th class="optional">Verdict</th>
          <th>Standing</th>
          <th class="number optional">Started</th>
        </tr>
      </thead>
      <tbody>
        {awaiting.map(({ id, topic, verdict, standing, created }) => (
          <tr>
            <td class="lead">
              <a href={studyUrl(id, "review")}>{topic}</a>
              <code>{id}</code>
            </td>
            <td class="optional">{verdict}</td>
            <td>
              <Badge word={standing} />
            </td>
            <td class="number optional muted">
              <Time at={created} />
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

function scoresOf({ model, reviews, usedLlm, scores, audit }: Distribution) {
  const faults = Object.entries(audit).flatMap(([mode, found]) => (found > 0 ? `${modeInWords(mode)} (${found})` : []));
  return (
    <section class="card stack">
      <div>
        <h3>{model === null ? "People" : `The model ${model}`}</h3>
        <small>
          {count(reviews, "review")}
          {model === null && `, ${grouped(usedLlm)} with the help of a language model`}
        </small>
      </div>
      {Object.entries(scores).map(([name, { mean, counts }]) => (
        <div class="rv-spread">
          <p>
            {capitalised(name)} <small>mean {mean.toFixed(1)}</small>
          </p>
          <dl>
            {Object.entries(counts).map(([value, given]) => (
              <div>
                <dt>{value}</dt>
                <dd>
                  <svg height={((28 * given) / reviews).toFixed(1)} aria-hidden="true">
                    <rect width="100%" height="100%" />
                  </svg>
                  <span class={given > 0 ? undefined : "unseen"}>{grouped(given)}</span>
                </dd>
              </div>
            ))}
          </dl>
        </div>
      ))}
      <small>Faults found: {faults.join(", ") || "none"}.</small>
    </section>
  );
}

function agreementOf({ model, papers, pairs, enough, scores, audit }: Agreement) {
  const title = model === null ? "Between people" : `The model ${model} with people`;
  return (
    <section class="stack tight">
      <div>
        <h3>{title}</h3>
        <small>
          {pairs > 0
            ? `${count(pairs, "pair")} of reviews, on ${count(papers, "paper")}`
            : "No version of a paper has such a pair of reviews yet."}
        </small>
      </div>
      {pairs > 0 && (
        <Table label={title}>
          <thead>
            <tr>
              <th>Question</th>
              <th class="number">Same answer</th>
              {enough && <th class="number">Alpha</th>}
              {model !== null && <th class="number">Model less person</th>}
            </tr>
          </thead>
          <tbody>
            {Object.entries({ ...scores, ...audit }).map(([name, { alpha, same, bias }]) => (
              <tr>
                <td>{capitalised(modeInWords(name))}</td>
                <td class="number">{`${grouped(same)} of ${grouped(pairs)}`}</td>
                {enough && <td class="number">{alpha?.toFixed(2) ?? "no variation"}</td>}
                {bias !== null && <td class="number">{`${bias > 0 ? "+" : ""}${bias.toFixed(2)}`}</td>}
              </tr>
            ))}
          </tbody>
        </Table>
      )}
    </section>
  );
}
