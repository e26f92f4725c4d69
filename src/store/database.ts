import { Database } from "bun:sqlite";
import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { type BunSQLiteDatabase, drizzle } from "drizzle-orm/bun-sqlite";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { assetPath } from "../platform/assets.ts";
import { isReadOnly, requireWritable } from "../platform/disk.ts";
import { Failure } from "../platform/errors.ts";
import { tryLock } from "../platform/lock.ts";
import { hasCode } from "../platform/system-errors.ts";
import { notify } from "./notices.ts";
import { setAsideStaleLog } from "./stale-log.ts";

const BUSY_MS = 30_000;
const IN_MEMORY = ":memory:";
/** SQLite checks the shape of its pages, and not the values in them. */
const GARBLED = `SELECT 1 FROM studies WHERE NOT json_valid(record)
  UNION ALL SELECT 1 FROM queue WHERE NOT json_valid("order")
  UNION ALL SELECT 1 FROM events WHERE NOT json_valid(event) LIMIT 1`;

interface Connection {
  sqlite: Database;
  db: BunSQLiteDatabase;
  inode: number | undefined;
  readOnly: boolean;
}

const connections = new Map<string, Connection>();

/** This process's connection to a home's database. One that is damaged on opening, or deleted at any time, is made afresh. */
export function database(home: string): BunSQLiteDatabase {
  const path = join(home, "research.db");
  const known = connections.get(path);
  if (known && known.inode === inodeOf(path) && (!known.readOnly || isReadOnly(home))) return known.db;
  known?.sqlite.close();
  connections.delete(path);
  const readOnly = isReadOnly(home);
  if (!readOnly && !existsSync(path)) requireWritable(home);
  const sqlite = readOnly ? openToRead(path) : (openSound(path) ?? replace(path));
  const db = drizzle(sqlite);
  connections.set(path, { sqlite, db, inode: inodeOf(path), readOnly });
  return db;
}

/** For a query that is polled: building and preparing it costs many times what running it does. */
export function prepared<Query>(prepare: (db: BunSQLiteDatabase) => Query): (home: string) => Query {
  const queries = new WeakMap<BunSQLiteDatabase, Query>();
  return (home) => {
    const db = database(home);
    const query = queries.get(db) ?? prepare(db);
    queries.set(db, query);
    return query;
  };
}

function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}

/** Where it is missing, damaged or half written, an empty one stands in: the workspaces say all that matters. */
function openToRead(path: string): Database {
  try {
    const sqlite = openSound(path);
    if (sqlite) return sqlite;
  } catch (error) {
    if (!hasCode(error, /^(SQLITE_(READONLY|CANTOPEN|IOERR)|EROFS|EACCES)/)) throw error;
  }
  return migrate(new Database(IN_MEMORY), path);
}

/** Null when the file is damaged. */
function openSound(path: string): Database | null {
  setAsideStaleLog(path);
  const sqlite = new Database(path, { create: true });
  try {
    sqlite.run(`PRAGMA busy_timeout = ${BUSY_MS}`);
    // WAL needs shared memory, which NFS does not give.
    sqlite.run("PRAGMA journal_mode = DELETE");
    if (pragma(sqlite, "quick_check(1)") === "ok" && !migrate(sqlite, path).query(GARBLED).get()) return sqlite;
  } catch (error) {
    if (!hasCode(error, /^SQLITE_(CORRUPT|NOTADB)/)) {
      sqlite.close();
      throw error;
    }
  }
  sqlite.close();
  return null;
}

/** Of two commands that find it damaged, the second must not put away what the first has made. */
function replace(path: string): Database {
  for (;;) {
    const lock = tryLock(`${path}.lock`);
    try {
      if (lock) return openSound(path) ?? rebuild(path);
    } finally {
      lock?.release();
    }
    Bun.sleepSync(10);
  }
}

function rebuild(path: string): Database {
  for (const ending of ["-journal", "-wal", "-shm"]) rmSync(path + ending, { force: true });
  renameSync(path, `${path}.damaged`);
  notify(
    `${path} was damaged, and is made again from the studies. Only past events and the queue are lost: \`research resume\` takes up a study that was queued.`,
  );
  const sqlite = openSound(path);
  if (!sqlite) throw new Failure(`${path} is damaged as soon as it is made.`, "Check the disk that holds it.");
  return sqlite;
}

/** drizzle's own migrator reads the version outside its transaction, so two first commands would race. */
function migrate(sqlite: Database, path: string): Database {
  const migrations = readMigrationFiles({ migrationsFolder: assetPath("src/store/migrations") });
  if (pragma(sqlite, "user_version") === migrations.length) return sqlite;
  const upgrade = sqlite.transaction(() => {
    const applied = Number(pragma(sqlite, "user_version"));
    if (applied > migrations.length) {
      throw new Failure(
        `${path} was made by a newer version of research.`,
        "Upgrade research, or point RESEARCH_HOME at another folder.",
      );
    }
    for (const statement of migrations.slice(applied).flatMap((migration) => migration.sql)) sqlite.run(statement);
    sqlite.run(`PRAGMA user_version = ${migrations.length}`);
  });
  upgrade.immediate();
  return sqlite;
}

function pragma(sqlite: Database, name: string): unknown {
  return sqlite.query(`PRAGMA ${name}`).values()[0]?.[0];
}
