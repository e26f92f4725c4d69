import { expect, test } from "bun:test";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attend, detach } from "../../src/engine/attend.ts";
import { ownerAlive } from "../../src/engine/status.ts";
import type { Context } from "../../src/platform/context.ts";
import { enqueue, placeOf, places } from "../../src/store/queue.ts";
import { readRecord, workspaceOf } from "../../src/store/studies.ts";
import { testContext } from "../support/context.ts";
import { endProcessesAfterEach, git, launch, research, until } from "./processes.ts";
import { CHILD, newStudy, orderOf, scripted, trace, wholeStudy } from "./script.ts";

endProcessesAfterEach();

const engine = scripted(wholeStudy);
const hold = (ctx: Context) => writeFileSync(join(ctx.settings.home, "hold"), "");
const release = (ctx: Context) => rmSync(join(ctx.settings.home, "hold"));
const work = (ctx: Context) => trace(ctx).filter((line) => /^(ask|trial)/.test(line));
const workOf = (topic: string) => [
  `ask ${topic}`,
  `ask ${topic} in the grid`,
  ...[1, 2, 3].map((seed) => `trial ${topic} ${seed}`),
];
const idle = (ctx: Context) => until(() => places(ctx.settings.home).length === 0 && !ownerAlive(ctx.settings.home));

const ALONE = { RESEARCH_PARALLEL: "1" };

/** A process that owns the home, with its study held at the second trial, and no other beside it. */
async function heldStudy(ctx: Context) {
  hold(ctx);
  const id = await newStudy(ctx, "first");
  const started = launch(ctx, [...CHILD, id], ALONE);
  await until(() => trace(ctx).at(-1)?.startsWith("held"));
  return { id, ...started };
}

async function queuedStudy(ctx: Context, env?: Record<string, string>) {
  const id = await newStudy(ctx, "second");
  const started = launch(ctx, [...CHILD, id], env);
  await until(() => placeOf(ctx.settings.home, id));
  return { id, ...started };
}

async function shown(ctx: Context, id: string) {
  return JSON.parse((await research(ctx, "show", id, "--json")).stdout);
}

test("a killed study shows as stopped, and resumes without repeating anything", async () => {
  const ctx = testContext();
  const { id, child, result } = await heldStudy(ctx);
  expect(await shown(ctx, id)).toMatchObject({ state: "running", stage: "experiment", tokens: 20 });
  child.kill("SIGKILL");
  await result;
  expect(await shown(ctx, id)).toMatchObject({ state: "stopped", cause: "The process that ran it died." });

  release(ctx);
  expect((await attend(ctx, engine, id, orderOf(ctx))).state).toBe("finished");
  expect(work(ctx)).toEqual(workOf("first"));
  expect(git(ctx, id, "fsck", "--strict", "--no-dangling")).toBe("");
});

test("Ctrl-C ends the trials, and leaves the study stopped and committed", async () => {
  const ctx = testContext();
  const { id, child, result } = await heldStudy(ctx);
  child.kill("SIGINT");
  const { status, stdout, stderr } = await result;
  expect(status).toBe(130);
  expect(JSON.parse(stdout).state).toBe("stopped");
  expect(stderr).toContain(`research resume ${id}`);
  expect(trace(ctx)).toContain("close executor");
  expect(git(ctx, id, "status", "--porcelain")).toBe("");
});

test("`stop` ends only its study, and the next in the queue goes on", async () => {
  const ctx = testContext();
  const first = await heldStudy(ctx);
  const second = await queuedStudy(ctx);
  expect(JSON.parse((await research(ctx, "stop", "first", "--json")).stdout).state).toBe("stopped");
  expect((await first.result).status).toBe(130);
  release(ctx);
  expect((await second.result).status).toBe(0);
  expect(work(ctx)).toEqual([...workOf("first").slice(0, 3), ...workOf("second")]);
  await idle(ctx);
});

