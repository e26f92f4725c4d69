import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BadInput, Failure } from "../platform/errors.ts";
import { prettyJson } from "../platform/files.ts";
import { sha256 } from "../platform/hash.ts";
import { commitFiles, initRepository, readAtHead } from "./git.ts";
import { LEDGER_FILE } from "./ledger-file.ts";
import { MANIFEST_FILE, Manifest } from "./manifest.ts";
import { findSecret } from "./secrets.ts";

/** A study's committed files, with changes to them held in memory. A file that is not in the manifest is not there. */
export class StagedFiles {
  private readonly staged = new Map<string, Buffer>();

  private constructor(
    private readonly path: string,
    private readonly committed: Record<string, string>,
  ) {}

  static async open(path: string): Promise<StagedFiles> {
    const manifest = (await readAtHead(path, MANIFEST_FILE)) ?? (await adopt(path));
    return new StagedFiles(path, filesIn(manifest));
  }

  read(file: string): string | undefined {
    return (this.staged.get(file) ?? this.original(file))?.toString();
  }

  write(file: string, content: string | Uint8Array): void {
    if (file.split("/").some((part) => ["", ".", "..", ".git"].includes(part)))
      throw new Error(`${file} is outside the workspace`);
    const bytes = Buffer.from(content);
    const before = this.original(file);
    if (!before && existsSync(join(this.path, file))) {
      throw new Failure(
        `${join(this.path, file)} is no part of the study, and would be overwritten.`,
        "Move it out of the study's folder, and try again.",
      );
    }
    if (file === LEDGER_FILE && before && !bytes.subarray(0, before.length).equals(before))
      throw new Error("The ledger only grows");
    if (before?.equals(bytes)) this.staged.delete(file);
    else this.staged.set(file, bytes);
  }

  async refuseSecrets(apiKey: string | undefined): Promise<void> {
    for (const [file, content] of this.staged) {
      const secret = isUtf8(content) && (await findSecret(content.toString(), file, apiKey));
      if (!secret) continue;
      throw new BadInput(
        `What would be added to ${file} looks like a secret (${secret.kind}), so nothing was changed.`,
        "Take it out and try again. If it is real, revoke it.",
      );
    }
  }

  /** What differs from the last commit, with the manifest that covers it. */
  changes(): Map<string, Uint8Array> {
    if (this.staged.size === 0) return new Map();
    const hashes = { ...this.committed };
    for (const [file, content] of this.staged) hashes[file] = sha256(content);
    const files = Object.fromEntries(Object.entries(hashes).sort(([a], [b]) => (a < b ? -1 : 1)));
    return new Map([...this.staged, [MANIFEST_FILE, Buffer.from(prettyJson({ version: 1, files }))]]);
  }

  private original(file: string): Buffer | undefined {
    if (!Object.hasOwn(this.committed, file)) return undefined;
    const full = join(this.path, file);
    const bytes = existsSync(full) ? readFileSync(full) : undefined;
    if (bytes && sha256(bytes) === this.committed[file]) return bytes;
    throw new Failure(
      `${full} has changed since it was committed.`,
      `Restore it with \`git restore ${file}\` in the study's folder, and try again.`,
    );
  }
}

function filesIn(manifest: Uint8Array): Record<string, string> {
  return Manifest.parse(JSON.parse(Buffer.from(manifest).toString())).files;
}

/** A copy that came without its repository gets one, which holds what its manifest lists. */
async function adopt(path: string): Promise<Buffer> {
  const manifest = readFileSync(join(path, MANIFEST_FILE));
  const names = [...Object.keys(filesIn(manifest)), MANIFEST_FILE];
  await initRepository(path);
  const files = new Map(names.map((name) => [name, readFileSync(join(path, name))]));
  await commitFiles(path, files, new Set(names), "Take the study as it came");
  return manifest;
}
