import { beforeEach, expect, test } from "bun:test";
import type { Claim } from "../../src/machine/arbiter/claims.ts";
import { Cores } from "../../src/machine/arbiter/cores.ts";
import { GpuArbiter } from "../../src/machine/arbiter/gpu-arbiter.ts";
import type { GpuLease } from "../../src/machine/arbiter/gpu-lease.ts";
import type { Timing } from "../../src/machine/arbiter/turns.ts";
import { visibleGpus } from "../../src/machine/gpus.ts";
import { Interrupted } from "../../src/platform/errors.ts";
import { cleanUp, failureOf, never, until } from "../inference/support.ts";
import { fakeNvidiaSmi } from "../support/nvidia-smi.ts";

const { setEnv, defer } = cleanUp();
const PATIENT: Timing = { turnMs: 600_000, pauseMs: 40 };
beforeEach(() => setEnv("CUDA_VISIBLE_DEVICES", undefined));

/** Cards of 10,000 MiB. */
function machine(cards: number, timing = PATIENT) {
  const smi = fakeNvidiaSmi(Array.from({ length: cards }, (_, at) => ({ uuid: `GPU-${at}`, memoryMb: 10_000 })));
  setEnv("PATH", smi.PATH);
  const { gpus } = visibleGpus();
  const arbiter = new GpuArbiter(undefined, timing);
  const ending = new AbortController();
  defer(() => ending.abort(new Interrupted()));
  const trial = (needMb?: number, more: Partial<Claim> = {}) =>
    arbiter.lease({ kind: "trial", gpus, needMb, ...more }, ending.signal);
  const model = async (needMb: number, kind: Claim["kind"] = "model"): Promise<GpuLease> => {
    const evict = (): void => lease.release();
    const lease: GpuLease = await arbiter.lease({ kind, gpus, needMb, evict }, ending.signal);
    lease.settle(needMb);
    return lease;
  };
  /** Why a trial has to wait. It fails if the trial does not. */
  const refused = (needMb?: number) =>
    new Promise<string>((onWait, reject) => {
      const stop = new AbortController();
      const claim: Claim = { kind: "trial", gpus, needMb, onWait: (reason) => [onWait(reason), stop.abort()] };
      arbiter.lease(claim, stop.signal).then(() => reject(new Error("It was granted.")), reject);
    });
  return { smi, arbiter, trial, model, refused };
}

const where = ({ gpus }: GpuLease): string => gpus.map(({ uuid }) => uuid).join();

test("trials spread over the GPUs first, and share one only when their need is known", async () => {
  const { trial, refused } = machine(2);
  const known = [await trial(4000), await trial(4000), await trial(4000), await trial(4000)];
  expect(known.map(where)).toEqual(["GPU-0", "GPU-1", "GPU-0", "GPU-1"]);
  expect(await refused(4000)).toBe("trials are using the GPU");
  for (const lease of known) lease.release();
  expect(where(await trial(undefined, { count: 2 }))).toBe("GPU-0,GPU-1");
  expect(await refused(100)).toBe("trials are using the GPU");
});

test("a model takes as few GPUs as hold it, and an idle one stays if the trial need only wait for another", async () => {
  const { trial, model, refused } = machine(3);
  const models = [await model(6000), await model(19_000)];
  expect(models.map(where)).toEqual(["GPU-0", "GPU-1,GPU-2"]);
  for (const one of models) one.rest();
  expect(where(await trial(3000))).toBe("GPU-0");
  expect(await refused(3000)).toBe("trials are using the GPU");
  expect(models.map(({ leaving }) => leaving)).toEqual([false, false]);
});

test("only the models that are in the way leave, and never in a call", async () => {
  const { trial, model } = machine(1, { turnMs: 100, pauseMs: 40 });
  const [small, large] = [await model(2000), await model(7000)];
  small.rest();
  const waiting = trial(6000);
  await until(() => large.leaving);
  await Bun.sleep(100);
  expect(large.endedAt).toBeUndefined();
  large.rest();
  await waiting;
  expect([small.leaving, large.resume()]).toEqual([false, false]);
});

test("a trial gets what its own subject leaves, though another has long waited for that to go", async () => {
  const { trial, model } = machine(1, { turnMs: 50, pauseMs: 40 });
  const subject = await model(6000, "subject");
  const other = trial(9000);
  await until(() => subject.leaving);
  const own = await trial(9000, { usesSubject: true });
  expect([own.shares[0]?.mb, subject.endedAt]).toEqual([4000, undefined]);
  own.release();
  subject.rest();
  expect((await other).shares[0]?.mb).toBe(9000);
});

test("other programs' memory counts: a trial avoids it, waits for it, and at last tries what is left", async () => {
  const two = machine(2);
  two.smi.hold("GPU-0", 8000);
  expect(where(await two.trial(3000))).toBe("GPU-1");
  two.smi.hold("GPU-1", 8000);
  const one = machine(1);
  one.smi.hold("GPU-0", 8000);
  expect(await one.refused(3000)).toContain("other programs");
  const waiting = one.trial(3000);
  one.smi.hold("GPU-0", 0);
  expect((await waiting).foreignMb).toBe(0);
  const hasty = machine(1, { turnMs: 100, pauseMs: 40 });
  hasty.smi.hold("GPU-0", 8000);
  expect(await hasty.trial(3000)).toMatchObject({ foreignMb: 8000, shares: [{ mb: 2000, exclusive: true }] });
});

test("studies that write and studies that run trials take turns, each of many pieces of work", async () => {
  const { trial, model } = machine(1, { turnMs: 300, pauseMs: 60_000 });
  let work = "";
  const over = (): boolean => /m+t+m+t+m/.test(work);
  let seat = await model(9500);
  const write = async (): Promise<void> => {
    while (!over()) {
      if (!seat.resume()) seat = await model(9500);
      work += "m";
      await Bun.sleep(2);
      seat.rest();
      await Bun.sleep(1);
    }
    seat.release();
  };
  const experiment = async (): Promise<void> => {
    while (!over()) {
      const lease = await trial(3000);
      work += "t";
      await Bun.sleep(2);
      lease.release();
      await Bun.sleep(1);
    }
  };
  await Promise.all([write(), experiment(), experiment()]);
  expect(work).toMatch(/^m{3,}t{3,}m{3,}t{3,}m/);
});

test("a free core goes to the study that has the fewest, and one who leaves the line takes none", async () => {
  const cores = new Cores();
  const lease = (study: string, signal = never) => cores.lease({ cores: 2, tag: { study, item: "main" } }, signal);
  const [first] = [await lease("a"), await lease("a")];
  const stop = new AbortController();
  const [, left, late] = [lease("a"), failureOf(lease("c", stop.signal)), lease("b")];
  stop.abort(new Interrupted());
  expect(await left).toBeInstanceOf(Interrupted);
  first?.release();
  first?.release();
  await late;
  expect(cores.held.map(({ wish }) => wish.tag?.study)).toEqual(["a", "b"]);
  expect(cores.waiting).toHaveLength(1);
});
