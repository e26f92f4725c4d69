// Makes this release's fixtures, beside those of earlier ones: scripts/bun test/released/make.ts
import { Database } from "bun:sqlite";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { join, resolve } from "node:path";
import { unzipSync } from "fflate";
import { version } from "../../package.json";
import { packHistory } from "../../src/engine/gc/history.ts";
import { prettyJson } from "../../src/platform/files.ts";
import { sha256 } from "../../src/platform/hash.ts";
import { answered } from "../people/said.ts";
import { serveFakeApi } from "../support/fake-api.ts";
import { runProcess } from "../support/process.ts";
import { scratch } from "../support/scratch.ts";
import { model, PERSON, type Printed, RELEASES, STAND_INS, WORK } from "./scene.ts";

const CHECKOUT = resolve(import.meta.dir, "../..");
/** A home records where it lies, so it is made in a place that says nothing of this machine. */
const LAB = "/tmp/research-release";
const [home, target] = [join(LAB, "home"), join(RELEASES, version)];

async function research(...args: string[]) {
  const { status, stdout, stderr } = await runProcess([join(CHECKOUT, "research"), ...args, "--json"], {
    cwd: LAB,
    env: { RESEARCH_HOME: home },
  });
  if (status !== 0) throw new Error(`research ${args.join(" ")}: ${stderr}`);
  return JSON.parse(stdout);
}

function output(argv: string[], cwd: string): Buffer {
  const { success, stdout, stderr } = Bun.spawnSync(argv, { cwd });
  if (!success) throw new Error(`${argv.join(" ")}: ${stderr}`);
  return stdout;
}

async function live(url: string): Promise<Printed> {
  const rows = Array.from({ length: 400 }, (_, row) => [
    ((row % 2) + Math.sin(row)).toFixed(3),
    (row * 37) % 1009,
    row % 2 ? "fern" : "moss",
  ]);
  writeFileSync(join(LAB, "plants.csv"), `height,plot,kind\n${rows.join("\n")}\n`);
  writeFileSync(join(LAB, "works.jsonl"), JSON.stringify(WORK));
  writeFileSync(
    join(LAB, "review.json"),
    JSON.stringify(answered({ by: PERSON, weaknesses: ["It has one data set."] })),
  );
  writeFileSync(join(home, "config.toml"), 'cores = 1\ntrial-seconds = 240\nabilities = "judge"\n');
  await research("library", "add", "works.jsonl", "--no-embed");
  await research("data", "add", "plants.csv", "--name", "plants", "--target", "kind");
  await research("models", "check", "--api-url", url);
  const study = ["--topic", "Does feature scaling help?", "--data", "plants", "--seeds", "2", "--gate", "plan"];
  const [{ id: finished }, { id: waiting }] = await research("start", ...study, "--count", "2", "--api-url", url);
  await research("approve", finished);
  await research("review", finished, "--file", "review.json");
  await research("export", finished, "--output", "study.zip");

  const { token } = await research("tokens", "add", PERSON);
  const tokens = readFileSync(join(home, "tokens.json"), "utf8");
  const harmless = tokens
    .replace(JSON.parse(tokens).operator, STAND_INS.operator)
    .replace(sha256(token), sha256(STAND_INS.person));
  writeFileSync(join(home, "tokens.json"), harmless);

  const commands: Printed["commands"] = {};
  const asked = ["list", `show ${finished}`, `findings ${finished}`, "data show plants", `library show ${WORK.id}`];
  for (const words of asked) commands[words] = await research(...words.split(" "));
  return { finished, waiting, commands };
}

/** One history is packed as `gc` does it, and the queue's deleted rows, which name this machine's cache, are wiped. */
async function tidy({ finished }: Printed): Promise<void> {
  await packHistory(join(home, "studies", finished), false, new AbortController().signal);
  using database = new Database(join(home, "research.db"));
  database.run("VACUUM");
}

function refuseTraces(parts: Record<string, Uint8Array>): void {
  // A name of a few letters is in any PDF, by chance.
  const traces = [CHECKOUT, `${homedir()}/`, hostname(), "PRIVATE KEY"].filter((trace) => trace.length > 4);
  for (const [name, bytes] of Object.entries(parts)) {
    const found = traces.filter((trace) => Buffer.from(bytes).includes(trace));
    if (found.length > 0) throw new Error(`${name} holds ${found.join(" and ")}. Nothing was written.`);
  }
}

if (existsSync(target)) throw new Error(`${target} exists, and a release's fixtures are never made again.`);
mkdirSync(LAB);
const api = serveFakeApi(model);
try {
  mkdirSync(home);
  const printed = await live(api.url);
  await tidy(printed);
  const tar = output(
    ["tar", "-c", "--sort=name", "--owner=0", "--group=0", "--numeric-owner", "--exclude=signing.pem", "."],
    home,
  );
  const crate = readFileSync(join(LAB, "study.zip"));
  const history = (id: string) =>
    output(["git", "cat-file", "--batch", "--batch-all-objects"], join(home, "studies", id));
  refuseTraces({
    ...unzipSync(crate),
    "The home": tar,
    "A history": Buffer.concat([printed.finished, printed.waiting].map(history)),
  });
  await Bun.write(join(target, "home.tar.zst"), Bun.zstdCompressSync(tar, { level: 19 }));
  await Bun.write(join(target, "study.zip"), crate);
  await Bun.write(join(target, "printed.json"), prettyJson(printed).replaceAll(home, "$HOME"));
} finally {
  api.stop();
  for (const folder of [LAB, scratch]) rmSync(folder, { recursive: true, force: true });
}
