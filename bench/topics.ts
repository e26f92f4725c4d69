// Scores the reading of topics by names and embeddings: bun bench/topics.ts FILE.jsonl [--all]
import { readFileSync } from "node:fs";
import { z } from "zod";
import { Hypothesis, hypothesisOf, type Question } from "../src/evidence/question.ts";
import { parseRecipe, partsOf } from "../src/evidence/recipe.ts";
import { openEmbedder } from "../src/inference/embedder.ts";
import type { Protocol } from "../src/lab/protocol.ts";
import { loadProtocols } from "../src/lab/protocols.ts";
import type { Context } from "../src/platform/context.ts";
import { loadSettings } from "../src/platform/settings.ts";
import { nameReader } from "../src/scope/names/frame.ts";
import type { Refusal } from "../src/scope/reading.ts";

const Labelled = z.object({
  topic: z.string(),
  testable: z.boolean(),
  protocol: z.string().optional(),
  hypothesis: z.array(Hypothesis).optional(),
  condition: z.string().or(z.string().array()).nullable().optional(),
  metric: z.array(z.string()).optional(),
  /** From each list, some part must be in some arm. */
  parts: z.array(z.array(z.string())).optional(),
});
type Labelled = z.infer<typeof Labelled>;

export interface Scored extends Labelled {
  /** The question's sentence, or the reason for the refusal. */
  read: string;
  faults: string[];
}

export async function scoreTopics(ctx: Context, path: string): Promise<Scored[]> {
  const lines = readFileSync(path, "utf8")
    .split("\n")
    .filter((line) => line.trim());
  const scored: Scored[] = [];
  const protocols = loadProtocols(ctx.settings);
  const embedder = await openEmbedder(ctx);
  try {
    const frame = nameReader(protocols, embedder);
    for (const label of lines.map((line) => Labelled.parse(JSON.parse(line)))) {
      const reply = await frame({ topic: label.topic, protocols, forced: false, ownData: false, canCode: false });
      const framed = "reason" in reply ? reply : reply.question;
      const read = "reason" in framed ? framed.reason : framed.sentence;
      scored.push({ ...label, read, faults: faultsOf(label, framed, protocols) });
    }
  } finally {
    await embedder.close();
  }
  return scored;
}

function faultsOf(label: Labelled, framed: Question | Refusal, protocols: Protocol[]): string[] {
  if ("reason" in framed) return label.testable ? ["refused"] : [];
  if (!label.testable) return ["accepted"];
  const { protocol, form, condition, metric } = framed;
  const used = partsIn(framed, protocols);
  const absent = (label.parts ?? []).filter((names) => !names.some((name) => used.includes(name)));
  return [
    label.protocol !== undefined && protocol !== label.protocol && `protocol ${protocol}`,
    label.hypothesis?.includes(hypothesisOf(form)) === false && `hypothesis ${hypothesisOf(form)}`,
    label.condition !== undefined && ![label.condition].flat().includes(condition) && `condition ${condition}`,
    label.metric?.includes(metric) === false && `metric ${metric}`,
    ...absent.map((names) => `no ${names.join(" or ")}`),
  ].filter((fault) => fault !== false);
}

function partsIn(question: Question, protocols: Protocol[]): string[] {
  const parts = protocols.find(({ name }) => name === question.protocol)?.parts ?? [];
  const recipes = question.arms.flatMap(({ candidates }) => candidates);
  return recipes.flatMap((recipe) => partsOf(parseRecipe(recipe, parts), parts)).map(({ name }) => name);
}

function report(scored: Scored[], all: boolean): void {
  for (const { topic, read, faults } of scored) {
    if (all || faults.length > 0)
      console.log(`${faults.length > 0 ? `MISS (${faults.join("; ")})` : "ok"} ${topic}\n    ${read}`);
  }
  const share = (some: Scored[], counts: (item: Scored) => boolean) => {
    const count = some.filter(counts).length;
    return `${count} of ${some.length}${some.length > 0 ? ` (${((100 * count) / some.length).toFixed(1)}%)` : ""}`;
  };
  const missed = ({ faults }: Scored) => faults.length > 0;
  console.log(
    `Testable, but refused or misread: ${share(
      scored.filter(({ testable }) => testable),
      missed,
    )}`,
  );
  console.log(
    `Untestable, but accepted: ${share(
      scored.filter(({ testable }) => !testable),
      missed,
    )}`,
  );
  console.log(`Right: ${share(scored, (item) => !missed(item))}`);
}

if (import.meta.main) {
  const [path, flag] = process.argv.slice(2);
  if (!path) {
    console.error("Usage: bun bench/topics.ts FILE.jsonl [--all]");
    process.exit(2);
  }
  const ctx = { settings: loadSettings({}), report: () => {}, signal: new AbortController().signal };
  report(await scoreTopics(ctx, path), flag === "--all");
}
