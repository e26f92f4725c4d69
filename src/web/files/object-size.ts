import { closeSync } from "node:fs";
import { constants, inflateSync } from "node:zlib";
import { bytesAt } from "../bytes.ts";
import { openInside } from "../workspace.ts";
import { itemsOf } from "./folders.ts";

const PEEK_BYTES = 1024;
const [OFFSET_DELTA, NAMED_DELTA] = [6, 7];
const OID_BYTES = 20;
const NAMES_START = 8 + 256 * 4;

type Read = (start: number, length: number) => Buffer;

/**
 * The largest thing that must be unpacked to read an object: itself, or a version that it is stored as a change to.
 * isomorphic-git tells a size only after unpacking, which for a long log would hold up every page. See gitformat-pack(5).
 */
export function bytesToUnpack(gitdir: string, oid: string): number {
  const loose = reading(gitdir, `objects/${oid.slice(0, 2)}/${oid.slice(2)}`, (read) => unzipped(read(0, PEEK_BYTES)));
  if (loose) return Number(/^\w+ (\d+)\0/.exec(loose.toString("latin1", 0, 32))?.[1] ?? Infinity);
  for (const { name } of itemsOf(gitdir, "objects/pack").filter((item) => item.name.endsWith(".idx"))) {
    const offset = reading(gitdir, `objects/pack/${name}`, (read) => offsetOf(read, Buffer.from(oid, "hex")));
    if (offset === undefined) continue;
    return reading(gitdir, `objects/pack/${name.replace(/idx$/, "pack")}`, (read) => largest(read, offset)) ?? 0;
  }
  return 0;
}

function reading<T>(gitdir: string, file: string, use: (read: Read) => T): T | undefined {
  const descriptor = openInside(gitdir, file);
  if (descriptor === undefined) return undefined;
  try {
    return use((start, length) => bytesAt(descriptor, start, length));
  } finally {
    closeSync(descriptor);
  }
}

function unzipped(start: Buffer): Buffer {
  return inflateSync(start, { finishFlush: constants.Z_SYNC_FLUSH });
}

/** From an index of version 2. */
function offsetOf(read: Read, oid: Buffer): number | undefined {
  const fan = read(8, 256 * 4);
  const upTo = (byte: number) => (byte < 0 ? 0 : fan.readUInt32BE(4 * byte));
  const [first, last, total] = [upTo(oid.readUInt8() - 1), upTo(oid.readUInt8()), upTo(255)];
  const at = read(NAMES_START + first * OID_BYTES, (last - first) * OID_BYTES).indexOf(oid);
  if (at < 0) return undefined;
  return read(NAMES_START + total * (OID_BYTES + 4) + (first + at / OID_BYTES) * 4, 4).readUInt32BE();
}

function largest(read: Read, start: number): number {
  let most = 0;
  for (let offset = start; ; ) {
    const entry = read(offset, PEEK_BYTES);
    const type = (entry.readUInt8() >> 4) & 7;
    const [[first = 0, ...rest], body] = sevens(entry);
    most = Math.max(most, (first & 15) + 16 * lowFirst(rest));
    if (type < OFFSET_DELTA) return most;
    const [distance, zipped] = type === NAMED_DELTA ? [[], body.subarray(OID_BYTES)] : sevens(body);
    const [base, delta] = sevens(unzipped(zipped));
    most = Math.max(most, lowFirst(base), lowFirst(sevens(delta)[0]));
    const back = distance.reduce((sum, digit) => (sum + 1) * 128 + digit, -1);
    if (back <= 0 || back > offset) return most;
    offset -= back;
  }
}

/** The seven-bit digits of the number that `bytes` begins with, and what follows it. */
function sevens(bytes: Buffer): [number[], Buffer] {
  const length = bytes.findIndex((byte) => byte < 128) + 1;
  return [[...bytes.subarray(0, length)].map((byte) => byte & 127), bytes.subarray(length)];
}

function lowFirst(digits: number[]): number {
  return digits.reduceRight((sum, digit) => sum * 128 + digit, 0);
}
