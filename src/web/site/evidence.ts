import { levelNames } from "../../evidence/grid.ts";
import type { Params } from "../../evidence/part.ts";
import type { Trial } from "../../evidence/trial.ts";
import type { Document } from "../../paper/document.ts";
import { blocksOf } from "../../paper/elements.ts";
import { numberingOf } from "../../paper/numbering.ts";
import { Failure } from "../../platform/errors.ts";
import { sha256 } from "../../platform/hash.ts";
import { factsIn } from "../../stages/review/mentions.ts";
import type { Basis } from "../facts/basis.ts";
import { type Fact, quotesIn, traceOf } from "../facts/trace.ts";

const TRIALS_IN_A_FILE = 1000;
const MOST_LINKS = 8;
const KINDS = {
  sealed: "sealed",
  superseded: "sealed, but not counted",
  pilot: "pilot",
  tune: "tuning",
  screen: "screening",
};

/** A failure's message is left out, since it may quote data. */
export interface TrialRow extends Pick<Trial, "key" | "dataset" | "seed"> {
  params: Params;
  /** Of the first row of each data set. */
  anchor?: string;
  /** In the order of `metrics`. */
  scores: (number | null)[];
  seconds: number | null;
  failure: string | null;
}

/** The trials of one kind, arm and level. */
export interface TrialGroup {
  file: string;
  anchor: string;
  arm: string;
  label: string;
  kind: string;
  rows: TrialRow[];
}

export interface PublishedFact extends Fact {
  anchor: string;
  trials: { label: string; href: string }[];
}

export interface PublishedEvidence {
  metrics: string[];
  groups: TrialGroup[];
  facts: PublishedFact[];
  /** Each with the anchors of the facts that it draws. */
  figures: { anchor: string; name: string; facts: string[] }[];
}

export function factAnchor(id: string): string {
  return `f${sha256(id).slice(0, 10)}`;
}

/** Each fact that the paper quotes and each trial stands once, so the size grows with neither times the other. */
export function evidenceOf(basis: Basis | undefined, document: Document): PublishedEvidence {
  if (!basis) throw new Failure("The ledger holds no frozen arms.", "");
  if (basis.ledger.damaged.length > 0)
    throw new Failure(`Line ${basis.ledger.damaged[0]} of the ledger cannot be read.`, "");
  const { groups, places } = grouped(basis);
  const facts = [...quotesIn(document).keys()].flatMap((id) => {
    const trace = traceOf(basis, document, id);
    return trace ? [{ ...trace.fact, anchor: factAnchor(id), trials: linksTo(trace.trials, places) }] : [];
  });
  const { exhibit } = numberingOf(document);
  const figures = blocksOf(document).flatMap((block) =>
    block.kind === "figure" && block.plot.kind !== "diagrams"
      ? [{ ...exhibit(block.id), facts: [...new Set(factsIn(block.plot).map(({ fact }) => factAnchor(fact)))] }]
      : [],
  );
  return { metrics: basis.contract.metrics.map(({ label }) => label), groups, facts, figures };
}

type Places = Map<string, { group: TrialGroup; anchor: string }>;

const identityOf = ({ phase, outcome, key }: Trial): string => `${phase} ${outcome.status} ${key}`;

function grouped(basis: Basis): { groups: TrialGroup[]; places: Places } {
  const arms = basis.contract.arms.map(({ name }) => name);
  const sides = arms.flatMap((arm) => levelNames(basis.contract).map((level) => ({ arm, level })));
  const counted = new Set(basis.sealed(sides).map(identityOf));
  const kindOf = (trial: Trial) =>
    trial.phase === "sealed" && !counted.has(identityOf(trial)) ? "superseded" : trial.phase;
  const kinds = Object.keys(KINDS);
  const sorted = basis.trials.toSorted(
    (a, b) =>
      kinds.indexOf(kindOf(a)) - kinds.indexOf(kindOf(b)) ||
      arms.indexOf(a.arm) - arms.indexOf(b.arm) ||
      (a.dataset < b.dataset ? -1 : a.dataset > b.dataset ? 1 : a.seed - b.seed),
  );
  const places: Places = new Map();
  let [page, filled] = [1, 0];
  const groups = [...Map.groupBy(sorted, (one) => `${kindOf(one)} ${one.arm} ${one.level}`).values()].map(
    (trials, index) => {
      if (filled > 0 && filled + trials.length > TRIALS_IN_A_FILE) [page, filled] = [page + 1, 0];
      filled += trials.length;
      const first = trials[0] as Trial;
      const about = { arm: first.arm, label: basis.side(first), kind: KINDS[kindOf(first)] };
      const group: TrialGroup = { file: `trials-${page}.html`, anchor: `g${index + 1}`, ...about, rows: [] };
      let anchor = "";
      for (const [at, trial] of trials.entries()) {
        const starts = trial.dataset !== trials[at - 1]?.dataset;
        if (starts) anchor = `${group.anchor}-${at + 1}`;
        places.set(identityOf(trial), { group, anchor });
        group.rows.push({ ...rowOf(basis, trial), anchor: starts ? anchor : undefined });
      }
      return group;
    },
  );
  return { groups, places };
}

function rowOf({ contract }: Basis, { key, dataset, seed, params, outcome }: Trial): TrialRow {
  const about = { key, dataset, seed, params };
  if (outcome.status === "failed") return { ...about, scores: [], seconds: null, failure: outcome.cause };
  const scores = contract.metrics.map(({ name }) => outcome.scores[name]?.value ?? null);
  return { ...about, scores, seconds: outcome.cost.fitSeconds + outcome.cost.predictSeconds, failure: null };
}

function linksTo(trials: Trial[], places: Places): PublishedFact["trials"] {
  const placed = trials.flatMap((trial) => places.get(identityOf(trial)) ?? []);
  const groups = [...Map.groupBy(placed, ({ group }) => group)];
  if (groups.length > MOST_LINKS) return [{ label: `${trials.length} trials`, href: "trials-1.html" }];
  return groups.map(([{ file, anchor, label, kind }, within]) => {
    const anchors = [...new Set(within.map((place) => place.anchor))];
    return {
      label: groups.length > 1 ? `${within.length} of ${label} (${kind})` : `${within.length} (${kind})`,
      href: `${file}#${anchors.length === 1 ? anchors[0] : anchor}`,
    };
  });
}
