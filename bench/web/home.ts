import { appendFileSync, existsSync, linkSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseLedger } from "../../src/evidence/ledger.ts";
import { selfCommand } from "../../src/platform/self.ts";
import { FILES } from "../../src/stages/artifacts.ts";
import { logFile } from "../../src/stages/experiment/trials.ts";
import { RECORD_FILE, readRecord, workspaceOf } from "../../src/store/studies.ts";

const STUDIES = 1000;
const LOG_BYTES = 100e6;
const LARGE =
  "--method linear --baseline tree --baseline naive-bayes --baseline knn --condition label-noise --seeds 420";

export interface LargeHome {
  study: string;
  trial: string;
  log: string;
}

/** 1,000 studies. One is a real comparison of over 10,000 sealed trials, with a log of 100 MB; the rest are copies of a small one. */
export function largeHome(home: string): LargeHome {
  const receipt = join(home, "bench.json");
  if (existsSync(receipt)) return JSON.parse(readFileSync(receipt, "utf8"));
  mkdirSync(home, { recursive: true });
  const rows = Array.from(
    { length: 600 },
    (_, row) => `${(row % 2) + Math.sin(row * row)},${Math.cos(row)},${row % 2 ? "yes" : "no"}`,
  );
  writeFileSync(join(home, "table.csv"), `x,y,label\n${rows.join("\n")}\n`);
  const small = compare(home, "--method linear --baseline tree --seeds 3");
  const study = compare(home, LARGE);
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

function duplicate(home: string, original: string, id: string): void {
  const [from, to] = [workspaceOf(home, original), workspaceOf(home, id)];
  for (const file of new Bun.Glob("**").scanSync(from)) {
    mkdirSync(dirname(join(to, file)), { recursive: true });
    if (file !== RECORD_FILE) linkSync(join(from, file), join(to, file));
  }
  writeFileSync(join(to, RECORD_FILE), JSON.stringify({ ...readRecord(home, original), id, topic: `Question ${id}` }));
}
