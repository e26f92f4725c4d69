import { formatDuration } from "../platform/units.ts";
import type { StudyRecord } from "../store/study-record.ts";

type Counted = Pick<StudyRecord, "state" | "standing" | "tokens" | "seconds">;

export interface Totals {
  studies: number;
  /** Finished, and neither withheld nor retracted. */
  papers: number;
  tokens: number;
  seconds: number;
  /** What all the studies cost, failed ones too, over the papers. */
  perPaper: { tokens: number; seconds: number } | null;
}

export function isPaper({ state, standing }: Counted): boolean {
  return state === "finished" && standing !== "withheld" && standing !== "retracted";
}

export function totalsOf(studies: Counted[]): Totals {
  const papers = studies.filter(isPaper).length;
  const tokens = studies.reduce((sum, study) => sum + study.tokens, 0);
  const seconds = Math.round(studies.reduce((sum, study) => sum + study.seconds, 0));
  const perPaper = papers > 0 ? { tokens: Math.round(tokens / papers), seconds: Math.round(seconds / papers) } : null;
  return { studies: studies.length, papers, tokens, seconds, perPaper };
}

export function describeTotals({ studies, papers, perPaper, ...all }: Totals): string {
  const cost = ({ tokens, seconds }: typeof all) =>
    `${formatDuration(seconds)} and ${tokens.toLocaleString("en-GB")} tokens`;
  const made = `${papers || "No"} ${papers === 1 ? "paper" : "papers"} from ${studies} ${studies === 1 ? "study" : "studies"}`;
  const each =
    perPaper && studies > 1 ? ` Each paper cost ${cost(perPaper)}, counting the studies that gave none.` : "";
  return `${made}, which ran for ${cost(all)}.${each}`;
}
