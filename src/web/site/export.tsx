import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Child } from "hono/jsx";
import { FactsPage, PassagesPage, TrialsPage } from "../../../views/site/evidence.tsx";
import { IndexPage } from "../../../views/site/index.tsx";
import { MethodsPage, RecordPage } from "../../../views/site/record.tsx";
import { FrontPage } from "../../../views/site/study.tsx";
import { totalsOf } from "../../engine/totals.ts";
import type { Context } from "../../platform/context.ts";
import { assets } from "../assets.ts";
import { allStudies } from "../summaries.ts";
import { openStudy } from "../workspace.ts";
import { SiteFolder } from "./folder.ts";
import { type Listed, type Options, type Published, published } from "./published.ts";
import { Redaction } from "./redaction.ts";

export interface Exported {
  path: string;
  index: string;
  studies: number;
  papers: number;
  bytes: number;
  /** The pages say each of these too. */
  problems: { id: string; problem: string }[];
}

/** One study is in memory at a time. */
export async function exportSite(
  { settings, signal, report }: Context,
  asked: string,
  options: Options,
): Promise<Exported> {
  using folder = new SiteFolder(settings.home, asked);
  const redaction = new Redaction(settings);
  const { studies, unreadable } = allStudies(settings.home);
  const problems = unreadable.map(({ id, error }) => ({ id, problem: error }));
  const listed: Listed[] = [];
  for (const summary of studies) {
    const { id } = summary;
    const study = await published(openStudy(settings.home, id), summary, redaction, options);
    for (const [name, view] of pagesOf(study)) folder.write(`studies/${id}/${name}`, documentOf(view));
    if (study.pdf) folder.write(`studies/${id}/paper.pdf`, study.pdf);
    problems.push(...study.problems.map((problem) => ({ id, problem })));
    listed.push(study.study);
    report({ label: "Writing the studies", count: { done: listed.length, total: studies.length, unit: "items" } });
    await setImmediate();
    signal.throwIfAborted();
  }
  for (const [name, { content }] of assets().files) if (!name.endsWith(".js")) folder.write(`assets/${name}`, content);
  const totals = totalsOf(studies);
  const index = <IndexPage studies={listed} totals={totals} unreadable={unreadable.map(({ id }) => id)} />;
  folder.write("index.html", documentOf(index));
  folder.finish();
  const { path, bytes } = folder;
  return { path, index: join(path, "index.html"), studies: studies.length, papers: totals.papers, bytes, problems };
}

function pagesOf(one: Published): Map<string, Child> {
  const { paper, evidence, methods } = one;
  const pages = new Map<string, Child>([
    ["index.html", <FrontPage {...one} />],
    ["record.html", <RecordPage {...one} />],
  ]);
  if (methods.length > 0) pages.set("methods.html", <MethodsPage {...one} />);
  if (paper?.citations.length) pages.set("passages.html", <PassagesPage {...one} />);
  if (!evidence) return pages;
  pages.set("facts.html", <FactsPage {...one} evidence={evidence} />);
  for (const file of new Set(["trials-1.html", ...evidence.groups.map((group) => group.file)]))
    pages.set(file, <TrialsPage {...one} evidence={evidence} file={file} />);
  return pages;
}

function documentOf(view: Child): string {
  return `<!doctype html>${view}`;
}
