import type { Database } from "bun:sqlite";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { requireWritable } from "../platform/disk.ts";
import type { Settings } from "../platform/settings.ts";
import { openDatabase, writing } from "./database.ts";
import { readStarter } from "./starter.ts";
import type { Work } from "./work.ts";

export interface Count {
  works: number;
  /** With an abstract, a summary or full text. */
  described: number;
  fullText: number;
}

/** Each call is one statement, so no lock is held between calls, and another process may be adding works. */
export interface Library {
  db: Database;
  /** By its key or an alias. The work comes back under its own key, which may not be the one asked for. */
  get(key: string): Work | undefined;
  byId(id: number): Work | undefined;
  bodyOf(key: string): string | undefined;
  /** In the order of their ids. A work whose text changes gets a new id, and no id is used twice. */
  after(id: number, limit: number): { id: number; work: Work }[];
  count(): Count;
  /** A cache of what models wrote about works, which studies share. */
  recallSummary(id: string): string | undefined;
  keepSummary(id: string, json: string): void;
  close(): void;
}

const idOfKey = "(SELECT id FROM works WHERE key = ?1 UNION ALL SELECT work FROM aliases WHERE key = ?1)";

const counts = `SELECT count(*) AS works, count(*) FILTER (WHERE depth > 0) AS described,
  count(*) FILTER (WHERE depth = 2) AS fullText FROM works`;

export function openLibrary(settings: Settings): Library {
  const path = join(settings.home, "library.db");
  if (!existsSync(path)) requireWritable(settings.home);
  const db = openDatabase(path, readStarter());
  const text = (sql: string, by: string | number) => db.query<{ text: string }, [typeof by]>(sql).get(by)?.text;
  const parsed = (record?: string): Work | undefined => (record === undefined ? undefined : JSON.parse(record));
  return {
    db,
    get: (key) => parsed(text(`SELECT record AS text FROM works WHERE id = ${idOfKey}`, key)),
    byId: (id) => parsed(text("SELECT record AS text FROM works WHERE id = ?", id)),
    bodyOf: (key) => text(`SELECT body AS text FROM words WHERE rowid = ${idOfKey}`, key) || undefined,
    after(id, limit) {
      const sql = "SELECT id, record FROM works WHERE id > ? ORDER BY id LIMIT ?";
      const rows = db.query<{ id: number; record: string }, [number, number]>(sql).all(id, limit);
      return rows.map((row) => ({ id: row.id, work: JSON.parse(row.record) }));
    },
    count: () => db.query<Count, []>(counts).get() ?? { works: 0, described: 0, fullText: 0 },
    recallSummary: (id) => text("SELECT json AS text FROM summaries WHERE id = ?", id),
    keepSummary(id, json) {
      writing(db, () => db.run("INSERT OR REPLACE INTO summaries VALUES (?, ?)", [id, json]));
    },
    close: () => db.close(),
  };
}
