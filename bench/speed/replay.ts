import type { LlamaModel } from "node-llama-cpp";
import type { Call } from "../../src/inference/backend.ts";
import { sampleInTurn } from "../../src/inference/batcher.ts";
import { loadModel } from "../../src/inference/llama-load.ts";
import { Replier } from "../../src/inference/replier.ts";
import { timed } from "./measure.ts";
import type { Row } from "./row.ts";

const AIM = 1.5;
const AT_ONCE = 4;

interface Way {
  reuse: boolean;
  drafting: boolean;
  sequences: number;
}

const PLAIN: Way = { reuse: false, drafting: false, sequences: 1 };
const SHIPPED = "prefix reuse and prompt lookup, as shipped";
const WAYS: Record<string, Way> = {
  "prefix reuse": { ...PLAIN, reuse: true },
  "prompt lookup": { ...PLAIN, drafting: true },
  batching: { ...PLAIN, sequences: AT_ONCE },
  [SHIPPED]: { reuse: true, drafting: true, sequences: 1 },
  "all three": { reuse: true, drafting: true, sequences: AT_ONCE },
};

/** The ways take turns, a run of calls at a time, so that a machine's drift falls on all. */
export async function replay(calls: Call[], path: string, threads: number): Promise<Row[]> {
  await using model = await loadModel({ path, threads, builds: [] });
  const plain = await player(model, threads, PLAIN);
  const others = new Map<string, typeof plain>();
  for (const [name, way] of Object.entries(WAYS)) others.set(name, await player(model, threads, way));
  const players = [plain, ...others.values()];
  for (const inOrder of [players, players.toReversed()]) {
    for (const run of runsOf(calls)) for (const one of inOrder) await one.play(run);
  }
  const { seconds, reading, tokens } = plain.spent;
  return [...others].map(([name, { spent }]) => {
    // Rounding differs between the ways, and so can a reply. A way must not gain or lose by the length of its replies.
    const baseline = reading + ((seconds - reading) * spent.tokens) / tokens;
    return {
      what: `${calls.length} recorded calls, twice, with ${name} (${spent.tokens} tokens out)`,
      ours: spent.seconds,
      baseline,
      unit: "s",
      against: `one by one, no cache (scaled from ${seconds.toFixed(1)} s and ${tokens} tokens)`,
      ratio: baseline / spent.seconds,
      target: name === SHIPPED ? `${AIM} times faster` : "",
      met: name === SHIPPED ? baseline >= AIM * spent.seconds : null,
    };
  });
}

/** Neighbours with the same first message. Batching takes them as independent, retries too, which flatters it. */
function runsOf(calls: Call[]): Call[][] {
  const runs: Call[][] = [];
  for (const call of calls) {
    const last = runs.at(-1);
    if (last && last[0]?.messages[0]?.content === call.messages[0]?.content) last.push(call);
    else runs.push([call]);
  }
  return runs;
}

async function player(model: LlamaModel, threads: number, { reuse, drafting, sequences }: Way) {
  const context = await model.createContext({ contextSize: 2048, sequences, threads });
  sampleInTurn(context);
  const repliers = Array.from({ length: sequences }, () => new Replier(context, threads, { drafting }));
  /** `reading` is the part of `seconds` that comes before each reply's first token. */
  const spent = { seconds: 0, reading: 0, tokens: 0 };
  async function play(calls: Call[]): Promise<void> {
    const waiting = calls.values();
    const serve = async (replier: Replier) => {
      for (const call of waiting) {
        if (!reuse) await replier.sequence.clearHistory();
        const began = performance.now();
        let firstToken: number | undefined;
        const { completionTokens } = await replier.complete(call, () => {
          firstToken ??= performance.now();
        });
        spent.reading += ((firstToken ?? performance.now()) - began) / 1000;
        spent.tokens += completionTokens;
      }
    };
    spent.seconds += (await timed(() => Promise.all(repliers.map(serve)))).seconds;
  }
  return { spent, play };
}
