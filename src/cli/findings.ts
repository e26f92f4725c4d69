import { amendStudy } from "../engine/amend.ts";
import { GATE_AFTER } from "../engine/gates.ts";
import { stateOf } from "../engine/status.ts";
import { blocks, type Finding } from "../evidence/finding.ts";
import type { Review } from "../evidence/review.ts";
import { BadInput } from "../platform/errors.ts";
import { dismiss } from "../stages/people/dismiss.ts";
import { findingsSoFar, raiserOf, STATES } from "../stages/people/findings.ts";
import { Name, Text } from "../stages/people/form.ts";
import { dayOf, reviewerOf } from "../stages/people/said.ts";
import { filesOf, readFindings, readReviews } from "../stages/review/records.ts";
import { findStudy, readRecord } from "../store/studies.ts";
import type { StudyRecord } from "../store/study-record.ts";
import { type Cli, oneLine } from "./output.ts";
import { counted, flagValue } from "./study-files.ts";

const MOST_TRIALS = 3;

interface FindingsOptions {
  dismiss: string[];
  by?: string;
  reason?: string;
}

export async function findings(cli: Cli, idOrPrefix: string, options: FindingsOptions): Promise<void> {
  const { home } = cli.settings;
  const { id } = findStudy(cli.settings, idOrPrefix);
  if (options.dismiss.length > 0 || options.by || options.reason) return dismissFindings(cli, id, options);
  const files = filesOf(home, readRecord(home, id));
  const state = stateOf(home, files.record);
  const all = findingsSoFar(files).toSorted((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state));
  const reviews = readReviews(files);
  const next = nextSteps(files.record, state, all);
  const counts = STATES.flatMap((one) => {
    const { length } = all.filter((finding) => finding.state === one);
    return length > 0 ? [`${length} ${one}`] : [];
  });
  const standing = state === "finished" ? files.record.standing : state;
  const head = `${id} is ${standing}, with ${all.length > 0 ? `${counted(all.length, "finding")}: ${counts.join(", ")}` : "no findings"}.`;
  const listed = all.map((finding) => ({ ...finding, reviewer: reviewerOf(finding, reviews) }));
  cli.print(
    { id, state, standing: files.record.standing, findings: listed, next },
    [head, ...all.map((finding) => describe(finding, reviews)), next.join("\n")].filter(Boolean).join("\n\n"),
  );
}

async function dismissFindings(cli: Cli, id: string, options: FindingsOptions): Promise<void> {
  const given = {
    "--dismiss FINDING": options.dismiss[0]?.trim(),
    "--by NAME": options.by,
    "--reason TEXT": options.reason,
  };
  const missing = Object.entries(given).flatMap(([flag, value]) => (value ? [] : [flag]));
  if (missing.length > 0 || options.dismiss.some((one) => !one.trim()))
    throw new BadInput(
      "A dismissal needs a finding, a name and a reason.",
      `Give ${missing.join(" and ") || "an id"}.`,
    );
  const by = flagValue("--by", Name, options.by);
  const dismissal = { by, reason: flagValue("--reason", Text, options.reason), at: new Date().toISOString() };
  let dismissed: Finding[] = [];
  let next: string[] = [];
  const change: Parameters<typeof amendStudy>[3] = (folder) => {
    dismissed = dismiss(folder, options.dismiss, dismissal);
    next = nextSteps(folder.record, folder.record.state, readFindings(folder));
  };
  const { standing } = await amendStudy(cli.settings, id, "Dismiss a finding", change, { atPaperGate: true });
  const lines = dismissed.map((finding) => `Dismissed ${oneLine(finding.id)}: ${oneLine(finding.message)}`);
  cli.print({ id, standing, dismissed, next }, [...lines, `The standing of ${id} is ${standing}.`, ...next].join("\n"));
}

function describe(finding: Finding, reviews: Review[]): string {
  const { id, state, serious, stage, mode, message, quote, arm, evidence, answer, dismissal } = finding;
  const trials = evidence?.trials ?? [];
  const more = trials.length > MOST_TRIALS ? ` and ${trials.length - MOST_TRIALS} more` : "";
  const fields: [string, string | undefined | false][] = [
    ["Raised by", `${raiserOf(finding, reviews)}, against the ${stage} stage${mode ? ` (${mode})` : ""}`],
    ["Quote", quote && `“${quote}”`],
    ["Arm", arm],
    ["Evidence", evidence?.file],
    ["Trials", trials.length > 0 && trials.slice(0, MOST_TRIALS).join(", ") + more],
    ["Answer", answer],
    ["Dismissed", dismissal && `by ${dismissal.by} on ${dayOf(dismissal.at)}: ${dismissal.reason}`],
  ];
  return [
    `${oneLine(id)}  ${state}, ${serious ? "serious" : "minor"}`,
    `  ${oneLine(message)}`,
    ...fields.flatMap(([name, value]) => (value ? `  ${name.padEnd(10)}${oneLine(value)}` : [])),
  ].join("\n");
}

function nextSteps({ id, stage, standing }: StudyRecord, state: StudyRecord["state"], all: Finding[]): string[] {
  const atGate = state === "waiting" && GATE_AFTER[stage] === "paper";
  if (state !== "finished" && !atGate) {
    const open = all.some(blocks) ? " Findings can be dismissed once its paper is written." : "";
    return [`It has not been through review. See \`research show ${id}\`.${open}`];
  }
  if (standing === "retracted") return [];
  const open = all.filter(blocks).length;
  const criticised = all.some(({ raisedBy, state }) => raisedBy === "person" && state === "disclosed");
  const steps: [boolean, string, string][] = [
    [!atGate && (open > 0 || criticised), "Answer them in a new version:", `revise ${id}`],
    [
      open > 0 || criticised,
      "Dismiss one that is mistaken:",
      `findings ${id} --dismiss FINDING --by NAME --reason TEXT`,
    ],
    [atGate, "Let the study finish:", `approve ${id}`],
    [!atGate && open === 0, "Sign the paper off:", `release ${id} --by NAME`],
  ];
  return [
    open > 0 ? `The paper is withheld by ${counted(open, "open finding")}.` : "No finding withholds the paper.",
    ...steps.flatMap(([applies, what, command]) => (applies ? `  ${what.padEnd(30)} research ${command}` : [])),
  ];
}
