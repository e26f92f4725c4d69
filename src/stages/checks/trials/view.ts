import type { Arm } from "../../../evidence/contract.ts";
import type { Finding } from "../../../evidence/finding.ts";
import { metricOfSkill } from "../../../evidence/measures.ts";
import type { Outcome, Trial } from "../../../evidence/trial.ts";
import { methodFile } from "../../artifacts.ts";
import { meritOf } from "../../experiment/trials.ts";
import { isAsked, type NamedArm, nameArms } from "../../writing/names.ts";
import type { Measured } from "../measured.ts";
import type { Raised } from "../raise.ts";

export type Scored = Trial & { outcome: Extract<Outcome, { status: "ok" }> };

/** What was measured, arranged alike before and after unsealing. */
export interface View extends Measured {
  /** Proposed arms first, in an order that no result changes, so that ids are stable. */
  arms: NamedArm[];
  asked: NamedArm[];
  /** The trials of an arm as tuning left it: the sealed ones, or before that the pilot and each winner of tuning. */
  settled(arm: Arm): Trial[];
}

export type Check = (view: View) => Raised[];

const SHOWN_TRIALS = 4;

export function viewOf(measured: Measured): View {
  const { contract, protocol, trials, evidence } = measured;
  const rank = ({ role }: Arm): number => ["proposed", "baseline", "ablation"].indexOf(role);
  const arms = nameArms(contract, protocol.wording.untreated).arms.toSorted((a, b) => rank(a) - rank(b));
  const inPhase = (wanted: Trial["phase"]) => trials.filter(({ phase }) => phase === wanted);
  const merit = (trial: Trial): number => meritOf(trial, metricOfSkill(contract.metrics)) ?? -Infinity;
  const winners = byPlace(inPhase("tune")).map((own) =>
    own.reduce((best, next) => (merit(next) > merit(best) ? next : best)),
  );
  const settled = Map.groupBy(evidence ? inPhase("sealed") : [...inPhase("pilot"), ...winners], ({ arm }) => arm);
  return { ...measured, arms, asked: arms.filter(isAsked), settled: ({ name }) => settled.get(name) ?? [] };
}

/** Those of one arm, on one data set, at one level, together. */
export function byPlace<T extends Trial>(trials: T[]): T[][] {
  return [...Map.groupBy(trials, ({ arm, dataset, level }) => [arm, dataset, level].join("\n")).values()];
}

export function scored(trials: Trial[]): Scored[] {
  return trials.filter((trial): trial is Scored => trial.outcome.status === "ok");
}

export function predictAlike(trials: Scored[]): boolean {
  return new Set(trials.map(({ outcome }) => outcome.predictions)).size === 1;
}

/** Free code or a person's file. A recipe's code comes from tested parts. */
export function isWritten({ method }: Arm): boolean {
  return method.kind !== "recipe";
}

/** Whether the harness added it or the question names it. */
export function isDummy({ protocol }: View, { shownAs, method }: Arm): boolean {
  return shownAs === "dummy" || (method.kind === "recipe" && method.recipe === protocol.dummy);
}

/** Where nothing but the lab's unchanged code stands in for a dummy, there is none. */
export function dummyOf(view: View): NamedArm | undefined {
  return view.protocol.dummy === view.protocol.baseline ? undefined : view.arms.find((arm) => isDummy(view, arm));
}

export function pointTo(arm: Arm, trials: Trial[]): Pick<Finding, "arm" | "evidence"> {
  return { arm: arm.name, evidence: { file: methodFile(arm.name), trials: keysOf(trials) } };
}

export function keysOf(trials: Trial[]): string[] {
  return trials.slice(0, SHOWN_TRIALS).map(({ key }) => key);
}
