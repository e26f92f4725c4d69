import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { Failure } from "../../src/platform/errors.ts";
import { seeded } from "../support/seeded.ts";

/** A test that `check` passes for `runs` values, and for the `examples` that once failed it. */
export function holds<T>(
  name: string,
  values: fc.Arbitrary<T>,
  check: (value: T) => void | Promise<void>,
  { runs = 60, examples = [] as T[] } = {},
): void {
  const property = fc.asyncProperty(values, async (value) => void (await check(value)));
  test(name, () => fc.assert(property, { ...seeded(runs), examples: examples.map((value): [T] => [value]) }));
}

/** What `read` gives, or undefined if it refuses with a cause and a remedy. Any other error is a bug. */
export async function readOrRefused<T>(read: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    expect([error.message, error.remedy]).not.toContain("");
    return undefined;
  }
}

/** The words of a TypeError or a RangeError, which a reader that catches everything would pass off as a fault of the file. */
export const CRASH = /is not (a function|an object|iterable)|\(evaluating |call stack|Invalid (array|string) length/;

const AWKWARD = [
  ..."\\{}[]()<>#$%&_^~*`'\"|@/=+-!?:;,. \t\n\r\0",
  ...["\u001b[2J", "\u009b", "\u202e", "\u2028", "\ufeff", "\u00a0", "é", "e\u0301", "中", "😀", "İ", "ﬁ"],
  ...["__proto__", "constructor", "toString", "null", "NaN", "$&", "-0", "1e999", "9".repeat(30), "a", "1"],
];

export function textFrom(parts: string[], maxLength = 8, minLength = 0): fc.Arbitrary<string> {
  return fc.string({ unit: fc.constantFrom(...parts), minLength, maxLength });
}

/** Short text that is mostly markup, control characters and names that every object has. */
export const awkward = fc.oneof(textFrom(AWKWARD), fc.string({ unit: "binary", maxLength: 6 }));

const place = fc.noBias(fc.nat(2 ** 30));

/** One of the valid texts, with a few things cut, put in, swapped for a word, repeated or moved. `syntax` is the format's own. */
export function mutated(valid: string[], syntax: string[] = []): fc.Arbitrary<string> {
  const edit = fc.record({
    how: fc.constantFrom("insert", "replace", "word", "word", "cut", "repeat", "copy", "end"),
    at: place,
    from: place,
    length: fc.nat(40),
    scrap: fc.oneof(textFrom(AWKWARD, 2, 1), textFrom([...syntax, "\n", " "], 3, 1)),
  });
  return fc.tuple(fc.constantFrom(...valid), fc.array(edit, { minLength: 1, maxLength: 4 })).map(([whole, edits]) =>
    edits
      .reduce((text, { how, at, from, length, scrap }) => {
        const [head, tail] = [text.slice(0, at % (text.length + 1)), text.slice(at % (text.length + 1))];
        const other = text.slice(from % (text.length + 1)).slice(0, length);
        return {
          insert: head + scrap + tail,
          replace: head + scrap + tail.slice(length),
          word: head.replace(/\w{0,40}$/, "") + scrap + tail.replace(/^\w*/, ""),
          cut: head + tail.slice(length),
          repeat: head + scrap.repeat(length * 4) + tail,
          copy: head + other + tail,
          end: head,
        }[how];
      }, whole)
      .toWellFormed(),
  );
}

/** The valid bytes, with a few overwritten among the first `reach`, and at times cut short. */
export function damaged(valid: Uint8Array, reach = valid.length): fc.Arbitrary<Buffer> {
  const run = fc.record({ at: place, byte: fc.nat(255), length: fc.constantFrom(1, 1, 1, 2, 4, 8) });
  return fc.tuple(fc.array(run, { maxLength: 3 }), fc.option(place, { freq: 2 })).map(([runs, end]) => {
    const bytes = Buffer.from(valid);
    for (const { at, byte, length } of runs) bytes.subarray(at % reach, (at % reach) + length).fill(byte);
    return end === null || runs.length > 1 ? bytes : bytes.subarray(0, end % bytes.length);
  });
}

/** The bytes in pieces, cut at these places. */
export function cutUp(bytes: Uint8Array, places: number[]): Uint8Array[] {
  const ends = [...places.map((at) => at % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end));
}
