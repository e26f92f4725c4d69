import { expect, setDefaultTimeout } from "bun:test";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { adoptionPath } from "../../src/machine/adoption.ts";
import { adoptEnvironment, undoAdoption } from "../../src/machine/layer-adopt.ts";
import { lockLayer } from "../../src/machine/layer-lock.ts";
import { ensureLayer, layerStatus } from "../../src/machine/layers.ts";
import { BadInput } from "../../src/platform/errors.ts";
import { temporaryFolder } from "../support/context.ts";
import { airGapped, bareJob, openBare, trying } from "../support/machine.ts";
import { measure, SLOW, withLayer } from "../support/trials.ts";
import { writeWheel } from "../support/wheels.ts";

setDefaultTimeout(SLOW);

withLayer("a lab's layer is locked from its requirements, over the layers below, and then builds", async () => {
  const ctx = await airGapped();
  const wheel = writeWheel.bind(null, ctx.wheelhouse);
  const helper = wheel("helper==1.0", { "helper.py": "" });
  wheel("tool==1.0", { "tool.py": "import helper" }, ["helper"]);
  wheel("broken==1.0", { "broken.py": "import absent" }, ["helper"]);
  wheel("eager==1.0", { "eager.py": "" }, ["helper>=2"]);
  const { folder, pins } = await lockLayer(ctx, { name: "own", requirements: ["tool"] });
  expect(pins).toEqual(["helper==1.0", "tool==1.0"]);
  expect(readFileSync(join(folder, "requirements.txt"), "utf8")).toContain(helper.split(" ")[1] ?? "a hash");
  expect((await ensureLayer(ctx, "own")).packages).toMatchObject({ tool: "1.0", helper: "1.0" });

  wheel("helper==2.0", { "helper.py": "" });
  expect((await lockLayer(ctx, { name: "own", requirements: ["tool<2"] })).pins).toEqual(pins);
  expect(readFileSync(join(folder, "requirements.in"), "utf8")).toBe("tool<2\n");
  const top = { name: "top", extends: "own" };
  await expect(lockLayer(ctx, { ...top, requirements: ["eager"] })).rejects.toThrow("cannot be locked over the own");
  for (const bad of [
    { name: "../top" },
    { name: "torch" },
    { extends: "absent" },
    { requirements: ["-e ."] },
    { requirements: [] },
  ]) {
    await expect(lockLayer(ctx, { ...top, requirements: ["tool"], ...bad })).rejects.toBeInstanceOf(BadInput);
  }
  expect(readdirSync(dirname(folder))).toEqual(["own"]);
  expect((await lockLayer(ctx, { ...top, requirements: ["broken"] })).pins).toEqual(["broken==1.0"]);
  await expect(ensureLayer(ctx, "top")).rejects.toThrow("No module named 'absent'");
});

withLayer("an adopted environment runs trials without its data, until it changes", async () => {
  const ctx = await airGapped();
  const base = await ensureLayer(ctx);
  const prefix = join(temporaryFolder(), "the lab's venv");
  await expect(adoptEnvironment(ctx, prefix)).rejects.toThrow("neither a virtual environment");
  expect(Bun.spawnSync([base.python.executable, "-m", "venv", "--without-pip", prefix]).success).toBe(true);
  await expect(adoptEnvironment(ctx, prefix)).rejects.toThrow("No module named 'pandas'");
  expect(existsSync(adoptionPath(ctx.settings))).toBe(false);

  const site = join(prefix, "lib", readdirSync(join(prefix, "lib"))[0] ?? "", "site-packages");
  cpSync(`${base.path}/`, site, {
    recursive: true,
    dereference: true,
    filter: (path) => !path.endsWith("__pycache__"),
  });
  const files = [
    "tool/__init__.py",
    "tool/labels.csv",
    "tool-1.0.dist-info/RECORD",
    "gymnasium/__init__.py",
    "gymnasium-1.0.dist-info/RECORD",
  ];
  for (const file of files) {
    mkdirSync(dirname(join(site, file)), { recursive: true });
    writeFileSync(join(site, file), "");
  }
  expect(await adoptEnvironment(ctx, prefix)).toMatchObject({
    layers: ["base"],
    passedOver: { torch: expect.stringContaining("No module named 'torch'") },
  });
  const executor = await openBare(ctx);
  const attempts = {
    code: "open(tool.__file__)",
    copy: "open(tool.__path__[0] + '/labels.csv')",
    original: `open(${JSON.stringify(join(site, "tool/labels.csv"))})`,
    withheld: "open(tool.__path__[0] + '/../gymnasium/__init__.py')",
  };
  const { log } = await measure(executor, bareJob(`import tool\n${trying(attempts)}`)).finally(() => executor.close());
  expect(log).toBe("code\n");
  expect(executor.environment).toMatchObject({ layer: expect.stringMatching(/-adopted$/), packages: { tool: "1.0" } });

  writeFileSync(join(site, "tool-1.0.dist-info/RECORD"), "tool/__init__.py,sha256=other,0");
  await expect(ensureLayer(ctx)).rejects.toThrow("changed since it was adopted (in its files");
  renameSync(join(site, "tool-1.0.dist-info"), join(site, "tool-2.0.dist-info"));
  await expect(ensureLayer(ctx)).rejects.toThrow("tool 1.0 → 2.0");
  undoAdoption(ctx.settings);
  expect(layerStatus(ctx.settings)).toMatchObject({ name: base.name, built: true });
});
