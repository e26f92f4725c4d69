import type { Child } from "hono/jsx";
import type { Passage } from "../../src/evidence/reference.ts";
import type { Citation } from "../../src/paper/citations.ts";
import type { FactData, ValuesData } from "../../src/web/routes/facts.tsx";
import type { Summary } from "../../src/web/summaries.ts";
import { Badge, Pager } from "../parts.tsx";
import { StudyPage, studyUrl } from "../study-frame.tsx";
import { servedAddresses } from "./addresses.ts";
import { Agreement, FactTrace, rounded } from "./fact.tsx";
import { Work } from "./paper.tsx";
import { AUTHORS } from "./prose.tsx";

const PASSAGES: Record<Passage["kind"], string> = {
  source: "the work's own words",
  "model-summary": "a summary written by a model, not the work's words",
  title: "only the work's title",
};

/** The panel beside a paper shows the `#trace` of these pages. */
function TracePage({ study, title, children }: { study: Summary; title: string; children: Child }) {
  return (
    <StudyPage study={study} tab="paper" title={title}>
      <div class="stack narrow">
        <a href={studyUrl(study.id, "paper")}>Back to the paper</a>
        <div class="card">
          <div id="trace" class="trace">
            <h2 tabindex={-1}>{title}</h2>
            {children}
          </div>
        </div>
      </div>
    </StudyPage>
  );
}

export function FactPage(data: FactData) {
  return (
    <TracePage study={data.study} title={data.fact.words}>
      <FactTrace {...data} />
    </TracePage>
  );
}

export function ValuesPage({ study, figure, facts, paging }: ValuesData) {
  const to = servedAddresses(study.id);
  return (
    <TracePage study={study} title={`The values in ${figure}`}>
      {facts.length === 0 && <p class="muted">It draws no measurement.</p>}
      <table class="trace-table">
        {facts.map((fact) => (
          <tr>
            <td>
              {fact.words} {!fact.paper?.agrees && <Agreement {...fact} />}
            </td>
            <td class="number">
              <a class="paper-values" href={to.fact(fact.id)}>
                {rounded(fact.paper?.stored[0])}
              </a>
            </td>
          </tr>
        ))}
      </table>
      <Pager {...paging} />
    </TracePage>
  );
}

export function CitationPage({ study, citation }: { study: Summary; citation: Citation }) {
  return (
    <TracePage study={study} title="What backs this sentence">
      <Backing {...citation} />
    </TracePage>
  );
}

export function Backing({ sentence, author, works, unlinked }: Citation & { unlinked?: boolean }) {
  return (
    <>
      <div>
        <p class="serif">{sentence}</p>
        <small>Written by {AUTHORS[author]}.</small>
      </div>
      {works.map(({ number, reference, passage, ofWork }) => (
        <section class="trace-work">
          <p>
            [{number}] <Work {...reference} unlinked={unlinked} />
          </p>
          <blockquote class="serif">{passage.text}</blockquote>
          <p>
            <Badge word={PASSAGES[passage.kind]} tone={passage.kind === "source" ? "plain" : "warn"} />
          </p>
          {ofWork && <small>This is on the work as a whole. The paper kept no passage for this sentence.</small>}
        </section>
      ))}
    </>
  );
}