test("Ctrl-C on a command that waits in the queue stops its own study, and not the owner's", async () => {
  const ctx = testContext();
  const first = await heldStudy(ctx);
  const second = await queuedStudy(ctx);
  second.child.kill("SIGINT");
  expect((await second.result).status).toBe(130);
  release(ctx);
  expect((await first.result).status).toBe(0);
  expect(work(ctx)).toEqual(workOf("first"));
});

test("racing processes run each study once, one at a time", async () => {
  const ctx = testContext();
  const [a, b] = [await newStudy(ctx, "alpha"), await newStudy(ctx, "beta")];
  const results = await Promise.all([a, b, a].map((id) => launch(ctx, [...CHILD, id], ALONE).result));
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
  const [early = "", late = ""] = work(ctx)[0] === "ask alpha" ? ["alpha", "beta"] : ["beta", "alpha"];
  expect(work(ctx)).toEqual([...workOf(early), ...workOf(late)]);
  await idle(ctx);
});

test("a follower takes over from a dead owner, and leaves the owner's study stopped", async () => {
  const ctx = testContext();
  const first = await heldStudy(ctx);
  const second = await queuedStudy(ctx);
  first.child.kill("SIGKILL");
  await until(() => trace(ctx).includes(`held second in ${second.child.pid}`));
  release(ctx);
  expect((await second.result).status).toBe(0);
  expect(readRecord(ctx.settings.home, first.id).state).toBe("stopped");
});

test("a follower of the running study takes it up when its owner dies", async () => {
  const ctx = testContext();
  const { id, child } = await heldStudy(ctx);
  const following = attend(ctx, engine, id, orderOf(ctx));
  await Bun.sleep(50);
  child.kill("SIGKILL");
  await until(() => trace(ctx).includes(`held first in ${process.pid}`));
  release(ctx);
  expect((await following).state).toBe("finished");
  expect(work(ctx)).toEqual(workOf("first"));
});

test("a foreground owner hands the rest of the queue to a background one", async () => {
  const ctx = testContext();
  const first = await heldStudy(ctx);
  const id = await newStudy(ctx, "second");
  enqueue(ctx.settings.home, id, orderOf(ctx));
  release(ctx);
  expect((await first.result).status).toBe(0);
  await idle(ctx);
  expect(readRecord(ctx.settings.home, id).state).toBe("finished");
});

test("a detached study finishes, and `logs -f` follows it to its end", async () => {
  const ctx = testContext();
  const id = await newStudy(ctx);
  await detach(ctx, engine, id, orderOf(ctx));
  const { stdout } = await research(ctx, "logs", "-f", id);
  expect(stdout).toMatch(/Doing think\n.*Doing grid\n.*finished\n$/);
  await idle(ctx);
});

test("a study with a key is left to a process that has the key", async () => {
  const ctx = testContext();
  await heldStudy(ctx);
  const server = {
    RESEARCH_API_URL: "http://lab.invalid/v1",
    RESEARCH_API_MODEL: "big",
    RESEARCH_API_KEY: "key-12345678",
  };
  const second = await queuedStudy(ctx, server);
  release(ctx);
  expect((await second.result).status).toBe(0);
  expect(trace(ctx).filter((line) => line.startsWith("open"))).toEqual(["open echo", "open big with key-12345678"]);
  expect(await Bun.file(join(ctx.settings.home, "research.db")).text()).not.toContain("key-12345678");
  expect(git(ctx, second.id, "log", "--patch")).not.toContain("key-12345678");
});

test("a study goes on, and can be stopped, when the database is deleted under it", async () => {
  const ctx = testContext();
  const { id, result } = await heldStudy(ctx);
  rmSync(join(ctx.settings.home, "research.db"));
  await until(() => placeOf(ctx.settings.home, id)?.claimed);
  await research(ctx, "stop", id);
  expect((await result).status).toBe(130);
});

test("a study whose folder is gone does not block the queue", async () => {
  const ctx = testContext();
  const [gone, next] = [await newStudy(ctx), await newStudy(ctx)];
  enqueue(ctx.settings.home, gone, orderOf(ctx));
  rmSync(workspaceOf(ctx.settings.home, gone), { recursive: true });
  expect((await attend(ctx, engine, next, orderOf(ctx))).state).toBe("finished");
});
