import { BadInput, Failure, messageOf } from "./errors.ts";
import { underLock } from "./policy.ts";

export const MORE_SPACE =
  "Free some space, or point RESEARCH_HOME or RESEARCH_CACHE at a larger disk. Then run the command again; `research resume` continues a study.";
const WRITABLE = "Point RESEARCH_HOME and RESEARCH_CACHE at folders that you can write to.";
const PERMISSIONS =
  "Check the owner and permissions of that path. RESEARCH_HOME and RESEARCH_CACHE must be yours to write.";
export const NEW_LIBRARY =
  "Restore library.db from a backup. Or move it away, run `research library sync`, and add your own works again. No study is affected.";
const WHICH_DATABASE = `Run the command again, which rebuilds research.db. If it fails again, the library is damaged. ${NEW_LIBRARY}`;

/** Codes of the kernel and of SQLite, whose extended codes (`SQLITE_IOERR_WRITE`) start with the plain ones. */
const known: [code: RegExp, cause: string, remedy: string, kind?: typeof BadInput][] = [
  [/^(ENOSPC|SQLITE_FULL|SQLITE_IOERR_SHMSIZE)$/, "The disk is full", MORE_SPACE],
  [/^EDQUOT$/, "Your disk quota is used up", MORE_SPACE],
  [/^(EACCES|EPERM|SQLITE_PERM)$/, "Permission was denied", PERMISSIONS, BadInput],
  [/^(EROFS|SQLITE_READONLY)/, "The folder is read-only", WRITABLE, BadInput],
  [/^SQLITE_CANTOPEN/, "The database in the home cannot be opened", WRITABLE, BadInput],
  [/^SQLITE_(CORRUPT|NOTADB)/, "A database in the home is damaged", WHICH_DATABASE],
  [/^SQLITE_(BUSY|LOCKED)/, "Another process is holding the database", "Run the command again in a moment."],
  [
    /^(EIO|SQLITE_IOERR)/,
    "The disk reported an error",
    "Check that it is healthy and not full, and keep RESEARCH_HOME on a local disk.",
  ],
  [
    /^(ENOENT|ENOTDIR|EISDIR|ELOOP|ENAMETOOLONG)$/,
    "A path cannot be used",
    "Check that it exists and is the right kind of file.",
  ],
  [
    /^(ESTALE|ENOLCK)$/,
    "The network file system failed",
    "Check its server and its mount. Then run the command again; `research resume` continues a study.",
  ],
  [/^(EMFILE|ENFILE)$/, "Too many files are open", "Raise the limit with `ulimit -n`, or lower --cores."],
  [
    /^(ENOMEM|SQLITE_NOMEM)$/,
    "The machine is out of memory",
    "Close other programs, lower --cores or choose a smaller --model.",
  ],
  [/^EPIPE$/, "A process closed its end of a pipe", "Run the command again; `research resume` continues a study."],
];

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Whether it, or an error that it wraps, has such a code. */
export function hasCode(error: unknown, code: RegExp): boolean {
  return causesOf(error).some((inner) => code.test(codeOf(inner) ?? ""));
}

/** isomorphic-git gathers the errors of several files in `errors`. */
function causesOf(error: unknown): Error[] {
  if (!(error instanceof Error)) return [];
  const gathered = "errors" in error && Array.isArray(error.errors) ? error.errors : [];
  return [error, ...[error.cause, ...gathered].flatMap(causesOf)];
}

/** Any thrown value as a cause and a remedy. Libraries wrap the errors of the system, so causes are searched too. */
export function explain(error: unknown): Failure {
  for (const inner of causesOf(error)) {
    if (inner instanceof Failure) return underLock(inner);
    const code = codeOf(inner) ?? "";
    const match = known.find(([pattern]) => pattern.test(code));
    if (!match) continue;
    const [, cause, remedy, Kind = Failure] = match;
    return new Kind(`${cause} (${inner.message}).`, remedy, { cause: error });
  }
  const remedy =
    "This is a fault in the program. Run it again with RESEARCH_DEBUG=1 to see the trace, and report that.";
  return new Failure(`Unexpected error: ${messageOf(error)}`, remedy, { cause: error });
}
