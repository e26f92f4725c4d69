import { expect, test } from "bun:test";
import { existsSync, linkSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Collected } from "../../src/engine/gc/collect.ts";
import { baseManifest } from "../../src/machine/layer-manifest.ts";
import { layerStatus } from "../../src/machine/layers.ts";
import { ownPython } from "../../src/machine/own-python.ts";
import { tryLock } from "../../src/platform/lock.ts";
import { pypiPath } from "../../src/platform/pypi.ts";
import { selfCommand } from "../../src/platform/self.ts";
import { database } from "../../src/store/database.ts";
import { eventsAfter } from "../../src/store/events.ts";
import { enqueue } from "../../src/store/queue.ts";
import { events } from "../../src/store/schema.ts";
import { readRecord, workspaceOf } from "../../src/store/studies.ts";
import { newStudy, orderOf } from "../engine/script.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { runProcess } from "../support/process.ts";
import { age, available, UNSEEN, writeFiles } from "./support.ts";

const FILLING = "x".repeat(50_000);
const [OLD, NEW] = ["0".repeat(16), "1".repeat(16)];

/** A home, a cache and a temporary folder, side by side. */
function machine(wrapper: string[] = []) {
  const root = writeFiles(temporaryFolder(), { "tmp/.keep": "" });
  const ctx = testContext({ home: join(root, "home"), cache: join(root, "cache") });
  const env = { RESEARCH_HOME: ctx.settings.home, RESEARCH_CACHE: ctx.settings.cache, TMPDIR: join(root, "tmp") };
  const fill = (paths: string[]) => writeFiles(root, Object.fromEntries(paths.map((path) => [path, FILLING])));
  return {
    root,
    ctx,
    env,
    fill,
    present: (paths: string[]) => paths.filter((path) => existsSync(join(root, path))),
    async study(state: string): Promise<string> {
      const id = await newStudy(ctx);
      const record = { ...readRecord(ctx.settings.home, id), state };
      writeFileSync(join(workspaceOf(ctx.settings.home, id), "study.json"), JSON.stringify(record));
      return id;
    },
    async gc(...flags: string[]) {
      const { status, stdout } = await runProcess([...wrapper, ...selfCommand(["gc", "--json", ...flags])], { env });
      const report: Collected & { bytes: number; kinds: { kind: string; count: number }[] } = JSON.parse(stdout);
      const reasons = Object.fromEntries(report.kept.map(({ path, reason }) => [relative(root, path), reason]));
      return { status, ...report, reasons };
    },
  };
}

const alone = test.skipIf(!available("PID namespaces", [...UNSEEN, "true"]));

alone("it frees each kind of leftover, after a dry run that says the same and removes nothing", async () => {
  const { root, ctx, fill, present, study, gc } = machine(UNSEEN);
  const [finished, stopped, again] = [await study("finished"), await study("stopped"), await study("finished")];
  enqueue(ctx.settings.home, again, orderOf(ctx));
  const going = [
    "cache/models/big/big.gguf.part",
    "cache/layers/.workshop-abcdef/layer/a.py",
    "cache/python/.workshop-abcdef/python/bin",
    "cache/.bundle-abcdef/stage.lock",
    `cache/program/llama-${OLD}/index.js`,
    `cache/datasets/huggingface/${"a".repeat(64)}`,
    "tmp/research-scratch-abcdef/out",
    "home/studies/never-made.part/study.json",
    `home/checkpoints/${finished}/key/state`,
    "home/checkpoints/deleted-study/key/state",
    `home/slurm/${finished}/logs/1`,
  ];
  const staying = [
    "cache/models/small/small.gguf",
    `cache/program/llama-${NEW}/index.js`,
    `cache/layers/${layerStatus(ctx.settings).name}/shipped.part`,
    `cache/datasets/phoneme-${OLD}.json`,
    "tmp/research-notes/mine",
    `home/datasets/${"a".repeat(64)}.json`,
    ...[stopped, again].flatMap((id) => [`home/checkpoints/${id}/key/state`, `home/slurm/${id}/done/key`]),
  ];
  age(fill([...going, ...staying]), 20);
  age(join(root, `cache/program/llama-${NEW}`), 10);
  fill(["cache/models/big/today.gguf.part"]);
  symlinkSync(join(root, "cache/models/small"), join(root, "home/checkpoints/deleted-study/link"));
  linkSync(join(root, "cache/models/small/small.gguf"), join(root, "home/checkpoints/deleted-study/hard"));

  const dry = await gc("--dry-run");
  expect(present(going)).toEqual(going);
  const real = await gc();
  expect(real).toMatchObject({ status: 0, problems: [], freed: dry.freed });
  expect(present([...going, ...staying])).toEqual(staying);
  expect(real.reasons).toEqual({ "cache/models/big/today.gguf.part": "it was used lately" });
  const counts = Object.fromEntries(real.kinds.map(({ kind, count }) => [kind, count]));
  expect(counts).toMatchObject({ partial: 1, scratch: 6, archives: 1, programs: 1, checkpoints: 2, layers: 0 });
  const linked = real.freed.find(({ path }) => path.endsWith("deleted-study"))?.bytes;
  expect(linked).toBeWithin(FILLING.length, 2 * FILLING.length);
  expect(readRecord(ctx.settings.home, finished).state).toBe("finished");
});

