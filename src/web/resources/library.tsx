import { LibraryPage, LibraryUploadPage } from "../../../views/resources/library.tsx";
import { WorkPage } from "../../../views/resources/work.tsx";
import { aliasesOf } from "../../library/browse.ts";
import type { Count, Library } from "../../library/library.ts";
import { isRunning } from "../../library/search/embedding.ts";
import type { Work } from "../../library/work.ts";
import { renderBibtex } from "../../paper/bibtex.ts";
import { clipped, paragraphsOf, referenceOf } from "../../stages/survey/passages.ts";
import { runCommand } from "../commands.ts";
import type { Visit } from "../lab.ts";
import { type App, action, numberIn, type Paging, page, paged } from "../pages.tsx";
import { notFound } from "../refusal.ts";
import { uploadWorks } from "./library-upload.ts";
import { readLibrary, searchLibrary } from "./open-library.ts";
import { UPLOAD_LIMITS } from "./uploads.ts";

const PAGE_SIZE = 30;
const PASSAGES = 100;
const MOST_QUERY = 1000;
const MOST_EXCERPT = 280;
const MOST_AUTHORS = 4;

export interface Listed extends Pick<Work, "key" | "type" | "title" | "year" | "venue"> {
  /** The first few. */
  authors: string[];
  moreAuthors: number;
  excerpt: { text: string; kind: "source" | "model-summary" } | null;
}

export interface LibraryList {
  query: string;
  counts: Count;
  /** The best matches, or with no query the latest additions first. */
  works: Listed[];
  /** Why the search was by keyword only. */
  notice: string | null;
  /** Whether some process is embedding the library now. */
  embedding: boolean;
  paging: Paging;
}

export interface WorkView {
  work: Work;
  aliases: string[];
  /** Null for the lab's notes and code, which are not cited. */
  bibtex: string | null;
  /** Of its full text. */
  passages: { heading: string; text: string }[];
  paging: Paging;
}

export function libraryRoutes(app: App): void {
  page(app, "/library", libraryList, (list) => <LibraryPage {...list} />);
  page(app, "/library/work", workView, (view) => <WorkPage {...view} />);
  page(
    app,
    "/library/upload",
    () => UPLOAD_LIMITS,
    (limits) => <LibraryUploadPage {...limits} />,
  );
  action(app, "/library/upload", (c, fields) => uploadWorks(c.var.lab, fields.files("files")));
  action(app, "/library/embed", ({ var: { lab } }, fields) => {
    const url = fields.text("q") ? `/library?${new URLSearchParams({ q: fields.text("q") })}` : "/library";
    return lab.tasks.start("Embedding the library", url, async (progress) => ({
      url,
      value: await runCommand(lab, { name: ["library", "embed"] }, progress),
    }));
  });
}

async function libraryList(c: Visit): Promise<LibraryList> {
  const { lab } = c.var;
  const query = (c.req.query("q") ?? "").slice(0, MOST_QUERY);
  const counts = await readLibrary(lab, (library) => library.count());
  const embedding = isRunning(lab.settings);
  if (query.trim()) {
    const { hits, notice } = await searchLibrary(lab, query, PAGE_SIZE);
    const works = hits.map(({ work }) => listed(work));
    return { query, counts, works, notice, embedding, paging: { page: 1, pages: 1, total: works.length } };
  }
  const pages = Math.max(1, Math.ceil(counts.works / PAGE_SIZE));
  const paging = { page: numberIn(c, "page", 1, pages), pages, total: counts.works };
  const works = await readLibrary(lab, (library) => latest(library, (paging.page - 1) * PAGE_SIZE));
  return { query: "", counts, works: works.map(listed), notice: null, embedding, paging };
}

function latest({ db }: Library, skipped: number): Work[] {
  const rows = db.query(`SELECT record FROM works ORDER BY id DESC LIMIT ${PAGE_SIZE} OFFSET ?`).values(skipped);
  return rows.map(([record]) => JSON.parse(String(record)));
}

function listed({ key, type, title, year, venue, authors, abstract, summary }: Work): Listed {
  const text = abstract ?? summary;
  return {
    key,
    type,
    title,
    year,
    venue,
    authors: authors.slice(0, MOST_AUTHORS),
    moreAuthors: Math.max(0, authors.length - MOST_AUTHORS),
    excerpt: text ? { text: clipped(text, MOST_EXCERPT), kind: abstract ? "source" : "model-summary" } : null,
  };
}

function workView(c: Visit): Promise<WorkView> {
  return readLibrary(c.var.lab, (library) => {
    const work = library.get(c.req.query("key") ?? "");
    if (!work) throw notFound("The library has no work with that key.", "Search the library for its title.");
    const reference = referenceOf(library, work);
    const paragraphs = paragraphsOf(library.bodyOf(work.key) ?? "").filter(({ text }) => text);
    const { items, paging } = paged(c, paragraphs, PASSAGES);
    const bibtex = reference ? renderBibtex([reference]) : null;
    return { work, aliases: aliasesOf(library, work.key), bibtex, passages: items, paging };
  });
}
