import { HistoryPage } from "../../../views/review/history.tsx";
import { blocks } from "../../evidence/finding.ts";
import { type ReleaseState, releaseState } from "../../stages/people/release.ts";
import type { Visit } from "../lab.ts";
import { type App, page } from "../pages.tsx";
import { saidOf, unfinished, visited } from "../people/said.ts";
import { type Entry, timelineOf } from "../people/timeline.ts";
import type { Summary } from "../summaries.ts";

export interface History {
  study: Summary;
  /** Why it cannot be reviewed, revised or signed off now. */
  unfinished: string | null;
  imported: boolean;
  openFindings: number;
  release: ReleaseState["state"];
  entries: Entry[];
}

export function historyRoutes(app: App): void {
  page(app, "/studies/:id/history", historyOf, (history) => <HistoryPage {...history} />);
}

function historyOf(c: Visit): History {
  const { files, study } = visited(c);
  const said = saidOf(files);
  return {
    study,
    unfinished: unfinished(study, files),
    imported: files.record.imported !== undefined,
    openFindings: said.findings.filter(blocks).length,
    release: releaseState(files).state,
    entries: timelineOf(files, said),
  };
}
