import type { Basis } from "./basis.ts";
import { entryOf, type Family } from "./meaning.ts";

const WORDS = {
  "budget/tuning": "configurations that each arm may try, for each data set and level",
  "budget/maxRows": "the most rows that a trial learns from",
  "budget/pilotSeeds": "seeds in the pilot",
  "budget/minSeeds": "the fewest seeds allowed",
  "budget/maxSeeds": "the most seeds allowed",
  "budget/power": "the power aimed for",
  "budget/hours": "the time budget, in hours",
  "budget/agent/steps": "turns that the model may take on an arm's code",
  "budget/agent/tokens": "tokens that the model may spend on an arm's code",
  "budget/agent/seconds": "seconds that the model may spend on an arm's code",
  "budget/agent/rounds": "rounds of improvement allowed",
  "condition/levels/length": "levels of the condition",
  "literature/works": "works in the library",
  "literature/related": "works in the library that bear on the question",
  "literature/novelty": "what the library showed of the question's novelty",
  "question/arms/length": "arms that the question names",
  "datasets/length": "data sets in the plan",
  screened: "candidate methods that were screened",
};

const OF_ONE = {
  rows: "rows",
  features: "features",
  classes: "classes",
  developmentRows: "development rows",
  sealedRows: "sealed rows",
  overlap: "share of sealed rows with a near copy among the development rows",
  effect: "the smallest effect of interest",
  margin: "the guard's margin",
};

export const contract: Family = (basis, path) => ({
  words: entryOf(WORDS, path.join("/")) ?? wordsOf(basis, path),
  how: "It is read from the contract, the study's committed plan. No trial enters it.",
});

export const hashes: Family = () => ({
  words: "the contract's hash",
  how: "The SHA-256 of the contract's content. The ledger holds it too, so a later change to the plan would show.",
});

function wordsOf({ contract: { datasets, reserve, metrics } }: Basis, path: string[]): string {
  const [list, place, field] = path;
  const one = entryOf<{ name: string; label?: string }[]>({ datasets, reserve, metrics }, list)?.[Number(place)];
  const what = entryOf(OF_ONE, field);
  return one && what ? `${what} for ${one.label ?? one.name}` : `the contract's ${path.join(" › ")}`;
}
