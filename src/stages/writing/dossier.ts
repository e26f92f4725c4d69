import { z } from "zod";
import type { Event } from "../../evidence/ledger.ts";
import type { Reference } from "../../evidence/reference.ts";
import type { Protocol } from "../../lab/protocol.ts";
import { findProtocol } from "../../lab/protocols.ts";
import { openLibrary } from "../../library/library.ts";
import type { StudyRecord } from "../../store/study-record.ts";
import { FILES, readJson } from "../artifacts.ts";
import { Drafting } from "../ideation/draft.ts";
import { type Proposal, readProposal } from "../ideation/proposal.ts";
import { resultsOf } from "../ledger.ts";
import { readContract } from "../planning/planning.ts";
import type { Study } from "../study.ts";
import { referenceOf } from "../survey/passages.ts";
import { referencesOf, Survey } from "../survey/survey.ts";
import { type Answer, answerOf } from "./answer.ts";
import { Edits, NO_EDITS, sameSentence } from "./edits.ts";
import { Evidence } from "./evidence.ts";

const Environment = z.object({
  sandbox: z.string(),
  packages: z.record(z.string(), z.string()),
  subject: z.string().optional(),
});

/** Everything that the paper is composed from. */
export interface Dossier {
  record: StudyRecord;
  protocol: Protocol;
  evidence: Evidence;
  answer: Answer;
  events: readonly Event[];
  environment: z.infer<typeof Environment>;
  proposal: Proposal;
  /** Null for a comparison, which has no model to write them. */
  draft: Drafting | null;
  survey: Survey | null;
  /** What send-backs have done to the prose. */
  edits: Edits;
  /** As the survey read it, or else as the library holds it, where it may go by another key. */
  source(key: string): Reference | undefined;
}

export function openDossier(study: Study): Dossier {
  const contract = readContract(study);
  const protocol = findProtocol(study.settings, contract.question.protocol);
  const events = study.ledger.events();
  const evidence = new Evidence(contract, resultsOf(study, contract), protocol.wording);
  const modelled = study.record.request.kind === "topic";
  const survey = modelled ? readJson(study, FILES.survey, Survey) : null;
  const sources = new Map<string, Reference | undefined>(
    (survey ? referencesOf(survey) : []).map((one) => [one.key, one]),
  );
  return {
    // Who answered may change during the review, after the dossier was opened.
    get record() {
      return study.record;
    },
    protocol,
    evidence,
    answer: answerOf(evidence),
    events,
    environment: readJson(study, FILES.environment, Environment),
    proposal: readProposal(study),
    draft: modelled ? readJson(study, FILES.draft, Drafting) : null,
    survey,
    edits: study.read(FILES.edits) === undefined ? NO_EDITS : readJson(study, FILES.edits, Edits),
    source(key) {
      if (!sources.has(key)) sources.set(key, lookUp(study, key));
      return sources.get(key);
    },
  };
}

function lookUp({ settings }: Study, key: string): Reference | undefined {
  const library = openLibrary(settings);
  try {
    const work = library.get(key);
    return work && referenceOf(library, work);
  } finally {
    library.close();
  }
}

export function isStruck({ edits }: Dossier, sentence: string): boolean {
  return edits.struck.some((struck) => sameSentence(struck, sentence));
}
