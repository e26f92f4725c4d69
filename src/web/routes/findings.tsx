import { DismissPage, FindingsPage } from "../../../views/review/findings.tsx";
import { studyUrl } from "../../../views/study-frame.tsx";
import type { Finding } from "../../evidence/finding.ts";
import { parseJson } from "../../stages/artifacts.ts";
import { readAnswers } from "../../stages/checks/register.ts";
import { findingsSoFar, raiserOf, STATES } from "../../stages/people/findings.ts";
import { readFindings, readReviews } from "../../stages/review/records.ts";
import { COURSE_FILE, Course } from "../../store/course.ts";
import { runCommand } from "../commands.ts";
import type { Visit } from "../lab.ts";
import { type App, type Paging, page, paged } from "../pages.tsx";
import { form, named, reasonProblems, signedBy } from "../people/forms.tsx";
import { visited } from "../people/said.ts";
import { notFound } from "../refusal.ts";
import type { Summary } from "../summaries.ts";

const PAGE_SIZE = 100;
const MOST_TRIALS = 12;

export interface ListedFinding extends Omit<Finding, "version" | "evidence" | "code"> {
  /** In words, with the name of a person or a model. */
  raiser: string;
  /** The first few trials, and how many there are. */
  evidence: { file: string | null; trials: string[]; trialCount: number };
  dismissable: boolean;
}

export interface FindingList {
  study: Summary;
  counts: Record<Finding["state"], number>;
  /** By state, and within each the serious first. */
  findings: ListedFinding[];
  paging: Paging;
}

export interface Dismissing {
  study: Summary;
  finding: ListedFinding;
}

export function findingRoutes(app: App): void {
  page(app, "/studies/:id/findings", findingList, (list) => <FindingsPage {...list} />);
  form(app, "/studies/:id/findings/dismiss", {
    load: dismissing,
    view: (data) => <DismissPage {...data} />,
    read: named("by", "reason"),
    async act(c, typed) {
      const { study, finding } = dismissing(c);
      const flags = { dismiss: finding.id, by: signedBy(c, typed, reasonProblems(typed)), reason: typed.reason };
      const value = await runCommand(c.var.lab, { name: ["findings"], flags, operands: [study.id] });
      return { url: studyUrl(study.id, "findings"), value };
    },
  });
}

function allFindings(c: Visit): { study: Summary; all: ListedFinding[] } {
  const { files, study } = visited(c);
  const [reviews, answers] = [readReviews(files), readAnswers(files)];
  const amendable = study.state === "finished" || (study.state === "waiting" && study.stage === "review");
  const stored = new Set(amendable ? readFindings(files).map(({ id }) => id) : []);
  const found = findingsSoFar(files, () => parseJson(files.read(COURSE_FILE) ?? "", Course, COURSE_FILE));
  const all = found.map((finding): ListedFinding => {
    const { version: _version, code: _code, evidence: { file = null, trials = [] } = {}, ...rest } = finding;
    return {
      ...rest,
      answer: rest.answer ?? answers[rest.id]?.text,
      raiser: raiserOf(finding, reviews),
      evidence: { file, trials: trials.slice(0, MOST_TRIALS), trialCount: trials.length },
      dismissable: stored.has(rest.id) && (rest.state === "open" || rest.state === "disclosed"),
    };
  });
  const rank = ({ state, serious }: ListedFinding): number => 2 * STATES.indexOf(state) + Number(!serious);
  return { study, all: all.sort((a, b) => rank(a) - rank(b)) };
}

function findingList(c: Visit): FindingList {
  const { study, all } = allFindings(c);
  const counts = Object.fromEntries(STATES.map((state) => [state, all.filter((one) => one.state === state).length]));
  const { items, paging } = paged(c, all, PAGE_SIZE);
  return { study, counts: counts as FindingList["counts"], findings: items, paging };
}

function dismissing(c: Visit): Dismissing {
  const { study, all } = allFindings(c);
  const finding = all.find(({ id }) => id === c.req.query("finding"));
  if (!finding) throw notFound("This study has no such finding.", "Choose one from its findings.");
  return { study, finding };
}
