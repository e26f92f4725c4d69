import { expect } from "bun:test";
import * as fc from "fast-check";
import { z } from "zod";
import { grammarOf } from "../../src/inference/grammar.ts";
import { type Expression, parseGrammar } from "../../src/inference/onnx/gbnf.ts";
import { Matcher } from "../../src/inference/onnx/matcher.ts";
import { shapeOf } from "../../src/inference/shape.ts";
import { awkward, holds, mutated, textFrom } from "./support.ts";

/** A schema, and values of it that a model may write: six decimals, and strings of the basic plane. */
interface Kind {
  schema: z.ZodType;
  values: fc.Arbitrary<unknown>;
  [fc.toStringMethod]?: () => string;
}

const lengths = fc.tuple(fc.nat(2), fc.option(fc.nat(3), { freq: 3 }));
const bounded = <T extends z.ZodString | z.ZodArray>(schema: T, min: number, more: number | null) =>
  more === null ? schema.min(min) : schema.min(min).max(min + more);

const strings = lengths.map(([min, more]) => ({
  schema: bounded(z.string(), min, more),
  values: textFrom([...'a "\\\n\t{],é中\u2028/'], min + (more ?? 6), min),
}));

const side = fc.constantFrom("none", "closed", "open");
const numbers = fc
  .tuple(fc.constantFrom(0, 1, 3, 6), fc.integer({ min: -2e4, max: 2e4 }), fc.nat(3e4), side, side, fc.boolean())
  .map(([decimals, from, span, low, high, offGrid]) => {
    const to = from + span + 2;
    // A bound may have more decimals than a number may.
    const [least, most] = [from + (offGrid ? 0.37 : 0), to - (offGrid ? 0.37 : 0)].map((at) => at / 10 ** decimals);
    let schema: z.ZodNumber = decimals === 0 ? z.int() : z.number();
    if (low !== "none") schema = schema[low === "open" ? "gt" : "min"](least ?? 0);
    if (high !== "none") schema = schema[high === "open" ? "lt" : "max"](most ?? 0);
    const steps = fc.oneof(fc.integer({ min: from, max: to }), fc.constantFrom(from, from + 1, to - 1, to));
    const values = steps.map((step) => step / 10 ** decimals).filter((value) => schema.safeParse(value).success);
    return { schema, values };
  });

const literals = fc
  .uniqueArray(fc.oneof(awkward, fc.integer(), fc.boolean(), fc.constant(null)), { minLength: 1, maxLength: 4 })
  .map((values) => ({ schema: z.literal(values), values: fc.constantFrom(...values) }));

/** zod takes these for fields that every value has. */
const fieldName = awkward.filter((name) => !(name in {}));

function kinds(depth: number): fc.Arbitrary<Kind> {
  if (depth === 0) return fc.oneof(strings, numbers, literals);
  const inner = kinds(depth - 1);
  const arrays = fc.tuple(inner, lengths).map(([item, [min, more]]) => ({
    schema: bounded(z.array(item.schema), min, more),
    values: fc.array(item.values, { minLength: min, maxLength: min + (more ?? 3) }),
  }));
  const unions = fc.tuple(inner, inner).map(([a, b]) => ({
    schema: z.union([a.schema, b.schema]),
    values: fc.oneof(a.values, b.values),
  }));
  const objects = fc
    .uniqueArray(fc.tuple(fieldName, inner, fc.boolean()), { maxLength: 4, selector: ([name]) => name })
    .map((fields) => ({
      schema: z.strictObject(
        Object.fromEntries(fields.map(([name, { schema }, optional]) => [name, optional ? schema.optional() : schema])),
      ),
      values: fc
        .tuple(...fields.map(([, { values }, optional]) => (optional ? fc.option(values, { nil: undefined }) : values)))
        .map((values) => Object.fromEntries(fields.map(([name], at) => [name, values[at]]))),
    }));
  return fc.oneof(inner, arrays, unions, objects);
}

const schemas = kinds(3).map((kind) => {
  const { $schema: _, ...json } = z.toJSONSchema(kind.schema, { io: "input" });
  return { ...kind, grammar: grammarOf(shapeOf(json)), [fc.toStringMethod]: () => JSON.stringify(json) };
});
const valued = schemas.chain((kind) => kind.values.map((value) => ({ kind, text: JSON.stringify(value) })));
const accepts = (grammar: string, text: string) => Matcher.of(grammar).after(Buffer.from(text))?.complete ?? false;

/** A text of the grammar, with each choice taken from `dice`. */
function written(grammar: string, dice: number[]): string {
  const rules = parseGrammar(grammar);
  let thrown = 0;
  const below = (count: number) => (dice[thrown++ % dice.length] ?? 0) % count;
  const write = (part: Expression | undefined): string => {
    if (!part) throw new Error("The grammar uses a rule that it does not define");
    if (part.kind === "rule") return write(rules.get(part.name));
    if (part.kind === "sequence") return part.parts.map(write).join("");
    if (part.kind === "choice") return write(part.options[below(part.options.length)]);
    if (part.kind === "repeat") return Array.from({ length: below(3) }, () => write(part.part)).join("");
    const [low = 0, high = 0] = part.ranges[below(part.ranges.length)] ?? [];
    return String.fromCodePoint([low, high, low + below(high - low + 1)][below(3)] ?? low);
  };
  return write(rules.get("root"));
}

holds(
  "a grammar accepts the values of its schema",
  valued,
  ({ kind, text }) => {
    expect(accepts(kind.grammar, text)).toBe(true);
  },
  { runs: 100 },
);

holds(
  "whatever a grammar can write is a value of its schema",
  fc.tuple(schemas, fc.array(fc.noBias(fc.nat()), { minLength: 40, maxLength: 60 })),
  ([{ schema, grammar }, dice]) => {
    const text = written(grammar, dice);
    expect([text, schema.safeParse(JSON.parse(text)).success, accepts(grammar, text)]).toEqual([text, true, true]);
  },
  { runs: 100 },
);

holds(
  "a value that was spoilt is refused",
  valued.chain(({ kind, text }) => fc.tuple(fc.constant(kind), mutated([text], [..."0159-.,"]))),
  ([{ schema, grammar }, text]) => {
    if (accepts(grammar, text)) expect(schema.safeParse(JSON.parse(text)).error).toBeUndefined();
  },
  { runs: 60 },
);
