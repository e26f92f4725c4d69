import type { Source } from "../../src/platform/sources.ts";

export interface SamplePaper {
  title: string;
  abstract: string;
  authors: string[];
  year: number;
}

export function samplePapers(count: number): SamplePaper[] {
  return Array.from({ length: count }, (_, index) => ({
    title: `Sample study ${index} of pruned trees`,
    abstract: "We prune the trees & we count the leaves.",
    authors: ["Ada Sample", "Bo van Example"],
    year: 2020,
  }));
}

export interface Seen {
  source: Source;
  url: URL;
  headers: Headers;
  at: number;
  status?: number;
}

interface Options {
  /** The only keys that are accepted. Asking with none is allowed. */
  keys?: { openalex: string; "semantic-scholar": string };
  /** Answers in the service's place when it returns a response. `count` is 1 for that source's first request. */
  interfere?(seen: Seen, count: number): Response | Promise<Response> | undefined;
}

const PATHS: Record<string, Source> = {
  "/api/query": "arxiv",
  "/works": "openalex",
  "/graph/v1/paper/search": "semantic-scholar",
};
const LEAST_MS: Record<Source, number> = { arxiv: 3000, openalex: 10, "semantic-scholar": 1000 };

/** arXiv, OpenAlex and Semantic Scholar on loopback. Each refuses what its documentation rules out, haste included. */
export function serveLiterature(papers: SamplePaper[], { keys, interfere }: Options = {}) {
  const requests: Seen[] = [];
  const answer = (seen: Seen, earlier: Seen[]): Response | Promise<Response> => {
    const hasty = seen.at - (earlier.at(-1)?.at ?? -Infinity) < LEAST_MS[seen.source];
    if (hasty) return Response.json({ message: "Too Many Requests" }, { status: 429 });
    const key = seen.source === "openalex" ? seen.url.searchParams.get("api_key") : seen.headers.get("x-api-key");
    if (key !== null && (seen.source === "arxiv" || key !== keys?.[seen.source])) {
      return Response.json({ message: `Bad key ${key}` }, { status: seen.source === "openalex" ? 401 : 403 });
    }
    return interfere?.(seen, earlier.length + 1) ?? answerOf(seen.source, papers, seen.url);
  };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const url = new URL(request.url);
      const source = PATHS[url.pathname];
      if (!source) return new Response("Not found", { status: 404 });
      const seen: Seen = { source, url, headers: request.headers, at: performance.now() };
      const earlier = requests.filter((one) => one.source === source);
      requests.push(seen);
      const response = await answer(seen, earlier);
      seen.status = response.status;
      return response;
    },
  });
  const { origin } = server.url;
  const settings = { arxivUrl: `${origin}/api`, openalexUrl: origin, semanticScholarUrl: `${origin}/graph/v1` };
  const env = {
    RESEARCH_OFFLINE: "false",
    RESEARCH_ARXIV_URL: settings.arxivUrl,
    RESEARCH_OPENALEX_URL: settings.openalexUrl,
    RESEARCH_SEMANTIC_SCHOLAR_URL: settings.semanticScholarUrl,
  };
  return { settings: { ...settings, offline: false }, env, requests, [Symbol.dispose]: () => void server.stop(true) };
}

const SERVICES = { arxiv, openalex, "semantic-scholar": semanticScholar };

export const answerOf = (source: Source, papers: SamplePaper[], { searchParams }: URL): Response =>
  SERVICES[source](papers, searchParams);

function matching(papers: SamplePaper[], words: string[]) {
  const numbered = papers.map((paper, index) => ({ ...paper, index, id: `2001.${String(index).padStart(5, "0")}` }));
  return numbered.filter(({ title, abstract }) =>
    words.every((word) => `${title} ${abstract}`.toLowerCase().includes(word)),
  );
}

const integer = (value: string | null, usual: number) => (value === null ? usual : /^\d+$/.test(value) ? +value : NaN);
const unknownIn = (names: Iterable<string>, known: string) =>
  [...names].find((name) => !known.split(/\s+/).includes(name));
const refusal = (message: string) => Response.json({ error: message }, { status: 400 });
const pick = (record: object, names: string[]) =>
  Object.fromEntries(Object.entries(record).filter(([name]) => names.includes(name)));

export function atomFeed(total: number, entries: string[], status = 200): Response {
  const feed = `<?xml version="1.0" encoding="utf-8"?>
    <feed xmlns="http://www.w3.org/2005/Atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/" xmlns:arxiv="http://arxiv.org/schemas/atom">
    <title>A query</title><opensearch:totalResults>${total}</opensearch:totalResults>
    ${entries.map((entry) => `<entry>${entry}</entry>`).join("\n")}</feed>`;
  return new Response(feed, { status, headers: { "content-type": "application/atom+xml" } });
}

export function atomError(message: string, status = 400): Response {
  return atomFeed(
    1,
    [`<id>http://arxiv.org/api/errors#bad</id><title>Error</title><summary>${message}</summary>`],
    status,
  );
}

