// How fast the pages answer in a large home, idle and while a model generates: scripts/bun bench/web.ts FOLDER [MODEL]
// The home is made in FOLDER on the first run, which takes a few minutes.
import { resolve } from "node:path";
import { z } from "zod";
import { openModel } from "../src/inference/open.ts";
import { linesOf } from "../src/machine/command.ts";
import { selfCommand } from "../src/platform/self.ts";
import { loadSettings } from "../src/platform/settings.ts";
import { FILES } from "../src/stages/artifacts.ts";
import { type LargeHome, largeHome } from "./web/home.ts";

const ROUNDS = 40;
const TARGET_MS = 100;
const BASELINE = "/healthz";

const [folder, modelName = "smollm2-360m"] = process.argv.slice(2);
if (!folder) throw new Error("Give a folder for the home.");
const home = resolve(folder);
const made = await largeHome(home);

const server = Bun.spawn(selfCommand(["serve", "--port", "0"]), { env: { ...process.env, RESEARCH_HOME: home } });
try {
  const address = new URL((await linesOf(server.stdout).next()).value ?? "");
  const headers = { authorization: `Bearer ${address.searchParams.get("token")}` };
  const get = async (path: string) => {
    const started = performance.now();
    const response = await fetch(address.origin + path, { headers });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path} answered ${response.status}`);
    return { text, ms: performance.now() - started };
  };
  const first = new Map<string, number>();
  for (const path of pagesOf(made)) first.set(path, (await get(path)).ms);
  const fact = /href="([^"]*\/facts\?[^"]*contrasts[^"]*)"/.exec((await get(`/studies/${made.study}/paper`)).text)?.[1];
  if (!fact) throw new Error("The paper links no number");
  first.set(fact, (await get(fact)).ms);

  const measure = async () => {
    const times = new Map([...first.keys()].map((path) => [path, [] as number[]]));
    for (let round = 0; round < ROUNDS; round++) for (const [path, own] of times) own.push((await get(path)).ms);
    return new Map(
      [...times].map(([path, own]) => [path, own.sort((a, b) => a - b)[Math.ceil(0.95 * ROUNDS) - 1] ?? 0]),
    );
  };
  const idle = await measure();
  const busy = await whileGenerating(measure);
  console.table(
    [...first].map(([path, ms]) => ({
      page: path.replace(made.study, "ID").slice(0, 44),
      "first, ms": Math.round(ms),
      "p95 idle": Math.round(idle.get(path) ?? 0),
      "p95 generating": Math.round(busy.get(path) ?? 0),
      [`over ${BASELINE}`]: Number(((busy.get(path) ?? 0) / (busy.get(BASELINE) ?? 1)).toFixed(1)),
    })),
  );
  const worst = Math.max(...idle.values(), ...busy.values());
  console.log(`The slowest p95 is ${Math.round(worst)} ms, ${(worst / TARGET_MS).toFixed(2)} of the target.`);
  process.exitCode = worst <= TARGET_MS ? 0 : 1;
} finally {
  server.kill();
}

function pagesOf({ study, trial, log }: LargeHome): string[] {
  const own = [
    "",
    "/trials",
    "/trials?page=150",
    `/trials/${trial}`,
    "/paper",
    "/review",
    "/findings",
    "/history",
    "/transcript",
    "/commits",
    "/files",
    `/files/${log}`,
    `/files/${FILES.ledger}`,
  ];
  const lab = [
    "/studies",
    "/studies?q=copy-7&sort=seconds",
    "/start",
    "/reviews",
    "/machine",
    "/library",
    "/library?q=label+noise",
    "/data",
    "/protocols",
    "/skills",
    "/models",
    "/layers",
  ];
  return [BASELINE, ...lab, ...own.map((path) => `/studies/${study}${path}`)];
}

async function whileGenerating<T>(work: () => Promise<T>): Promise<T> {
  const stopping = new AbortController();
  const ctx = { settings: loadSettings({ home, model: modelName }), signal: stopping.signal, report: () => {} };
  const model = await openModel(ctx);
  await model.context(ctx.signal);
  const messages = [{ role: "user" as const, content: "Tell the history of statistics at length." }];
  let tokens = 0;
  const generating = (async () => {
    for (let seed = 0; !stopping.signal.aborted; seed++) {
      const { exchanges } = await model.ask(
        { messages, schema: z.string(), maxTokens: 60, paragraph: true, seed },
        ctx.signal,
      );
      tokens += exchanges[0]?.completionTokens ?? 0;
    }
  })().catch((error) => {
    if (!stopping.signal.aborted) throw error;
  });
  try {
    return await work();
  } finally {
    stopping.abort();
    await generating;
    await model.close();
    console.log(`${modelName} generated ${tokens} tokens meanwhile.`);
  }
}
