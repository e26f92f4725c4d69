import { Database, SQLiteError } from "bun:sqlite";
import { Failure } from "../platform/errors.ts";
import { NEW_LIBRARY } from "../platform/system-errors.ts";
import { setAsideStaleLog } from "../store/stale-log.ts";
import { refreshStarter, starterIsCurrent } from "./refresh.ts";
import type { Starter } from "./starter.ts";

const FORMAT = 2;
const WAIT_FOR_LOCK_MS = 120_000;

/**
 * `works.record` is the work as shown. `named` says that the lab chose its key, and `depth` is 0 for a bare reference,
 * 1 with an abstract or summary, and 2 with full text, which is kept in `words`.
 * `starters` keeps a starter's record apart from the lab's `own` copy of that work, so that either can go alone.
 * `marks` holds hashes of whatever a duplicate could be recognised by.
 */
const schema = `
  CREATE TABLE works (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE,
    named INTEGER NOT NULL, depth INTEGER NOT NULL, record TEXT NOT NULL);
  CREATE INDEX works_by_depth ON works (depth);
  CREATE VIRTUAL TABLE words USING fts5(title, authors, abstract, body, tokenize = 'porter unicode61 remove_diacritics 2');
  CREATE TABLE aliases (key TEXT PRIMARY KEY, work INTEGER NOT NULL) WITHOUT ROWID;
  CREATE INDEX aliases_by_work ON aliases (work);
  CREATE TABLE marks (mark INTEGER NOT NULL, work INTEGER NOT NULL, PRIMARY KEY (mark, work)) WITHOUT ROWID;
  CREATE INDEX marks_by_work ON marks (work);
  CREATE TABLE starters (key TEXT PRIMARY KEY, work INTEGER NOT NULL UNIQUE, record TEXT NOT NULL, own TEXT);
  CREATE TABLE displaced (key TEXT PRIMARY KEY, work INTEGER NOT NULL);
  CREATE TABLE summaries (id TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
  INSERT INTO meta VALUES ('identity', lower(hex(randomblob(16))));
  PRAGMA user_version = ${FORMAT};`;

/** Format 1 held nothing but starter references, which are read again. */
const leaveFormat1 = "DROP TABLE works; DROP TABLE words; DROP TABLE origins;";

/** Creates the database or brings it up to date. It avoids WAL mode, which fails on NFS. */
export function openDatabase(path: string, starter: Starter): Database {
  let db: Database | undefined;
  try {
    setAsideStaleLog(path);
    db = new Database(path, { create: true, strict: true });
    db.run(`PRAGMA busy_timeout = ${WAIT_FOR_LOCK_MS}`);
    if (formatOf(db) < FORMAT || !starterIsCurrent(db, starter)) db.transaction(update).immediate(db, starter);
    return db;
  } catch (cause) {
    db?.close();
    throw explained(cause, `Cannot open the library ${path}`);
  }
}

/** One transaction, which waits for other writers before it reads anything. */
export function writing<T>(db: Database, change: () => T): T {
  try {
    return db.transaction(change).immediate();
  } catch (cause) {
    throw explained(cause, `Cannot write to the library ${db.filename}`);
  }
}

function explained(cause: unknown, what: string): unknown {
  if (!(cause instanceof SQLiteError)) return cause;
  return new Failure(`${what}: ${cause.message}.`, remedyFor(cause.code ?? ""), { cause });
}

function remedyFor(code: string): string {
  if (/CORRUPT|NOTADB/.test(code)) return NEW_LIBRARY;
  if (/BUSY|LOCKED/.test(code)) return "Another program is holding it. Try again when that has finished.";
  return "Check its permissions and the free disk space.";
}

function formatOf(db: Database): number {
  const found = db.query<{ user_version: number }, []>("PRAGMA user_version").get()?.user_version ?? 0;
  if (found <= FORMAT) return found;
  throw new Failure(
    `The library ${db.filename} has format ${found}, and this version reads format ${FORMAT}.`,
    "Use the newer version of research that wrote it, or another RESEARCH_HOME.",
  );
}

/** Looks again at each step, because another process may have done it while this one waited for the write lock. */
function update(db: Database, starter: Starter): void {
  const found = formatOf(db);
  if (found === 1) db.run(leaveFormat1);
  if (found < FORMAT) db.run(schema);
  if (!starterIsCurrent(db, starter)) refreshStarter(db, starter);
}
