import type { Contract } from "../../evidence/contract.ts";
import { blocks, type Finding } from "../../evidence/finding.ts";
import { Question } from "../../evidence/question.ts";
import type { Results } from "../../evidence/results.ts";
import { findProtocol } from "../../lab/protocols.ts";
import { Document } from "../../paper/document.ts";
import { sha256 } from "../../platform/hash.ts";
import { abilitiesOf, FILES, methodFile, readJson } from "../artifacts.ts";
import { recordedTrials } from "../experiment/trials.ts";
import { readProposal } from "../ideation/proposal.ts";
import { readContract } from "../planning/planning.ts";
import { readFindings } from "../review/records.ts";
import type { Stage, StageOutcome, Study } from "../study.ts";
import { Evidence } from "../writing/evidence.ts";
import { checkDescriptions } from "./description.ts";
import { armDrift, checkDesign, DESIGN_CHECKS } from "./design.ts";
import type { Measured } from "./measured.ts";
import { checkProse } from "./prose.ts";
import type { Raised } from "./raise.ts";
import { register } from "./register.ts";
import { sendBack } from "./send-back.ts";
import { checkTrials } from "./trials/checks.ts";

const findingsOf = (raised: Raised[]): Finding[] => raised.map(({ finding }) => finding);

type Subject = Pick<Measured, "contract" | "protocol" | "evidence">;

function measuredOf(study: Study, { contract, protocol, evidence }: Subject): Measured {
  const sources = Object.fromEntries(contract.arms.map(({ name }) => [name, study.read(methodFile(name)) ?? ""]));
  const hashes = new Map(Object.entries(sources).map(([name, source]) => [name, sha256(source)]));
  const frozen = new Set(evidence && study.ledger.events().findLast((event) => event.type === "freeze")?.trials);
  const trials = recordedTrials(study).filter(({ arm, phase, key, hashes: { code } }) =>
    phase === "sealed" ? frozen.has(key) : phase !== "screen" && hashes.get(arm) === code,
  );
  return { contract, protocol, chosenByPerson: study.record.request.kind === "compare", sources, trials, evidence };
}

/** On the methods and their trials. Without `evidence`, on development trials alone. */
export function checkExperiment(study: Study, subject: Subject): Raised[] {
  const measured = measuredOf(study, subject);
  return [...checkTrials(measured), ...checkDescriptions(measured, abilitiesOf(study).judge)];
}

/** Records what was raised, and says where the study goes back to, if anywhere. The review decides what is fixed. */
function examine(study: Study, raised: Raised[]): StageOutcome | undefined {
  const ids = new Set(raised.map(({ finding }) => finding.id));
  return sendBack(
    study,
    register(study, findingsOf(raised)).filter(({ id }) => ids.has(id)),
  );
}

/** After the pilot, a repair still leaves the study confirmatory. So only what is serious is recorded then. */
export function examineTrials(study: Study, contract: Contract, results?: Results): StageOutcome | undefined {
  const protocol = findProtocol(study.settings, contract.question.protocol);
  const evidence = results && new Evidence(contract, results, protocol.wording);
  const raised = checkExperiment(study, { contract, protocol, evidence });
  return examine(study, results ? raised : raised.filter(({ finding }) => finding.serious));
}

/** The harness derives a sound design, so a serious fault in one comes from an edit, and goes back to the gate. */
function examineDesign(study: Study, raised: Raised[], checks: string[]): StageOutcome {
  const known = new Set(readFindings(study).map(({ id }) => id));
  const passes = ({ id }: Finding): boolean => checks.includes(id.split(":")[0] ?? "");
  const findings = register(study, findingsOf(raised), passes);
  return { next: "done", reopen: findings.some((finding) => blocks(finding) && !known.has(finding.id)) };
}

function afterwards(check: (study: Study) => StageOutcome | undefined): (stage: Stage) => Stage {
  return (stage) => async (study) => {
    const outcome = await stage(study);
    return outcome.next === "done" ? (check(study) ?? outcome) : outcome;
  };
}

export const withProposalChecks = afterwards((study) => {
  const question = readJson(study, FILES.question, Question);
  const protocol = findProtocol(study.settings, question.protocol);
  return examineDesign(study, armDrift(protocol, question, readProposal(study).arms, "ideation"), []);
});

export const withPlanChecks = afterwards((study) => {
  const contract = readContract(study);
  const protocol = findProtocol(study.settings, contract.question.protocol);
  return examineDesign(study, checkDesign(protocol, contract), DESIGN_CHECKS);
});

export const withProseChecks = afterwards((study) =>
  examine(study, checkProse(readJson(study, FILES.document, Document), readContract(study), study.record.verdict)),
);
