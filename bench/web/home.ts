import { appendFileSync, existsSync, linkSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attend } from "../../src/engine/attend.ts";
import { createStudy } from "../../src/engine/create.ts";
import type { Engine } from "../../src/engine/engine.ts";
import { orderFor } from "../../src/engine/order.ts";
import { engine } from "../../src/engine/product.ts";
import { parseLedger } from "../../src/evidence/ledger.ts";
import type { Executor } from "../../src/lab/executor.ts";
import { hashOf } from "../../src/platform/hash.ts";
import { selfCommand } from "../../src/platform/self.ts";
import { loadSettings } from "../../src/platform/settings.ts";
import { FILES } from "../../src/stages/artifacts.ts";
import { logFile } from "../../src/stages/experiment/trials.ts";
import { RECORD_FILE, readRecord, workspaceOf } from "../../src/store/studies.ts";

const STUDIES = 1000;
const LOG_BYTES = 100e6;
/** For six arms at four levels of label noise. */
const SEEDS = 420;
const SEEDS_RUN = 5;

export interface LargeHome {
  study: string;
  trial: string;
  log: string;
}

/** 1,000 studies. One has over 10,000 sealed trials and a log of 100 MB; the rest are copies of a small one. */
export async function largeHome(home: string): Promise<LargeHome> {
  const receipt = join(home, "bench.json");
  if (existsSync(receipt)) return JSON.parse(readFileSync(receipt, "utf8"));
  mkdirSync(home, { recursive: true });
  const rows = Array.from(
    { length: 600 },
    (_, row) => `${(row % 2) + Math.sin(row * row)},${Math.cos(row)},${row % 2 ? "yes" : "no"}`,
  );
  writeFileSync(join(home, "table.csv"), `x,y,label\n${rows.join("\n")}\n`);
  const small = compare(home, "--method linear --baseline tree --seeds 3");
  const study = await enlarged(home, small);
  for (let copy = 2; copy < STUDIES; copy++) duplicate(home, small, `copy-${copy}`);

  const { entries } = parseLedger(readFileSync(join(workspaceOf(home, study), FILES.ledger), "utf8"));
  const trial = entries.flatMap(({ event }) => (event.type === "trial" ? event.trial : [])).at(-1);
  if (!trial) throw new Error("The comparison ran no trial");
  const log = logFile(trial);
  const path = join(workspaceOf(home, study), log);
  const lines = "epoch 17, step 2048: loss 0.4173, learning rate 0.0003\n".repeat(20_000);
  mkdirSync(dirname(path), { recursive: true });
  for (let bytes = 0; bytes < LOG_BYTES; bytes += lines.length) appendFileSync(path, lines);
  const made = { study, trial: trial.key, log };
  writeFileSync(receipt, JSON.stringify(made));
  return made;
}

function compare(home: string, flags: string): string {
  const argv = selfCommand(`compare --data table.csv --target label ${flags} --json`.split(" "));
  const { stdout } = Bun.spawnSync(argv, {
    cwd: home,
    env: { ...process.env, RESEARCH_HOME: home },
    stderr: "inherit",
  });
  const { id, state } = JSON.parse(stdout.toString());
  if (state !== "finished") throw new Error(`The comparison did not finish: ${stdout}`);
  return id;
}

/** The real pipeline, but later seeds take the outcomes of the first five, since only the record's size matters here. */
async function enlarged(home: string, small: string): Promise<string> {
  const ctx = { settings: loadSettings({ home }), signal: new AbortController().signal, report: () => {} };
  const outcomes = new Map<string, ReturnType<Executor["run"]>>();
  const openExecutor: Engine["openExecutor"] = async (...given) => {
    const executor = await engine.openExecutor(...given);
    const run: Executor["run"] = (job, signal) => {
      const key = hashOf([job.source, job.params, job.phase, job.condition, job.seed % SEEDS_RUN]);
      return outcomes.getOrInsertComputed(key, () => executor.run(job, signal));
    };
    return { ...executor, run };
  };
  const baselines = ["tree", "naive-bayes", "knn"].map((recipe) => ({ recipe }));
  const request = { ...readRecord(home, small).request, baselines, condition: "label-noise", seeds: SEEDS };
  const order = orderFor(ctx.settings, null);
  const id = await createStudy(ctx.settings, { topic: "A large comparison", request }, order);
  const { state, ending } = await attend(ctx, { ...engine, openExecutor }, id, order);
  if (state !== "finished") throw new Error(`The large comparison did not finish: ${ending?.cause}`);
  return id;
}

function duplicate(home: string, original: string, id: string): void {
  const [from, to] = [workspaceOf(home, original), workspaceOf(home, id)];
  for (const file of new Bun.Glob("**").scanSync(from)) {
    mkdirSync(dirname(join(to, file)), { recursive: true });
    if (file !== RECORD_FILE) linkSync(join(from, file), join(to, file));
  }
  writeFileSync(join(to, RECORD_FILE), JSON.stringify({ ...readRecord(home, original), id, topic: `Question ${id}` }));
}
