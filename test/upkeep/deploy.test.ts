import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "shell-quote";
import { FLAVOURS } from "../../scripts/build/contents.ts";
import { buildProgram } from "../../src/cli/program.ts";
import { loadSettings } from "../../src/platform/settings.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { runProcess } from "../support/process.ts";
import { available, ROOT, writeFiles } from "./support.ts";

const LINTER = "dockerfile-utils@0.16.3";
const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
const words = (text: string) => parse(text).filter((word) => typeof word === "string");

async function expectCommand(args: string[]): Promise<void> {
  let runs = 0;
  await buildProgram(async () => void runs++).parseAsync(args, { from: "user" });
  expect(runs).toBe(1);
}

/** The home and the cache that these assignments give. */
function foldersOf(assignments: string): string[] {
  const { home, cache } = loadSettings({}, Object.fromEntries(words(assignments).map((word) => word.split("="))));
  return [home, cache];
}

describe("the systemd unit", () => {
  const unit = read("deploy/research.service");
  const value = (key: string) => new RegExp(`^${key}=(.*)$`, "m").exec(unit)?.[1] ?? "";

  test.skipIf(!available("systemd-analyze", ["systemd-analyze", "--version"]))("satisfies systemd", async () => {
    const verify = (text: string) => {
      const files = { "research.service": text.replace("/usr/local/bin/research", join(ROOT, "research")) };
      return runProcess(["systemd-analyze", "verify", join(writeFiles(temporaryFolder(), files), "research.service")]);
    };
    const { status, stderr } = await verify(unit);
    expect(status).toBe(0);
    expect(stderr).not.toContain("research.service");
    expect((await verify(unit.replace("OOMPolicy", "OomPolicy"))).stderr).toContain("OomPolicy");
  });

  test("runs a command that exists, not as root, in folders that systemd lets it write", async () => {
    await expectCommand(words(value("ExecStart")).slice(1));
    expect(value("User")).toMatch(/^(?!root$|0$)\w+$/);
    const granted = [`/var/lib/${value("StateDirectory")}`, `/var/cache/${value("CacheDirectory")}`];
    expect(foldersOf(value("Environment"))).toEqual(granted);
  });
});

describe("the Dockerfile", () => {
  const [top = "", ...texts] = read("Dockerfile")
    .replaceAll("\\\n", "")
    .split(/^(?=FROM )/m);
  const all = (text: string, verb: string) =>
    [...text.matchAll(new RegExp(`^${verb} (.*)$`, "gm"))].map(([, rest = ""]) => rest);
  const stages = new Map(texts.map((text) => [all(text, "FROM")[0]?.split(" AS ")[1], text]));

  const { offline } = testContext().settings;
  if (offline) console.warn(`SKIPPED: linting the Dockerfile, since ${LINTER} cannot be fetched offline.`);
  test.skipIf(offline)("satisfies its linter", async () => {
    const lint = (path: string) => runProcess([process.execPath, "x", "--bun", LINTER, "lint", path], { cwd: ROOT });
    expect(await lint("Dockerfile")).toMatchObject({ status: 0, stdout: "" });
    const faulty = writeFiles(temporaryFolder(), { Dockerfile: read("Dockerfile").replace("COPY . .", "COPY .") });
    expect(await lint(join(faulty, "Dockerfile"))).toMatchObject({ status: 1 });
  });

  test("every base is an earlier stage, or is pinned by its digest", () => {
    const pinned = all(top, "ARG").flatMap((line) => /^(\w+)=\S+@sha256:[0-9a-f]{64}$/.exec(line)?.[1] ?? []);
    const known: unknown[] = pinned.map((name) => `\${${name}}`);
    for (const [name, text] of stages) {
      expect(known).toContain(all(text, "FROM")[0]?.split(" ")[0]);
      known.push(name);
    }
  });

  test("what it copies exists, and the context holds all that the executable is built from", () => {
    const admitted = read(".dockerignore").match(/(?<=^!).*/gm) ?? [];
    const copied = all(texts.join(""), "COPY(?! --from)").flatMap((line) => words(line).slice(0, -1));
    const embedded: string[] = JSON.parse(
      /DATA_FOLDERS = (\[.*?\])/s.exec(read("scripts/build/contents.ts"))?.[1] ?? "",
    );
    for (const path of [...copied, ...embedded].filter((path) => path !== ".")) {
      expect(existsSync(join(ROOT, path)) ? path : "missing").toBe(path);
      expect(admitted as string[]).toContain(path.split("/")[0] ?? "");
    }
  });

  test.each(["cpu", "cuda"])("the %s target holds that flavour, and runs it as its own user", async (target) => {
    const stage = stages.get(target) ?? "";
    const builder = stages.get(/--from=(\S+)/.exec(stage)?.[1]) ?? "";
    expect(all(builder, "RUN")).toContain(`scripts/bun run build --flavour ${target}`);
    expect(Object.keys(FLAVOURS)).toContain(target);

    const preparation = read("deploy/prepare-image");
    const [wrapper, , program, ...args] = ["ENTRYPOINT", "CMD"].flatMap((verb) => JSON.parse(all(stage, verb).join()));
    expect(words(/apt-get install.*/.exec(preparation)?.[0] ?? "")).toContain(wrapper);
    expect(stage).toContain(`/dist/${program} /usr/local/bin/`);
    await expectCommand(args);

    const uid = /useradd --uid ([1-9]\d*)/.exec(preparation)?.[1];
    expect(all(stage, "USER")).toEqual([`${uid}:${uid}`]);
    const folders = foldersOf(all(stage, "ENV").join(" "));
    expect(JSON.parse(all(stage, "VOLUME").join())).toEqual(folders);
    expect(preparation).toContain(`-o research -g research ${folders.join(" ")}`);
  });
});