function arxiv(papers: SamplePaper[], query: URLSearchParams): Response {
  const [start, size] = [integer(query.get("start"), 0), integer(query.get("max_results"), 10)];
  const terms = (query.get("search_query") ?? "").split(" AND ");
  if (unknownIn(query.keys(), "search_query id_list start max_results sortBy sortOrder")) return atomError("bad name");
  if (!(size <= 2000 && start + size <= 30_000)) return atomError("bad start or max_results");
  if (unknownIn(query.getAll("sortBy"), "relevance lastUpdatedDate submittedDate")) return atomError("bad sortBy");
  if (!terms.every((term) => /^(all|ti|abs):[^\s():"]+$/.test(term))) return atomError("bad search_query");
  const found = matching(
    papers,
    terms.map((term) => term.replace(/^\w+:/, "")),
  );
  const entries = found.slice(start, start + size).map(
    ({ id, index, title, abstract, authors, year }) => `<id>http://arxiv.org/abs/${id}v2</id>
      <updated>${year + 1}-01-01T00:00:00Z</updated><published>${year}-01-01T00:00:00Z</published>
      <title>${Bun.escapeHTML(title).replace(" ", "\n  ")}</title><summary>  ${Bun.escapeHTML(abstract)}\n</summary>
      ${authors.map((name) => `<author><name>${name}</name><arxiv:affiliation>Nowhere</arxiv:affiliation></author>`).join("")}
      <arxiv:doi>10.5555/sample.${index}</arxiv:doi>`,
  );
  return atomFeed(found.length, entries);
}

const WORK_FIELDS = `id doi title display_name type publication_year publication_date authorships primary_location locations
  biblio abstract_inverted_index is_retracted ids language`;

function openalex(papers: SamplePaper[], query: URLSearchParams): Response {
  const [size, cursor, search] = [integer(query.get("per_page"), 25), query.get("cursor"), query.get("search") ?? ""];
  const fields = query.get("select")?.split(",") ?? WORK_FIELDS.split(/\s+/);
  const unknown = unknownIn(query.keys(), "search select per_page cursor api_key") ?? unknownIn(fields, WORK_FIELDS);
  if (unknown) return refusal(`${unknown} is not valid`);
  if (!(size >= 1 && size <= 100)) return refusal("per_page must be from 1 to 100");
  if (/["()*?~|!]|\b(AND|OR|NOT)\b/.test(search) || `${query}`.length > 4000) return refusal("bad search");
  const start = cursor === null || cursor === "*" ? 0 : Number(/^Ils\+(\d+)\/==$/.exec(cursor)?.[1]);
  if (Number.isNaN(start)) return refusal("bad cursor");
  const found = matching(papers, search.split(" "));
  const results = found.slice(start, start + size).map(({ id, index, title, abstract, authors, year }) => {
    const positions = Object.groupBy(abstract.split(" ").keys(), (at) => abstract.split(" ")[at] ?? "");
    const journal = { landing_page_url: null, source: { display_name: "Sample Letters", type: "journal" } };
    const work = {
      id: `https://openalex.org/W${index}`,
      doi: `https://doi.org/10.5555/sample.${index}`,
      title,
      type: "article",
      publication_year: year,
      authorships: authors.map((name) => ({ author: { display_name: name } })),
      primary_location: journal,
      locations: [journal, { landing_page_url: `https://arxiv.org/abs/${id}`, source: null }],
      biblio: { volume: "3", issue: null, first_page: "10", last_page: "19" },
      abstract_inverted_index: positions,
      is_retracted: false,
    };
    return pick(work, fields);
  });
  const next_cursor = cursor !== null && results.length > 0 ? `Ils+${start + results.length}/==` : null;
  return Response.json({ meta: { count: found.length, per_page: size, next_cursor }, results });
}

const PAPER_FIELDS = "paperId corpusId externalIds url title abstract venue year publicationTypes journal authors";

function semanticScholar(papers: SamplePaper[], query: URLSearchParams): Response {
  const [offset, limit, search] = [
    integer(query.get("offset"), 0),
    integer(query.get("limit"), 100),
    query.get("query"),
  ];
  const fields = query.get("fields")?.split(",") ?? ["title"];
  const unknown = unknownIn(query.keys(), "query fields offset limit") ?? unknownIn(fields, PAPER_FIELDS);
  if (unknown || !search) return refusal(`${unknown ?? "query"} is not valid`);
  if (!(limit <= 100 && offset + limit < 1000)) return refusal("limit or offset is too large");
  const found = search.includes("-") ? [] : matching(papers, search.split(" "));
  if (found.length === 0) return Response.json({ total: 0, offset });
  const data = found.slice(offset, offset + limit).map(({ id, index, title, abstract, authors, year }) => {
    const paper = {
      paperId: `p${index}`,
      externalIds: { DOI: `10.5555/sample.${index}`, ArXiv: id, CorpusId: index },
      url: null,
      title,
      abstract,
      year,
      venue: "Sample Conference",
      journal: { name: "ArXiv", volume: `abs/${id}` },
      publicationTypes: ["JournalArticle", "Conference"],
      authors: authors.map((name) => ({ authorId: null, name })),
    };
    return pick(paper, ["paperId", ...fields]);
  });
  const next = offset + data.length;
  return Response.json({ total: found.length, offset, ...(next < found.length && { next }), data });
}
