import { frozenTuning } from "../../evidence/searched.ts";
import type { Basis } from "./basis.ts";
import { entryOf, type Family } from "./meaning.ts";

const PHASES: Record<string, string> = { screen: "screening", tune: "tuning", pilot: "pilot", sealed: "sealed" };
const ONCE = "Counted in the ledger. A failure still counts after a retry has succeeded.";

const tuningOf = (basis: Basis, arm: string) => basis.trials.filter((one) => one.phase === "tune" && one.arm === arm);

export const trials: Family = (basis, path) => {
  const [phase, status] = path[0] === "byPhase" ? path.slice(1) : [undefined, path[0]];
  return {
    words: `${entryOf(PHASES, phase) ?? "all"} trials that ${status === "ok" ? "completed" : "failed"}`,
    how: ONCE,
    trials: basis.trials.filter((one) => one.outcome.status === status && (!phase || one.phase === phase)),
  };
};

export const failures: Family = (basis, [place]) => {
  const group = place === "length" ? undefined : basis.results.failures[Number(place)];
  return {
    words: group
      ? `${PHASES[group.phase]} trials of ${basis.arm(group.arm)} that failed (${group.cause})`
      : "kinds of failure, by phase, arm and cause",
    how: ONCE,
    trials: basis.trials.filter(
      ({ phase, arm, outcome }) =>
        outcome.status === "failed" &&
        (!group || (phase === group.phase && arm === group.arm && outcome.cause === group.cause)),
    ),
  };
};

export const params: Family = (basis, [arm = "", dataset = "", level = "", name]) => {
  const tuning = frozenTuning(basis.freeze, basis.trials, arm).filter(
    (one) => one.dataset === dataset && one.level === level,
  );
  return {
    words: `the parameter ${name} of ${basis.side({ arm, level })} on ${dataset}`,
    how: "The value that the sealed trials ran with. Tuning chose it by the score on a validation split of the development rows.",
    trials: [...tuning, ...basis.sealed([{ arm, level }], dataset)],
  };
};

export const searched: Family = (basis, [arm = "", name, place]) => ({
  words: `${place === "length" ? "values" : "a value"} of the parameter ${name} that ${basis.arm(arm)} tried`,
  how: "Read from the tuning trials of the code that was frozen.",
  trials: frozenTuning(basis.freeze, basis.trials, arm),
});

export const tried: Family = (basis, [arm = ""]) => ({
  words: `configurations that ${basis.arm(arm)} tried`,
  how: "For each data set and level, as the ledger recorded it when the arms were frozen.",
  trials: tuningOf(basis, arm),
});

const DEVELOPMENT = {
  kind: "what was varied",
  variants: "variants scored",
  configurations: "configurations tried",
  turns: "turns of the model",
  rounds: "rounds of improvement",
  kept: "changes kept",
  reviewed: "whether the code was reviewed",
};

export const development: Family = (basis, [arm = "", field]) => ({
  words: `${entryOf(DEVELOPMENT, field) ?? field} in developing ${basis.arm(arm)}`,
  how: "As the ledger recorded it when the arms were frozen. Variants of free code are its versions that had a score on development data.",
  trials: tuningOf(basis, arm),
});

const SIZING = {
  seeds: "seeds for each arm, data set and level",
  datasets: "data sets in the study",
  power: "the chance of resolving the smallest effect of interest",
  detectable: "the effect that a study of this size can resolve",
};

export const sizing: Family = (basis, [field]) => ({
  words: entryOf(SIZING, field) ?? "the size of the study",
  how: "The size was frozen before unsealing. The pilot's noise on development data gives the power, and sets the size where nobody fixed it.",
  trials: basis.trials.filter(({ phase }) => phase === "pilot"),
});

export const earlierStudies: Family = () => ({
  words: "earlier studies that unsealed the same rows",
  how: "Counted among the lab's studies at the moment of unsealing, and recorded in the ledger.",
});

export const exploratory: Family = () => ({
  words: "whether the results are exploratory",
  how: "They are if the contract or a method in the ledger's last freeze differs from the one under which the data was unsealed.",
});

export const twins: Family = () => ({
  words: "compared arms whose code differs in its seed at most",
  how: "As the ledger recorded it when the arms were frozen.",
});
