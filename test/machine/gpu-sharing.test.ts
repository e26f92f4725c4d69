import { expect } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { LocalSubject } from "../../src/inference/proxy/local-subject.ts";
import type { Executor } from "../../src/lab/executor.ts";
import { checkGpus } from "../../src/lab/gpu-check/check.ts";
import { openExecutor } from "../../src/lab/local-executor.ts";
import { arbiterOf } from "../../src/machine/arbiter/arbiter.ts";
import { gpuStatus } from "../../src/machine/arbiter/status.ts";
import { Interrupted } from "../../src/platform/errors.ts";
import { selfCommand } from "../../src/platform/self.ts";
import type { Settings } from "../../src/platform/settings.ts";
import { cleanUp, failureOf, never, until, user, workersOf } from "../inference/support.ts";
import { temporaryFolder } from "../support/context.ts";
import { airGapped, bareJob, openBare } from "../support/machine.ts";
import { fakeNvidiaSmi } from "../support/nvidia-smi.ts";
import { runProcess } from "../support/process.ts";
import { withLayer } from "../support/trials.ts";
import { CARD_MB, engineHolding, INFO, modelOn, WEIGHTS, writeFakeTorch } from "./gpu-rig.ts";

const { defer, setEnv } = cleanUp();
const HELLO = { messages: user("Hello."), schema: z.string(), maxTokens: 5, paragraph: true };
const TAG = { study: "calm-otter", item: "main" };
const taking = (share: number, then = "") =>
  bareJob(`import torch\ntorch.empty(${share * CARD_MB} << 20)\n${then}`, { tag: TAG });

async function machine(settings: Partial<Settings> = {}, uuids = ["GPU-aa"]) {
  const smi = fakeNvidiaSmi(uuids.map((uuid) => ({ uuid, memoryMb: CARD_MB })));
  setEnv("PATH", smi.PATH);
  setEnv("CUDA_VISIBLE_DEVICES", undefined);
  const ctx = await airGapped({ sandbox: "none", cores: 2, ...settings });
  writeFakeTorch(ctx, smi);
  const open = async (changes: Partial<Settings> = {}): Promise<Executor> => {
    const executor = await openExecutor(
      { ...ctx, settings: { ...ctx.settings, ...changes } },
      { layer: "fake", gpus: 1 },
    );
    defer(() => executor.close());
    return executor;
  };
  return { ctx, smi, open, arbiter: arbiterOf(ctx.settings) };
}

withLayer("the model holds 95% and a trial needs 30%: it is unloaded, the trial runs, and it returns", async () => {
  const { ctx, smi, open, arbiter } = await machine({ trialGpuMb: 0.3 * CARD_MB });
  const [large, small] = [await open(), await open({ trialGpuMb: 0.04 * CARD_MB })];
  const engine = engineHolding(smi, 0.95 * CARD_MB);
  const model = modelOn(ctx, engine);
  defer(() => model.close());
  await model.ask(HELLO, never);
  expect(await small.run(taking(0.04), never)).toMatchObject({ outcome: { status: "ok" }, log: "" });
  expect(workersOf(process.pid, "llama")).toHaveLength(1);

  expect(await large.run(taking(0.3), never)).toMatchObject({ outcome: { status: "ok" }, log: "" });
  expect(workersOf(process.pid, "llama")).toEqual([]);
  expect((await model.ask(HELLO, never)).exchanges).not.toBeEmpty();
  expect(engine.loads.map(({ gpuMb }) => gpuMb)).toEqual([CARD_MB - 512, CARD_MB - 512]);
  expect(ctx.said.join("\n")).not.toContain("restarted");

  process.kill(workersOf(process.pid, "llama")[0] as number, "SIGKILL");
  await until(() => arbiter.leases().length === 0);
});

withLayer("a subject stays while its trial runs, and a model with no memory free says so", async () => {
  const { ctx, smi, open, arbiter } = await machine({}, ["GPU-aa"]);
  const executor = await open({ trialGpuMb: CARD_MB });
  const subject = new LocalSubject(ctx, INFO, WEIGHTS, engineHolding(smi, 3000));
  defer(() => subject.close());
  const events: string[] = [];
  let other: Promise<unknown> | undefined;
  await subject.keep(async () => {
    await subject.ready();
    other = executor.run(taking(1), never).then(({ log }) => events.push(`other${log}`));
    await Bun.sleep(2500);
    expect(arbiter.leases().map(({ kind, state }) => `${kind} ${state}`)).toEqual(["subject running", "trial waiting"]);
    events.push("done");
  }, never);
  await other;
  expect(events).toEqual(["done", "other"]);

  smi.hold("GPU-aa", CARD_MB - 100);
  const elsewhere = { ...ctx, settings: { ...ctx.settings, home: temporaryFolder() } };
  const model = modelOn(elsewhere, engineHolding(smi, 3000));
  defer(() => model.close());
  await model.ask(HELLO, never);
  expect(ctx.said.at(-1)).toMatch(/runs on the CPU.*no free memory/);
});

