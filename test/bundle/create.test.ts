import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkTarget, modelsFitting, requireRoomFor } from "../../src/bundle/fit.ts";
import { contentsOf } from "../../src/bundle/source.ts";
import { writeArchive } from "../../src/bundle/write.ts";
import type { MachineDescription } from "../../src/machine/description.ts";
import { buildLayerFor } from "../../src/machine/layer-carry.ts";
import { plansFor } from "../../src/machine/layer-plan.ts";
import { ensureLayer, layerStatus } from "../../src/machine/layers.ts";
import { ownPython } from "../../src/machine/own-python.ts";
import { needsDownloads, temporaryFolder, testContext } from "../support/context.ts";
import { runProcess } from "../support/process.ts";
import { writeLayer } from "../support/wheels.ts";
import { bundleOf, emptyMachine, importInto, snapshot, write } from "./support.ts";

const LAUNCHER = join(import.meta.dir, "../../research");
const PLAIN: MachineDescription = { version: 1, arch: "x64", glibc: "2.39", cores: 4, memoryMb: 8000, gpus: [] };
const withGpu = (driverVersion: string, computeCapability: number): MachineDescription => {
  return { ...PLAIN, driverVersion, gpus: [{ name: "Card", uuid: "GPU-0", memoryMb: 24_000, computeCapability }] };
};

function reportOf(machine: MachineDescription): string {
  const folder = temporaryFolder();
  write(folder, { "doctor.json": JSON.stringify({ ok: true, checks: [], machine }) });
  return join(folder, "doctor.json");
}

test.each([
  ["cuda", withGpu("580.65.06", 12)],
  ["cuda12", withGpu("550.54.14", 8.6)],
])("--for plans the %s build for the destination's driver", async (build, machine) => {
  const ctx = emptyMachine();
  const request = { for: reportOf(machine), protocols: ["image-classification"], dryRun: true };
  const { parts, protocols } = await bundleOf(ctx, ["layers"], request);
  const layers = parts.filter(({ kind }) => kind === "layer").map(({ name }) => name.replace(/-[0-9a-f]{8}-.*/, ""));
  expect(layers).toEqual(["base", `torch-${build}`]);
  expect(protocols).toEqual(expect.arrayContaining(["image-classification", "tabular-regression"]));
  expect(snapshot(ctx.root)).toEqual([]);
});

test("the default model is sized for a GPU only if the executable can use it", () => {
  const [machine, { settings }] = [withGpu("580.65.06", 8.9), emptyMachine()];
  const planned = (flavour: string) => {
    const warnings: string[] = [];
    checkTarget({ machine, flavour }, (text) => warnings.push(text));
    return { model: modelsFitting(settings, { machine, flavour })[0]?.name, warnings };
  };
  expect(planned("cuda")).toEqual({ model: "qwen3.8-27b", warnings: [] });
  expect(planned("cpu")).toEqual({ model: "smollm2-360m", warnings: [expect.stringContaining("--flavour cuda")] });
  expect(() => requireRoomFor({ machine, flavour: "cpu" }, "big", 17e9)).toThrow(/big takes 17 GB/);
  expect(() => requireRoomFor({ machine, flavour: "cuda" }, "big", 17e9)).not.toThrow();
});

test("a destination that could not start the executable is refused", async () => {
  const planFor = (changes: object) => bundleOf(emptyMachine(), [], { for: reportOf({ ...PLAIN, ...changes }) });
  await expect(planFor({ glibc: "2.4" })).rejects.toThrow(/needs glibc 2.34/);
  await expect(planFor({ arch: "arm64" })).rejects.toThrow(/x86-64 only/);
});

test("the command says what is wrong with its file or its executable", async () => {
  const cwd = temporaryFolder();
  write(cwd, { "notes.txt": "mine" });
  const attempts = [
    [["create", "notes.txt"], "exists, and is not a bundle"],
    [["create", "lab.tar", "--executable", "missing"], "bun run build"],
    [["create", "lab.tar", "--executable", LAUNCHER], "not an executable of research"],
    [["import", "notes.txt"], "not a bundle"],
  ] as const;
  for (const [args, words] of attempts) {
    const outcome = await runProcess([LAUNCHER, "bundle", ...args], { cwd });
    expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
  }
  expect(readdirSync(cwd)).toEqual(["notes.txt"]);
  expect(readFileSync(join(cwd, "notes.txt"), "utf8")).toBe("mine");
});

const withBase = needsDownloads("the base layer", (settings) => layerStatus({ ...settings, python: "own" }).built);

withBase("a lab's layer is installed only if it does its real operation on the destination", async () => {
  const [shared, to] = [testContext(), emptyMachine()];
  const [base] = await buildLayerFor(shared, "base", { gpus: [] });
  for (const folder of [ownPython(shared.settings).folder, base?.path ?? ""]) {
    const link = folder.replace(shared.settings.cache, to.settings.cache);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(folder, link);
  }
  const from = testContext({ python: "own" });
  writeLayer(from.settings.home, "sums", { "accept.py": "import numpy, sums\nassert sums.TOTAL == numpy.sum([1, 2])" });
  const [{ name }] = plansFor(from.settings, "sums");
  const bundleWith = async (total: number): Promise<string> => {
    const [layer, path] = [temporaryFolder(), join(temporaryFolder(), "lab.tar")];
    write(layer, { "sums.py": `TOTAL = ${total}` });
    const definition = contentsOf(join(from.settings.home, "env-layers/sums"));
    const program = { version: "0", resources: "" };
    await writeArchive(from, path, { version: 1, created: new Date().toISOString(), program, protocols: [] }, [
      { kind: "layer definition", name: "sums", root: "home/env-layers/sums", licences: [], ...definition },
      { kind: "layer", name, root: `cache/layers/${name}`, licences: [], ...contentsOf(layer) },
    ]);
    return path;
  };

  await expect(importInto(to, await bundleWith(4))).rejects.toThrow(/failed its test.*AssertionError/s);
  expect(existsSync(to.settings.home)).toBe(false);
  expect(readdirSync(to.settings.cache).sort()).toEqual(["layers", "python"]);
  expect(readdirSync(join(to.settings.cache, "layers"))).toEqual([base?.name ?? ""]);
  await importInto(to, await bundleWith(3));
  const layer = await ensureLayer({ ...to, settings: { ...to.settings, offline: true } }, "sums");
  expect(readFileSync(join(layer.path, "sums.py"), "utf8")).toBe("TOTAL = 3");
});
