import { type Expression, parseGrammar, type Range } from "./gbnf.ts";

/** By the number of bytes that follow the first: the least code point that may be written so. */
const LEAST_CODE = [0, 0x80, 0x800, 0x10000];

/** What must still be written, first things first. Equal ones are one object, so that ambiguity cannot pile up. */
class Rest {
  private longer: Map<Expression, Rest> | undefined;

  constructor(readonly next?: { first: Expression; after: Rest }) {}

  behind(first: Expression): Rest {
    this.longer ??= new Map();
    const rest = this.longer.get(first) ?? new Rest({ first, after: this });
    this.longer.set(first, rest);
    return rest;
  }
}

/** The bits so far of a character whose last bytes are still to come. */
interface Unfinished {
  bits: number;
  missing: number;
  least: number;
}

/** A place in a grammar, reached by bytes, since a token may hold part of a character. */
export class Matcher {
  private readonly successors = new Map<number, Matcher | undefined>();

  static of(grammar: string): Matcher {
    return Matcher.at(parseGrammar(grammar), [new Rest().behind({ kind: "rule", name: "root" })]);
  }

  private static at(rules: Map<string, Expression>, starts: Rest[]): Matcher {
    const ways: Matcher["ways"] = [];
    let complete = false;
    const reached = new Set(starts);
    for (const { next } of reached) {
      if (!next) complete = true;
      else if (next.first.kind === "character") ways.push({ ranges: next.first.ranges, after: next.after });
      else for (const rest of unfold(rules, next.first, next.after)) reached.add(rest);
    }
    return new Matcher(rules, ways, complete);
  }

  private constructor(
    private readonly rules: Map<string, Expression>,
    private readonly ways: { ranges: Range[]; after: Rest }[],
    /** The text so far is a whole value. */
    readonly complete: boolean,
    private readonly unfinished?: Unfinished,
  ) {}

  get canGoOn(): boolean {
    return this.ways.length > 0;
  }

  /** Undefined if no value of the grammar goes on with these bytes. */
  after(bytes: Uint8Array): Matcher | undefined {
    let place: Matcher | undefined = this;
    for (let at = 0; place && at < bytes.length; at++) place = place.successor(bytes[at] as number);
    return place;
  }

  private successor(byte: number): Matcher | undefined {
    if (!this.successors.has(byte)) this.successors.set(byte, this.step(byte));
    return this.successors.get(byte);
  }

  private step(byte: number): Matcher | undefined {
    const character = withByte(this.unfinished, byte);
    if (!character) return undefined;
    const { bits, missing, least } = character;
    const [low, high] = [Math.max(least, bits << (6 * missing)), ((bits + 1) << (6 * missing)) - 1];
    const ways = this.ways.filter(({ ranges }) =>
      ranges.some(([from, to]) => Math.max(from, low) <= Math.min(to, high)),
    );
    if (ways.length === 0) return undefined;
    if (missing > 0) return new Matcher(this.rules, ways, false, character);
    const rests = ways.map(({ after }) => after);
    return Matcher.at(this.rules, rests);
  }
}

function unfold(
  rules: Map<string, Expression>,
  first: Exclude<Expression, { kind: "character" }>,
  after: Rest,
): Rest[] {
  switch (first.kind) {
    case "sequence":
      return [first.parts.reduceRight((rest, part) => rest.behind(part), after)];
    case "choice":
      return first.options.map((option) => after.behind(option));
    case "repeat":
      return [after, after.behind(first).behind(first.part)];
    case "rule":
      return [after.behind(rules.get(first.name) as Expression)];
  }
}

/** Undefined for a byte that UTF-8 does not allow here. */
function withByte(before: Unfinished | undefined, byte: number): Unfinished | undefined {
  const ones = Math.clz32(~(byte << 24));
  if (before)
    return ones === 1 ? { ...before, bits: (before.bits << 6) | (byte & 63), missing: before.missing - 1 } : undefined;
  const missing = Math.max(0, ones - 1);
  const least = LEAST_CODE[missing];
  return ones === 1 || least === undefined ? undefined : { bits: byte & (0x7f >> ones), missing, least };
}