withLayer("a trial that cannot fit runs twice and fails for memory, and measured ones share a GPU", async () => {
  const { open, arbiter } = await machine();
  const executor = await open();
  const { outcome, log } = await executor.run(taking(1.1), never);
  expect(outcome).toMatchObject({ status: "failed", cause: "memory", message: expect.stringContaining("CUDA out of") });
  expect(log).toStartWith("[The first attempt ran out of GPU memory. This is the second, alone on the GPU.]\n");
  expect(log.match(/Traceback/g)).toHaveLength(1);

  const job = taking(0.2, "time.sleep(0.3)");
  await executor.run(job, never);
  const both = Promise.all([executor.run(job, never), executor.run(job, never)]);
  await until(() => arbiter.gpus.held.length === 2);
  expect(arbiter.leases()[0]).toMatchObject({ ...TAG, gpus: [{ uuid: "GPU-aa", memoryMb: 5512 }] });
  expect(JSON.stringify(await both)).not.toContain("gpuMb");
});

withLayer("a lease is reclaimed after an abort, and after the driver's death", async () => {
  const { smi, open, arbiter, ctx } = await machine();
  const executor = await open();
  const stop = new AbortController();
  const aborted = failureOf(executor.run(taking(0.5, "time.sleep(600)"), stop.signal));
  await until(() => readdirSync(smi.holdings).length > 1);
  stop.abort(new Interrupted());
  expect(await aborted).toBeInstanceOf(Interrupted);
  const killDriver = "os.kill(int(open(f'/proc/{os.getppid()}/stat').read().split()[3]), 9)\ntime.sleep(600)";
  expect((await failureOf(executor.run(taking(0.5, killDriver), never))).message).toContain("driver stopped");
  expect(arbiter.leases()).toEqual([]);
  expect((await gpuStatus(ctx.settings)).gpus[0]?.usedMb).toBe(0);
});

withLayer("another process sees a lease, and after SIGKILL neither it nor its memory is left", async () => {
  const { ctx, smi } = await machine({ trialGpuMb: 7000 });
  const order = JSON.stringify({ settings: ctx.settings, job: taking(0.3, "time.sleep(600)") });
  const owner = Bun.spawn([process.execPath, join(import.meta.dir, "lease-holder.ts"), order], { env: process.env });
  defer(() => owner.kill("SIGKILL"));
  await until(() => readdirSync(smi.holdings).length > 1);
  while (!(await gpuStatus(ctx.settings)).leases.some(({ study }) => study)) await Bun.sleep(50);
  const gpus = (...flags: string[]) =>
    runProcess(selfCommand(["gpus", ...flags]), { env: { RESEARCH_HOME: ctx.settings.home } });
  const [json, text] = await Promise.all([gpus("--json"), gpus()]);
  expect(JSON.parse(json.stdout)).toMatchObject({
    gpus: [{ usedMb: 6000, leasedMb: 7000 }],
    leases: [{ ...TAG, resource: "gpu", pid: owner.pid }, { resource: "core" }],
  });
  expect(text.stdout).toMatch(/trial +calm-otter +main +7000 MiB of GPU 0 +running/);

  owner.kill("SIGKILL");
  await owner.exited;
  await until(() => readdirSync(smi.holdings).every((name) => !existsSync(`/proc/${name.split(".")[1]}`)));
  expect(await gpuStatus(ctx.settings)).toMatchObject({ gpus: [{ usedMb: 0, leasedMb: 0 }], leases: [] });
  expect(readdirSync(join(ctx.settings.home, "leases"))).toEqual([]);
});

withLayer("two executors share one core, and a trial's clock does not run while it waits", async () => {
  const ctx = await airGapped({ cores: 1, trialSeconds: 2 });
  const executors = [await openBare(ctx), await openBare(ctx)];
  defer(() => Promise.all(executors.map((executor) => executor.close())));
  const core = await arbiterOf(ctx.settings).cores.lease({ cores: 1 }, never);
  const job = bareJob("print(time.time()); time.sleep(0.2); print(time.time())");
  const running = Promise.all(executors.map((executor) => executor.run(job, never)));
  await Bun.sleep(2100);
  const freed = Date.now() / 1000;
  core.release();
  const ran = await running;
  expect(ran.map(({ outcome }) => outcome.status)).toEqual(["ok", "ok"]);
  const times = [freed, ...ran.flatMap(({ log }) => log.trim().split("\n").map(Number))];
  expect(times).toEqual(times.toSorted((a, b) => a - b));
});

withLayer("the check takes every step on GPUs that work, and none without a driver", async () => {
  const { ctx, smi } = await machine({}, ["GPU-aa", "GPU-bb"]);
  const steps = await checkGpus(ctx, "fake", async (own) => modelOn(own, engineHolding(smi, 9000)));
  expect(steps.filter(({ result }) => result !== "ok")).toEqual([]);
  expect(steps).toHaveLength(7);

  const env = { PATH: fakeNvidiaSmi([], { fault: "mismatch" }).PATH };
  const { status, stdout } = await runProcess(selfCommand(["gpus", "check", "--json"]), { env });
  const [driver, ...rest] = JSON.parse(stdout).steps;
  expect([status, driver.result, driver.detail]).toEqual([1, "failed", expect.stringContaining("version mismatch")]);
  expect(rest).toEqual(Array(6).fill(expect.objectContaining({ result: "not run" })));
});