test("only --all takes what a download must bring back, and not what a lock or an unfinished study names", async () => {
  const { root, ctx, fill, present, study, gc } = machine();
  const [stopped, finished] = [await study("stopped"), await study("finished")];
  const current = layerStatus(ctx.settings).name;
  const [named, spent] = ["base-00000000-cpython-311", "base-11111111-cpython-311-own"];
  const uv = relative(root, pypiPath(ctx.settings, baseManifest().uv));
  const going = [`cache/layers/${spent}/a.py`, "cache/python/cpython-3.11.1-00000000/bin/python", uv];
  const overlay = `cache/layers/overlay-${OLD}/a.py`;
  const staying = [
    ...[current, current.replace(/cpython-\d+/, "cpython-399"), named].map((name) => `cache/layers/${name}/a.py`),
    relative(root, ownPython(ctx.settings).executable),
    join(uv, "../uv"),
  ];
  writeFiles(root, {
    [`home/studies/${stopped}/experiment/ledger.jsonl`]: JSON.stringify({ layer: named }),
    [`home/studies/${stopped}/journal/code.json`]: JSON.stringify({ overlay: { packages: { halves: "1.0" } } }),
    [`home/studies/${finished}/experiment/ledger.jsonl`]: JSON.stringify({ layer: spent }),
  });
  age(fill([...going, overlay, ...staying]), 20);

  expect((await gc()).freed).toEqual([]);
  expect((await gc("--all", "--days", "30")).freed).toEqual([]);
  const { reasons } = await gc("--all");
  expect(present([...going, overlay, ...staying])).toEqual([overlay, ...staying]);
  expect(reasons[`cache/layers/${named}`]).toContain(stopped);
  writeFiles(root, { [`home/studies/${stopped}/journal/code.json`]: "{}" });
  await gc("--all");
  expect(present([overlay])).toEqual([]);
});

test("what another process holds or uses stays, however old", async () => {
  const { root, fill, present, gc } = machine();
  const locks = [
    "cache/layers/.lock",
    "cache/models/a.lock",
    "cache/models/b/b.gguf.lock",
    "home/.bundle-a/stage.lock",
  ];
  const paths = [
    "cache/layers/.workshop-abcdef/a.py",
    "cache/models/a/model-Q8_0.gguf.part",
    "cache/models/b/b.gguf.part",
    "home/.bundle-a/part",
    "tmp/research-scratch-abcdef/out",
    `cache/program/llama-${OLD}/index.js`,
  ];
  age(fill([...paths, ...locks]), 20);
  fill([`cache/program/llama-${NEW}/index.js`]);
  const held = locks.map((path) => tryLock(join(root, path)));
  symlinkSync(Bun.which("sleep") ?? "", join(root, "research"));
  const release = Bun.spawn([join(root, "research"), "200"], { cwd: join(root, "tmp/research-scratch-abcdef") });
  try {
    const { reasons } = await gc();
    expect(present(paths)).toEqual(paths);
    expect(reasons["tmp/research-scratch-abcdef"]).toBe(`process ${release.pid} is using it`);
  } finally {
    release.kill();
    await release.exited;
    for (const lock of held) lock?.release();
  }
  await gc();
  // Whether the old program goes now depends on what else runs on this machine.
  expect(present(paths.slice(0, -1))).toEqual([]);
});

test("old events go, but for how each study ended; an unreadable study loses nothing", async () => {
  const { root, ctx, fill, present, study, gc } = machine();
  const { home } = ctx.settings;
  const ids = ["deleted", await study("finished"), await study("stopped"), await study("finished")];
  const damaged = await study("unheard-of");
  for (const [index, id] of [...ids, damaged].entries()) {
    const at = new Date(Date.now() - (index === 3 ? 2 : 40) * 86_400_000).toISOString();
    const row = { study: id, at, event: { type: "progress" as const, label: FILLING } };
    database(home).insert(events).values([row, row, row]).run();
  }
  fill([`home/checkpoints/${damaged}/state`]);
  const before = readFileSync(join(root, "home/research.db")).length;

  expect((await gc("--dry-run")).bytes).toBeWithin(5 * FILLING.length, 6 * FILLING.length);
  const { bytes } = await gc();
  expect([...ids, damaged].map((id) => eventsAfter(home, id, 0).length)).toEqual([0, 1, 3, 3, 3]);
  expect(readFileSync(join(root, "home/research.db")).length).toBe(before - bytes);
  expect(bytes).toBeGreaterThan(4 * FILLING.length);
  expect(present([`home/checkpoints/${damaged}/state`])).toHaveLength(1);
});

test("on a new machine it makes nothing, and it takes only a whole number of days", async () => {
  const { env, present } = machine();
  expect(await runProcess(selfCommand(["gc"]), { env })).toMatchObject({ status: 0, stdout: "Nothing to free.\n" });
  expect(present(["home", "cache"])).toEqual([]);
  expect(await runProcess(selfCommand(["gc", "--days", "soon"]), { env })).toMatchObject({ status: 2 });
});
