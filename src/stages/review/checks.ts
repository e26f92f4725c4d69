import { MIN_ITEMS } from "../../evidence/interval.ts";
import { checkDesign } from "../checks/design.ts";
import { checkExperiment } from "../checks/examine.ts";
import { type Raised, raise } from "../checks/raise.ts";
import type { Study } from "../study.ts";
import { seedTwins } from "../writing/development.ts";
import type { Dossier } from "../writing/dossier.ts";
import { say, series } from "../writing/sentence.ts";

type Check = (dossier: Dossier) => Raised[];

const incomplete: Check = ({ evidence }) => {
  if (evidence.results.trials.byPhase.sealed.failed === 0 && evidence.results.verdict !== null) return [];
  const failed = evidence.fact(["results", "trials", "byPhase", "sealed", "failed"], "count");
  if (evidence.results.verdict === null) {
    return [
      raise(
        "incomplete",
        "experiment",
        "serious",
        say`Of the sealed trials, ${failed} failed, so a main comparison is incomplete and there is no verdict.`,
      ),
    ];
  }
  return [
    raise(
      "failed-trials",
      "experiment",
      "minor",
      say`Of the sealed trials, ${failed} failed, so some secondary comparisons are missing.`,
    ),
  ];
};

const sameCode: Check = (dossier) =>
  seedTwins(dossier).map(({ arms, sentence }) => raise(`same-code:${arms.join("+")}`, "planning", "serious", sentence));

const exploratory: Check = ({ evidence }) => {
  if (!evidence.results.exploratory) return [];
  const word = evidence.wording(["results", "exploratory"], "exploratory");
  return [
    raise(
      "exploratory",
      "experiment",
      "foremost",
      say`The plan or a method changed after the sealed ${evidence.words.items} were opened, so these results are ${word}.`,
    ),
  ];
};

const unsandboxed: Check = ({ environment }) =>
  environment.sandbox === "none"
    ? [
        raise(
          "no-sandbox",
          "experiment",
          "foremost",
          say`Methods ran with no sandbox, so nothing kept them from the sealed labels.`,
        ),
      ]
    : [];

const tooFewRows: Check = ({ evidence }) => {
  if (!evidence.headline.some(({ result }) => result.obstacle === "too-few-items")) return [];
  const sentence = say`Fewer than ${String(MIN_ITEMS)} ${evidence.words.items} were sealed, too few for an interval that can be trusted; more data is needed.`;
  return [raise("too-few-rows", "planning", "foremost", sentence)];
};

const lowPower: Check = ({ evidence }) => {
  const { sizing, verdict } = evidence.results;
  const unresolved = evidence.headline.some(({ result }) => result.reading === "unresolved" && !result.obstacle);
  if (!unresolved || sizing.power === null || sizing.power >= evidence.contract.budget.power) return [];
  const power = evidence.fact(["results", "sizing", "power"], "percent:0");
  const sentence = say`Before unsealing, the pilot gave the study only ${power} power to resolve a difference of ${evidence.effect}, so an unresolved comparison is no evidence of a tie.`;
  return [raise("low-power", "planning", verdict === "inconclusive" ? "foremost" : "minor", sentence)];
};

const missingProse: Check = ({ draft, proposal }) => {
  const missing = (["motivation", "rationale"] as const).filter(
    (piece) => draft?.[piece].sentences.length === 0 && proposal[piece].length === 0,
  );
  if (missing.length === 0) return [];
  const sentence = say`Nothing that the model wrote as ${series(missing, "or")} passed the checks, so the introduction has none.`;
  return [raise("missing-prose", "ideation", "minor", sentence)];
};

const unacceptedProposal: Check = ({ draft }) =>
  draft?.ending === "stalled" || draft?.ending === "exhausted"
    ? [
        raise(
          "unaccepted-proposal",
          "ideation",
          "minor",
          say`The evaluator accepted no draft of the proposal, so the one that it scored highest was taken.`,
        ),
      ]
    : [];

const CHECKS = [incomplete, sameCode, exploratory, unsandboxed, tooFewRows, lowPower, missingProse, unacceptedProposal];

/** Every check but those on the prose, which need the paper. The most important first. */
export function runChecks(study: Study, dossier: Dossier): Raised[] {
  const { protocol, evidence } = dossier;
  const raised = [
    ...CHECKS.flatMap((check) => check(dossier)),
    ...checkExperiment(study, { contract: evidence.contract, protocol, evidence }),
    ...checkDesign(protocol, evidence.contract),
  ];
  const rank = ({ finding, foremost }: Raised): number => (finding.serious ? 0 : foremost ? 1 : 2);
  return raised.toSorted((a, b) => rank(a) - rank(b));
}
