import { FilesPage } from "../../../views/files/browse.tsx";
import { CommitPage, CommitsPage } from "../../../views/files/commits.tsx";
import { CallPage, TranscriptPage } from "../../../views/files/transcript.tsx";
import { browse, noSuchFile } from "../files/browse.ts";
import { callList, callView } from "../files/calls.ts";
import { commitList, commitView } from "../files/commits.ts";
import { download } from "../files/download.ts";
import { studyPage } from "../files/study-page.ts";
import type { Visit } from "../lab.ts";
import type { App } from "../pages.tsx";
import { openInside, openStudy } from "../workspace.ts";

export function fileRoutes(app: App): void {
  for (const path of ["/files", "/files/", "/files/:path{.+}"])
    studyPage(app, path, browse, (found) => <FilesPage {...found} />);
  app.get("/studies/:id/raw/:path{.+}", raw);
  studyPage(app, "/transcript", callList, (list) => <TranscriptPage {...list} />);
  studyPage(app, "/transcript/:call", callView, (call) => <CallPage {...call} />);
  studyPage(app, "/commits", commitList, (list) => <CommitsPage {...list} />);
  studyPage(app, "/commits/:commit", commitView, (commit) => <CommitPage {...commit} />);
}

function raw(c: Visit): Response {
  const path = c.req.param("path") ?? "";
  const descriptor = openInside(openStudy(c.var.lab.settings.home, c.req.param("id")).path, path);
  if (descriptor === undefined) throw noSuchFile();
  return download(c.req.raw, descriptor, path);
}
