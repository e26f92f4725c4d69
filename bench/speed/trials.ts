import { deepStrictEqual } from "node:assert";
import { parseRecipe } from "../../src/evidence/recipe.ts";
import type { Outcome } from "../../src/evidence/trial.ts";
import { resolveDataset } from "../../src/lab/datasets.ts";
import type { Job } from "../../src/lab/executor.ts";
import { methodSource } from "../../src/lab/method-source.ts";
import { findProtocol } from "../../src/lab/protocols.ts";
import { ensureLayer } from "../../src/machine/layers.ts";
import type { Context } from "../../src/platform/context.ts";
import { median, temporaryHome, timed, WORKERS } from "./measure.ts";
import type { Part, Row } from "./row.ts";
import { bareLoop, inSandbox, processPerTrial, type Runner } from "./trial-runners.ts";

const ROUNDS = 3;
const SMALL = {
  recipes: ["linear", "tree", "naive-bayes", "knn"],
  datasets: ["contraceptive", "german-credit", "kc1"],
  seeds: 15,
};
const LONG = { recipes: ["random-forest"], datasets: ["spambase"], seeds: 8 };
const SMALL_SECONDS = 0.05;

export const trials: Part = async () => {
  using ctx = temporaryHome();
  const layer = await ensureLayer(ctx);
  const [ours, bare] = [inSandbox(ctx), bareLoop(layer)];
  return [
    ...(await smallTrials(await gridOf(ctx, SMALL), ours, bare, processPerTrial(layer))),
    await longTrials(await gridOf(ctx, LONG), ours, bare),
  ];
};

/** A process per trial has no start-up to spread over a grid, so each round times it on every method, with one data set. */
async function smallTrials(jobs: Job[], ours: Runner, bare: Runner, apart: Runner): Promise<Row[]> {
  const each = { ours: [] as number[], bare: [] as number[], apart: [] as number[] };
  const own: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const data = [...new Set(jobs.map(({ dataset }) => dataset.hash))];
    const chosen = jobs.map(({ seed, dataset }) => seed === round && dataset.hash === data[round % data.length]);
    const sampled = jobs.filter((_, index) => chosen[index]);
    const confined = await timed(() => ours(jobs));
    const alone = await timed(() => apart(sampled));
    const looped = await timed(() => bare(jobs));
    requireIdentical(confined.result, looped.result);
    requireIdentical(
      confined.result.filter((_, index) => chosen[index]),
      alone.result,
    );
    each.ours.push((1000 * confined.seconds) / jobs.length);
    each.apart.push((1000 * alone.seconds) / sampled.length);
    each.bare.push((1000 * looped.seconds) / jobs.length);
    own.push(...looped.result.map(secondsOf));
  }
  const what = `${jobs.length} trials of ${Math.round(1000 * median(own))} ms, with identical results`;
  const common = { what, ours: median(each.ours), unit: "ms a trial" };
  const [faster, slower] = [ratioOf(each.apart, each.ours), ratioOf(each.ours, each.bare)];
  return [
    {
      ...common,
      baseline: median(each.apart),
      against: "a process per trial",
      ratio: faster,
      target: "at least 10 times faster",
      met: faster >= 10 && median(own) < SMALL_SECONDS,
    },
    { ...common, baseline: median(each.bare), against: "a bare loop", ratio: slower, target: "", met: null },
  ];
}

async function longTrials(jobs: Job[], ours: Runner, bare: Runner): Promise<Row> {
  const seconds = { ours: [] as number[], bare: [] as number[] };
  const own: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const confined = await timed(() => ours(jobs));
    const looped = await timed(() => bare(jobs));
    requireIdentical(confined.result, looped.result);
    seconds.ours.push(confined.seconds);
    seconds.bare.push(looped.seconds);
    own.push(...looped.result.map(secondsOf));
  }
  const ratio = ratioOf(seconds.ours, seconds.bare);
  return {
    what: `${jobs.length} trials of ${median(own).toFixed(1)} s, on ${WORKERS} workers`,
    ours: median(seconds.ours),
    baseline: median(seconds.bare),
    unit: "s",
    against: "a bare loop",
    ratio,
    target: "at most 1.5 times as long",
    met: ratio <= 1.5,
  };
}

async function gridOf(ctx: Context, { recipes, datasets, seeds }: typeof SMALL): Promise<Job[]> {
  const protocol = findProtocol(ctx.settings, "tabular-classification");
  const jobs: Job[] = [];
  for (const name of datasets) {
    const { path, hash, rows } = await resolveDataset(ctx, name, { protocol: protocol.name });
    for (const recipe of recipes) {
      const cell: Omit<Job, "seed"> = {
        protocol: { name: protocol.name, folders: protocol.folders },
        dataset: { path, hash },
        condition: null,
        source: methodSource(protocol, parseRecipe(recipe, protocol.parts)),
        params: {},
        phase: "sealed",
        maxRows: rows,
        metrics: protocol.metrics.map((metric) => metric.name),
      };
      jobs.push(...Array.from({ length: seeds }, (_, seed) => ({ ...cell, seed })));
    }
  }
  return jobs;
}

function succeeded(outcome: Outcome): Extract<Outcome, { status: "ok" }> {
  if (outcome.status === "failed") throw new Error(`A trial failed (${outcome.cause}): ${outcome.message}`);
  return outcome;
}

function secondsOf(outcome: Outcome): number {
  const { fitSeconds, predictSeconds } = succeeded(outcome).cost;
  return fitSeconds + predictSeconds;
}

/** Every score, with its left-out values, and the hash of the predictions. */
function requireIdentical(ours: Outcome[], theirs: Outcome[]): void {
  const measured = (outcome: Outcome) => ({ ...succeeded(outcome), cost: undefined });
  deepStrictEqual(ours.map(measured), theirs.map(measured));
}

/** The median over the rounds, within each of which both sides had the same machine. */
function ratioOf(above: number[], below: number[]): number {
  return median(above.map((value, round) => value / (below[round] ?? Number.NaN)));
}
