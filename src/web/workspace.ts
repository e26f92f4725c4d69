import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
} from "node:fs";
import { join } from "node:path";
import { codeOf } from "../platform/system-errors.ts";
import type { Readable } from "../stages/review/records.ts";
import { RECORD_FILE, readRecord, workspaceOf } from "../store/studies.ts";
import type { Visit } from "./lab.ts";
import { notFound, Refusal } from "./refusal.ts";

const ABSENT = ["ENOENT", "ENOTDIR", "ENAMETOOLONG"];
/** Without NONBLOCK, opening a named pipe would hang the server. */
const FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** A study as pages may read it: plain files inside its workspace, and nothing that a link leads to. */
export interface OpenStudy extends Readable {
  /** `use` gets a descriptor, which is closed afterwards. Undefined when there is no such file. */
  withFile<T>(file: string, use: (descriptor: number, stats: Stats) => T): T | undefined;
}

/** By its whole id. */
export function openStudy(home: string, id: string | undefined): OpenStudy {
  const missing = notFound(
    "There is no such study in this home.",
    "It may have been removed. See the list of studies.",
  );
  if (!id || !isPlain(id) || id.includes("/") || id.endsWith(".part")) throw missing;
  const path = workspaceOf(home, id);
  const withFile: OpenStudy["withFile"] = (file, use) => {
    const descriptor = openInside(path, file);
    if (descriptor === undefined) return undefined;
    try {
      return use(descriptor, fstatSync(descriptor));
    } finally {
      closeSync(descriptor);
    }
  };
  if (!withFile(RECORD_FILE, () => true)) throw missing;
  const read = (file: string) => withFile(file, (descriptor) => readFileSync(descriptor, "utf8"));
  return { record: readRecord(home, id), path, read, withFile };
}

/** The caller closes it. The path is checked after opening, so a link that is swapped in meanwhile is caught too. */
export function openInside(workspace: string, file: string): number | undefined {
  if (!isPlain(file)) return undefined;
  let descriptor: number;
  try {
    descriptor = openSync(join(workspace, file), FLAGS);
  } catch (error) {
    if (ABSENT.includes(codeOf(error) ?? "")) return undefined;
    throw ["ELOOP", "ENXIO"].includes(codeOf(error) ?? "") ? notServed(file) : error;
  }
  // A file that was replaced since it was opened keeps its name there, with this after it.
  const opened = readlinkSync(`/proc/self/fd/${descriptor}`).replace(/ \(deleted\)$/, "");
  const stats = fstatSync(descriptor);
  const inside = opened === join(realpathSync(workspace), file);
  if (inside && stats.isFile()) return descriptor;
  closeSync(descriptor);
  if (inside && stats.isDirectory()) return undefined;
  throw notServed(file);
}

export function isPlain(file: string): boolean {
  return !file.includes("\0") && file.split("/").every((part) => !["", ".", "..", ".git"].includes(part));
}

function notServed(file: string): Refusal {
  return new Refusal(
    403,
    `${file} is not a plain file of this study, so it is not shown.`,
    "Look at it on the machine itself.",
  );
}

/** The study that a route's `:id` names. */
export function studyIn(c: Visit): OpenStudy {
  return openStudy(c.var.lab.settings.home, c.req.param("id"));
}
