import { Failure } from "../platform/errors.ts";
import { hashOf } from "../platform/hash.ts";
import { crossingsOf, rankingOf } from "./answers.ts";
import type { Contract, Contrast } from "./contract.ts";
import { type Measured, measureContrast, readContrasts, usableDifference } from "./contrasts.ts";
import { trainingCurves } from "./curves.ts";
import { developmentOf } from "./development.ts";
import { Grid, primaryLevel, type Side } from "./grid.ts";
import { type Event, type Freeze, unsealedFreeze } from "./ledger.ts";
import { hypothesisOf } from "./question.ts";
import type { Results, Verdict } from "./results.ts";
import { armCosts, armScores, chosenParams, dataSizes } from "./scores.ts";
import { searchedValues } from "./searched.ts";
import { tallyTrials } from "./tally.ts";
import type { Trial } from "./trial.ts";
import { verdictOf } from "./verdict.ts";

export function analyse(contract: Contract, events: Event[]): Results {
  const freeze = events.findLast((event) => event.type === "freeze");
  if (!freeze) {
    throw new Failure(
      "The ledger holds no freeze, so no sealed trial counts.",
      "Run `research resume` to finish the study.",
    );
  }
  const trials = events.filter((event) => event.type === "trial").map((event) => event.trial);
  const grid = frozenGrid(freeze, trials);
  const measured = contract.contrasts.map((contrast) => measureContrast(contract, grid, contrast));
  const contrasts = readContrasts(contract, measured);
  const scores = armScores(contract, grid);
  const exploratory = changedSinceUnsealing(events, freeze);
  const verdict = decide(contract, grid, measured, contrasts, exploratory || freeze.twins !== undefined);
  return {
    version: 1,
    verdict,
    exploratory,
    superseded: exploratory ? supersededScores(contract, events, freeze, trials) : undefined,
    earlierStudies: events.find((event) => event.type === "unseal")?.earlierStudies ?? 0,
    sizing: freeze.sizing,
    tried: freeze.tried,
    development: developmentOf(events, freeze),
    twins: freeze.twins,
    ...tallyTrials(trials),
    sizes: dataSizes(contract, grid),
    scores,
    contrasts,
    ranking: verdict ? rankingOf(contract, scores, contrasts) : null,
    crossings: verdict ? crossingsOf(contract, contrasts) : {},
    params: chosenParams(contract, grid),
    searched: searchedValues(freeze, trials),
    cost: armCosts(contract, grid),
    curves: trainingCurves(contract, grid),
  };
}

function frozenGrid({ trials: keys, sizing }: Freeze, trials: Trial[]): Grid {
  const frozen = new Set(keys);
  const counted = trials.filter((trial) => trial.phase === "sealed" && frozen.has(trial.key));
  return new Grid(counted, sizing.datasets, sizing.seeds);
}

function changedSinceUnsealing(events: Event[], freeze: Freeze): boolean {
  if (!events.some((event) => event.type === "unseal")) return false;
  const before = unsealedFreeze(events);
  const methods = ({ code, overlays }: Freeze) => hashOf({ code, overlays });
  return before?.contract !== freeze.contract || methods(before) !== methods(freeze);
}

function supersededScores(contract: Contract, events: Event[], freeze: Freeze, trials: Trial[]): Results["superseded"] {
  const before = unsealedFreeze(events);
  if (!before) return undefined;
  const scores = armScores(contract, frozenGrid(before, trials))[contract.metrics[0].name]?.[primaryLevel(contract)];
  const changed = Object.entries(scores ?? {}).filter(([arm]) => before.code[arm] !== freeze.code[arm]);
  return Object.fromEntries(changed.flatMap(([arm, { mean }]) => (mean === null ? [] : [[arm, mean]])));
}

function decide(
  contract: Contract,
  grid: Grid,
  measured: Measured[],
  contrasts: Results["contrasts"],
  unconfirmable: boolean,
): Verdict | null {
  const primary = measured.filter(({ contrast }) => contrast.family === "primary");
  if (primary.some(({ pooled }) => !pooled)) return null;
  const verdict = verdictOf(hypothesisOf(contract.question.form), primary.map(usableDifference), contract.metrics[0]);
  if (verdict !== "supported") return verdict;
  if (unconfirmable || primary.some(({ contrast }) => predictAlike(grid, contrast))) return "inconclusive";
  return Object.values(contrasts).some(({ guard }) => guard === "broken") ? "mixed" : "supported";
}

/** An arm that merely repeats its baseline would otherwise be shown to match it. */
function predictAlike(grid: Grid, { a, b }: Contrast): boolean {
  const predictions = (side: Side) =>
    grid.datasets.flatMap((dataset) => grid.cell(side, dataset) ?? []).map((outcome) => outcome.predictions);
  return predictions(a).join() === predictions(b).join();
}
