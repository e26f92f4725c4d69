import { currentEnding } from "../engine/status.ts";
import { describeTotals, totalsOf } from "../engine/totals.ts";
import { Failure } from "../platform/errors.ts";
import { formatDuration } from "../platform/units.ts";
import type { Ending } from "../store/course.ts";
import { listStudies } from "../store/studies.ts";
import type { StudyRecord } from "../store/study-record.ts";
import { type Cli, oneLine, table } from "./output.ts";
import { viewOf, withEnding } from "./study-view.ts";

const TOPIC_WIDTH = 50;
const CAUSE_WIDTH = 120;
const HEAD = ["Study", "State", "Stage", "Verdict", "Standing", "Time", "Tokens", "Topic"];

export async function list(cli: Cli): Promise<void> {
  const { home } = cli.settings;
  const { records, unreadable } = listStudies(home);
  for (const { message, remedy } of unreadable) cli.report({ label: `Left out: ${message} ${remedy}` });
  const views = records.map((record) => withEnding(viewOf(home, record), endingOf(home, record)));
  const rows = views.map(({ id, state, stage, verdict, standing, seconds, tokens, topic }) => [
    id,
    state,
    stage,
    verdict ?? "-",
    standing ?? "-",
    formatDuration(seconds),
    tokens.toLocaleString("en-GB"),
    Bun.sliceAnsi(topic, 0, TOPIC_WIDTH, "…"),
  ]);
  const causes = views.flatMap(({ id, state, cause }) =>
    cause && state !== "waiting" ? `${id}: ${Bun.sliceAnsi(oneLine(cause), 0, CAUSE_WIDTH, "…")}` : [],
  );
  const text = [table(HEAD, rows), causes.join("\n"), describeTotals(totalsOf(views))].filter(Boolean).join("\n\n");
  const none = `There are no studies in ${home}. Begin one with \`research start --topic "…"\`.`;
  cli.print(views, rows.length > 0 ? text : none);
}

/** One damaged study must not hide the rest. */
function endingOf(home: string, record: StudyRecord): Ending | null {
  try {
    return currentEnding(home, record);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { cause: error.message, remedy: error.remedy, exitCode: error.exitCode };
  }
}
