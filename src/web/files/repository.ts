import { closeSync, lstatSync, promises, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import git, { Errors, type PromiseFsClient, type TreeEntry } from "isomorphic-git";
import { Failure, messageOf } from "../../platform/errors.ts";
import { breathing } from "../breathing.ts";
import { Recent } from "../recent.ts";
import { openInside } from "../workspace.ts";
import { itemsOf } from "./folders.ts";
import { bytesToUnpack } from "./object-size.ts";

const STUDIES = 3;

export interface Commit {
  id: string;
  parent: string | null;
  tree: string;
  at: string;
  author: string;
  message: string;
}

/** A file's object before and after a commit. */
export interface Changed {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

const known = new Recent<{ cache: object; commits: Map<string, Commit> }>(STUDIES);

/** A study's history, read without git, and through no link. */
export class Repository {
  private readonly at: { fs: PromiseFsClient; gitdir: string; cache: object };
  private readonly commits: Map<string, Commit>;
  private readonly breathe = breathing();

  private constructor(gitdir: string) {
    const { cache, commits } = known.get(gitdir) ?? known.set(gitdir, { cache: {}, commits: new Map() });
    this.at = { fs: readOnly(gitdir), gitdir, cache };
    this.commits = commits;
  }

  static of(workspace: string): Repository | undefined {
    const gitdir = join(workspace, ".git");
    return lstatSync(gitdir, { throwIfNoEntry: false })?.isDirectory() ? new Repository(gitdir) : undefined;
  }

  /** Newest first, along first parents. */
  async history(): Promise<Commit[]> {
    const history = new Set<Commit>();
    const head = await git.resolveRef({ ...this.at, ref: "HEAD" }).catch((error: unknown) => {
      if (error instanceof Errors.NotFoundError) return null;
      throw error;
    });
    for (let id = head; id; ) {
      const commit: Commit = this.commits.get(id) ?? (await this.readCommit(id));
      id = history.has(commit) ? null : commit.parent;
      history.add(commit);
    }
    return [...history];
  }

  async tree(oid: string | undefined): Promise<TreeEntry[]> {
    return oid ? (await this.reading(() => git.readTree({ ...this.at, oid }))).tree : [];
  }

  /** Undefined if that would take unpacking more than `most` bytes. */
  blob(oid: string, most: number): Promise<Buffer | undefined> {
    return this.reading(async () =>
      bytesToUnpack(this.at.gitdir, oid) > most
        ? undefined
        : Buffer.from((await git.readBlob({ ...this.at, oid })).blob),
    );
  }

  /** Between two trees, by path. */
  async changes(from: string | undefined, to: string | undefined, folder = ""): Promise<Changed[]> {
    if (from === to) return [];
    const byName = async (oid?: string) => new Map((await this.tree(oid)).map((entry) => [entry.path, entry]));
    const [old, now] = [await byName(from), await byName(to)];
    const changed: Changed[][] = [];
    for (const name of [...new Set([...old.keys(), ...now.keys()])].sort()) {
      const sides = (type: TreeEntry["type"]) =>
        [old.get(name), now.get(name)].map((entry) => (entry?.type === type ? entry.oid : undefined));
      const [[before, after], [oldTree, newTree]] = [sides("blob"), sides("tree")];
      if (before !== after) changed.push([{ path: folder + name, before, after }]);
      if (oldTree !== newTree) changed.push(await this.changes(oldTree, newTree, `${folder}${name}/`));
    }
    return changed.flat();
  }

  private async readCommit(id: string): Promise<Commit> {
    const { tree, parent, author, message } = (await this.reading(() => git.readCommit({ ...this.at, oid: id })))
      .commit;
    const at = new Date(author.timestamp * 1000).toISOString();
    const commit = { id, tree, parent: parent[0] ?? null, at, author: author.name, message: message.trim() };
    this.commits.set(id, commit);
    return commit;
  }

  private async reading<T>(read: () => Promise<T>): Promise<T> {
    await this.breathe();
    try {
      return await read();
    } catch (cause) {
      if (cause instanceof Failure) throw cause;
      const remedy = "Restore the study's .git folder from a backup. Its files can still be read.";
      throw new Failure(`The history of this study cannot be read: ${messageOf(cause)}`, remedy, { cause });
    }
  }
}

function readOnly(gitdir: string): PromiseFsClient {
  const refuse = () => Promise.reject(new Error("Pages only read a history"));
  return {
    promises: {
      ...{ writeFile: refuse, unlink: refuse, mkdir: refuse, rmdir: refuse, symlink: refuse, readlink: refuse },
      stat: promises.lstat,
      lstat: promises.lstat,
      readdir: async (path: string) => itemsOf(gitdir, relative(gitdir, path)).map(({ name }) => name),
      async readFile(path: string, options?: BufferEncoding | { encoding?: BufferEncoding }) {
        const descriptor = openInside(gitdir, relative(gitdir, path));
        if (descriptor === undefined) throw Object.assign(new Error(`There is no ${path}`), { code: "ENOENT" });
        try {
          const encoding = typeof options === "string" ? options : options?.encoding;
          return encoding ? readFileSync(descriptor, encoding) : readFileSync(descriptor);
        } finally {
          closeSync(descriptor);
        }
      },
    },
  };
}
