import { z } from "zod";
import { serviceAlive } from "../../engine/service.ts";
import { currentEnding, ownerAlive } from "../../engine/status.ts";
import type { Contract } from "../../evidence/contract.ts";
import type { Finding } from "../../evidence/finding.ts";
import { Question } from "../../evidence/question.ts";
import { Inline, Sentence } from "../../paper/document.ts";
import { Failure } from "../../platform/errors.ts";
import type { LeftOpen } from "../../stages/agenda/left-open.ts";
import { FILES, parseJson } from "../../stages/artifacts.ts";
import { readFindings } from "../../stages/review/records.ts";
import { COURSE_FILE } from "../../store/course.ts";
import { places } from "../../store/queue.ts";
import { contractOf, type Ledger, ledgerOf } from "../ledger.ts";
import { Recent } from "../recent.ts";
import { type Summary, summaryOf } from "../summaries.ts";
import type { OpenStudy } from "../workspace.ts";
import { recentEvents, type ShownEvent } from "./events.ts";
import { type AtGate, gateOf } from "./gate.ts";
import { knownOpenQuestions } from "./open-questions.ts";
import {
  type Activity,
  type ArmTally,
  activityOf,
  type ItemProgress,
  itemsOf,
  type StageProgress,
  stagesOf,
} from "./progress.ts";
import { replyOf, type ShownReply } from "./reply.ts";

const FINDINGS_SHOWN = 4;

export interface Overview {
  study: Summary;
  question: string | null;
  /** The study whose open question this one took up. */
  follows: string | null;
  imported: string | null;
  stages: StageProgress[];
  items: ItemProgress[];
  activity: Activity | null;
  /** Why it waits, stopped or was abandoned. */
  ending: { cause: string; remedy: string } | null;
  /** `served`: some process is running the queue. */
  queue: { ahead: number; served: boolean } | null;
  /** It has been asked to stop, and is ending its trials. */
  stopping: boolean;
  gate: (AtGate & { contract: Contract | null }) | null;
  /** As on the paper's first page. */
  paper: { title: Inline[]; answer: Sentence[] } | null;
  /** Null until a POST to open-questions has worked them out. */
  openQuestions: LeftOpen[] | null;
  /** The serious ones first. */
  findings: { open: number; first: Pick<Finding, "id" | "serious" | "message">[] };
  trials: { ok: number; failed: number; sealed: number };
  reply: ShownReply | null;
  events: ShownEvent[];
  /** What could not be read. The rest is shown all the same. */
  problems: { error: string; remedy: string }[];
}

const FrontPage = z.object({
  title: z.array(Inline),
  glance: z.array(z.object({ label: z.string(), sentences: z.array(Sentence) })),
});
const papers = new Recent<Overview["paper"]>(32);
const tallies = new WeakMap<Ledger, { trials: Overview["trials"]; byArm: Map<string, ArmTally> }>();

export async function overviewOf(home: string, open: OpenStudy): Promise<Overview> {
  const problems = new Map<string, string>();
  const note = (error: unknown): null => {
    if (!(error instanceof Failure)) throw error;
    problems.set(error.message, error.remedy);
    return null;
  };
  const attempt = <T>(read: () => T | undefined): T | null => {
    try {
      return read() ?? null;
    } catch (error) {
      return note(error);
    }
  };
  const { record } = open;
  const request = record.request.kind === "topic" ? record.request : undefined;
  const study = summaryOf(home, record);
  const running = study.state === "running";
  const contract = attempt(() => contractOf(open));
  const gate = attempt(() => gateOf(home, open));
  const ending = attempt(() => open.withFile(COURSE_FILE, () => currentEnding(home, record)));
  const findings = (attempt(() => readFindings(open)) ?? []).filter(({ state }) => state === "open");
  const queue = places(home);
  const place = queue.findIndex((one) => one.study === study.id);
  const tally = await ledgerOf(open).then(tallyOf).catch(note);
  return {
    study,
    question: (contract?.question ?? attempt(() => questionOf(open)) ?? request?.question)?.sentence ?? null,
    follows: request?.followUp?.id ?? null,
    imported: record.imported?.at ?? null,
    stages: stagesOf(study),
    items: itemsOf(open, study, contract?.items ?? [], tally?.byArm ?? new Map()),
    activity: running ? activityOf(home, study.id) : null,
    ending: ending && { cause: ending.cause, remedy: ending.remedy },
    queue: study.state === "queued" ? { ahead: place, served: ownerAlive(home) || serviceAlive(home) } : null,
    stopping: running && queue[place]?.stopping === true,
    gate: gate && { ...gate, contract: gate.name === "plan" ? contract : null },
    paper: attempt(() => paperOf(open)),
    openQuestions: knownOpenQuestions(home, open),
    findings: {
      open: findings.length,
      first: findings
        .toSorted((a, b) => Number(b.serious) - Number(a.serious))
        .slice(0, FINDINGS_SHOWN)
        .map(({ id, serious, message }) => ({ id, serious, message })),
    },
    trials: tally?.trials ?? { ok: 0, failed: 0, sealed: 0 },
    reply: replyOf(home, open, running),
    events: recentEvents(home, study.id),
    problems: [...problems].map(([error, remedy]) => ({ error, remedy })),
  };
}

function questionOf(study: OpenStudy): Question | undefined {
  const text = study.read(FILES.question);
  return text === undefined ? undefined : parseJson(text, Question, FILES.question);
}

function paperOf(study: OpenStudy): Overview["paper"] {
  const key = study.withFile(FILES.document, (_, { ino, size, ctimeMs }) => `${study.path} ${ino} ${size} ${ctimeMs}`);
  if (!key) return null;
  const known = papers.get(key);
  if (known) return known;
  const { title, glance } = parseJson(study.read(FILES.document) ?? "", FrontPage, FILES.document);
  return papers.set(key, { title, answer: glance.find(({ label }) => label === "Answer")?.sentences ?? [] });
}

function tallyOf(ledger: Ledger): NonNullable<ReturnType<typeof tallies.get>> {
  const known = tallies.get(ledger);
  if (known) return known;
  const tally = { trials: { ok: 0, failed: 0, sealed: 0 }, byArm: new Map<string, ArmTally>() };
  for (const { arm, phase, outcome } of ledger.byKey.values()) {
    tally.trials[outcome.status]++;
    if (phase === "sealed") tally.trials.sealed++;
    const own = tally.byArm.get(arm) ?? { development: 0, sealed: 0 };
    own[phase === "sealed" ? "sealed" : "development"]++;
    tally.byArm.set(arm, own);
  }
  tallies.set(ledger, tally);
  return tally;
}
