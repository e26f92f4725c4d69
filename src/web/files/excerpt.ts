import { isUtf8 } from "node:buffer";
import { bytesAt } from "../bytes.ts";

const NEWLINE = 10;
const SAMPLE_BYTES = 8000;
/** To number the lines of a part that begins later, too much would have to be read. */
const COUNTED_BYTES = 1_000_000;

export interface Limits {
  bytes: number;
  lines: number;
}

/** The bytes from `start` up to `end` of a text file. */
export interface Excerpt {
  start: number;
  end: number;
  size: number;
  /** The number of the first line, if it is known. */
  firstLine: number | null;
  lines: string[];
}

/** A log that is not quite UTF-8 is still text. */
export function looksLikeText(content: Buffer): boolean {
  const sample = content.subarray(0, SAMPLE_BYTES);
  if (sample.includes(0) || sample.toString("latin1", 0, 5) === "%PDF-") return false;
  return isUtf8(sample) || sample.toString().split("\ufffd").length - 1 <= Math.max(1, sample.length / 10);
}

export function isTextFile(descriptor: number): boolean {
  return looksLikeText(bytesAt(descriptor, 0, SAMPLE_BYTES));
}

export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}

/** It begins exactly at `from`, or ends exactly at `to`, so neighbours meet. Its other end is that of a line, if one is near. */
export function excerptOf(
  descriptor: number,
  size: number,
  place: { from: number } | { to: number },
  limits: Limits,
): Excerpt {
  const [start, bytes] =
    "from" in place
      ? after(descriptor, Math.min(place.from, size), size, limits)
      : before(descriptor, Math.min(place.to, size), limits);
  const firstLine = start > COUNTED_BYTES ? null : 1 + newlinesIn(bytesAt(descriptor, 0, start)).length;
  return { start, end: start + bytes.length, size, firstLine, lines: linesOf(bytes.toString()) };
}

function after(descriptor: number, start: number, size: number, limits: Limits): [number, Buffer] {
  const bytes = bytesAt(descriptor, start, Math.min(limits.bytes, size - start));
  const ends = newlinesIn(bytes, limits.lines);
  if (ends.length < limits.lines && start + bytes.length === size) return [start, bytes];
  const last = ends.at(-1);
  return [start, bytes.subarray(0, last === undefined ? boundary(bytes, bytes.length - 4) : last + 1)];
}

function before(descriptor: number, end: number, limits: Limits): [number, Buffer] {
  const start = Math.max(0, end - limits.bytes);
  const bytes = bytesAt(descriptor, start, end - start);
  const ends = newlinesIn(bytes.subarray(0, -1));
  if (ends.length < limits.lines && start === 0) return [0, bytes];
  const first = ends[Math.max(0, ends.length - limits.lines)];
  const cut = first === undefined ? boundary(bytes, 0) : first + 1;
  return [start + cut, bytes.subarray(cut)];
}

/** Where the next character begins. */
function boundary(bytes: Buffer, from: number): number {
  return [0, 1, 2].map((step) => from + step).find((at) => ((bytes[at] ?? 0) & 0xc0) !== 0x80) ?? from + 3;
}

function newlinesIn(bytes: Buffer, most = Infinity): number[] {
  const found = [];
  for (let at = bytes.indexOf(NEWLINE); at >= 0 && found.length < most; at = bytes.indexOf(NEWLINE, at + 1))
    found.push(at);
  return found;
}
