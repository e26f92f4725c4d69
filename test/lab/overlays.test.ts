import { afterAll, describe, expect, setDefaultTimeout } from "bun:test";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Overlay } from "../../src/lab/executor.ts";
import { airGapped, bareJob, openBare } from "../support/machine.ts";
import { measure, never, SLOW, withLayer } from "../support/trials.ts";
import { writeLayer, writeWheel } from "../support/wheels.ts";

setDefaultTimeout(SLOW);

async function openLab() {
  const ctx = await airGapped();
  const wheel = writeWheel.bind(null, ctx.wheelhouse);
  wheel("helper==1.0", { "helper.py": "VALUE = 7" });
  const data = { "tool/iris.csv": "1,2", "tool/datasets/labels.json": "[]", "tool/settings.json": "{}" };
  wheel("tool==2.0", { "tool/__init__.py": "from helper import VALUE", ...data }, ["helper", "scikit-learn>=1"]);
  wheel("other==1.0", { "other.py": "", "json.py": "raise SystemExit('shadowed')" });
  wheel("dated==1.0", { "dated.py": "" }, ["numpy<2"]);
  wheel("numpy==1.26.0", { "numpy/__init__.py": "" });
  wheel("impostor==1.0", { "numpy/__init__.py": "" });
  wheel("player==1.0", { "player.py": "" }, ["world"]);
  const source = await new Bun.Archive({ "unbuilt-1.0/setup.py": "" }, { compress: "gzip" }).bytes();
  writeFileSync(join(ctx.wheelhouse, "unbuilt-1.0.tar.gz"), source);
  writeLayer(ctx.settings.home, "world", {
    "layer.toml": 'version = 1\ndriverOnly = true\nwithheld = ["world"]',
    "requirements.txt": wheel("world==1.0", { "world.py": "" }),
  });
  return { ctx, executor: await openBare(ctx, { driverLayer: "world" }) };
}

let opened: ReturnType<typeof openLab> | undefined;
const lab = () => (opened ??= openLab());
afterAll(async () => (await opened)?.executor.close());

async function installed(requirements: string[], over?: Overlay): Promise<Overlay> {
  const result = await (await lab()).executor.install(requirements, never, over);
  if (!result.ok) throw new Error(result.problem);
  return result.overlay;
}

async function script(code: string, overlay?: Overlay) {
  return (await lab()).executor.script({ files: { "main.py": code }, entry: "main.py", overlay }, never);
}

function removeOverlays(cache: string): void {
  const layers = join(cache, "layers");
  for (const name of readdirSync(layers).filter((one) => one.startsWith("overlay-"))) {
    rmSync(join(layers, name), { recursive: true });
  }
}

describe("an overlay", () => {
  withLayer("mends a missing import, for the jobs that name it only", async () => {
    const { executor } = await lab();
    const job = bareJob("import tool; print(tool.VALUE, sorted(os.listdir(tool.__path__[0])))");
    const overlay = await installed(["Tool >= 2"]);
    expect(overlay.packages).toEqual({ helper: "1.0", tool: "2.0" });
    expect(await executor.inspect(job.source, never, overlay)).toEqual({ ok: true, space: {} });
    expect((await measure(executor, { ...job, overlay })).log).toBe(
      "7 ['__init__.py', '__pycache__', 'settings.json']\n",
    );
    expect((await executor.run(job, never)).outcome).toMatchObject({
      message: expect.stringContaining("No module named"),
    });
  });

  withLayer("keeps what it was installed over, hides no module, and is rebuilt when it has gone", async () => {
    const { ctx } = await lab();
    const overlay = await installed(["other"], await installed(["helper"]));
    expect(overlay).toEqual(await installed(["other==1.0", "helper", "numpy"]));
    removeOverlays(ctx.settings.cache);
    const code = "import sys; del sys.modules['json']; import json, helper, other; print(json.dumps(helper.VALUE))";
    expect(await script(code, overlay)).toEqual({ ok: true, log: "7\n" });
    await expect(script("", { hash: "", packages: { helper: "9.0" } })).rejects.toThrow("could not be installed again");
    await expect(script("", { hash: "", packages: { helper: "1.0\n-e ." } })).rejects.toThrow("not a requirement");
  });

  withLayer("is not built again from another wheel of the same version", async () => {
    const { ctx } = await lab();
    const locked = writeWheel(ctx.wheelhouse, "fickle==1.0", { "fickle.py": "" });
    const overlay = await installed(["fickle"]);
    expect(locked).toBe(`fickle==1.0 --hash=sha256:${overlay.wheels?.fickle}\n`);
    removeOverlays(ctx.settings.cache);
    writeWheel(ctx.wheelhouse, "fickle==1.0", { "fickle.py": "CHANGED = True" });
    await expect(script("", overlay)).rejects.toThrow(/hash mismatch/i);
    expect(await script("import fickle", { ...overlay, wheels: undefined })).toEqual({ ok: true, log: "" });
  });

  for (const [requirement, problem] of [
    ["dated", /versions cannot change: numpy==/],
    ["numpy==1.26.0", /versions cannot change: numpy==/],
    ["impostor", /bring their own numpy/],
    ["unbuilt", /no usable wheels/],
    ["absent", /only wheels in the wheelhouse/],
    ["player", /only the harness may use it/],
  ] as const) {
    withLayer(`refuses ${requirement}, and says why`, async () => {
      await expect(installed([requirement])).rejects.toThrow(problem);
    });
  }

  withLayer("takes no address, path or option", async () => {
    for (const text of [
      "",
      "-e .",
      "./tool",
      "tool.whl",
      "tool-2.0.tar.gz",
      "tool @ file:///x",
      "tool\n--no-index",
      "a b",
    ]) {
      await expect(installed([text])).rejects.toThrow("is not a requirement");
    }
  });
});

describe("a script", () => {
  withLayer("imports its other files, and leaves none behind", async () => {
    const files = {
      "work/main.py": "import part.sum\nif __name__ == '__main__': print(part.sum.X)",
      "work/part/sum.py": "X = 3",
    };
    expect(await (await lab()).executor.script({ files, entry: "work/main.py" }, never)).toEqual({
      ok: true,
      log: "3\n",
    });
    expect(await script("import os, sys; print(os.listdir()); sys.exit(0)")).toEqual({
      ok: true,
      log: "['main.py']\n",
    });
  });

  withLayer("fails with its own traceback, its status or its cause", async () => {
    const raised = await script("print('before')\n1 / 0");
    expect(raised.ok).toBe(false);
    expect(raised.log).toMatch(/^before\nTraceback.*\n {2}File "main.py", line 2[\s\S]*ZeroDivisionError/);
    expect(await script("def")).toEqual({ ok: false, log: expect.stringContaining("SyntaxError") });
    expect(await script("raise SystemExit(3)")).toEqual({ ok: false, log: "The script exited with: 3\n" });
    expect(await script("import os; os.abort()")).toEqual({ ok: false, log: expect.stringContaining("signal 6") });
    expect(await script("import world")).toEqual({
      ok: false,
      log: expect.stringContaining("No module named 'world'"),
    });
  });

  withLayer("is refused a path outside its folder, or an entry that it lacks", async () => {
    const { executor } = await lab();
    for (const name of ["../a.py", "/a.py"]) {
      expect((await executor.script({ files: { [name]: "" }, entry: name }, never)).log).toContain(
        "not a plain relative",
      );
    }
    expect((await executor.script({ files: {}, entry: "a.py" }, never)).log).toContain("no file named");
  });
});
