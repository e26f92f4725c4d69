import { isUtf8 } from "node:buffer";
import { lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../platform/errors.ts";
import { prettyJson, writeAtomic } from "../platform/files.ts";
import { sha256 } from "../platform/hash.ts";
import { commitFiles, initRepository, readAtHead } from "./git.ts";
import { LEDGER_FILE, LedgerFile } from "./ledger-file.ts";
import { MANIFEST_FILE, Manifest } from "./manifest.ts";
import { findSecret } from "./secrets.ts";
import { RECORD_FILE } from "./studies.ts";

/** At HEAD. Undefined also when there is no repository. */
export function committedFile(workspace: string, path: string): Promise<Uint8Array | undefined> {
  return readAtHead(workspace, path);
}

/** The files that a commit holds, by their paths in the workspace. */
function trackedFiles(workspace: string, folder = ""): string[] {
  return readdirSync(join(workspace, folder), { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === ".git" || entry.name.endsWith(".part")) return [];
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return trackedFiles(workspace, path);
    return entry.isFile() ? [path] : [];
  });
}

/** Those of `writeAtomic` that a kill left behind. */
function removeDrafts(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isFile() && /\.\d+\.part$/.test(entry.name)) rmSync(path, { force: true });
    else if (entry.isDirectory() && !path.endsWith("/.git/objects")) removeDrafts(path);
  }
}

interface FileState {
  /** Changes whenever the file does. Empty for a file that must be read again. */
  stamp: string;
  hash: string;
  size: number;
}

/** A study's folder and repository, open for writing. Only the owner, or the command that makes the study, has one. */
export class Workspace {
  /** As of the last commit by this process. It starts empty, so the first commit also mends a stale index. */
  private files = new Map<string, FileState>();
  private committing: Promise<unknown> = Promise.resolve();

  private constructor(
    readonly path: string,
    readonly ledger: LedgerFile,
    private readonly apiKey: string | undefined,
    private committed: Record<string, string>,
  ) {}

  static async open(path: string, apiKey: string | undefined): Promise<Workspace> {
    await initRepository(path);
    removeDrafts(path);
    const manifest = await readAtHead(path, MANIFEST_FILE);
    const committed = manifest ? Manifest.parse(JSON.parse(Buffer.from(manifest).toString())).files : {};
    return new Workspace(path, await LedgerFile.open(path), apiKey, committed);
  }

  /**
   * Commits what changed, with a fresh manifest. `study.json` alone, whose clock always moves, is no change.
   * With `record`, commits that as `study.json` and only then writes it, so no kill leaves a finished study uncommitted.
   */
  commit(message: string, record?: string): Promise<void> {
    const run = () => this.commitNow(message, record);
    const turn = this.committing.then(run, run);
    this.committing = turn;
    return turn;
  }

  private async commitNow(message: string, record: string | undefined): Promise<void> {
    const { files, changed } = this.snapshot(record);
    this.ledger.requireIntact(files.get(LEDGER_FILE)?.hash);
    const hashes = Object.fromEntries([...files].map(([path, { hash }]) => [path, hash]));
    const differing = Object.keys({ ...this.committed, ...hashes }).filter((at) => this.committed[at] !== hashes[at]);
    if (differing.some((path) => record !== undefined || path !== RECORD_FILE)) {
      for (const [path, content] of changed) if (differing.includes(path)) await this.refuseSecrets(path, content);
      const manifest = Buffer.from(prettyJson({ version: 1, files: hashes }));
      writeAtomic(join(this.path, MANIFEST_FILE), manifest);
      changed.set(MANIFEST_FILE, manifest);
      await commitFiles(this.path, changed, new Set([...files.keys(), MANIFEST_FILE]), message);
      this.files = files;
      this.committed = hashes;
    }
    if (record !== undefined) writeAtomic(join(this.path, RECORD_FILE), record);
  }

  /** Synchronous, so that the manifest and the commit hold the same bytes while trials go on appending. */
  private snapshot(record: string | undefined): { files: Map<string, FileState>; changed: Map<string, Buffer> } {
    const files = new Map<string, FileState>();
    const changed = new Map<string, Buffer>();
    for (const path of trackedFiles(this.path).sort()) {
      if (path === MANIFEST_FILE) continue;
      const known = this.files.get(path);
      const stamp = stampOf(join(this.path, path));
      const given = path === RECORD_FILE ? record : undefined;
      if (given === undefined && stamp !== "" && known?.stamp === stamp) {
        files.set(path, known);
        continue;
      }
      const content = given === undefined ? readFileSync(join(this.path, path)) : Buffer.from(given);
      const hash = sha256(content);
      files.set(path, { stamp, hash, size: content.length });
      if (hash !== known?.hash) changed.set(path, content);
    }
    return { files, changed };
  }

  private async refuseSecrets(path: string, content: Buffer): Promise<void> {
    // The ledger only grows, and its earlier lines were scanned when they were committed.
    const from = path === LEDGER_FILE ? (this.files.get(path)?.size ?? 0) : 0;
    const fresh = content.subarray(from);
    if (!isUtf8(fresh) && fresh.includes(0)) return;
    const secret = await findSecret(fresh.toString(), path, this.apiKey);
    if (!secret) return;
    const line = content.subarray(0, from).toString().split("\n").length - 1 + secret.line;
    throw new Failure(
      `Line ${line} of ${join(this.path, path)} looks like a secret (${secret.kind}), so nothing was committed.`,
      "Take it out of that file and out of whatever it came from, then run `research resume`. If it is real, revoke it.",
    );
  }
}

/** File times tick coarsely: a file written this recently could change again and keep its stamp. */
const SETTLED_MS = 50;

function stampOf(path: string): string {
  const { ino, size, ctimeMs } = lstatSync(path);
  return Math.abs(Date.now() - ctimeMs) < SETTLED_MS ? "" : `${ino} ${size} ${ctimeMs}`;
}
