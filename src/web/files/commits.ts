import type { Visit } from "../lab.ts";
import { type Paging, paged } from "../pages.tsx";
import { Recent } from "../recent.ts";
import { notFound } from "../refusal.ts";
import type { OpenStudy } from "../workspace.ts";
import { type DiffLine, hunksOf } from "./diff.ts";
import { linesOf, looksLikeText } from "./excerpt.ts";
import { type Changed, type Commit, Repository } from "./repository.ts";

const COMMITS = 50;
const FILES = 25;
/** For each file among others, and for one that is asked for alone. */
const AMONG = { bytes: 100_000, lines: 80 };
const ALONE = { bytes: 1_000_000, lines: 3000 };
const LINE_LENGTH = 1000;

export interface CommitList {
  commits: Omit<Commit, "tree">[];
  paging: Paging;
}

export interface FileChange {
  path: string;
  change: "added" | "removed" | "changed";
  /** Long lines are cut, and `more` counts the lines that were left out. */
  diff: { added: number; removed: number; hunks: DiffLine[][]; more: number } | "binary" | "large";
}

export interface CommitView {
  commit: Omit<Commit, "tree">;
  child: string | null;
  /** The one file that was asked for. */
  only: string | null;
  files: FileChange[];
  paging: Paging;
}

const changeLists = new Recent<Changed[]>(8);
const diffs = new Recent<FileChange["diff"]>(4 * FILES);

export async function commitList(c: Visit, study: OpenStudy): Promise<CommitList> {
  const { items, paging } = paged(c, (await Repository.of(study.path)?.history()) ?? [], COMMITS);
  return { commits: items.map(({ tree: _, ...commit }) => commit), paging };
}

export async function commitView(c: Visit, study: OpenStudy): Promise<CommitView> {
  const repository = Repository.of(study.path);
  const history = (await repository?.history()) ?? [];
  const asked = c.req.param("commit") ?? "";
  const at = asked.length < 7 ? -1 : history.findIndex(({ id }) => id.startsWith(asked));
  if (!repository || !history[at]) throw notFound("This study has no such commit.");
  const { tree, ...commit } = history[at];
  const changed =
    changeLists.get(commit.id) ?? changeLists.set(commit.id, await repository.changes(history[at + 1]?.tree, tree));
  const only = c.req.query("file") ?? null;
  const { items, paging } = paged(c, only === null ? changed : changed.filter(({ path }) => path === only), FILES);
  if (only !== null && items.length === 0) throw notFound("This commit did not change that file.");
  const files: FileChange[] = [];
  for (const file of items) {
    const key = `${file.before} ${file.after}`;
    const diff =
      only === null
        ? (diffs.get(key) ?? diffs.set(key, await diffOf(repository, file, AMONG)))
        : await diffOf(repository, file, ALONE);
    files.push({ path: file.path, change: !file.before ? "added" : file.after ? "changed" : "removed", diff });
  }
  return { commit, child: history[at - 1]?.id ?? null, only, files, paging };
}

async function diffOf(repository: Repository, file: Changed, most: typeof AMONG): Promise<FileChange["diff"]> {
  const read = (oid?: string) => (oid ? repository.blob(oid, most.bytes) : Buffer.alloc(0));
  const after = await read(file.after);
  const before = after && (await read(file.before));
  if (!before || !after) return "large";
  if (!looksLikeText(before) || !looksLikeText(after)) return "binary";
  const all = hunksOf(linesOf(before.toString()), linesOf(after.toString()));
  let room = most.lines;
  const hunks = all.flatMap((hunk) => {
    const shown = hunk.slice(0, room).map(shortened);
    room -= shown.length;
    return shown.length > 0 ? [shown] : [];
  });
  const lines = all.flat();
  return {
    added: lines.filter((line) => line.before === null).length,
    removed: lines.filter((line) => line.after === null).length,
    hunks,
    more: Math.max(0, lines.length - most.lines),
  };
}

function shortened(line: DiffLine): DiffLine {
  return line.text.length > LINE_LENGTH
    ? { ...line, text: `${line.text.slice(0, LINE_LENGTH).toWellFormed()}…` }
    : line;
}
