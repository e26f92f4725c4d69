import { expect, setDefaultTimeout, test } from "bun:test";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type CondaFile, downloadFromConda } from "../../src/machine/conda.ts";
import { acceptLayer, buildLayerFor } from "../../src/machine/layer-carry.ts";
import { plansFor } from "../../src/machine/layer-plan.ts";
import { fetchWheels } from "../../src/machine/layer-wheelhouse.ts";
import { layerStatus } from "../../src/machine/layers.ts";
import { acceptOwnPython, ensureOwnPython, ownPython } from "../../src/machine/own-python.ts";
import { choosePython } from "../../src/machine/python-choice.ts";
import { assetPath } from "../../src/platform/assets.ts";
import { needsDownloads, temporaryFolder, testContext } from "../support/context.ts";
import { bareJob, openBare } from "../support/machine.ts";
import { serveMirror } from "../support/mirror.ts";
import { runProcess } from "../support/process.ts";
import { measure, never, SLOW } from "../support/trials.ts";
import { writeWheel } from "../support/wheels.ts";

setDefaultTimeout(SLOW);
const online = needsDownloads("conda-forge and PyPI", () => false);
const { packages } = Bun.TOML.parse(readFileSync(assetPath("env-layers/python.toml"), "utf8")) as {
  packages: CondaFile[];
};

test("the host's Python is kept where it has layers, and ours is taken where it is installed", () => {
  const { settings } = testContext({ cache: temporaryFolder() });
  const hostLayer = layerStatus(settings).name;
  expect(choosePython(settings).source).toBe("host");
  mkdirSync(ownPython(settings).folder, { recursive: true });
  expect(layerStatus(settings).name).toEndWith("-cpython-311-own");
  expect(layerStatus({ ...settings, python: "host" }).name).toBe(hostLayer);
  mkdirSync(join(settings.cache, "layers", hostLayer), { recursive: true });
  expect(layerStatus(settings).name).toBe(hostLayer);
  expect(choosePython({ ...settings, python: "own" }).source).toBe("own");
  expect(layerStatus({ ...settings, python: choosePython(settings).executable }).name).toBe(hostLayer);
  expect(() => choosePython({ ...settings, python: "/bin/true" })).toThrow("/bin/true is not CPython");
  expect(() => choosePython({ ...settings, python: settings.home })).toThrow("is not a program");
});

test("a Python that cannot be had, is changed on its way or does not run leaves nothing behind", async () => {
  const ctx = testContext({ cache: temporaryFolder(), offline: true });
  await expect(ensureOwnPython(ctx)).rejects.toThrow("the network is off");
  await using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: { "/changed/*": () => new Response(new Uint8Array(packages[0]?.bytes ?? 0)) },
    fetch: () => new Response("", { status: 404 }),
  });
  const from = (path: string) =>
    ensureOwnPython({ ...ctx, settings: { ...ctx.settings, offline: false, condaUrl: `${server.url}${path}` } });
  await expect(from("changed")).rejects.toThrow("damaged or changed");
  await expect(from("empty")).rejects.toHaveProperty("remedy", expect.stringContaining("RESEARCH_CONDA_URL"));
  await expect(acceptOwnPython(ctx, temporaryFolder())).rejects.toThrow("does not work on this machine");
  expect(readdirSync(dirname(ownPython(ctx.settings).folder))).toEqual([".lock"]);
});

/** What a lab's mirrors would hold. The downloads stay in the shared cache, and our Python out of it. */
async function stock(): Promise<{ wheels: string; conda: Map<string, string> }> {
  const shared = testContext();
  const conda = new Map<string, string>();
  for (const file of packages) conda.set(file.filename, await downloadFromConda(shared, file));
  const ctx = testContext({ cache: temporaryFolder(), python: "own" });
  symlinkSync(join(shared.settings.cache, "downloads"), join(ctx.settings.cache, "downloads"));
  const wheels = temporaryFolder();
  await fetchWheels(ctx, plansFor(ctx.settings, "base")[0], wheels);
  return { wheels, conda };
}

online(
  "with no Python on PATH, a layer is built from mirrors alone, and a copy of it runs trials offline",
  async () => {
    const { wheels, conda } = await stock();
    await using mirror = serveMirror(wheels, conda);
    const [cache, PATH] = [temporaryFolder(), temporaryFolder()];
    const bwrap = Bun.which("bwrap");
    if (bwrap) symlinkSync(bwrap, join(PATH, "bwrap"));
    const silenced = ["UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_FIND_LINKS", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS"];
    const built = await runProcess([process.execPath, assetPath("src/main.ts"), "layers", "build", "--json"], {
      env: {
        ...Object.fromEntries(silenced.filter((name) => name in process.env).map((name) => [name, ""])),
        PATH,
        RESEARCH_CACHE: cache,
        RESEARCH_CONDA_URL: mirror.channel,
        PIP_INDEX_URL: mirror.index,
        SSL_CERT_FILE: mirror.authority,
      },
    });
    expect(built).toMatchObject({ status: 0 });
    expect(built.stderr).not.toContain("secret");
    const fetched = new Set(mirror.requests.map((path) => path.split("/").at(-1)));
    expect([...readdirSync(wheels), ...conda.keys()].filter((name) => !fetched.has(name))).toEqual([]);

    const source = testContext({ cache, offline: true });
    const [layer] = await buildLayerFor(source, "base", { gpus: [] });
    if (!layer) throw new Error("No layer was given");
    expect(JSON.parse(built.stdout)).toMatchObject([{ name: layer.name, packages: { python: "3.11.17" } }]);
    expect(layer.licences).toContainEqual({ name: "pandas", version: expect.any(String), licence: "BSD-3-Clause" });
    const [python, copy] = [ownPython(source.settings).folder, layer.path].map((folder) => {
      const path = join(temporaryFolder(), "copy");
      cpSync(folder, path, { recursive: true });
      return path;
    }) as [string, string];
    rmSync(cache, { recursive: true });

    const ctx = testContext({ cache: temporaryFolder(), offline: true, wheelhouse: wheels, cores: 1 });
    const { folder } = await acceptOwnPython(ctx, python);
    await expect(acceptLayer(ctx, "base-00000000-cpython-311-own", copy)).rejects.toThrow("does not have");
    await expect(acceptLayer(ctx, layer.name, temporaryFolder())).rejects.toThrow("No module named 'pandas'");
    expect(existsSync(await acceptLayer(ctx, layer.name, copy))).toBe(true);
    writeWheel(wheels, "helper==1.0", { "helper.py": "VALUE = 7" });
    const executor = await openBare(ctx);
    try {
      const installed = await executor.install(["helper"], never);
      if (!installed.ok) throw new Error(installed.problem);
      const code = `import helper, sys
print(helper.VALUE, sys.prefix, *{line.split()[-1] for line in open("/proc/self/maps") if "libstdc++" in line})`;
      const { log } = await measure(executor, bareJob(code, { overlay: installed.overlay }));
      expect(log).toBe(`7 ${folder} ${folder}/lib/libstdc++.so.6\n`);
    } finally {
      await executor.close();
    }

    const [numpy = ""] = readdirSync(wheels).filter((name) => name.startsWith("numpy-"));
    const other = temporaryFolder();
    writeFileSync(join(other, numpy), "another file");
    await expect(fetchWheels(ctx, plansFor(ctx.settings, "base")[0], other)).rejects.toThrow("none of the hashes");
  },
);
