import type { Contract } from "../../evidence/contract.ts";
import { Phase, type Trial } from "../../evidence/trial.ts";
import { hashOf } from "../../platform/hash.ts";
import type { Visit } from "../lab.ts";
import { ledgerOf } from "../ledger.ts";
import { type Paging, paged } from "../pages.tsx";
import type { OpenStudy } from "../workspace.ts";
import { type Charts, chartsOf } from "./charts.ts";
import { type Counts, gridOf, placesOf, type TrialGrid, totalOf } from "./grid.ts";
import { type Names, namesOf, planOf } from "./names.ts";
import { type Index, indexOf, type Query, queryOf, selected } from "./selection.ts";

const PAGE_SIZE = 50;
const MESSAGE_LENGTH = 200;

export interface TrialRow extends Pick<Trial, "key" | "phase" | "arm" | "dataset" | "level" | "seed"> {
  status: "ok" | "failed";
  superseded: boolean;
  /** On `metric`. */
  score: number | null;
  seconds: number | null;
  failure: { cause: string; message: string } | null;
}

export interface TrialList {
  query: Query;
  names: Names;
  /** Of the whole study, whatever the query. Superseded trials are counted apart. */
  phases: (Counts & { phase: Phase })[];
  superseded: number;
  /** This and `charts` are on the first page only. */
  grid: TrialGrid | null;
  /** Once the arms are frozen, unless the query asks for one arm, level or status, or for another phase. */
  charts: Charts | null;
  metric: { name: string; label: string } | null;
  /** Newest first. */
  trials: TrialRow[];
  paging: Paging;
  problems: { error: string; remedy: string }[];
}

export async function trialList(c: Visit, study: OpenStudy): Promise<TrialList> {
  const ledger = await ledgerOf(study);
  const [index, query, { contract, problem }] = [indexOf(ledger), queryOf(c), planOf(study)];
  const names = namesOf(index, contract);
  const phases = Phase.options
    .map((phase) => ({ phase, ...totalOf(placesOf(index, contract, phase)) }))
    .filter(({ ok, failed, waiting }) => ok + failed + waiting > 0);
  const phase = query.phase || phases.at(-1)?.phase;
  const { items, paging } = paged(c, selected(index, query).reverse(), PAGE_SIZE);
  const order = {
    arm: names.arms.map(({ name }) => name),
    dataset: names.datasets,
    level: names.levels.map(({ name }) => name),
  };
  const overview = paging.page === 1 && !query.status;
  const frozen = index.freeze?.sizing.datasets.some((name) => !query.dataset || name === query.dataset);
  const charted = overview && frozen && phase === "sealed" && !query.arm && !query.level;
  const wanted = { home: c.var.lab.settings.home, dataset: query.dataset, family: c.req.query("family") };
  const metric = metricOf(contract, index);
  return {
    query,
    names,
    phases,
    superseded: index.trials.filter(index.isSuperseded).length,
    grid: overview && phase ? gridOf(placesOf(index, contract, phase), phase, query, order) : null,
    charts:
      charted && contract
        ? chartsOf(ledger, contract, { ...wanted, provisional: isUnfinished(index, contract) })
        : null,
    metric,
    trials: items.map((trial) => rowOf(trial, metric?.name ?? "", index)),
    paging,
    problems: [problem ?? [], ledger.damaged.length > 0 ? damage(study, ledger.damaged) : []].flat(),
  };
}

/** Ablations run only if there is an effect to explain, so they are waited for only once one has begun. */
function isUnfinished(index: Index, contract: Contract): boolean {
  // An edited contract will be frozen anew.
  if (index.freeze?.contract !== hashOf(contract)) return true;
  const ablations = new Set(contract.arms.filter(({ role }) => role === "ablation").map(({ name }) => name));
  const places = placesOf(index, contract, "sealed");
  const begun = places.some(({ arm, ok, failed }) => ablations.has(arm) && ok + failed > 0);
  return places.some(({ arm, waiting }) => waiting > 0 && (begun || !ablations.has(arm)));
}

/** Screening comes before the contract. */
function metricOf(contract: Contract | undefined, { trials }: Index): TrialList["metric"] {
  if (contract) return { name: contract.metrics[0].name, label: contract.metrics[0].label };
  const outcome = trials.find((trial) => trial.outcome.status === "ok")?.outcome;
  const [name] = outcome?.status === "ok" ? Object.keys(outcome.scores) : [];
  return name ? { name, label: name } : null;
}

function rowOf(trial: Trial, metric: string, { isSuperseded }: Index): TrialRow {
  const { key, phase, arm, dataset, level, seed, outcome } = trial;
  const row = { key, phase, arm, dataset, level, seed, status: outcome.status, superseded: isSuperseded(trial) };
  if (outcome.status === "failed") {
    const message = (outcome.message.trim().split("\n").at(-1) ?? "").slice(0, MESSAGE_LENGTH).toWellFormed();
    return { ...row, score: null, seconds: null, failure: { cause: outcome.cause, message } };
  }
  const seconds = outcome.cost.fitSeconds + outcome.cost.predictSeconds;
  return { ...row, score: outcome.scores[metric]?.value ?? null, seconds, failure: null };
}

function damage({ record }: OpenStudy, lines: number[]): TrialList["problems"][number] {
  const which = lines.length === 1 ? `Line ${lines[0]}` : `${lines.length} lines, from line ${lines[0]} on,`;
  return {
    error: `${which} of the ledger cannot be read, so trials may be missing here.`,
    remedy: `Run \`research verify ${record.id}\`, and restore the ledger with git.`,
  };
}
