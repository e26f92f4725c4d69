import { afterAll, afterEach, beforeAll, describe, expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Executor, Job } from "../../src/lab/executor.ts";
import { ensureSubject, openExecutorFor } from "../../src/lab/open-executor.ts";
import { secondsOf } from "../../src/lab/slurm/allocation.ts";
import { cancelJobsOf } from "../../src/lab/slurm/cancel.ts";
import { checkSlurm } from "../../src/lab/slurm/check.ts";
import { Spool } from "../../src/lab/slurm/spool.ts";
import { layerStatus } from "../../src/machine/layers.ts";
import type { Context } from "../../src/platform/context.ts";
import { HandedOver, Interrupted } from "../../src/platform/errors.ts";
import type { Settings } from "../../src/platform/settings.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { refusal } from "../support/data-files.ts";
import { airGapped, bareJob } from "../support/machine.ts";
import { fakeNvidiaSmi } from "../support/nvidia-smi.ts";
import { never } from "../support/trials.ts";
import { writeLayer, writeWheel } from "../support/wheels.ts";
import { Cluster, canStartCluster, until } from "./cluster.ts";

const { PATH } = process.env;
const opened: Executor[] = [];

afterEach(async () => {
  await Promise.all(opened.splice(0).map((executor) => executor.close()));
  process.env.PATH = PATH;
});

/** Puts a shell script first on PATH. In it, `$real` is the program that it hides. */
function standIn(name: string, script: string): string {
  const path = join(temporaryFolder(), name);
  const real = Bun.which(name, { PATH: process.env.PATH });
  writeFileSync(path, `#!/bin/sh\nreal='${real}'\n${script}\n`, { mode: 0o755 });
  process.env.PATH = `${join(path, "..")}:${process.env.PATH}`;
  return path;
}

test("reads each of Slurm's ways to write a time", () => {
  const times = ["5", "4:01", "1:30:00", "2-3", "1-0:10", "1-00:00:30", "infinite", "0"];
  expect(times.map((time) => secondsOf(time) / 60)).toEqual([5, 5, 90, 3060, 1450, 1441, Infinity, Infinity]);
});

test("without Slurm: the check says so, and there is nothing to cancel", async () => {
  process.env.PATH = temporaryFolder();
  const ctx = testContext({ executor: "slurm" });
  expect(await checkSlurm(ctx)).toEqual({ ok: false, detail: expect.stringContaining("sbatch is not on PATH") });
  expect(await cancelJobsOf(ctx.settings, "a-study")).toBe(0);
});

test("a protocol that needs the model proxy is refused before anything is fetched", async () => {
  const refused = ensureSubject(testContext({ executor: "slurm" }), { layer: "base", gpus: 0, subject: "proxy" });
  expect(await refusal(refused)).toMatch(/nodes cannot reach.*--executor local/);
});

