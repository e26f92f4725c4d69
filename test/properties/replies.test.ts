import { describe, expect } from "bun:test";
import * as fc from "fast-check";
import OpenAI from "openai";
import { z } from "zod";
import { wholeReply } from "../../src/inference/api-stream.ts";
import { readJson, readText } from "../../src/inference/reply.ts";
import { extractCode } from "../../src/scope/code-reply.ts";
import { awkward, cutUp, holds, mutated, textFrom } from "./support.ts";

const Plan = z.object({ depth: z.int(), notes: z.array(z.string()) });
const note = fc.oneof(awkward, textFrom(["</think>", "<think>", "```", "}", '"', "\n", "a"]));
const plan = fc.record({ depth: fc.integer(), notes: fc.array(note, { maxLength: 3 }) }, { noNullPrototype: true });
const prose = textFrom(["Here it is", ":", ". ", "\n", "[1]", "{x}", "(a)", "it's", '"so"', "`depth`"]);
const thinking = fc.tuple(plan, textFrom([...'{}[]" \n', "maybe"])).chain(([{ depth }, words]) => {
  const thought = `${words}${JSON.stringify({ depth, notes: [] })}${words}`;
  return fc.constantFrom("", `<think>${thought}</think>`, `${thought}</think>\n`, `[THINK]${thought}[/THINK]`);
});

holds(
  "JSON is found among thinking, prose and fences",
  fc.tuple(thinking, prose, fc.constantFrom("", "```"), plan, fc.nat(2), prose),
  ([thought, before, fence, value, indent, after]) => {
    const reply = `${thought}${before}\n${fence && "```json"}\n${JSON.stringify(value, null, indent)}\n${fence}${after}`;
    expect(readJson(reply, Plan)).toEqual({ ok: true, value });
  },
  { runs: 200, examples: [["", "", "```", { depth: 0, notes: ["</think>"] }, 0, ""]] },
);

holds(
  "any reply gives a valid value or a problem",
  mutated(
    ['<think>Hm {"depth": 1}</think>So:\n```json\n{"depth": 3, "notes": ["a"]}\n```\n\nThe trees.'],
    ["</think>"],
  ),
  (reply) => {
    const json = readJson(reply, Plan);
    expect(json.ok ? Plan.safeParse(json.value).success : json.problem !== "").toBe(true);
    const text = readText(reply, z.string(), { begin: "The", paragraph: true });
    expect(text.ok ? /^The(?!.*\S\n\n)./s.test(text.value) : text.problem !== "").toBe(true);
  },
  { runs: 300 },
);

holds(
  "a method is taken from its fence, at any indentation",
  fc.tuple(prose, fc.nat(4), fc.array(textFrom([..."ax=()'# ", "`"], 8, 1), { maxLength: 3 }), prose),
  ([before, indent, lines, after]) => {
    const code = ["def build(seed):", ...lines.map((line) => `    x${line}`), "    return 1"];
    const block = ["```python", ...code, "```"].map((line) => " ".repeat(indent) + line).join("\n");
    expect(extractCode(`${before}\n\`\`\`sh\npip install numpy\n\`\`\`\n${block}\n${after}`)).toBe(
      `${code.join("\n")}\n`,
    );
  },
);

describe("a stream of server-sent events", () => {
  // Never called: the reader of streams only takes its logger from it.
  const client = new OpenAI({ apiKey: "none", logLevel: "off" });
  const read = (chunks: Uint8Array[]) => {
    const body = new ReadableStream({
      start(stream) {
        for (const chunk of chunks) stream.enqueue(chunk);
        stream.close();
      },
    });
    return wholeReply(client, new Response(body, { headers: { "content-type": "text/event-stream" } }), () => {});
  };
  const stream = fc
    .tuple(fc.array(fc.oneof(awkward, fc.constant("\n\ndata: [DONE]\n\n"))), fc.constantFrom("\n", "\r\n"))
    .map(([pieces, end]) => {
      const event = (choice: object) => `: alive${end}data: ${JSON.stringify({ choices: [choice] })}${end}${end}`;
      const words = pieces.map((content) => event({ delta: { content } })).join("");
      const bytes = Buffer.from(`${words}${event({ delta: {}, finish_reason: "stop" })}data: [DONE]${end}${end}`);
      return { content: pieces.join(""), bytes, wordsEnd: Buffer.byteLength(words) };
    });
  const places = fc.array(fc.noBias(fc.nat()), { maxLength: 30 });

  holds("gives its text however its bytes arrive", fc.tuple(stream, places), async ([{ content, bytes }, cuts]) => {
    expect(await read(cutUp(bytes, cuts))).toMatchObject({
      choices: [{ message: { content }, finish_reason: "stop" }],
    });
  });

  holds(
    "that breaks off is never a reply",
    fc.tuple(stream, fc.noBias(fc.nat())),
    async ([{ bytes, wordsEnd }, at]) => {
      await expect(read([bytes.subarray(0, at % (wordsEnd + 30))])).rejects.toThrow();
    },
  );
});
