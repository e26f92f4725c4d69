import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { eq } from "drizzle-orm";
import { BadInput, Failure } from "../platform/errors.ts";
import type { Settings } from "../platform/settings.ts";
import { hasCode } from "../platform/system-errors.ts";
import { COURSE_FILE, readCourse } from "./course.ts";
import { database } from "./database.ts";
import { studies } from "./schema.ts";
import { readStored } from "./stored.ts";
import { StudyRecord } from "./study-record.ts";

export const RECORD_FILE = "study.json";

type Row = typeof studies.$inferSelect;

export function workspaceOf(home: string, id: string): string {
  return join(home, "studies", id);
}

export function readRecord(home: string, id: string): StudyRecord {
  const path = join(workspaceOf(home, id), RECORD_FILE);
  const record = readStored(path, StudyRecord);
  if (!record) throw new Failure(`${path} is missing.`, "Run `research list` to see the studies that are here.");
  if (record.id === id) return withDataIn(home, record);
  throw new Failure(`${path} belongs to the study ${record.id}.`, "Give the folder that name, or move it elsewhere.");
}

/** A home may have been moved or restored elsewhere since its tables' paths were recorded. */
function withDataIn(home: string, record: StudyRecord): StudyRecord {
  const datasets = record.request.datasets.map((dataset) => {
    const path = join(home, "datasets", basename(dataset.path));
    return existsSync(path) ? { ...dataset, path } : dataset;
  });
  return { ...record, request: { ...record.request, datasets } };
}

/** By the whole id, or any start or end of it that only one study has. With none, the latest study. */
export function findStudy(settings: Settings, idOrPrefix?: string): { id: string; path: string } {
  const id = idOrPrefix === undefined ? latestId(settings.home) : matchingId(settings.home, idOrPrefix);
  return { id, path: workspaceOf(settings.home, id) };
}

/** Newest first. The index follows the workspaces, so it is rebuilt by reading it. */
export function listStudies(home: string): { records: StudyRecord[]; unreadable: Failure[] } {
  const db = database(home);
  const indexed = db.select().from(studies).all();
  const unseen = new Map(indexed.map((row) => [row.id, row]));
  const rows: Row[] = [];
  const unreadable: Failure[] = [];
  for (const id of studyIds(home)) {
    const modified = statSync(join(workspaceOf(home, id), RECORD_FILE)).ctimeMs;
    const known = unseen.get(id);
    try {
      rows.push(known?.modified === modified ? known : index(home, readRecord(home, id), modified));
      unseen.delete(id);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      unreadable.push(error);
    }
  }
  for (const id of unseen.keys()) ifWritable(() => db.delete(studies).where(eq(studies.id, id)).run());
  rows.sort((a, b) => b.created.localeCompare(a.created));
  return { records: rows.map(({ record }) => record), unreadable };
}

/** How many studies other than `id` have unsealed any of these rows. */
export function countUnsealers(home: string, id: string, sealedHashes: string[]): number {
  return studyIds(home)
    .filter((other) => other !== id)
    .map((other) => workspaceOf(home, other))
    .filter((workspace) => existsSync(join(workspace, COURSE_FILE)))
    .filter((workspace) => readCourse(workspace).unsealed.some((hash) => sealedHashes.includes(hash))).length;
}

function index(home: string, record: StudyRecord, modified: number): Row {
  const row = { id: record.id, created: record.created, modified, record };
  ifWritable(() =>
    database(home).insert(studies).values(row).onConflictDoUpdate({ target: studies.id, set: row }).run(),
  );
  return row;
}

/** The index only saves time, so a full or read-only disk must not hide the studies. */
function ifWritable(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!hasCode(error, /^SQLITE_(FULL|READONLY|CANTOPEN|IOERR)/)) throw error;
  }
}

function studyIds(home: string): string[] {
  const folder = join(home, "studies");
  if (!existsSync(folder)) return [];
  return readdirSync(folder).filter((name) => !name.endsWith(".part") && existsSync(join(folder, name, RECORD_FILE)));
}

function latestId(home: string): string {
  const [latest] = listStudies(home).records;
  if (!latest) throw new BadInput(`There are no studies in ${home}.`, 'Begin one with `research start --topic "…"`.');
  return latest.id;
}

function matchingId(home: string, typed: string): string {
  const ids = studyIds(home);
  if (ids.includes(typed)) return typed;
  const [match, ...others] = ids.filter((id) => typed !== "" && (id.startsWith(typed) || id.endsWith(typed)));
  if (!match) throw new BadInput(`No study in ${home} matches "${typed}".`, "Run `research list` to see their ids.");
  if (others.length === 0) return match;
  throw new BadInput(`"${typed}" matches several studies: ${[match, ...others].join(", ")}.`, "Type more of the id.");
}
