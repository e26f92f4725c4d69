import { serviceAlive } from "../engine/service.ts";
import { currentEnding, ownerAlive } from "../engine/status.ts";
import { type LeftOpen, leftOpen } from "../stages/agenda/left-open.ts";
import { findStudy, readRecord } from "../store/studies.ts";
import { comparisonOf, describeComparison } from "./comparison-view.ts";
import { type Cli, oneLine } from "./output.ts";
import { peopleView } from "./people-view.ts";
import { describeStudy, viewOf, withEnding } from "./study-view.ts";

const SHOWN = 3;

export async function show(cli: Cli, idOrPrefix?: string): Promise<void> {
  const { home } = cli.settings;
  const record = readRecord(home, findStudy(cli.settings, idOrPrefix).id);
  const view = viewOf(home, record);
  const ending = currentEnding(home, record);
  const comparison = comparisonOf(view.path, record);
  const stalled = view.state === "queued" && !ownerAlive(home) && !serviceAlive(home);
  const open = await leftOpen(cli, record);
  const people = peopleView(home, record);
  const parts = [
    comparison && describeComparison(comparison),
    [describeStudy(view, record), ...people.lines].join("\n"),
    ending && `${ending.cause}\n${ending.remedy}`,
    stalled && `Nothing is running the queue at the moment. \`research resume ${view.id}\` would.`,
    open.length > 0 && describeOpen(view.id, open),
  ];
  const json = { ...withEnding(view, ending), ...comparison, ...people.json, openQuestions: open };
  cli.print(json, parts.filter(Boolean).join("\n\n"));
}

function describeOpen(id: string, open: LeftOpen[]): string {
  const lines = open
    .slice(0, SHOWN)
    .flatMap(({ question, why }) => [`  - ${oneLine(question)}`, `    ${oneLine(why)}`]);
  const more = open.length > SHOWN ? [`  and ${open.length - SHOWN} more, which --json lists`] : [];
  return [`Open questions, for \`research start --follow-up ${id}\`:`, ...lines, ...more].join("\n");
}
