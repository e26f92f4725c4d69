import { embedderDownloadBytes, openEmbedder, type TextEmbedder } from "../../inference/embedder.ts";
import type { Context } from "../../platform/context.ts";
import { Failure } from "../../platform/errors.ts";
import type { Settings } from "../../platform/settings.ts";
import type { Library } from "../library.ts";
import { keywordsOf } from "../query.ts";
import type { Work } from "../work.ts";
import { isRunning, lastFailure } from "./embedding.ts";
import { namedBy } from "./exact.ts";
import { scoreOfPlace } from "./fuse.ts";
import { rankByBoth } from "./hybrid.ts";
import { rankByKeywords } from "./keywords.ts";
import { dot } from "./quantise.ts";
import { VectorIndex } from "./vector-index.ts";
import { isDamage, VectorStore, vectorFolder } from "./vector-store.ts";

/** How far down each ranking is read, unless more results are wanted. */
const DEPTH = 100;

export interface Hit {
  work: Work;
  /** 1 for the first hit, and falling with the rank. It says nothing of how good a match is: `similarity` does. */
  score: number;
}

export interface Search {
  /** The best match first. Any text is a safe query. It never uses the network. Reranking is on unless turned off. */
  find(query: string, limit: number, options?: { rerank?: boolean }): Promise<Hit[]>;
  /** Each text's cosine with the query. It downloads the embedder if it must, and throws a `Failure` if it cannot. */
  similarity(query: string, texts: string[]): Promise<number[]>;
  /** Leaves the library open. */
  close(): Promise<void>;
}

export function openSearch(ctx: Context, library: Library): Search {
  return new HybridSearch(ctx, library);
}

const warmed = new WeakMap<Settings, Promise<TextEmbedder>>();

/** Loads the embedder for the searches under these settings, which meet any failure again. It downloads nothing. */
export function warmSearch(ctx: Context): AsyncDisposable | undefined {
  if (embedderDownloadBytes(ctx.settings) > 0) return undefined;
  const opening = openEmbedder(ctx);
  warmed.set(ctx.settings, opening);
  opening.then((embedder) => embedder.embedUncached([])).catch(() => {});
  return {
    [Symbol.asyncDispose]() {
      warmed.delete(ctx.settings);
      return closeIfOpened(opening);
    },
  };
}

/** Whoever opened it has had the error. */
async function closeIfOpened(opening: Promise<TextEmbedder> | undefined): Promise<void> {
  const embedder = await opening?.catch(() => undefined);
  await embedder?.close();
}

class HybridSearch implements Search {
  private readonly index = new VectorIndex();
  private readonly said = new Set<string>();
  private opening: Promise<TextEmbedder> | undefined;

  constructor(
    private readonly ctx: Context,
    private readonly library: Library,
  ) {}

  async find(query: string, limit: number, { rerank = true } = {}): Promise<Hit[]> {
    const ids = keywordsOf(query).length > 0 ? await this.rank(query, Math.max(DEPTH, limit), rerank) : [];
    const works = new Map(namedBy(this.library, query).map((work) => [work.key, work]));
    for (const id of ids) {
      if (works.size >= limit) break;
      const work = this.library.byId(id);
      if (work) works.set(work.key, work);
    }
    return [...works.values()].slice(0, limit).map((work, index) => ({ work, score: scoreOfPlace(index) }));
  }

  async similarity(query: string, texts: string[]): Promise<number[]> {
    if (texts.length === 0) return [];
    const [target, ...vectors] = await (await this.embedder()).embed([query, ...texts]);
    return vectors.map((vector) => dot(target as Float32Array, vector));
  }

  close(): Promise<void> {
    return closeIfOpened(this.opening);
  }

  private async rank(query: string, depth: number, rerank: boolean): Promise<number[]> {
    const { ctx, library, index } = this;
    const keywords = rankByKeywords(library, query, depth);
    try {
      using store = VectorStore.open(ctx.settings, library);
      if (store) index.follow(library, store);
      if (embedderDownloadBytes(ctx.settings) > 0) {
        this.sayKeywordsOnly("the embedding model is not downloaded. `research models pull` gets it.");
      } else if (!store || index.embedded === 0) {
        this.sayKeywordsOnly(`the library is not embedded yet. ${this.outlook()}`);
      } else {
        const [vector] = await (await this.embedder()).embedUncached([query]);
        if (index.embedded < index.total) this.sayPartlyEmbedded();
        return rankByBoth(keywords, { index, store, query: vector as Float32Array }, depth, rerank);
      }
    } catch (error) {
      ctx.signal.throwIfAborted();
      if (isDamage(error)) this.sayKeywordsOnly(`its vectors are damaged. Remove ${vectorFolder(ctx.settings)}.`);
      else if (error instanceof Failure) this.sayKeywordsOnly(`${error.message} ${error.remedy}`);
      else throw error;
    }
    return keywords.ids;
  }

  private embedder(): Promise<TextEmbedder> {
    this.opening ??= warmed.get(this.ctx.settings) ?? openEmbedder(this.ctx);
    return this.opening;
  }

  private outlook(): string {
    if (isRunning(this.ctx.settings)) return "Embedding is under way.";
    return lastFailure(this.ctx.settings) ?? "`research library embed` does that.";
  }

  private sayKeywordsOnly(reason: string): void {
    this.sayOnce("none", `Searching by keyword only: ${reason}`);
  }

  private sayPartlyEmbedded(): void {
    const [left, total] = [this.index.total - this.index.embedded, this.index.total].map((n) => n.toLocaleString("en"));
    this.sayOnce(
      "some",
      `Searching ${left} of ${total} works by keyword only, until they are embedded. ${this.outlook()}`,
    );
  }

  private sayOnce(kind: string, label: string): void {
    if (!this.said.has(kind)) this.ctx.report({ label });
    this.said.add(kind);
  }
}
