// Preloaded into the real command line. It watches the writes that make a study's progress last, says each on stderr,
// and springs the trap that it was given. The product knows nothing of it.
import type { Trap } from "./traps.ts";

// Required and not imported, so that it is changed before any module takes its functions.
const fs: typeof import("node:fs") = require("node:fs");
const { inflateSync }: typeof import("node:zlib") = require("node:zlib");
const { renameSync, appendFileSync } = fs;

const trap: Trap = JSON.parse(process.env.CRASH_TRAP ?? "");
let kept = Number(process.env.CRASH_KEPT);
let sprung = false;

function say(event: object): void {
  fs.writeSync(2, `\ntripwire ${JSON.stringify(event)}\n`);
}

function boundary(side: string, name: string): void {
  const label = `${side}: ${name}`;
  say({ boundary: label });
  if (trap.kind !== "boundary" || !trap.at.includes(label)) return;
  say({ sprung: label });
  process.kill(process.pid, "SIGKILL");
}

/** A step, a model call or a line of the ledger has been recorded. */
function progress(what: string): void {
  kept += 1;
  say({ kept: what });
  if (sprung || !("after" in trap) || kept < trap.after) return;
  sprung = true;
  if (trap.kind === "fill") fill(trap.file, trap.spareBytes);
  say({ sprung: `${what} (record ${kept})` });
}

function fill(file: string, spareBytes: number): void {
  fs.writeFileSync(file, "");
  const { bavail, bsize } = fs.statfsSync(file);
  const { success, stderr } = Bun.spawnSync(["fallocate", "--length", `${bavail * bsize - spareBytes}`, file]);
  if (!success) throw new Error(`${stderr}`);
}

/** The subject of the commit that the branch is about to point at. Steps are counted, as subjects repeat. */
function commitName(workspace: string, draft: string): string {
  const oid = fs.readFileSync(draft, "utf8").trim();
  const commit = inflateSync(fs.readFileSync(`${workspace}/.git/objects/${oid.slice(0, 2)}/${oid.slice(2)}`));
  return `${commit.toString().split("\n\n")[1]?.trim()} (${stepsIn(workspace)})`;
}

function stepsIn(workspace: string): number {
  return [...new Bun.Glob("journal/*/*.json").scanSync(workspace)].length;
}

fs.renameSync = (from, to) => {
  const [, workspace = "", path = ""] = /^(.*\/studies\/[\w-]+)\/(.*)$/.exec(`${to}`) ?? [];
  const step = /^journal\/(\w+\/[^.]*)\.\w+\.json$/.exec(path)?.[1];
  const commit = path === ".git/refs/heads/main" && commitName(workspace, `${from}`);
  if (step) boundary("before the record", `${step} (${stepsIn(workspace) + 1})`);
  if (commit) boundary("before the commit", commit);
  renameSync(from, to);
  if (commit) boundary("after the commit", commit);
  if (step || path.startsWith("transcript/")) progress(step ?? "a model call");
};

fs.appendFileSync = (path, ...rest) => {
  appendFileSync(path, ...rest);
  if (`${path}`.endsWith("/ledger.jsonl")) progress("a line of the ledger");
};
