import { expect, test } from "bun:test";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packHistory } from "../../src/engine/gc/history.ts";
import { measure } from "../../src/engine/gc/leftover.ts";
import { loosePaths } from "../../src/engine/gc/pack.ts";
import { sha256 } from "../../src/platform/hash.ts";
import { selfCommand } from "../../src/platform/self.ts";
import { committedFile, Workspace } from "../../src/store/workspace.ts";
import { temporaryFolder } from "../support/context.ts";
import { runProcess } from "../support/process.ts";
import { available, writeFiles } from "./support.ts";

const never = new AbortController().signal;
const lines = (count: number) => Array.from({ length: count }, (_, line) => sha256(`${line}`));

function git(folder: string, ...args: string[]): string {
  const { success, stdout, stderr } = Bun.spawnSync(["git", "-C", folder, ...args]);
  if (!success) throw new Error(stderr.toString());
  return `${stdout}${stderr}`;
}

/** More versions than one chain of deltas holds: of a file that grows, one edited in the middle, and odd ones. */
const original = temporaryFolder();
const workspace = await Workspace.open(original, undefined);
for (let version = 1; version <= 55; version++) {
  writeFiles(original, {
    "grows.txt": lines(10 * version).join("\n"),
    "deep/edited.txt": lines(60)
      .with(version, "é".repeat(version * 3))
      .toSpliced(version % 7, 1)
      .join("\n"),
    "odd.bin": version % 3 === 0 ? "" : Buffer.from(lines(version).join(""), "hex"),
  });
  await workspace.commit(`Version ${version}`);
}
const everything = (folder: string) => sha256(git(folder, "log", "--patch", "--binary", "--format=%H %s"));
const history = everything(original);

function copy(): { home: string; study: string } {
  const home = temporaryFolder();
  const study = join(home, "studies", "one");
  cpSync(original, study, { recursive: true });
  return { home, study };
}

async function expectWhole(study: string): Promise<void> {
  expect(git(study, "fsck", "--full", "--strict")).toBe("");
  expect(everything(study)).toBe(history);
  expect(await committedFile(study, "grows.txt")).toEqual(readFileSync(join(study, "grows.txt")));
}

test("a packed history is the same to git and to the product, is much smaller, and can go on", async () => {
  const { study } = copy();
  const before = measure(join(study, ".git/objects")).bytes;
  const foreseen = await packHistory(study, true, never);
  expect(measure(join(study, ".git/objects")).bytes).toBe(before);
  expect(await packHistory(study, false, never)).toBe(foreseen);
  expect(measure(join(study, ".git/objects")).bytes).toBeWithin(0, before / 10);
  expect(loosePaths(study)).toEqual([]);
  await expectWhole(study);

  writeFiles(study, { "later.txt": "more" });
  await (await Workspace.open(study, undefined)).commit("Later");
  expect(git(study, "fsck", "--full", "--strict")).toBe("");
  expect(git(study, "show", "--format=%s", "--name-only")).toBe("Later\n\nlater.txt\nmanifest.json\n");
});

test.skipIf(!available("strace", ["strace", "-o", "/dev/null", "true"])).each([
  ["before the pack is in place", "rename,renameat,renameat2", 2, 0],
  ["between the pack and its index", "rename,renameat,renameat2", 3, 1],
  ["among the loose objects", "unlink,unlinkat", 100, 2],
])("a kill %s loses nothing, and the next run finishes", async (_moment, calls, count, placed) => {
  const { home, study } = copy();
  const env = { RESEARCH_HOME: home, RESEARCH_CACHE: temporaryFolder(), TMPDIR: temporaryFolder() };
  const gc = selfCommand(["gc"]);
  await runProcess(selfCommand(["list"]), { env });
  const kill = ["strace", "-o", "/dev/null", "-e", `trace=${calls}`, "-e", `inject=${calls}:signal=KILL:when=${count}`];
  expect((await runProcess([...kill, ...gc], { env })).status).toBe(137);
  expect([...new Bun.Glob("objects/pack/*").scanSync(join(study, ".git"))]).toHaveLength(placed);
  expect(loosePaths(study).length).toBeGreaterThan(0);
  await expectWhole(study);
  expect((await runProcess(gc, { env })).status).toBe(0);
  expect(loosePaths(study)).toEqual([]);
  await expectWhole(study);
});

test("a damaged object is named, and nothing is packed or removed", async () => {
  const { home, study } = copy();
  const loose = loosePaths(study);
  writeFileSync(loose[5] ?? "", readFileSync(loose[6] ?? ""));
  const env = { RESEARCH_HOME: home, RESEARCH_CACHE: temporaryFolder(), TMPDIR: temporaryFolder() };
  const { status, stdout } = await runProcess(selfCommand(["gc"]), { env });
  expect(status).toBe(1);
  expect(stdout).toContain(`${loose[5]} is damaged`);
  expect(loosePaths(study)).toEqual(loose);
});