const { settings: usual } = testContext();
describe.skipIf(!canStartCluster() || (usual.offline && !layerStatus(usual).built))("on two nodes", () => {
  let cluster: Cluster;
  let base: Context;

  beforeAll(async () => {
    cluster = new Cluster();
    await cluster.start();
    process.env.SLURM_CONF = cluster.conf;
    // A path that neither a shell nor Slurm's file name patterns may interpret.
    base = await airGapped({ executor: "slurm", home: join(temporaryFolder(), `it's a %j $(home) "here"`) });
    writeLayer(base.settings.home, "bare");
  });
  afterAll(async () => {
    delete process.env.SLURM_CONF;
    await cluster.stop();
  });

  function contextWith(changes: Partial<Settings> = {}, signal = never): Context & { said: string[] } {
    const said: string[] = [];
    return { settings: { ...base.settings, ...changes }, signal, said, report: ({ label }) => void said.push(label) };
  }
  async function open(ctx: Context, needs = { layer: "bare", gpus: 0 }): Promise<Executor> {
    const executor = await openExecutorFor(ctx, needs);
    opened.push(executor);
    return executor;
  }
  const job = (study: string, code: string, seed = 1): Job => bareJob(code, { seed, tag: { study, item: "Trying" } });
  const spoolOf = (study: string): Spool => Spool.of(base.settings.home, study);
  const tasksOf = (study: string, format?: string) => cluster.queue(format, `--name=${spoolOf(study).jobName}`);
  const hears = ({ said }: { said: string[] }, words: string) => until(words, () => said.join().includes(words));

  test("the check passes on Slurm's own words, with a remedy", async () => {
    const check = (changes: Partial<Settings>) => checkSlurm(contextWith(changes));
    const refused = (words: RegExp) => ({ ok: false, detail: expect.stringMatching(words) });
    expect(await check({})).toEqual({ ok: true, detail: expect.stringContaining("--time=17 --mem=5632M") });
    expect(await check({ slurmPartition: "closed" })).toMatchObject({ ok: true });
    expect(await check({ slurmPartition: "nowhere" })).toEqual(refused(/invalid partition.*--slurm-partition/i));
    expect(await check({ slurmGpus: "3" })).toEqual(refused(/node configuration.*--slurm-gpus/));
    expect(await check({ trialMemoryMb: 99_000 })).toEqual(refused(/node configuration.*--trial-memory-mb/));
    expect(await check({ slurmPartition: "short", trialSeconds: 600 })).toEqual(refused(/9 min.*--trial-seconds/));
    expect(await check({ slurmOptions: ["--array=1-9"] })).toEqual(refused(/--array=1-9 would break/));
    expect(await check({ slurmOptions: ["--nonsense"] })).toEqual(refused(/unrecognized option '--nonsense'/));
  });

  test("a few tasks run many confined trials, in arrays that fit the limits, and inherit no secret", async () => {
    const calls = join(temporaryFolder(), "calls");
    standIn(
      "sbatch",
      `echo "$*" >>'${calls}'
case "$*" in *--array=0-1*) [ -e '${calls}.met' ] || { touch '${calls}.met'; echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2; exit 1; };; esac
exec "$real" "$@"`,
    );
    process.env.SOME_TOKEN = "hush-hush";
    const executor = await open(contextWith({ apiKey: "hush-hush" }));
    const study = "../a; study";
    const peek = `print(os.path.exists(${JSON.stringify(spoolOf(study).folder)}))`;
    const ran = await Promise.all(Array.from({ length: 12 }, (_, seed) => executor.run(job(study, peek, seed), never)));
    delete process.env.SOME_TOKEN;
    expect(ran.map(({ outcome, log }) => [outcome.status, log.trim()])).toEqual(Array(12).fill(["ok", "False"]));
    const [_survey, ...arrays] = readFileSync(calls, "utf8").match(/--array=\S+/g) ?? [];
    expect(arrays.slice(0, 2)).toEqual(["--array=0-1", "--array=0-0"]);
    const kept = [join(cluster.folder, "state"), base.settings.home];
    expect(Bun.spawnSync(["grep", "-rl", "hush-hush", ...kept]).stdout.toString()).toBe("");
    expect(cluster.run("grep", "-rl", "SLURM_CONF=", join(cluster.folder, "state"))).toContain("environment");

    const clock = job(study, "print(time.time_ns())");
    expect((await executor.run(clock, never)).log).not.toBe((await executor.run(clock, never)).log);
    expect((await executor.run(job(study, "1 / 0"), never)).outcome).toMatchObject({
      status: "failed",
      cause: "error",
    });
    writeWheel(base.settings.wheelhouse ?? "", "extra==1.0", { "extra.py": "print('imported')" });
    const installed = await executor.install(["extra"], never);
    const overlay = installed.ok ? installed.overlay : undefined;
    expect((await executor.run({ ...job(study, "import extra"), overlay }, never)).log).toBe("imported\n");
    expect(executor.environment).toEqual((await open(contextWith({ executor: "local" }))).environment);
    await executor.close();
    expect(existsSync(spoolOf(study).folder)).toBe(false);
    await until("an empty queue", () => tasksOf(study).length === 0);
  });

  test("a login node with no GPU builds the layer for the nodes', and records their device", async () => {
    const card = { uuid: "GPU-a", name: "Node Card", computeCapability: "7.0" };
    process.env.PATH = fakeNvidiaSmi([card, { ...card, uuid: "GPU-b" }]).PATH;
    standIn("nvidia-smi", `[ -n "$SLURM_JOB_ID" ] && exec "$real" "$@"\necho "No devices were found"; exit 6`);
    const builds = `version = 1
builds = [{ name = "cpu" }, { name = "new", gpu = true, capability = { oldest = 7.5, newest = 12 } }, { name = "old", gpu = true }]`;
    const files = { "layer.toml": builds, "cpu.txt": "", "new.txt": "", "old.txt": "", "accept_gpu.py": "pass" };
    writeLayer(base.settings.home, "cards", files);
    const ctx = contextWith({ offline: false, slurmGpus: "fake:1", slurmPartition: "short", slurmAccount: "lab" });
    const executor = await open(ctx, { layer: "cards", gpus: 1 });
    expect(executor.environment).toMatchObject({ device: "Node Card", layer: expect.stringMatching(/^cards-old-/) });
    const code = "print(os.environ['CUDA_VISIBLE_DEVICES']); time.sleep(3)";
    const ran = await Promise.all([1, 2].map((seed) => executor.run(job("gpus", code, seed), never)));
    expect(ran.map(({ log }) => log.trim()).sort()).toEqual(["GPU-a", "GPU-b"]);
    expect(ran[0]?.outcome).toMatchObject({ predictions: "cuda", cost: { device: "Node Card" } });
    expect(tasksOf("gpus", "%P %a %b %l %N")).toEqual(Array(2).fill("short lab gres:gpu:fake:1 9:00 n1"));
  });

  test("a node with another Python is refused", async () => {
    standIn("python3", `"$real" "$@" | sed "\${SLURM_JOB_ID:+s/\\(version.: .3[.][0-9]*\\)[.][0-9]*/\\1.99/}"`);
    expect(await refusal(open(contextWith({ python: "host" })))).toMatch(
      /node n\d .* Python is 3\.\d+\.99, and the study's is 3/,
    );
  });

  test("a home or a cache that the nodes do not share is found before the first trial", async () => {
    if (!cluster.hides) return console.warn("SKIPPED: the test of unshared folders, which needs a mount namespace.");
    const [home, cache] = [join(cluster.unshared, "home"), join(cluster.unshared, "cache")];
    writeLayer(home, "bare");
    symlinkSync(base.settings.cache, cache);
    const refusals = await Promise.all([{ home }, { cache }].map((changes) => refusal(open(contextWith(changes)))));
    expect(refusals[0]).toMatch(/node n\d cannot write to the home.*every node mounts/);
    expect(refusals[1]).toMatch(/node n\d cannot see the cache.*every node mounts/);
  });

  test("a job that pends says why, is left to the next owner, and is cancelled when there is none", async () => {
    const owner = new AbortController();
    const ctx = contextWith({}, owner.signal);
    const executor = await open(ctx);
    cluster.run("scontrol", "update", "partitionname=main", "state=down");
    const waiting = refusal(executor.run(job("pending", ""), owner.signal));
    const surveying = contextWith({ trialSeconds: 7 }, owner.signal);
    const unopened = refusal(open(surveying));
    for (const one of [ctx, surveying]) await hears(one, "whose reason is: PartitionDown");
    expect(await cancelJobsOf(ctx.settings, "another")).toBe(0);
    owner.abort(new HandedOver());
    await Promise.all([waiting, unopened, executor.close()]);
    expect(await cancelJobsOf(ctx.settings, "pending")).toBe(2);
    cluster.run("scontrol", "update", "partitionname=main", "state=up");
    expect(cluster.queue("%i", "--states=pending,running")).toEqual([]);
    expect(existsSync(spoolOf("pending").folder)).toBe(false);
  });

  test("a trial that keeps being lost is given up, and one that is called off ends only its own task", async () => {
    const executor = await open(contextWith());
    const caller = new AbortController();
    const other = refusal(executor.run(job("other", "time.sleep(200)"), caller.signal));
    const doomed = refusal(executor.run(job("doomed", "time.sleep(200)"), never));
    const cancelled = new Set<string>();
    while (cancelled.size < 3) {
      const { task } = await until("a claim", () =>
        spoolOf("doomed")
          .claims()
          .find(({ task }) => !cancelled.has(task)),
      );
      await Bun.sleep(700);
      cluster.run("scancel", task);
      cancelled.add(task);
    }
    expect(await doomed).toMatch(/lost 3 times.*ended on n\d/);
    expect(tasksOf("other", "%T")).toEqual(["RUNNING"]);
    caller.abort(new Interrupted());
    await other;
    await until("its task to end", () => tasksOf("other").length === 0);
  });

  test("a controller that is away is waited for, and a lost node's trial goes on from its checkpoint", async () => {
    const ctx = contextWith();
    const executor = await open(ctx);
    const folder = join(base.settings.home, "checkpoints", "lost");
    mkdirSync(folder, { recursive: true });
    const code = `mark = os.environ["RESEARCH_CHECKPOINTS"] + "/mark"
print(os.path.exists(mark))
if not os.path.exists(mark): open(mark, "w").close(); time.sleep(200)`;
    await cluster.end("slurmctld", "SIGTERM");
    const running = executor.run({ ...job("lost", code), checkpoints: join(folder, "trial") }, never);
    await hears(ctx, "controller does not answer");
    cluster.launch("slurmctld");
    await until("the mark", () => readdirSync(folder, { recursive: true }).some((name) => /mark$/.test(`${name}`)));
    const node = tasksOf("lost", "%N")[0] === "n1" ? "n1" : "n2";
    await cluster.lose(node);
    expect(await running).toMatchObject({ outcome: { status: "ok" }, log: "True\n" });
    expect(ctx.said.join()).toMatch(/so its trial will run again/);
    expect(tasksOf("lost", "%T %N")).toContain(`RUNNING ${node === "n1" ? "n2" : "n1"}`);
  });
});
