import type { Context } from "../../platform/context.ts";
import { BadInput, Failure } from "../../platform/errors.ts";
import type { Source } from "../../platform/sources.ts";
import { itemOf } from "../formats/entry.ts";
import { keywordsOf } from "../query.ts";
import type { Item } from "../work.ts";
import { arxiv } from "./arxiv.ts";
import { openalex } from "./openalex.ts";
import { fetchPage } from "./request.ts";
import { semanticScholar } from "./semantic-scholar.ts";
import type { Service } from "./service.ts";

const SERVICES: Record<Source, Service> = { arxiv, openalex, "semantic-scholar": semanticScholar };

/** OpenAlex takes an address of about 4 kB at most. */
const MOST_QUERY_CHARACTERS = 300;

export interface FetchOptions {
  sources: readonly Source[];
  /** For each source. */
  limit: number;
  /** For each request. */
  timeoutSeconds?: number;
  /** Told why a source failed. */
  failed?(failure: Failure): void;
}

/** The best matches of each source in turn. A source that fails gives a problem, after whatever it had sent. */
export async function* fetchItems(ctx: Context, query: string, options: FetchOptions): AsyncIterable<Item> {
  if (ctx.settings.offline) {
    throw new BadInput("Offline mode forbids searching online.", "Run it without --offline or RESEARCH_OFFLINE.");
  }
  const words = wordsOf(query);
  if (words.length === 0) throw new BadInput("The query has no word to look for.", "Give a few telling words.");
  for (const source of new Set(options.sources)) {
    const service = SERVICES[source];
    try {
      yield* search(ctx, service, words, options);
    } catch (error) {
      ctx.signal.throwIfAborted();
      if (!(error instanceof Failure)) throw error;
      options.failed?.(error);
      yield { place: service.name, problem: `${error.message} ${error.remedy}` };
    }
  }
}

function wordsOf(query: string): string[] {
  let room = MOST_QUERY_CHARACTERS;
  return keywordsOf(query).filter((word) => {
    room -= word.length + 1;
    return room >= 0;
  });
}

async function* search(ctx: Context, service: Service, words: string[], options: FetchOptions): AsyncIterable<Item> {
  const { name, pageSize, mostResults } = service;
  const wanted = Math.min(options.limit, mostResults);
  ctx.report({ label: `Searching ${name}${wanted < options.limit ? `, for at most ${wanted} results` : ""}` });
  let cursor: string | undefined;
  for (let done = 0; done < wanted; ) {
    const size = Math.min(pageSize, wanted - done);
    const {
      entries,
      total = wanted,
      next,
    } = await fetchPage(ctx, service, { words, size, cursor }, options.timeoutSeconds ?? 60);
    for (const entry of entries.slice(0, size)) {
      const place = `${name}, result ${++done}`;
      yield entry ? itemOf(place, entry) : { place, problem: "The record is not in the documented form." };
    }
    if (next === undefined || next === cursor || entries.length === 0 || done >= total) return;
    cursor = next;
  }
}
