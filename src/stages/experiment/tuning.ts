import type { Arm, Contract } from "../../evidence/contract.ts";
import { levelNames, primaryLevel } from "../../evidence/grid.ts";
import { metricOfSkill } from "../../evidence/measures.ts";
import type { Phase } from "../../evidence/trial.ts";
import { configurations } from "../../lab/tuning.ts";
import { recipeOf } from "../planning/arms.ts";
import type { Study } from "../study.ts";
import { UnworkableMethod } from "../unworkable.ts";
import type { Method } from "./methods.ts";
import { type Bench, describeFailure, meritOf, runTrials, type TrialPlan } from "./trials.ts";

/** An arm on one data set at one level, with the configuration that tuning chose. */
export type Cell = Omit<TrialPlan, "phase" | "seed">;

export function levelsOf(contract: Contract, arm: Arm): string[] {
  return arm.role === "ablation" ? [primaryLevel(contract)] : levelNames(contract);
}

export function withSeeds(cells: Cell[], phase: Phase, seeds: number): TrialPlan[] {
  return cells.flatMap((cell) => Array.from({ length: seeds }, (_, index) => ({ ...cell, phase, seed: index + 1 })));
}

/** For each data set and level, keeps the configuration with the arm's own best validation score; the earlier on a tie. */
export async function tune(
  study: Study,
  bench: Bench,
  contract: Contract,
  arm: Arm,
  method: Method,
  datasets: string[],
): Promise<Cell[]> {
  const tried = configurations(method.space, contract.budget.tuning);
  const places = datasets.flatMap((dataset) =>
    levelsOf(contract, arm).map((level) => ({
      arm: arm.name,
      source: method.source,
      overlay: method.overlay,
      dataset,
      level,
    })),
  );
  const plans = places.flatMap((place) =>
    tried.map((params) => ({ ...place, params, phase: "tune" as const, seed: 0 })),
  );
  const trials = await runTrials(study, bench, `Tuning ${arm.label}`, plans);
  return places.map((place, index) => {
    const own = trials.slice(index * tried.length, (index + 1) * tried.length);
    const failures = own.flatMap((trial) => describeFailure(trial) ?? []);
    if (failures.length === own.length && arm.role !== "ablation" && !arm.shownAs) {
      const remedy =
        "No sealed row was used. Mend the cause (the settings can raise a trial's limits), and start again.";
      const method = arm.method.kind === "code" ? arm.method.description : (recipeOf(arm) ?? "");
      throw new UnworkableMethod(method, `${arm.label} failed in every configuration. ${failures[0]}`, remedy);
    }
    const merits = own.map((trial) => meritOf(trial, metricOfSkill(contract.metrics)) ?? -Infinity);
    return { ...place, params: tried[merits.indexOf(Math.max(...merits))] ?? {} };
  });
}
