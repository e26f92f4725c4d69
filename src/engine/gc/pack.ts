import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { Failure } from "../../platform/errors.ts";
import { deltaOf, sizeBytes } from "./delta.ts";
import { pathsIn } from "./leftover.ts";

const TYPES: Record<string, number> = { commit: 1, tree: 2, blob: 3, tag: 4 };
const OFFSET_DELTA = 6;
const LONGEST_CHAIN = 50;
const OID_BYTES = 20;

export interface Loose {
  oid: string;
  path: string;
  size: number;
  /** Its type and the name of its file: the same for the versions of one file. */
  family: string;
}

export function loosePaths(workspace: string): string[] {
  return pathsIn(join(workspace, ".git/objects"), /^[0-9a-f]{2}$/).flatMap((fan) => pathsIn(fan, /^[0-9a-f]{38}$/));
}

/** Each object comes after the next larger version of its file. */
export function inPackOrder(paths: string[]): Loose[] {
  const names = new Map<string, string>();
  const objects = paths.map((path) => {
    const { type, content } = readLoose(path);
    for (let at = 0; type === "tree" && at < content.length; ) {
      const end = content.indexOf(0, at);
      const name = content.toString("latin1", at, end);
      at = end + 1 + OID_BYTES;
      names.set(content.toString("hex", end + 1, at), name);
    }
    return { oid: oidOf(path), path, type, size: content.length };
  });
  return objects
    .map(({ type, ...object }) => ({ ...object, family: `${type} ${names.get(object.oid) ?? ""}` }))
    .sort((a, b) => (a.family === b.family ? b.size - a.size : a.family < b.family ? -1 : 1));
}

/** A pack of version 2. isomorphic-git's own writer makes no deltas, and so would save next to nothing. */
export function packOf(objects: Loose[]): Buffer {
  const header = Buffer.from("PACK\0\0\0\x02\0\0\0\0", "latin1");
  header.writeUInt32BE(objects.length, 8);
  const entries: Buffer[] = [];
  let last: { family: string; content: Buffer; depth: number; bytes: number } | undefined;
  for (const { path, family } of objects) {
    const { type, content } = readLoose(path);
    const base = last?.family === family && last.depth < LONGEST_CHAIN ? last : undefined;
    const delta = base && deltaOf(base.content, content);
    const asDelta = base && delta && delta.length < 0.75 * content.length;
    const entry = asDelta
      ? Buffer.concat([entryHeader(OFFSET_DELTA, delta.length), distanceBytes(base.bytes), deflateSync(delta)])
      : Buffer.concat([entryHeader(TYPES[type] ?? 0, content.length), deflateSync(content)]);
    entries.push(entry);
    last = { family, content, depth: asDelta ? base.depth + 1 : 0, bytes: entry.length };
  }
  const body = Buffer.concat([header, ...entries]);
  return Buffer.concat([body, Bun.SHA1.hash(body) as Uint8Array]);
}

function oidOf(path: string): string {
  return basename(dirname(path)) + basename(path);
}

function readLoose(path: string): { type: string; content: Buffer } {
  const stored = readFileSync(path);
  let cause: unknown;
  try {
    const whole = inflateSync(stored);
    const type = whole.toString("latin1", 0, whole.indexOf(" "));
    if (Bun.SHA1.hash(whole, "hex") === oidOf(path)) return { type, content: whole.subarray(whole.indexOf(0) + 1) };
  } catch (error) {
    cause = error;
  }
  throw new Failure(`The git object ${path} is damaged.`, "Restore that file from a backup.", { cause });
}

function entryHeader(type: number, size: number): Uint8Array {
  const first = (type << 4) | (size & 0x0f);
  return size < 16 ? Uint8Array.of(first) : Uint8Array.of(first | 0x80, ...sizeBytes(size >>> 4));
}

/** How far back the base begins: seven bits at a time, the highest first, and each but the last less one. */
function distanceBytes(distance: number): Uint8Array {
  const bytes = [distance & 0x7f];
  for (let rest = distance >>> 7; rest > 0; rest = (rest - 1) >>> 7) bytes.unshift(0x80 | ((rest - 1) & 0x7f));
  return Uint8Array.from(bytes);
}
