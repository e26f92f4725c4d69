import type { Child } from "hono/jsx";
import type { Visit } from "../lab.ts";
import { type App, page } from "../pages.tsx";
import { type Summary, summaryOf } from "../summaries.ts";
import { type OpenStudy, openStudy } from "../workspace.ts";

export type OfStudy<Data> = Data & { study: Summary };

/** A page under `/studies/ID`, whose data has the study's summary too. */
export function studyPage<Data extends object>(
  app: App,
  path: string,
  load: (c: Visit, study: OpenStudy) => Data | Promise<Data>,
  view: (data: OfStudy<Data>) => Child,
): void {
  const loadAll = async (c: Visit): Promise<OfStudy<Data>> => {
    const { home } = c.var.lab.settings;
    const study = openStudy(home, c.req.param("id"));
    return { study: summaryOf(home, study.record), ...(await load(c, study)) };
  };
  page(app, `/studies/:id${path}`, loadAll, view);
}
