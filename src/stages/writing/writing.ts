import type { Document } from "../../paper/document.ts";
import { hashOf } from "../../platform/hash.ts";
import { abilitiesOf, FILES, readJson, writeJson } from "../artifacts.ts";
import { freeProse } from "../checks/prose.ts";
import { keepAnswer } from "../checks/register.ts";
import { describeArms } from "../ideation/direction.ts";
import { record } from "../ledger.ts";
import { stamp } from "../people/stamp.ts";
import { runChecks } from "../review/checks.ts";
import { supportsIn } from "../review/mentions.ts";
import type { StageOutcome, Study } from "../study.ts";
import { Environment } from "./appendix.ts";
import { type Assessment, assemble, blueprintOf } from "./blueprint.ts";
import { printCitations } from "./citations.ts";
import { discuss, offerDiscussion, readDiscussion } from "./discussion.ts";
import { type Dossier, openDossier } from "./dossier.ts";
import { editProse, NO_EDITS } from "./edits.ts";
import { linksOf, printLinks } from "./links.ts";
import { results } from "./results.ts";
import { plainText } from "./sentence.ts";
import { readSketches, sketchFreeCode } from "./sketch.ts";
import { setPaper, writeRendering } from "./typesetting.ts";

export async function write(sentBack: Study): Promise<StageOutcome> {
  const study = sentBack.atAttempt(0);
  const dossier = { ...openDossier(study), edits: NO_EDITS };
  const { evidence, protocol, proposal } = dossier;
  const paragraphs = results(dossier, []).entries.flatMap(({ block }) =>
    block.kind === "paragraph" ? block.sentences : [],
  );
  const brief = {
    question: evidence.contract.question.sentence,
    notes: describeArms(protocol, proposal.arms),
    claims: plainText(paragraphs.filter(({ inlines }) => !inlines.some(({ kind }) => kind === "ref"))),
  };
  const discusses = abilitiesOf(study).judge && evidence.results.verdict !== null;
  offerDiscussion(study, discusses ? await study.step(discuss, brief) : { sentences: [], dropped: [] });
  await sketchFreeCode(study, evidence);
  const assessment = { raised: runChecks(study, dossier), reviewed: false };

  for (const [index, round] of study.sentBack("writing").entries()) {
    for (const finding of round) {
      const document = assemble(blueprintOf(dossier, readDiscussion(study), assessment), dossier.source);
      const prose = freeProse(document, evidence.contract).map(({ text }) => text);
      const criticised = { finding, prose, question: brief.question, claims: `${brief.claims}\n${brief.notes}` };
      const { struck, added, answer } = await study.atAttempt(index + 1).step(editProse, criticised);
      dossier.edits = { struck: [...dossier.edits.struck, ...struck], added: [...dossier.edits.added, ...added] };
      keepAnswer(study, [finding], answer);
    }
    writeJson(study, FILES.edits, dossier.edits);
  }
  study.report({ label: "Typesetting the paper" });
  await publish(study, dossier, assessment);
  return { next: "done" };
}

/** Everything is rendered before anything is written, so a failure leaves the last good paper whole. */
export async function publish(study: Study, dossier: Dossier, assessment: Assessment): Promise<Document> {
  const annex = { sketches: readSketches(study), environment: readJson(study, FILES.environment, Environment) };
  const { blueprint, document, files, raised } = await setPaper(
    (faults) =>
      blueprintOf(dossier, readDiscussion(study), { ...assessment, raised: [...assessment.raised, ...faults] }, annex),
    (revised) => {
      const composed = assemble(revised, dossier.source);
      return assessment.said ? stamp(composed, assessment.said) : composed;
    },
  );
  const links = linksOf(
    blueprint,
    document,
    dossier.evidence,
    dossier.events,
    raised.map(({ finding }) => finding),
  );
  const references = Object.fromEntries(document.references.map((reference) => [reference.key, hashOf(reference)]));
  record(study, { type: "sources", references, supports: [...new Set(supportsIn(document).map(hashOf))] });
  study.write(FILES.citations, printCitations(document));
  study.write(FILES.blueprint, printLinks(links));
  writeJson(study, FILES.document, document);
  writeRendering(study, files);
  return document;
}
