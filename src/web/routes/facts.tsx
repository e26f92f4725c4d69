import { CitationPage, FactPage, ValuesPage } from "../../../views/paper/traces.tsx";
import type { Params } from "../../evidence/part.ts";
import type { Trial } from "../../evidence/trial.ts";
import { citationsOf } from "../../paper/citations.ts";
import { blocksOf } from "../../paper/elements.ts";
import { numberingOf } from "../../paper/numbering.ts";
import { factsIn } from "../../stages/review/mentions.ts";
import { type Basis, basisOf } from "../facts/basis.ts";
import { type Fact, type Trace, traceOf } from "../facts/trace.ts";
import type { Visit } from "../lab.ts";
import { type App, type Paging, page, paged } from "../pages.tsx";
import { paperOf } from "../paper.ts";
import { notFound } from "../refusal.ts";
import { type Summary, summaryOf } from "../summaries.ts";
import { type OpenStudy, openStudy } from "../workspace.ts";

const PAGE = 60;
const REVISED = "The paper may have been revised. Open it again.";

export interface TrialBehind extends Pick<Trial, "key" | "phase" | "arm" | "dataset" | "level" | "seed"> {
  /** The arm at its level, in words. */
  label: string;
  params: Params;
  /** Whether it ran the code that the arm has now. */
  frozenCode: boolean;
  status: Trial["outcome"]["status"];
  /** What `measure` names. */
  value: number | null;
}

export interface FactData extends Pick<Trace, "fact" | "related"> {
  study: Summary;
  measure: string;
  trials: TrialBehind[];
  paging: Paging;
  /** Lines of the ledger that could not be read. */
  damagedLines: number;
}

export interface ValuesData {
  study: Summary;
  figure: string;
  facts: Fact[];
  paging: Paging;
}

export function factRoutes(app: App): void {
  page(app, "/studies/:id/facts", loadFact, (data) => <FactPage {...data} />);
  page(app, "/studies/:id/paper/figures/:anchor", loadValues, (data) => <ValuesPage {...data} />);
  page(app, "/studies/:id/paper/citations/:citation", loadCitation, (data) => <CitationPage {...data} />);
}

function opened(c: Visit) {
  const { home } = c.var.lab.settings;
  const files = openStudy(home, c.req.param("id"));
  return { files, study: summaryOf(home, files.record), document: paperOf(files) };
}

async function requireBasis(files: OpenStudy): Promise<Basis> {
  const basis = await basisOf(files);
  if (basis) return basis;
  throw notFound(
    "This study's ledger holds no frozen arms, so it has no facts.",
    "See how far it has got on its page.",
  );
}

async function loadFact(c: Visit): Promise<FactData> {
  const { files, study, document } = opened(c);
  const basis = await requireBasis(files);
  const trace = traceOf(basis, document, c.req.query("id") ?? "");
  if (!trace) throw notFound("This study has no such fact.", "Click a number in its paper.");
  const { fact, related, measure } = trace;
  const { items, paging } = paged(c, trace.trials, PAGE);
  const trials = items.map(({ key, phase, arm, dataset, level, seed, params, hashes, outcome }) => ({
    ...{ key, phase, arm, dataset, level, seed, params },
    label: basis.side({ arm, level }),
    frozenCode: hashes.code === basis.freeze.code[arm],
    status: outcome.status,
    value: outcome.status === "ok" ? (measure.of(outcome) ?? null) : null,
  }));
  return { study, fact, related, measure: measure.label, trials, paging, damagedLines: basis.ledger.damaged.length };
}

async function loadValues(c: Visit): Promise<ValuesData> {
  const { files, study, document } = opened(c);
  const missing = notFound("The paper has no such figure.", REVISED);
  if (!document) throw missing;
  const { exhibit } = numberingOf(document);
  const figure = blocksOf(document)
    .filter((block) => block.kind === "figure")
    .find(({ id }) => exhibit(id).anchor === c.req.param("anchor"));
  if (!figure) throw missing;
  const basis = await requireBasis(files);
  const { items, paging } = paged(c, [...new Set(factsIn(figure.plot).map(({ fact }) => fact))], PAGE);
  const facts = items.flatMap((id) => traceOf(basis, document, id)?.fact ?? []);
  return { study, figure: exhibit(figure.id).name, facts, paging };
}

function loadCitation(c: Visit) {
  const { study, document } = opened(c);
  const citation = document && citationsOf(document).find(({ id }) => id === c.req.param("citation"));
  if (!citation) throw notFound("The paper has no such citation.", REVISED);
  return { study, citation };
}
