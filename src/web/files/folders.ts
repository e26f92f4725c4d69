import { closeSync, constants, fstatSync, lstatSync, openSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../platform/system-errors.ts";
import { Recent } from "../recent.ts";
import { isPlain } from "../workspace.ts";

const FLAGS = constants.O_RDONLY | constants.O_DIRECTORY | constants.O_NOFOLLOW;
const NO_FOLDER = ["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ELOOP"];
const FEW = 500;
/** File times tick coarsely: a folder that changed this recently could change again and keep its time. */
const SETTLED_MS = 1000;
const listings = new Recent<Item[]>(4);

export interface Item {
  name: string;
  /** `other` is a pipe, a socket or a device. */
  kind: "folder" | "file" | "link" | "other";
}

export interface Described extends Item {
  bytes: number | null;
  modified: string | null;
}

export interface Folder {
  /** Folders first, then by name. */
  items: Item[];
  describe(item: Item): Described;
}

/** Undefined unless `path` is a real folder of the workspace, with no link on the way. The workspace itself is "". */
export function withFolder<T>(workspace: string, path: string, use: (folder: Folder) => T): T | undefined {
  if (path !== "" && !isPlain(path)) return undefined;
  const wanted = join(realpathSync(workspace), path);
  let descriptor: number;
  try {
    descriptor = openSync(wanted, FLAGS);
  } catch (error) {
    if (NO_FOLDER.includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
  try {
    // Read through the descriptor, it stays the folder that was checked.
    const opened = `/proc/self/fd/${descriptor}`;
    if (readlinkSync(opened) !== wanted) return undefined;
    return use({ items: listing(wanted, descriptor), describe: (item) => describe(opened, item) });
  } finally {
    closeSync(descriptor);
  }
}

export function itemsOf(workspace: string, path: string): Item[] {
  return withFolder(workspace, path, ({ items }) => items) ?? [];
}

function listing(path: string, descriptor: number): Item[] {
  const { ino, ctimeMs } = fstatSync(descriptor);
  const key = `${path} ${ino} ${ctimeMs}`;
  const items = listings.get(key) ?? itemsIn(`/proc/self/fd/${descriptor}`);
  return items.length > FEW && Date.now() - ctimeMs > SETTLED_MS ? listings.set(key, items) : items;
}

function itemsIn(folder: string): Item[] {
  const items = readdirSync(folder, { withFileTypes: true }).map(
    (entry): Item => ({
      name: entry.name,
      kind: entry.isFile() ? "file" : entry.isDirectory() ? "folder" : entry.isSymbolicLink() ? "link" : "other",
    }),
  );
  return items
    .filter(({ name }) => name !== ".git")
    .sort((a, b) => Number(b.kind === "folder") - Number(a.kind === "folder") || (a.name < b.name ? -1 : 1));
}

function describe(folder: string, item: Item): Described {
  const stats = lstatSync(`${folder}/${item.name}`, { throwIfNoEntry: false });
  return { ...item, bytes: stats?.isFile() ? stats.size : null, modified: stats?.mtime.toISOString() ?? null };
}
