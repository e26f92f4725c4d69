import { readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { BadInput } from "../platform/errors.ts";
import { type Kind, type Part, staysInside } from "./manifest.ts";

export const UNKNOWN = "unknown";

/** A part as it lies on this machine, before it is hashed. */
export interface Source extends Omit<Part, "files"> {
  files: SourceFile[];
}

export interface SourceFile {
  path: string;
  from: string;
  bytes: number;
  executable?: true;
}

/** Something that a bundle should hold. `gather` fetches or builds it if `missingBytes`, an estimate, is given. */
export interface Wanted {
  kind: Kind;
  name: string;
  missingBytes?: number;
  gather(): Promise<Source[]>;
}

export const atHand = (source: Source): Wanted => ({ ...source, gather: async () => [source] });

export function sourceFile(path: string, from: string): SourceFile {
  const stats = statSync(from, { throwIfNoEntry: false });
  if (!stats?.isFile()) {
    throw new BadInput(`${from} is neither a file nor a link to one.`, "Mend or remove it, and run the command again.");
  }
  return { path, from, bytes: stats.size, ...((stats.mode & 0o100) !== 0 && { executable: true }) };
}

/** All under a folder. A link is followed, unless `keepLinks` is set and it stays inside. */
export function contentsOf(
  folder: string,
  { keepLinks = false, skip }: { keepLinks?: boolean; skip?: RegExp } = {},
): Pick<Source, "files" | "links"> {
  const found: Pick<Source, "files" | "links"> = { files: [], links: [] };
  const visit = (under: string, above: string[]): void => {
    const real = realpathSync(join(folder, under));
    if (above.includes(real)) throw new BadInput(`${join(folder, under)} links to a folder above it.`, "Remove it.");
    for (const entry of readdirSync(real, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (skip?.test(entry.name)) continue;
      const [path, from] = [posix.join(under, entry.name), join(real, entry.name)];
      const target = keepLinks && entry.isSymbolicLink() ? posix.normalize(readlinkSync(from)) : "";
      if (staysInside(path, target)) found.links.push({ path, target });
      else if (statSync(from, { throwIfNoEntry: false })?.isDirectory()) visit(path, [...above, real]);
      else found.files.push(sourceFile(path, from));
    }
  };
  visit("", []);
  return found;
}
