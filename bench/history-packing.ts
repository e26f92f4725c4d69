// What `research gc` makes of a long study's history: scripts/bun bench/history-packing.ts
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packHistory } from "../src/engine/gc/history.ts";
import { measure } from "../src/engine/gc/leftover.ts";
import { sha256 } from "../src/platform/hash.ts";
import { formatBytes } from "../src/platform/units.ts";
import { commitFiles, initRepository } from "../src/store/git.ts";

const [COMMITS, LINES] = [80, 150];
const FILE = "ledger.jsonl";

function trial(number: number): string {
  const [key, previous] = [sha256(`key ${number}`), sha256(`line ${number}`)];
  const hashes = { code: sha256("code"), data: sha256("data"), environment: sha256("environment") };
  return `${JSON.stringify({ key, previous, hashes, score: Math.sin(number) })}\n`;
}

const folder = mkdtempSync(join(tmpdir(), "research-bench-"));
try {
  await initRepository(folder);
  for (let commit = 0; commit < COMMITS; commit++) {
    appendFileSync(join(folder, FILE), Array.from({ length: LINES }, (_, at) => trial(commit * LINES + at)).join(""));
    await commitFiles(folder, new Map([[FILE, await Bun.file(join(folder, FILE)).bytes()]]), new Set([FILE]), "Trials");
  }
  const size = (path: string) => formatBytes(measure(join(folder, path)).bytes);
  const [before, started] = [size(".git"), process.cpuUsage()];
  await packHistory(folder, false, new AbortController().signal);
  const { user, system } = process.cpuUsage(started);
  console.log(`A ledger of ${size(FILE)} in ${COMMITS} commits: .git went from ${before} to ${size(".git")}.`);
  console.log(`${((user + system) / 1e6).toFixed(1)} s of CPU time.`);
} finally {
  rmSync(folder, { recursive: true });
}
