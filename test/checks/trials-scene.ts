import { analyse } from "../../src/evidence/analyse.ts";
import type { Arm, Contract } from "../../src/evidence/contract.ts";
import type { Trial } from "../../src/evidence/trial.ts";
import type { Protocol } from "../../src/lab/protocol.ts";
import { findProtocol } from "../../src/lab/protocols.ts";
import type { Measured } from "../../src/stages/checks/measured.ts";
import { checkTrials } from "../../src/stages/checks/trials/checks.ts";
import type { Scored } from "../../src/stages/checks/trials/view.ts";
import { Evidence } from "../../src/stages/writing/evidence.ts";
import { ACCURACY, contractOf, eventsOf, freezeOf, gridOf, score } from "../evidence/study.ts";
import { temporaryFolder } from "../support/context.ts";

export const TABULAR = findProtocol({ home: temporaryFolder() }, "tabular-classification");
export const CODE: Arm["method"] = { kind: "code", description: "A forest of shallow trees." };
export const FILE: Arm["method"] = { kind: "file", file: "mine.py", hash: "h" };

export const SOUND = `from sklearn.ensemble import RandomForestClassifier
SPACE = {"depth": {"type": "int", "default": 1, "low": 1, "high": 4}}
def build(seed, depth=1):
    return RandomForestClassifier(8, max_depth=depth, random_state=seed)
`;

/** What sets a study apart from a clean one, in which free code `a` beats the recipe `b`, and both beat the dummy. */
export interface Planted {
  arms?: Record<string, Partial<Arm>>;
  form?: Contract["question"]["form"];
  contract?: Partial<Contract>;
  protocol?: Partial<Protocol>;
  sources?: Record<string, string>;
  scores?: Record<string, number>;
  /** On the second metric. */
  guarded?: Record<string, number>;
  items?: number;
  /** Changes to a trial's outcome. */
  outcome?: (trial: Trial) => Partial<Scored["outcome"]> | false;
  /** Configurations by arm. */
  tried?: Record<string, number>;
  development?: ReturnType<typeof freezeOf>["development"];
  chosenByPerson?: boolean;
}

export function contractWith({ arms, form = "beat", contract }: Planted): Contract {
  const metrics: Contract["metrics"] = [{ ...ACCURACY, label: "accuracy" }];
  const plain = contractOf(form, { a: "proposed", b: "baseline", dummy: "baseline" }, { metrics, ...contract });
  const usual: Record<string, Partial<Arm>> = { a: { method: CODE }, dummy: { shownAs: "dummy" } };
  return { ...plain, arms: plain.arms.map((arm) => ({ ...arm, ...usual[arm.name], ...arms?.[arm.name] })) };
}

/** As the checks see it after the pilot, and at the end. */
export function moments(planted: Planted): [Measured, Measured] {
  const contract = contractWith(planted);
  const protocol = { ...TABULAR, ...planted.protocol };
  const scores: Record<string, number> = { a: 0.9, b: 0.8, dummy: 0.5, ...planted.scores };
  const tried: Record<string, number> = { a: 4, b: 4, dummy: 1, ...planted.tried };
  const scoresAt = ({ arm, seed }: Pick<Trial, "arm" | "seed">) => ({
    [contract.metrics[0].name]: score(scores[arm] ?? 0, arm === "dummy" ? 0 : 0.001 * seed),
    ...(planted.guarded && { [contract.metrics[1]?.name ?? ""]: score(planted.guarded[arm] ?? 0, 0.001) }),
  });
  const grid = gridOf(contract, scoresAt, planted.items);
  const as = (phase: Trial["phase"], trial: Trial, changes: Partial<Trial> = {}): Trial => {
    const key = `${phase} ${JSON.stringify(changes)} ${trial.key}`;
    const own = { ...trial, ...changes, phase, key };
    return { ...own, outcome: { ...(trial as Scored).outcome, predictions: key, ...planted.outcome?.(own) } };
  };
  const tuning = grid
    .filter(({ seed }) => seed === 1)
    .flatMap((trial) =>
      [1, 2, 3, 4].slice(0, tried[trial.arm]).map((depth) => {
        return as("tune", trial, { seed: 0, params: { depth }, hashes: { ...trial.hashes, code: `${depth}` } });
      }),
    );
  const pilot = grid.filter(({ arm }) => arm !== "dummy").map((trial) => as("pilot", trial));
  const sealed = grid.map((trial) => as("sealed", trial));
  const trials = [...tuning, ...pilot, ...sealed];
  const freeze = { ...freezeOf(contract, sealed), tried, development: planted.development };
  const evidence = new Evidence(contract, analyse(contract, eventsOf(freeze, trials)), protocol.wording);
  const sources = { a: SOUND, b: SOUND, ...planted.sources };
  const shared = { contract, protocol, sources, chosenByPerson: planted.chosenByPerson ?? false };
  return [
    { ...shared, trials: [...tuning, ...pilot] },
    { ...shared, trials, evidence },
  ];
}

/** Each finding as its weight and id. */
export function raisedIn(measured: Measured): string[] {
  return checkTrials(measured).map(
    ({ finding, foremost }) => `${finding.serious ? "serious" : foremost ? "foremost" : "minor"} ${finding.id}`,
  );
}
