import { extname } from "node:path";
import { bytesAt } from "../bytes.ts";
import type { Visit } from "../lab.ts";
import { numberIn, type Paging, paged } from "../pages.tsx";
import { notFound, type Refusal } from "../refusal.ts";
import type { OpenStudy } from "../workspace.ts";
import { type Excerpt, excerptOf, isTextFile, type Limits } from "./excerpt.ts";
import { type Described, withFolder } from "./folders.ts";

const ITEMS = 100;
const WINDOW: Limits = { bytes: 128 * 1024, lines: 1500 };
const PICTURE_BYTES = 500_000;
const PICTURES = new Map([
  [".svg", "image/svg+xml"],
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".jpeg", "image/jpeg"],
]);

export interface FolderView {
  kind: "folder";
  path: string;
  items: Described[];
  paging: Paging;
}

export interface FileView {
  kind: "file";
  path: string;
  bytes: number;
  modified: string;
  /** Null for a binary file. */
  text: Excerpt | null;
  /** Whether it is of a kind that is appended to, and so is read from its end. */
  grows: boolean;
  following: boolean;
  /** A `data:` address. As an image, an SVG can run nothing and fetch nothing. */
  picture: string | null;
}

export function browse(c: Visit, study: OpenStudy): FolderView | FileView {
  const path = (c.req.param("path") ?? "").replace(/\/$/, "");
  const found = folderView(c, study, path) ?? fileView(c, study, path);
  if (!found) throw noSuchFile();
  return found;
}

export function noSuchFile(): Refusal {
  return notFound("This study has no such file.", "It may not have been written yet. See the study's Files tab.");
}

/** Without the codes that colour a terminal. */
export function asLog(excerpt: Excerpt): Excerpt {
  return { ...excerpt, lines: excerpt.lines.map((line) => Bun.stripANSI(line)) };
}

function folderView(c: Visit, study: OpenStudy, path: string): FolderView | undefined {
  return withFolder(study.path, path, (folder): FolderView => {
    const { items, paging } = paged(c, folder.items, ITEMS);
    return { kind: "folder", path, items: items.map(folder.describe), paging };
  });
}

function fileView(c: Visit, study: OpenStudy, path: string): FileView | undefined {
  const extension = extname(path).toLowerCase();
  const grows = extension === ".log" || extension === ".jsonl";
  const following = c.req.query("follow") === "1";
  return study.withFile(path, (descriptor, { size, mtime }): FileView => {
    const place = following
      ? { to: size }
      : c.req.query("to")
        ? { to: numberIn(c, "to", 0) }
        : grows && !c.req.query("from")
          ? { to: size }
          : { from: numberIn(c, "from", 0) };
    const text = isTextFile(descriptor) ? excerptOf(descriptor, size, place, WINDOW) : null;
    const type = size <= PICTURE_BYTES && PICTURES.get(extension);
    return {
      kind: "file",
      path,
      bytes: size,
      modified: mtime.toISOString(),
      text: text && extension === ".log" ? asLog(text) : text,
      grows,
      following,
      picture: type ? `data:${type};base64,${bytesAt(descriptor, 0, size).toString("base64")}` : null,
    };
  });
}
