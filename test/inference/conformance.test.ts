import { describe } from "bun:test";
import { join } from "node:path";
import { temporaryFolder } from "../support/context.ts";
import { completion, type FakeRequest, serveFakeApi, streamed } from "../support/fake-api.ts";
import { hasLlamaServer, serveLlama } from "../support/llama-server.ts";
import { writeRandomGguf } from "../support/random-gguf.ts";
import { writeRandomOnnx } from "../support/random-onnx.ts";
import { CONTEXT, conformance } from "./conformance.ts";

async function randomGguf(): Promise<string> {
  const path = join(temporaryFolder(), "random.gguf");
  await writeRandomGguf(path, { "llama.context_length": CONTEXT });
  return path;
}

function valueFor(schema: NonNullable<FakeRequest["schema"]>): unknown {
  const [option] = schema.anyOf ?? schema.oneOf ?? [];
  if (option) return valueFor(option);
  if (schema.type === "array") return Array(schema.minItems).fill(valueFor(schema.items as typeof schema));
  if (schema.type !== "object")
    return schema.const ?? schema.enum?.[0] ?? schema.maximum ?? (schema.type === "boolean" || "word");
  return Object.fromEntries(
    Object.entries(schema.properties ?? {}).map(([name, one]) => [name, valueFor(one as typeof schema)]),
  );
}

/** A model that obeys, at four tokens for each letter. */
async function obey({ schema, begin = "", body }: FakeRequest): Promise<Response> {
  await Bun.sleep(20);
  const text = schema ? JSON.stringify(valueFor(schema)) : `${begin} wrote draft ${body.seed}.`;
  const limit = Math.floor(Number(body.max_tokens) / 4);
  if (body.stream) return streamed([...text]);
  return completion(text.slice(0, limit), text.length > limit ? "length" : "stop");
}

describe("llama.cpp", () => {
  conformance(async () => ({ settings: { model: await randomGguf() } }));
});

describe("ONNX", () => {
  conformance(() => {
    const model = temporaryFolder();
    writeRandomOnnx(model, CONTEXT);
    return { settings: { model } };
  });
});

describe("a simulated API", () => {
  conformance(() => {
    const { url, stop } = serveFakeApi(obey, [{ id: "fake", max_model_len: CONTEXT }]);
    return { settings: { apiUrl: url }, stop };
  });
});

describe.if(hasLlamaServer())("llama-server", () => {
  conformance(async () => {
    const apiKey = "made-up-key-for-a-test";
    const { url, stop } = await serveLlama(await randomGguf(), [
      "-c",
      `${2 * CONTEXT}`,
      "-np",
      "2",
      "--api-key",
      apiKey,
    ]);
    return { settings: { apiUrl: url, apiKey }, stop };
  });
});
