import { expect, test } from "bun:test";
import { join } from "node:path";
import { announceService } from "../../src/engine/service.ts";
import { ownerLock } from "../../src/engine/status.ts";
import { prettyJson, writeAtomic } from "../../src/platform/files.ts";
import { tryLock } from "../../src/platform/lock.ts";
import { claim, enqueue } from "../../src/store/queue.ts";
import { withoutSecrets } from "../../src/web/resources/machine.tsx";
import { newStudy, orderOf } from "../engine/script.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { fakeNvidiaSmi } from "../support/nvidia-smi.ts";
import { closeSitesAfterAll, HOSTILE, isEscaped, openSite } from "./site.ts";

closeSitesAfterAll();

const KEY = "key-of-the-lab";
const ctx = testContext({ cache: temporaryFolder(), offline: true, apiKey: KEY });
const { home } = ctx.settings;
const driver = fakeNvidiaSmi([{ uuid: "GPU-a", name: "Big card", memoryMb: 24_000 }]);
driver.hold("GPU-a", 9000);
const lease = { kind: "model", name: "tiny", resource: "gpu", state: "running", since: new Date(), pid: process.pid };
const leases = [{ ...lease, gpus: [{ uuid: "GPU-a", memoryMb: 8000 }] }];
tryLock(join(home, "leases/one.lock"));
writeAtomic(join(home, "leases/one.json"), prettyJson({ version: 1, leases }));
const site = await openSite(ctx, {
  variables: { PATH: driver.PATH, CUDA_VISIBLE_DEVICES: "GPU-a", RESEARCH_OFFLINE: "true" },
});

test("the machine's page does not wait for the driver, and then shows each GPU's memory and leases", async () => {
  expect(await site.html("/machine")).toContain("Reading the GPUs");
  const { gpus, offline } = await site.json("/machine");
  expect([gpus.value.gpus, offline]).toMatchObject([[{ name: "Big card", usedMb: 9000, leasedMb: 8000 }], true]);
  const html = await site.html("/machine");
  for (const text of ["9,000 of 24,000 MiB", "8,000 MiB of GPU 0"]) expect(html).toContain(text);
});

test("the queue is shown in order, with whatever runs it", async () => {
  const [first, second] = [await newStudy(ctx, HOSTILE), await newStudy(ctx, "second")];
  const deadline = "2030-01-02T03:04:00.000Z";
  enqueue(home, first, orderOf(ctx));
  enqueue(home, second, { ...orderOf(ctx), batch: "batch-one", deadline });
  const html = await site.html("/machine");
  for (const text of ["Nothing is running the queue", "research work", `action="/studies/${second}/stop"`])
    expect(html).toContain(text);
  expect([isEscaped(html), html.includes(KEY), html.includes(site.token)]).toEqual([true, false, false]);

  const owner = tryLock(ownerLock(home));
  claim(home, first);
  expect((await site.json("/machine")).queue).toMatchObject({
    runner: "owner",
    studies: [
      { id: first, state: "running" },
      { id: second, state: "queued", batch: "batch-one", deadline },
    ],
  });
  const service = await announceService(ctx.settings);
  expect((await site.json("/machine")).queue.runner).toBe("service");
  for (const lock of [owner, service]) lock?.release();
});

test("the doctor's checks are shown, those that fail too", async () => {
  const running = await site.post("/api/machine/doctor");
  expect(await site.html("/machine")).toContain("Checking this machine");
  expect((await site.finish(running)).outcome.url).toBe("/machine#doctor");
  const { doctor } = await site.json("/machine");
  expect(doctor.checks).toContainEqual({ name: "network", ok: true, detail: expect.stringContaining("offline") });
  expect(doctor.checks).toContainEqual(expect.objectContaining({ name: "embeddings", ok: false }));
  expect(await site.html("/machine")).toMatch(/\d+ of \d+ failed/);
});

test("a check's detail keeps no key or password", () => {
  const detail = `http://ann:pw@localhost:8080/v1?key=other refused ${KEY}.`;
  expect(withoutSecrets(ctx.settings, detail)).toBe("http://localhost:8080/v1 refused [key].");
});
