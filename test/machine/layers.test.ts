import { expect, setDefaultTimeout, test } from "bun:test";
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { baseManifest } from "../../src/machine/layer-manifest.ts";
import { builtLayers, ensureLayer, layerStatus, removeLayer } from "../../src/machine/layers.ts";
import { hostPython } from "../../src/machine/python.ts";
import { BadInput } from "../../src/platform/errors.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { SLOW, withLayer } from "../support/trials.ts";

setDefaultTimeout(SLOW);

withLayer("the base layer is compiled, and holds no data files", async () => {
  const ctx = testContext();
  const layer = await ensureLayer(ctx);
  const matching = (pattern: string): string[] => [...new Bun.Glob(pattern).scanSync(layer.path)];
  expect(layerStatus(ctx.settings)).toEqual({ name: layer.name, built: true, downloadBytes: 0 });
  expect(Object.keys(layer.packages)).toContainValues(["python", "numpy", "scipy", "pandas", "scikit-learn"]);
  expect(matching("**/*.{csv,gz,arff,jpg,png,pkl,npy,mat,dat,parquet,xlsx}")).toEqual([]);
  expect(matching("**/*.pyc")).toHaveLength(matching("**/*.py").length);
});

test("offline, a missing layer is refused with the remedy", async () => {
  const ctx = testContext({ cache: temporaryFolder(), offline: true });
  expect(layerStatus(ctx.settings).downloadBytes).toBeGreaterThan(baseManifest().downloadBytes);
  await expect(ensureLayer(ctx)).rejects.toHaveProperty("remedy", expect.stringContaining("research layers build"));
});

test("layers are listed with their sizes, and removed by name only", async () => {
  const ctx = testContext({ cache: temporaryFolder() });
  const path = join(ctx.settings.cache, "layers", "base-old");
  mkdirSync(path, { recursive: true });
  writeFileSync(join(path, "module.py"), "12345");
  expect(builtLayers(ctx.settings)).toEqual([{ name: "base-old", path, bytes: 5 }]);
  for (const name of ["", "..", "../layers", "base"])
    await expect(removeLayer(ctx, name)).rejects.toBeInstanceOf(BadInput);
  await removeLayer(ctx, "base-old");
  expect(readdirSync(dirname(path))).toEqual([".lock"]);
});

test("a python3 that is too old is named, and a newer one beside it is taken", () => {
  const python = hostPython();
  const folder = temporaryFolder();
  expect(() => hostPython(folder)).toThrow("no python3 on PATH");
  const old = `#!/bin/sh\necho '${JSON.stringify({ ...python, version: "3.8.10" })}'`;
  writeFileSync(join(folder, "python3"), old, { mode: 0o755 });
  expect(() => hostPython(folder)).toThrow("python3 is version 3.8.10");
  symlinkSync(python.executable, join(folder, "python3.12"));
  expect(hostPython(folder)).toEqual(python);
});
