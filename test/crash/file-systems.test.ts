import { beforeAll, describe, expect, test } from "bun:test";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attend } from "../../src/engine/attend.ts";
import { selfCommand } from "../../src/platform/self.ts";
import { readRecord } from "../../src/store/studies.ts";
import { git, launch } from "../engine/processes.ts";
import { CHILD, newStudy, orderOf, scripted, trace, wholeStudy } from "../engine/script.ts";
import { testContext } from "../support/context.ts";
import { available } from "../upkeep/support.ts";
import { canMount, readOnly, Site } from "./site.ts";

describe.if(canMount)("a read-only home", () => {
  const original = testContext();
  let id: string;
  beforeAll(async () => {
    id = await newStudy(original, "poison");
    await launch(original, [...CHILD, id]).result;
  });

  test.each<[string, (path: string) => void]>([
    ["a database that lags behind", () => {}],
    ["no database", (path) => rmSync(path)],
    ["a damaged database", (path) => writeFileSync(path, readFileSync(path).fill(0, 0, 100))],
  ])("with %s lists its studies, a killed one as stopped", async (_name, damage) => {
    const ctx = testContext();
    const { home } = ctx.settings;
    cpSync(original.settings.home, home, { recursive: true });
    damage(join(home, "research.db"));
    const { stdout } = await launch(ctx, readOnly(home, selfCommand(["list", "--json"]))).result;
    expect(JSON.parse(stdout)).toMatchObject([{ id, state: "stopped", cause: "The process that ran it died." }]);
  });

  test("refuses to run a study, and says what to do", async () => {
    const resume = readOnly(original.settings.home, selfCommand(["resume", id]));
    const { status, stderr } = await launch(original, resume).result;
    expect(status).toBe(2);
    expect(stderr).toMatch(/read-only.*\nPoint RESEARCH_HOME .* you can write to/);
  });
});

test.if(canMount)("a trial that runs out of disk is not recorded as failed, unless the disk has room", async () => {
  // A scripted trial raises its study's topic.
  const raised = "OSError: No space left on device";
  await using site = await Site.onTmpfs(8);
  const id = await newStudy(testContext({ home: site.seen() }), raised);
  const { status, stderr } = await site.run([...CHILD, id]);
  expect(status).toBe(1);
  expect(stderr).toContain(`error: The disk that holds ${site.home} is full.\nFree some space`);
  expect(existsSync(site.seen("studies", id, "experiment/ledger.jsonl"))).toBe(false);

  const ctx = testContext();
  expect((await attend(ctx, scripted(wholeStudy), await newStudy(ctx, raised), orderOf(ctx))).state).toBe("finished");
});

// As NFS answers when its lock service is away, or when a file has changed on the server.
test.skipIf(!available("strace", ["strace", "-o", "/dev/null", "true"])).each([
  ["flock:error=ENOLCK", /cannot lock .*\n.*lock service/],
  ["rename,renameat,renameat2:error=ESTALE:when=12+", /network file system failed.*\n.*Check its server/],
])("a file system that fails (%s) stops the study, and loses nothing", async (fault, message) => {
  const ctx = testContext();
  const id = await newStudy(ctx);
  const failing = ["strace", "-o", "/dev/null", "-e", `trace=${fault.split(":")[0]}`, "-e", `inject=${fault}`];
  const { status, stdout, stderr } = await launch(ctx, [...failing, ...CHILD, id]).result;
  expect(status, stdout).toBe(1);
  expect(stderr).toMatch(message);
  await attend(ctx, scripted(wholeStudy), id, orderOf(ctx));
  expect(readRecord(ctx.settings.home, id).state).toBe("finished");
  expect(trace(ctx).filter((line) => line.startsWith("trial"))).toHaveLength(3);
  expect(git(ctx, id, "fsck", "--strict", "--no-dangling")).toBe("");
});
