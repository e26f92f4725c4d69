import { DigestPage } from "../../../views/digest.tsx";
import { StudiesPage } from "../../../views/studies.tsx";
import { type Digest, digestOf } from "../../engine/digest.ts";
import { isPaper, type Totals, totalsOf } from "../../engine/totals.ts";
import { type Batch, listBatches, readBatch } from "../../store/batches.ts";
import type { Visit } from "../lab.ts";
import { type App, type Paging, page, paged } from "../pages.tsx";
import { notFound } from "../refusal.ts";
import { allStudies, type Summary, type Unreadable } from "../summaries.ts";

const PAGE_SIZE = 50;

const GROUPS = {
  active: ({ state }) => state === "running" || state === "queued",
  waiting: ({ state }) => state === "waiting",
  papers: isPaper,
  failed: (study) => ["stopped", "abandoned", "finished"].includes(study.state) && !isPaper(study),
} satisfies Record<string, (study: Summary) => boolean>;
export type Group = keyof typeof GROUPS;

const SORTS = ["created", "seconds", "tokens"] as const;

export interface StudyList {
  query: { q: string; show: Group | ""; sort: (typeof SORTS)[number] };
  /** Of the whole lab, whatever the query. */
  totals: Totals;
  counts: Record<Group, number>;
  studies: Summary[];
  unreadable: Unreadable[];
  paging: Paging;
  /** The latest. */
  batch: string | null;
  tasks: { id: string; title: string }[];
}

export interface BatchDigest extends Digest {
  batches: Pick<Batch, "id" | "created">[];
}

export function studiesRoutes(app: App): void {
  app.get("/", (c) => c.redirect("/studies"));
  page(app, "/studies", studyList, (list) => <StudiesPage {...list} />);
  page(app, "/batches/:batch", batchDigest, (digest) => <DigestPage {...digest} />);
}

function studyList(c: Visit): StudyList {
  const { settings, tasks } = c.var.lab;
  const { studies, unreadable } = allStudies(settings.home);
  const groups = Object.keys(GROUPS) as Group[];
  const q = c.req.query("q") ?? "";
  const show = groups.find((group) => group === c.req.query("show")) ?? "";
  const sort = SORTS.find((key) => key === c.req.query("sort")) ?? "created";
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const found = studies.filter((study) => (!show || GROUPS[show](study)) && matches(study, words));
  const { items, paging } = paged(c, sort === "created" ? found : found.sort((a, b) => b[sort] - a[sort]), PAGE_SIZE);
  return {
    query: { q, show, sort },
    totals: totalsOf(studies),
    counts: Object.fromEntries(
      groups.map((group) => [group, studies.filter(GROUPS[group]).length]),
    ) as StudyList["counts"],
    studies: items,
    unreadable,
    paging,
    batch: listBatches(settings.home)[0]?.id ?? null,
    tasks: tasks.running().map(({ id, title }) => ({ id, title })),
  };
}

function matches({ id, topic, state, stage, verdict, standing, model }: Summary, words: string[]): boolean {
  const text = words.length > 0 ? [id, topic, state, stage, verdict, standing, model].join(" ").toLowerCase() : "";
  return words.every((word) => text.includes(word));
}

async function batchDigest(c: Visit): Promise<BatchDigest> {
  const { lab } = c.var;
  const batch = readBatch(lab.settings.home, c.req.param("batch") ?? "");
  if (!batch) throw notFound("There is no such batch in this home.");
  const batches = listBatches(lab.settings.home).map(({ id, created }) => ({ id, created }));
  return { ...(await digestOf(lab, batch.studies, batch.id)), batches };
}
