import { blocks, type Finding } from "../../evidence/finding.ts";
import { standingOf } from "../../evidence/standing.ts";
import { Document } from "../../paper/document.ts";
import { Failure } from "../../platform/errors.ts";
import { FILES, readJson } from "../artifacts.ts";
import { checkProse } from "../checks/prose.ts";
import { readAnswers, register } from "../checks/register.ts";
import { sendBack, timesSentBack } from "../checks/send-back.ts";
import type { StageOutcome, Study } from "../study.ts";
import { validate } from "../validators/validate.ts";
import { type Dossier, openDossier } from "../writing/dossier.ts";
import { touches } from "../writing/edits.ts";
import { typesettingFindings } from "../writing/typesetting.ts";
import { publish } from "../writing/writing.ts";
import { runChecks } from "./checks.ts";
import { corrections, objections } from "./disclosure.ts";
import { writeResponse } from "./letter.ts";
import { judgementsOf, readFindings, readReviews, writeLines } from "./records.ts";
import { reviewByModel, stillHolds } from "./reviewer.ts";
import { problemsGiven } from "./verify-record.ts";

export async function review(study: Study): Promise<StageOutcome> {
  const dossier = openDossier(study);
  const { contract, results } = dossier.evidence;
  requireConsistent(study);
  const unanswered = sendBack(
    study,
    readFindings(study).filter((finding) => isDue(study, finding) && timesSentBack(study, finding) === 0),
  );
  if (unanswered) return unanswered;

  const validated = await validate(study, dossier);
  const prose = checkProse(readJson(study, FILES.document, Document), contract, results.verdict);
  const checks = [...runChecks(study, dossier), ...prose, ...validated.raised];
  const read = await reviewByModel(study, dossier);
  if (read && !readReviews(study).some(({ id }) => id === read.review.id))
    writeLines(study, FILES.reviews, [...readReviews(study), read.review]);

  const raised = [...checks.map(({ finding }) => finding), ...(read?.findings ?? []), ...typesettingFindings(study)];
  const mended = await mendedObjections(study, dossier, raised);
  const findings = register(study, raised, ({ id, raisedBy }) => raisedBy === "check" || mended.has(id));
  const back = sendBack(
    study,
    findings.filter((finding) => finding.raisedBy !== "person" || isDue(study, finding)),
  );
  if (back) return back;

  const said = judgementsOf(study, study.ledger.events());
  const standing = checks.map((one) => ({
    ...one,
    finding: findings.find(({ id }) => id === one.finding.id) ?? one.finding,
  }));
  await publish(study, dossier, {
    raised: [...standing, ...objections(findings)],
    reviewed: read !== null,
    checked: [...validated.sentences, ...corrections(findings)],
    said,
  });
  writeResponse(study, dossier, findings);
  for (const { message } of findings.filter(blocks)) study.report({ label: `Withheld: ${message}` });
  return { next: "done", verdict: results.verdict, standing: standingOf(said) };
}

function requireConsistent(study: Study): void {
  const problems = problemsGiven([...study.ledger.events()], (path) => study.read(path));
  if (problems.length === 0) return;
  throw new Failure(
    `The paper does not agree with its record:\n${problems.join("\n")}`,
    "Restore the changed files with git, then run `research resume`.",
  );
}

/** A person's criticism is answered in the next version, which only `revise` begins. */
function isDue(study: Study, { raisedBy, review }: Finding): boolean {
  const read = readReviews(study).find(({ id }) => id === review)?.paperVersion ?? 1;
  return raisedBy === "person" && read < (study.record.paperVersion ?? 1);
}

/**
 * A reviewer's finding has no check to pass. It is fixed when its sentence is gone, or when something was changed and
 * a fresh reading finds the fault no more. For a person's, that change must have been made in answer to it.
 */
async function mendedObjections(study: Study, dossier: Dossier, raised: Finding[]): Promise<Set<string>> {
  const answers = readAnswers(study);
  const anyChange = Object.values(answers).some(({ changed }) => changed);
  const mended = new Set<string>();
  for (const finding of readFindings(study)) {
    const { id, raisedBy, state, quote = "" } = finding;
    if (raisedBy === "check" || state === "fixed" || state === "dismissed") continue;
    if (raised.some((one) => one.id === id)) continue;
    const changed = raisedBy === "person" ? answers[id]?.changed : anyChange;
    const gone = dossier.edits.struck.some((sentence) => touches(quote, sentence));
    if (gone || (changed && !(await stillHolds(study, dossier, finding)))) mended.add(id);
  }
  return mended;
}
