import { existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { embedderDownloadBytes } from "../../inference/embedder.ts";
import { serially } from "../../inference/worker.ts";
import { type Library, openLibrary } from "../../library/library.ts";
import { isRunning } from "../../library/search/embedding.ts";
import { type Hit, openSearch } from "../../library/search/search.ts";
import { vectorFolder } from "../../library/search/vector-store.ts";
import type { Settings } from "../../platform/settings.ts";
import type { Lab } from "../lab.ts";
import { perLab } from "./later.ts";
import { changedAt } from "./stamps.ts";

const IDLE_MS = 5 * 60_000;

/** Something that is slow to open. It is used in turns, and closed when it is idle, out of date or the server stops. */
export class Warm<T extends { close(): void | Promise<void> }> {
  private readonly inTurn = serially();
  private held: { stamp: string; value: T } | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly signal: AbortSignal,
    private readonly open: () => T,
    private readonly idleMs = IDLE_MS,
  ) {
    signal.addEventListener("abort", () => this.release());
  }

  use<R>(stamp: string, work: (value: T) => R | Promise<R>): Promise<R> {
    return this.inTurn(async () => {
      this.signal.throwIfAborted();
      clearTimeout(this.timer);
      if (this.held?.stamp !== stamp) await this.close();
      this.held ??= { stamp, value: this.open() };
      try {
        return await work(this.held.value);
      } finally {
        this.timer = setTimeout(() => this.release(), this.idleMs).unref();
      }
    });
  }

  private release(): void {
    void this.inTurn(() => this.close());
  }

  private async close(): Promise<void> {
    const value = this.held?.value;
    this.held = undefined;
    await value?.close();
  }
}

const pathOf = ({ home }: Settings): string => join(home, "library.db");

/** A home with no library yet is shown the starter works, from a file that lasts only while it is open. */
function openToRead(settings: Settings): Library {
  if (existsSync(pathOf(settings))) return openLibrary(settings);
  const home = mkdtempSync(join(tmpdir(), "research-starter-"));
  try {
    return openLibrary({ ...settings, home });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

const readerOf = perLab((lab) => new Warm(lab.signal, () => openToRead(lab.settings)));

const searcherOf = perLab(
  (lab) =>
    new Warm(lab.signal, () => {
      const library = openToRead(lab.settings);
      const notices: string[] = [];
      const settings = { ...lab.settings, offline: true };
      const search = openSearch({ settings, signal: lab.signal, report: ({ label }) => notices.push(label) }, library);
      return { search, notices, close: () => search.close().finally(() => library.close()) };
    }),
);

function fileOf(settings: Settings): string {
  return String(statSync(pathOf(settings), { throwIfNoEntry: false })?.ino);
}

export function readLibrary<T>(lab: Lab, read: (library: Library) => T): Promise<T> {
  return readerOf(lab).use(fileOf(lab.settings), read);
}

/** `notice` says why some or all works were searched by keyword only. */
export async function searchLibrary(
  lab: Lab,
  query: string,
  limit: number,
): Promise<{ hits: Hit[]; notice: string | null }> {
  const { settings } = lab;
  // A search gives each notice once, so it is opened again whenever one may have ceased to be true.
  const stamp = JSON.stringify([
    fileOf(settings),
    await readLibrary(lab, ({ db }) => db.query("SELECT max(id) FROM works").values()),
    embedderDownloadBytes(settings) > 0,
    isRunning(settings) || changedAt(vectorFolder(settings)),
  ]);
  return searcherOf(lab).use(stamp, async ({ search, notices }) => ({
    hits: await search.find(query, limit),
    notice: notices.at(-1) ?? null,
  }));
}
