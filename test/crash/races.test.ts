import { expect, test } from "bun:test";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attend } from "../../src/engine/attend.ts";
import { ownerAlive } from "../../src/engine/status.ts";
import type { Context } from "../../src/platform/context.ts";
import { hashOf } from "../../src/platform/hash.ts";
import { selfCommand } from "../../src/platform/self.ts";
import { readCourse } from "../../src/store/course.ts";
import { readRecord, workspaceOf } from "../../src/store/studies.ts";
import { endProcessesAfterEach, git, launch, until } from "../engine/processes.ts";
import { CHILD, newStudy, orderOf, scripted, trace, wholeStudy } from "../engine/script.ts";
import { temporaryFolder, testContext } from "../support/context.ts";

endProcessesAfterEach();

const engine = scripted(wholeStudy);
const work = (ctx: Context) => trace(ctx).filter((line) => /^(ask|trial)/.test(line));
const ONCE = ["ask trees", "ask trees in the grid", "trial trees 1", "trial trees 2", "trial trees 3"];

/** Killed in its second trial. */
async function killedStudy(ctx: Context): Promise<string> {
  const hold = join(ctx.settings.home, "hold");
  writeFileSync(hold, "");
  const id = await newStudy(ctx);
  const { child, result } = launch(ctx, [...CHILD, id]);
  await until(() => trace(ctx).at(-1)?.startsWith("held"));
  child.kill("SIGKILL");
  await result;
  rmSync(hold);
  return id;
}

test("of two approvals of one gate, the slower does not pass the next", async () => {
  const ctx = testContext();
  const { home } = ctx.settings;
  const id = await newStudy(ctx, "trees", ["proposal", "plan"]);
  await attend(ctx, engine, id, orderOf(ctx));
  const approval = { ...orderOf(ctx, true), seen: hashOf(readRecord(home, id)) };
  const first = await attend(ctx, engine, id, approval);
  expect(first.ending?.cause).toBe("The plan waits for your approval.");
  const head = git(ctx, id, "rev-parse", "HEAD");
  expect(await attend(ctx, engine, id, approval)).toEqual(first);
  expect(readCourse(workspaceOf(home, id)).approved).toEqual(["proposal"]);
  expect(git(ctx, id, "rev-parse", "HEAD")).toBe(head);
});

test("two processes that resume a killed study do the rest once, beside `gc`", async () => {
  const ctx = testContext({ cache: temporaryFolder() });
  const id = await killedStudy(ctx);
  const gc = () => launch(ctx, selfCommand(["gc", "--days", "0", "--json"]), { TMPDIR: temporaryFolder() }).result;
  const runs = await Promise.all([gc(), launch(ctx, [...CHILD, id]).result, launch(ctx, [...CHILD, id]).result]);
  expect(runs.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(work(ctx)).toEqual(ONCE);
  expect(git(ctx, id, "fsck", "--strict", "--no-dangling")).toBe("");
  expect(git(ctx, id, "status", "--short")).toBe("");
  await until(() => !ownerAlive(ctx.settings.home));
});

test("a study that is resumed while `gc` packs it waits for that, and loses nothing", async () => {
  const ctx = testContext({ cache: temporaryFolder() });
  const id = await newStudy(ctx, "trees", ["plan"]);
  await attend(ctx, engine, id, orderOf(ctx));
  const workspace = workspaceOf(ctx.settings.home, id);
  const gc = launch(ctx, selfCommand(["gc"]), { TMPDIR: temporaryFolder() });
  const draft = join(workspace, ".git/packing.part");
  while (!existsSync(draft) && gc.child.exitCode === null) await new Promise(setImmediate);
  gc.child.kill("SIGSTOP");
  const resumed = attend(ctx, engine, id, orderOf(ctx, true));
  await Bun.sleep(300);
  if (existsSync(draft)) expect(work(ctx)).toEqual(ONCE.slice(0, 1));
  gc.child.kill("SIGCONT");
  expect([(await resumed).state, (await gc.result).status]).toEqual(["finished", 0]);
  expect(git(ctx, id, "count-objects", "--verbose")).toContain("packs: 1");
  expect(work(ctx)).toEqual(ONCE);
  expect(git(ctx, id, "fsck", "--strict", "--no-dangling")).toBe("");
});
