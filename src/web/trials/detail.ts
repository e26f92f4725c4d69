import type { Metric } from "../../evidence/measures.ts";
import type { Trial } from "../../evidence/trial.ts";
import { Failure } from "../../platform/errors.ts";
import { logFile } from "../../stages/experiment/trials.ts";
import { asLog } from "../files/browse.ts";
import { type Excerpt, excerptOf } from "../files/excerpt.ts";
import type { Visit } from "../lab.ts";
import { ledgerOf } from "../ledger.ts";
import { notFound } from "../refusal.ts";
import type { OpenStudy } from "../workspace.ts";
import { type Code, codeOf } from "./code.ts";
import { type Names, namesOf, planOf } from "./names.ts";
import { indexOf } from "./selection.ts";
import { type Axes, axesOf } from "./training.ts";

const LOG_END = { bytes: 32 * 1024, lines: 200 };

export interface TrialView {
  /** As the ledger has it. */
  trial: Trial;
  /** It is sealed, and the last freeze does not count it. */
  superseded: boolean;
  names: Names;
  metrics: Metric[];
  /** Those of its training curve. */
  axes: Axes | null;
  /** Null if the study has not kept the code with the trial's hash. */
  code: Code | null;
  /** Its end. Null if the trial printed nothing. */
  log: (Excerpt & { path: string }) | null;
  /** What kept the code, the log or the contract from being read. */
  problems: Partial<Record<"code" | "log" | "contract", { error: string; remedy: string }>>;
}

export async function trialView(c: Visit, study: OpenStudy): Promise<TrialView> {
  const ledger = await ledgerOf(study);
  const trial = ledger.byKey.get(c.req.param("key") ?? "");
  if (!trial) throw notFound("This study's ledger has no such trial.", "It may not have run yet. See the Trials tab.");
  const [index, { contract, problem }] = [indexOf(ledger), planOf(study)];
  const problems: TrialView["problems"] = { contract: problem };
  const noting = async <T>(part: "code" | "log", read: () => Promise<T> | T): Promise<T | null> => {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      problems[part] = { error: error.message, remedy: error.remedy };
      return null;
    }
  };
  return {
    trial,
    superseded: index.isSuperseded(trial),
    names: namesOf(index, contract),
    metrics: contract?.metrics ?? [],
    axes: trial.outcome.status === "ok" && trial.outcome.curve ? axesOf(c.var.lab.settings.home, contract) : null,
    code: await noting("code", () => codeOf(study, trial)),
    log: await noting("log", () => logOf(study, trial)),
    problems,
  };
}

function logOf(study: OpenStudy, trial: Trial): TrialView["log"] {
  const path = logFile(trial);
  const end = study.withFile(path, (descriptor, { size }) => excerptOf(descriptor, size, { to: size }, LOG_END));
  return end ? { path, ...asLog(end) } : null;
}
