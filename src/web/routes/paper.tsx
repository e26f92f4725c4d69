import { PaperPage, VerifiedPage } from "../../../views/paper/page.tsx";
import { studyUrl } from "../../../views/study-frame.tsx";
import type { Document } from "../../paper/document.ts";
import { Failure } from "../../platform/errors.ts";
import type { Visit } from "../lab.ts";
import { type App, action, page, render, wantsJson } from "../pages.tsx";
import { paperOf } from "../paper.ts";
import { type Summary, summaryOf } from "../summaries.ts";
import { openStudy } from "../workspace.ts";
import { downloadRoutes, runWhileAsked } from "./downloads.ts";
import { factRoutes } from "./facts.tsx";

export interface PaperData {
  study: Summary;
  /** Null until one is written, and if it cannot be read. */
  document: Document | null;
  problem: { error: string; remedy: string } | null;
}

export function paperRoutes(app: App): void {
  page(app, "/studies/:id/paper", loadPaper, (data) => <PaperPage {...data} />);
  action(app, "/studies/:id/paper/verify", async (c) => {
    const { home } = c.var.lab.settings;
    const { record, path } = openStudy(home, c.req.param("id"));
    const outcome = await runWhileAsked<{ ok: boolean; problems: string[] }>(c, { name: ["verify"], operands: [path] });
    return wantsJson(c) ? c.json(outcome) : render(c, <VerifiedPage study={summaryOf(home, record)} {...outcome} />);
  });
  // The outcome's page redraws its heading from its own address.
  app.get("/studies/:id/paper/verify", (c) => c.redirect(studyUrl(c.req.param("id"), "paper"), 303));
  factRoutes(app);
  downloadRoutes(app);
}

function loadPaper(c: Visit): PaperData {
  const { home } = c.var.lab.settings;
  const files = openStudy(home, c.req.param("id"));
  const study = summaryOf(home, files.record);
  try {
    return { study, document: paperOf(files) ?? null, problem: null };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { study, document: null, problem: { error: error.message, remedy: error.remedy } };
  }
}
