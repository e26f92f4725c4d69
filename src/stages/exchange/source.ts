import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { z } from "zod";
import { Name } from "../../evidence/part.ts";
import type { Context } from "../../platform/context.ts";
import { BadInput, Failure } from "../../platform/errors.ts";
import { MANIFEST_FILE, Manifest } from "../../store/manifest.ts";
import { findStudy, RECORD_FILE, readRecord, workspaceOf } from "../../store/studies.ts";
import { StudyRecord } from "../../store/study-record.ts";
import { verifyStudy } from "../review/verify.ts";
import { Damaged, isZip, pathProblem } from "./archive.ts";
import { isCrateFolder, openCrate, SHELVES } from "./crate.ts";
import { parseVersioned } from "./versioned.ts";

/** Where a study lies: in this home, in a folder or in a crate. */
export interface Place extends Disposable {
  /** What the user called it. */
  name: string;
  path: string;
  /** The root of the crate that it came in. */
  crate?: string;
  /** All that `verify` has against it. */
  problems: string[];
}

/** A finished study that verifies. */
export interface Source extends Place {
  record: StudyRecord;
  /** Whether this home made it. If not, its code is not trusted and its settings and paths are not used. */
  own: boolean;
  /** The manifest: only these files count as the study's. */
  files: Record<string, string>;
  read(path: string): string | undefined;
}

export async function locate({ settings, signal }: Context, name: string): Promise<Place> {
  const found = statSync(name, { throwIfNoEntry: false });
  const inFolder = async (path: string) => ({ name, path, problems: await verifyStudy(path), [Symbol.dispose]() {} });
  if (found?.isDirectory() && [RECORD_FILE, MANIFEST_FILE].some((file) => existsSync(join(name, file))))
    return inFolder(resolve(name));
  if (isCrateFolder(name) || (await isZip(name))) return inCrate(name, signal);
  if (!/[./]/.test(name)) return inFolder(findStudy(settings, name).path);
  throw new BadInput(
    `${name} is not a study's folder, nor a crate.`,
    "Give the folder that holds study.json, what `research export` wrote, or an id from `research list`.",
  );
}

export async function inCrate(name: string, signal: AbortSignal): Promise<Place> {
  using stack = new DisposableStack();
  const crate = stack.use(await openCrate(resolve(name), signal));
  const path = join(crate.root, SHELVES.study);
  const own = (await verifyStudy(path)).map((problem) => `${SHELVES.study}/${problem}`);
  const told = new Set(crate.problems.map(fileOf));
  const problems = [...crate.problems, ...own.filter((problem) => !told.has(fileOf(problem)))];
  const kept = stack.move();
  return { name, path, crate: crate.root, problems, [Symbol.dispose]: () => kept.dispose() };
}

const fileOf = (problem: string): string | undefined => problem.split(":")[0];

export function sourceAt(home: string, place: Place): Source {
  const { name, path, problems } = place;
  const parsed = <T>(file: string, schema: z.ZodType<T>): T => {
    const damaged = (problem: string) => new Damaged(name, `${file} ${problem}`);
    if (!existsSync(join(path, file))) throw damaged("is missing");
    return parseVersioned(readFileSync(join(path, file), "utf8"), schema, name, damaged);
  };
  const record = parsed(RECORD_FILE, StudyRecord.extend({ id: Name.max(100) }));
  if (record.state !== "finished")
    throw new BadInput(`${record.id} is not finished.`, `See \`research show ${record.id}\` where it was made.`);
  if (problems[0])
    throw new Failure(`${name} does not verify: ${problems[0]}`, `\`research verify ${name}\` lists every problem.`);
  const { files } = parsed(MANIFEST_FILE, Manifest);
  const problem = Object.keys(files).map(pathProblem).find(Boolean);
  if (problem) throw new Damaged(name, problem);
  const atHome = workspaceOf(home, basename(path));
  const own = !record.imported && existsSync(atHome) && realpathSync(atHome) === realpathSync(path);
  const read = (file: string) => (Object.hasOwn(files, file) ? readFileSync(join(path, file), "utf8") : undefined);
  return { ...place, record, own, files, read };
}

/** Also true when it is met again in a crate. */
export function madeHere(home: string, { id, created }: StudyRecord): boolean {
  if (!existsSync(join(workspaceOf(home, id), RECORD_FILE))) return false;
  const here = readRecord(home, id);
  return !here.imported && here.created === created;
}
