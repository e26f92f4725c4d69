import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { z } from "zod";
import { BadInput, Failure } from "../../platform/errors.ts";
import { prettyJson } from "../../platform/files.ts";
import { codeOf } from "../../platform/system-errors.ts";
import { readStored } from "../../store/stored.ts";
import { workspaceOf } from "../../store/studies.ts";

const MARKER = "research-site.json";
const OWN = ["index.html", "assets", "studies", MARKER];
const Marker = z.object({ version: z.literal(1), files: z.array(z.string()) });

/** An export is written beside its folder, and takes the folder's place only when it is whole. */
export class SiteFolder implements Disposable {
  readonly path: string;
  bytes = 0;
  private readonly files: string[] = [];
  private readonly stage: string;

  constructor(home: string, asked: string) {
    this.path = realPlace(resolve(asked));
    if (isWithin(this.path, realPlace(workspaceOf(home, ""))) || isWithin(realPlace(home), this.path))
      throw new BadInput(`Writing ${asked} would change the lab's studies.`, "Give a folder of its own.");
    if (isWithin(realPlace(process.cwd()), this.path))
      throw new BadInput(
        `${asked} is replaced whole, so it cannot be the folder that you are in.`,
        "Run it from outside that folder.",
      );
    this.requireReplaceable();
    mkdirSync(dirname(this.path), { recursive: true });
    this.stage = mkdtempSync(join(dirname(this.path), `.${basename(this.path)}.part-`));
  }

  write(file: string, content: string | Uint8Array): void {
    const path = join(this.stage, "new", file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    this.files.push(file);
    this.bytes += Buffer.byteLength(content);
  }

  /** What the lab put beside an earlier export, such as .git or CNAME, stays. */
  finish(): void {
    this.write(MARKER, prettyJson({ version: 1, files: this.files }));
    this.requireReplaceable();
    const [fresh, old] = [join(this.stage, "new"), join(this.stage, "old")];
    mkdirSync(this.path, { recursive: true });
    try {
      renameSync(this.path, old);
    } catch (cause) {
      if (!["EBUSY", "EXDEV"].includes(codeOf(cause) ?? "")) throw cause;
      throw new Failure(`${this.path} is a mount point, and cannot be replaced.`, "Give a folder inside it.", {
        cause,
      });
    }
    try {
      renameSync(fresh, this.path);
    } catch (error) {
      renameSync(old, this.path);
      throw error;
    }
    for (const name of readdirSync(old)) if (!OWN.includes(name)) renameSync(join(old, name), join(this.path, name));
    rmSync(old, { recursive: true });
  }

  [Symbol.dispose](): void {
    // While it is there, it may hold files of the lab's.
    if (!existsSync(join(this.stage, "old"))) rmSync(this.stage, { recursive: true, force: true });
  }

  private requireReplaceable(): void {
    const { path } = this;
    const remedy = "Give a new or empty folder, or one that `research site` wrote.";
    const found = statSync(path, { throwIfNoEntry: false });
    if (found && !found.isDirectory()) throw new BadInput(`${path} is not a folder.`, remedy);
    if (!found || readdirSync(path).length === 0) return;
    const marker = readStored(join(path, MARKER), Marker, remedy);
    if (!marker) throw new BadInput(`${path} holds other files, and is left as it is.`, remedy);
    const written = new Set(marker.files);
    const stray = ["assets", "studies"]
      .filter((name) => existsSync(join(path, name)))
      .flatMap((name) => readdirSync(join(path, name), { recursive: true, withFileTypes: true }))
      .filter((entry) => !entry.isDirectory())
      .map((entry) => relative(path, join(entry.parentPath, entry.name)))
      .find((file) => !written.has(file));
    if (stray)
      throw new BadInput(
        `${join(path, stray)} is no part of the export, and would be lost.`,
        `Move it to ${path} itself, or elsewhere.`,
      );
  }
}

/** With links resolved, as far as it exists. */
function realPlace(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPlace(dirname(path)), basename(path));
}

function isWithin(path: string, folder: string): boolean {
  return join(path, "/").startsWith(join(folder, "/"));
}
