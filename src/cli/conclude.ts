import type { Ended } from "../store/events.ts";
import { readRecord } from "../store/studies.ts";
import type { StudyRecord } from "../store/study-record.ts";
import { comparisonOf, describeComparison } from "./comparison-view.ts";
import type { Cli } from "./output.ts";
import { describeStudy, viewOf, withEnding } from "./study-view.ts";

/** Prints where a study stands after a command has run it, and gives that command's exit status. */
export function conclude(cli: Cli, id: string, ended: Ended | null, shape: "study" | "list" = "study"): number {
  const record = readRecord(cli.settings.home, id);
  const view = viewOf(cli.settings.home, record);
  const ending = ended?.ending ?? null;
  const comparison = comparisonOf(view.path, record);
  const value = { ...withEnding(view, ending), ...comparison };
  const table = comparison && describeComparison(comparison);
  cli.print(shape === "list" ? [value] : value, [table, describeStudy(view, record)].filter(Boolean).join("\n\n"));
  if (!ending) return exitStatusOf(record, ended);

  const failed = ending.exitCode === 1 || ending.exitCode === 2;
  const resumable = view.state === "stopped" && !ending.remedy.includes("research resume");
  const onward = resumable ? `\nNothing is lost: \`research resume ${id}\` goes on from here.` : "";
  cli.report({ label: `\n${failed ? "error: " : ""}${ending.cause}\n${ending.remedy}${onward}` });
  return ending.exitCode;
}

export function exitStatusOf({ standing }: StudyRecord, ended: Ended | null): number {
  return ended?.ending?.exitCode ?? (ended && standing === "withheld" ? 1 : 0);
}
