import { expect, test } from "bun:test";
import { readdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describeHome } from "../../src/cli/doctor-machine.ts";
import { MachineDescription } from "../../src/machine/description.ts";
import { selfCommand } from "../../src/platform/self.ts";
import { temporaryFolder } from "../support/context.ts";
import { fakeNvidiaSmi } from "../support/nvidia-smi.ts";
import { runProcess } from "../support/process.ts";
import { writeRandomGguf } from "../support/random-gguf.ts";

/** Runs it with an empty cache. */
async function doctor(flags: string[], env: Record<string, string> = {}) {
  const cache = temporaryFolder();
  const { status, stdout } = await runProcess(selfCommand(["doctor", "--json", ...flags]), {
    env: { RESEARCH_CACHE: cache, RESEARCH_OFFLINE: "", ...env },
  });
  const { ok, checks }: { ok: boolean; checks: { name: string; ok: boolean; detail: string }[] } = JSON.parse(stdout);
  const { machine } = JSON.parse(stdout);
  const failed = Object.fromEntries(checks.filter((check) => !check.ok).map(({ name, detail }) => [name, detail]));
  return { status, ok, checks, machine, failed, cached: readdirSync(cache).filter((name) => !name.startsWith(".")) };
}

async function randomModel(): Promise<string> {
  const path = join(temporaryFolder(), "random.gguf");
  await writeRandomGguf(path);
  return path;
}

test("a new machine passes, and nothing is downloaded", async () => {
  const report = await doctor(["--model", await randomModel()]);
  expect(report.failed).toEqual({});
  expect(report).toMatchObject({ status: 0, ok: true, cached: [] });
  expect(report.checks).toContainEqual({ name: "layer", ok: true, detail: expect.stringContaining("on first use") });
});

test("a broken driver and a missing Slurm are faults, and the machine is described", async () => {
  const { PATH } = fakeNvidiaSmi([], { fault: "mismatch" });
  const flags = ["--model", await randomModel(), "--cores", "3"];
  const [local, slurm] = await Promise.all([
    doctor(flags, { PATH }),
    doctor([...flags, "--executor", "slurm"], { PATH: temporaryFolder() }),
  ]);
  expect(local.failed).toEqual({ gpu: expect.stringContaining("version mismatch") });
  expect(local.checks).toContainEqual({ name: "device", ok: true, detail: expect.stringMatching(/CPU: .*driver/) });
  expect(MachineDescription.parse(local.machine)).toMatchObject({ cores: 3, gpus: [] });
  expect(slurm.failed).toEqual({ slurm: expect.stringContaining("sbatch") });
  expect([0x6969, 0xef53].map((type) => describeHome("/h", type))).toEqual([expect.stringContaining("(NFS)"), "/h"]);
});

test("offline, what is not downloaded fails, with the command that fetches it", async () => {
  const report = await doctor(["--offline"]);
  expect(report).toMatchObject({ status: 1, ok: false });
  expect(Object.keys(report.failed)).toEqual(["layer", "model", "embeddings", "data"]);
  expect(report.failed.layer).toContain("research layers build");
});

test("each fault is named, and the other checks still run", async () => {
  const model = await randomModel();
  truncateSync(model, 50_000);
  const file = join(temporaryFolder(), "file");
  writeFileSync(file, "");
  const { failed, checks } = await doctor(["--model", model], {
    RESEARCH_HOME: join(file, "home"),
    RESEARCH_PYTHON: "host",
    PATH: temporaryFolder(),
  });
  expect(failed).toMatchObject({
    home: expect.stringContaining("not writable"),
    python: expect.stringContaining("no python3"),
    model: expect.stringContaining(model),
  });
  expect(checks).toContainEqual(expect.objectContaining({ name: "typesetter", ok: true }));
});
