import { beforeAll, expect, test } from "bun:test";
import type { Llama } from "node-llama-cpp";
import { z } from "zod";
import { grammarOf } from "../../src/inference/grammar.ts";
import { Matcher } from "../../src/inference/onnx/matcher.ts";
import { describeShape, shapeOf } from "../../src/inference/shape.ts";
import { importNative } from "../../src/platform/native.ts";

let llama: Llama;
beforeAll(async () => {
  llama = await (await importNative("node-llama-cpp")).getLlama({ build: "never", skipDownload: true, gpu: false });
});

const shape = (schema: z.ZodType) => {
  const { $schema: _, ...json } = z.toJSONSchema(schema, { io: "input" });
  return shapeOf(json);
};

/** llama.cpp's own matcher, which node-llama-cpp exposes for tests. The ONNX backend's must agree with it. */
async function matcher(schema: z.ZodType): Promise<(text: string) => boolean> {
  const grammar = await llama.createGrammar({ grammar: grammarOf(shape(schema)) });
  const ours = Matcher.of(grammar.grammar);
  return (text) => {
    const accepted = (grammar as unknown as { _testText(text: string): boolean })._testText(text);
    expect([text, ours.after(Buffer.from(text))?.complete ?? false]).toEqual([text, accepted]);
    return accepted;
  };
}

async function expectAgreement(schema: z.ZodType, values: unknown[]): Promise<void> {
  const accepts = await matcher(schema);
  const verdicts = values.map((value) => [value, schema.safeParse(value).success]);
  expect(values.map((value) => [value, accepts(JSON.stringify(value))])).toEqual(verdicts);
  expect(new Set(verdicts.map(([, valid]) => valid)).size).toBe(2);
}

const integers = Array.from({ length: 2400 }, (_, index) => index - 1200);
const decimals = [...integers.map((n) => n / 100), 0.000001, 0.000999, 0.001001, 0.999999, 1.000001, -0.000001];

test.each([
  ["10 to 500", z.int().min(10).max(500)],
  ["-117 to 1093", z.int().min(-117).max(1093)],
  ["-300 to -29", z.int().min(-300).max(-29)],
  ["positive", z.int().positive()],
  ["below 7", z.int().lt(7)],
])("integers: %s", (_name, schema) => expectAgreement(schema, [...integers, 20.5]));

test.each([
  ["(0, 1]", z.number().gt(0).max(1)],
  ["[0.001, 0.35)", z.number().min(0.001).lt(0.35)],
  ["[-10.07, 2.5]", z.number().min(-10.07).max(2.5)],
  ["from 1.1", z.number().min(1.1)],
])("numbers: %s", (_name, schema) => expectAgreement(schema, decimals));

test("strings keep their bounds, long ones too", async () => {
  await expectAgreement(z.string().min(2).max(4), ["", "a", "ab", 'é"\\\n', "abcde"]);
  await expectAgreement(z.string().max(3000), ["a".repeat(3000), "a".repeat(3001)]);
});

test("arrays keep their bounds", async () => {
  const lists = [0, 1, 2, 3, 4].map((length) => Array(length).fill(true));
  for (const [min, max] of [
    [0, 0],
    [0, 1],
    [0, 2],
    [1, 1],
    [2, 3],
  ] as const) {
    await expectAgreement(z.array(z.boolean()).min(min).max(max), [...lists, [1]]);
  }
  await expectAgreement(z.array(z.boolean()).min(1), lists);
});

test("any subset of optional fields may be given", async () => {
  const subsets = Array.from({ length: 8 }, (_, bits) =>
    Object.fromEntries(["a", "b", "c"].filter((_name, index) => bits & (1 << index)).map((name) => [name, 1])),
  );
  const maybe = z.int().optional();
  await expectAgreement(z.strictObject({ a: maybe, b: z.int(), c: maybe }), subsets);
  await expectAgreement(z.strictObject({ a: maybe, b: maybe, c: maybe }), [...subsets, { d: 1 }]);
});

test("unions, nullables, enums and literals", async () => {
  const odd = 'a "b" \\ é\n[x]';
  const action = z.discriminatedUnion("tool", [
    z.object({ tool: z.literal("read"), line: z.int().min(1).nullable() }),
    z.object({ tool: z.literal("pick"), name: z.enum(["knn", odd]) }),
  ]);
  const reads = [null, 3, 0].map((line) => ({ tool: "read", line }));
  const picks = ["knn", odd, "svm"].map((name) => ({ tool: "pick", name }));
  await expectAgreement(action, [...reads, ...picks, { tool: "pick", line: 3 }, null]);
  await expectAgreement(z.union([z.string(), z.literal(0)]).nullable(), ["", 0, 1, null]);
});

test("whitespace is bounded", async () => {
  const accepts = await matcher(z.object({ a: z.int(), b: z.int() }));
  expect(['{"a": 1, "b": 2}', '{"a":  1, "b": 2}', '{"a": 1, "b": 2}\n'].map(accepts)).toEqual([true, false, false]);
});

test.each([
  ["pattern", z.string().regex(/a/)],
  ["multipleOf", z.number().multipleOf(2)],
  ["a record", z.record(z.string(), z.int())],
  ["a tuple", z.tuple([z.int()])],
  ["any", z.unknown()],
  ["an empty enum", z.enum([])],
])("throws on %s", (_name, field) => {
  expect(() => shape(z.object({ field }))).toThrow("in the reply.field");
});

test("the prompt's outline shows descriptions and bounds", () => {
  const schema = z.object({ why: z.string().max(80).describe("one reason"), size: z.int().min(1).optional() });
  expect(describeShape(shape(schema))).toBe(
    '{"why": <text of at most 80 characters> (one reason), "size" (optional): <integer from 1>}',
  );
});
