const MOST_INSERTED = 0x7f;
const MOST_COPIED = 0xffffff;
/** A shorter match costs more to name than to repeat. */
const LEAST_COPIED = 12;
const NEWLINE = 10;
const STRIDE = 4096;

/**
 * Git's delta from `base` to `target` (gitformat-pack(5)). Matches begin at lines, which suits a ledger that grows
 * and a manifest in which a few lines change.
 */
export function deltaOf(base: Buffer, target: Buffer): Buffer {
  const parts: Uint8Array[] = [sizeBytes(base.length), sizeBytes(target.length)];
  let lines: Map<string, number> | undefined;
  let written = 0;
  const insertUpTo = (end: number): void => {
    for (; written < end; written = Math.min(end, written + MOST_INSERTED)) {
      const piece = target.subarray(written, Math.min(end, written + MOST_INSERTED));
      parts.push(Uint8Array.of(piece.length), piece);
    }
  };
  for (let at = 0; at < target.length; ) {
    const end = lineEnd(target, at);
    if (at > 0) lines ??= linesOf(base);
    const from = at === 0 ? 0 : lines?.get(target.toString("latin1", at, end));
    const length = from === undefined ? 0 : sharedLength(base.subarray(from), target.subarray(at));
    if (from === undefined || length < LEAST_COPIED) {
      at = end;
      continue;
    }
    insertUpTo(at);
    parts.push(copy(from, length));
    at += length;
    written = at;
  }
  insertUpTo(target.length);
  return Buffer.concat(parts);
}

function lineEnd(text: Buffer, at: number): number {
  return text.indexOf(NEWLINE, at) + 1 || text.length;
}

function linesOf(text: Buffer): Map<string, number> {
  const starts = new Map<string, number>();
  for (let at = 0, end = 0; at < text.length; at = end) {
    end = lineEnd(text, at);
    starts.set(text.toString("latin1", at, end), at);
  }
  return starts;
}

function sharedLength(one: Buffer, other: Buffer): number {
  const most = Math.min(one.length, other.length, MOST_COPIED);
  let length = 0;
  while (length + STRIDE <= most && one.compare(other, length, length + STRIDE, length, length + STRIDE) === 0) {
    length += STRIDE;
  }
  while (length < most && one[length] === other[length]) length++;
  return length;
}

/** The form that spells out all four bytes of the offset and all three of the length. */
function copy(offset: number, length: number): Buffer {
  const instruction = Buffer.alloc(8, 0xff);
  instruction.writeUInt32LE(offset, 1);
  instruction.writeUIntLE(length, 5, 3);
  return instruction;
}

/** Seven bits at a time, the lowest first. */
export function sizeBytes(size: number): Uint8Array {
  const bytes = [size & 0x7f];
  for (let rest = size >>> 7; rest > 0; rest >>>= 7) bytes.push(rest & 0x7f);
  return Uint8Array.from(bytes, (byte, index) => (index < bytes.length - 1 ? byte | 0x80 : byte));
}
