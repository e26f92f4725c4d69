import { expect, test } from "bun:test";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mayJoin, withShare } from "../../src/engine/admission.ts";
import { attendAll, detach } from "../../src/engine/attend.ts";
import { Brake } from "../../src/engine/brake.ts";
import { createStudy } from "../../src/engine/create.ts";
import { serviceAlive } from "../../src/engine/service.ts";
import { Turns } from "../../src/engine/turns.ts";
import type { Context } from "../../src/platform/context.ts";
import { enqueue, placeOf, places } from "../../src/store/queue.ts";
import { readRecord, workspaceOf } from "../../src/store/studies.ts";
import { testContext } from "../support/context.ts";
import { endProcessesAfterEach, launch, research, until } from "./processes.ts";
import { CHILD, newStudy, note, orderOf, say, scripted, trace, wholeStudy } from "./script.ts";

endProcessesAfterEach();

const engine = scripted(wholeStudy);
const hold = (ctx: Context) => writeFileSync(join(ctx.settings.home, "hold"), "");
const release = (ctx: Context) => rmSync(join(ctx.settings.home, "hold"));
const lines = (ctx: Context, start: string) => trace(ctx).filter((line) => line.startsWith(start));
const state = (ctx: Context, id: string) => readRecord(ctx.settings.home, id).state;

async function ticketsFor(ctx: Context, ...topics: string[]) {
  const tickets = [];
  for (const topic of topics) tickets.push({ id: await newStudy(ctx, topic), order: orderOf(ctx) });
  return tickets;
}

test("two commands at once share one model, which writes for one study while the other's trial runs", async () => {
  const ctx = testContext();
  hold(ctx);
  const first = launch(ctx, [...CHILD, await newStudy(ctx, "first")]);
  await until(() => lines(ctx, "held").length === 1);
  const second = launch(ctx, [...CHILD, await newStudy(ctx, "second")]);
  await until(() => lines(ctx, "held").length === 2);
  expect(lines(ctx, "held")).toEqual(["first", "second"].map((topic) => `held ${topic} in ${first.child.pid}`));
  expect(lines(ctx, "ask")).toHaveLength(4);
  expect(lines(ctx, "open")).toEqual(["open echo"]);
  release(ctx);
  expect([(await first.result).status, (await second.result).status]).toEqual([0, 0]);
  expect(new Set(lines(ctx, "trial")).size).toBe(6);
  expect(lines(ctx, "trial")).toHaveLength(6);
});

test("no more studies advance at once than --parallel allows", async () => {
  const ctx = testContext({ parallel: 2 });
  let [inside, most] = [0, 0];
  const planning = async () => {
    most = Math.max(most, ++inside);
    await until(() => most > 1);
    await Bun.sleep(250);
    inside--;
    return { next: "done" as const };
  };
  const ends = await attendAll(ctx, scripted({ planning }), await ticketsFor(ctx, "a", "b", "c", "d"));
  expect(ends.map((end) => end.state)).toEqual(Array(4).fill("finished"));
  expect(most).toBe(2);
});

test("a study that lets the model rest does not take it from another that is writing", async () => {
  const ctx = testContext();
  const stages = scripted({
    async planning(study) {
      await say(study, study.record.topic);
      await until(() => lines(ctx, "ask").length === 2);
      if (study.record.topic === "b") await until(() => lines(ctx, "rested").length === 1);
      await study.restModel();
      note(study, `rested ${study.record.topic}`);
      return { next: "done" };
    },
  });
  await attendAll(ctx, stages, await ticketsFor(ctx, "a", "b"));
  expect(
    trace(ctx)
      .filter((line) => /^(rested|close)/.test(line))
      .slice(0, 3),
  ).toEqual(["rested a", "close model", "rested b"]);
});

test("a command whose study has ended lets another's trial finish, and hands that study on", async () => {
  const ctx = testContext();
  hold(ctx);
  const other = await newStudy(ctx, "other");
  enqueue(ctx.settings.home, other, orderOf(ctx));
  const report = ({ label }: { label: string }) => label.startsWith("Handing") && release(ctx);
  const stages = scripted({
    ...wholeStudy,
    async experiment(study) {
      if (study.record.id === other) return wholeStudy.experiment?.(study) ?? { next: "done" };
      await until(() => lines(ctx, "held").length === 1);
      return { next: "done" };
    },
  });
  await attendAll({ ...ctx, report }, stages, await ticketsFor(ctx, "own"));
  expect(lines(ctx, "trial")).toEqual(["trial other 1", "trial other 2"]);
  await until(() => !placeOf(ctx.settings.home, other));
  expect(state(ctx, other)).toBe("finished");
  expect(lines(ctx, "trial")).toEqual([1, 2, 3].map((seed) => `trial other ${seed}`));
});

test("a service runs what others queue, and keeps it queued over a restart", async () => {
  const ctx = testContext();
  hold(ctx);
  const service = launch(ctx, [...CHILD, "work"]);
  await until(() => serviceAlive(ctx.settings.home));
  expect(await research(ctx, "work")).toMatchObject({ status: 2, stderr: expect.stringContaining("Another") });
  const id = await newStudy(ctx);
  await detach(ctx, engine, id, orderOf(ctx));
  await until(() => trace(ctx).includes(`held trees in ${service.child.pid}`));
  service.child.kill("SIGTERM");
  expect((await service.result).status).toBe(0);
  expect(JSON.parse((await research(ctx, "show", id, "--json")).stdout).state).toBe("queued");
  release(ctx);
  launch(ctx, [...CHILD, "work"]);
  await until(() => !placeOf(ctx.settings.home, id));
  expect(state(ctx, id)).toBe("finished");
  expect(lines(ctx, "trial")).toHaveLength(3);
});

test("a study that keeps killing the service is stopped, and the one beside it finishes", async () => {
  const ctx = testContext();
  const tickets = await ticketsFor(ctx, "poison", "innocent");
  for (const { id, order } of tickets) enqueue(ctx.settings.home, id, order);
  for (let starts = 0; starts < 6 && places(ctx.settings.home).length > 0; starts++) {
    const { child } = launch(ctx, [...CHILD, "work"]);
    await until(() => child.signalCode || places(ctx.settings.home).length === 0);
  }
  expect(lines(ctx, "poisoned")).toHaveLength(3);
  const listed = JSON.parse((await research(ctx, "list", "--json")).stdout);
  expect(listed).toMatchObject([
    { state: "finished" },
    { state: "stopped", cause: expect.stringContaining("died 3 times") },
  ]);
});

test("a batch waits longer after each failure in a row, and no longer after a success", () => {
  const brake = new Brake();
  expect(Array.from({ length: 11 }, () => brake.record("night", true, 0))).toEqual([
    0, 0, 10, 20, 40, 80, 160, 320, 640, 900, 900,
  ]);
  expect([brake.holds("night", 899_000), brake.holds("night", 900_000), brake.holds("day", 0)]).toEqual([
    true,
    false,
    false,
  ]);
  expect(brake.record("night", false, 0)).toBe(0);
  expect(brake.holds("night", 0)).toBe(false);
});

test("studies of two local models do not run side by side, and a variation waits for the plans before it", async () => {
  const ctx = testContext();
  const { home } = ctx.settings;
  const place = (study: string, model: string | null) => {
    const order = orderOf(ctx);
    const local = { model: model && { ...order.model, backend: "llama.cpp" }, settings: { ...order.settings, model } };
    return { study, order: { ...order, ...local } } as Parameters<typeof mayJoin>[1];
  };
  const first = await newStudy(ctx);
  const joins = (study: string, model: string | null) => mayJoin(home, place(study, model), [place(first, "a")]);
  const plain = await newStudy(ctx);
  expect([joins(plain, "a"), joins(plain, null), joins(plain, "b")]).toEqual([true, true, false]);
  const request = { kind: "topic" as const, topic: "t", datasets: [], gates: [], fresh: true };
  const variation = await createStudy(ctx.settings, { topic: "t", request }, orderOf(ctx));
  expect(joins(variation, "a")).toBe(false);
  writeFileSync(
    join(workspaceOf(home, first), "study.json"),
    JSON.stringify({ ...readRecord(home, first), stage: "experiment" }),
  );
  expect(joins(variation, "a")).toBe(true);
});

test("each study of a batch is fitted to an equal share of the time that is left", async () => {
  const ctx = testContext({ hours: 8 });
  const order = { ...orderOf(ctx), batch: "night", deadline: new Date(Date.now() + 6 * 3_600_000).toISOString() };
  for (const { id } of await ticketsFor(ctx, "a", "b", "c")) enqueue(ctx.settings.home, id, order);
  enqueue(ctx.settings.home, await newStudy(ctx), orderOf(ctx));
  const queue = places(ctx.settings.home);
  expect(queue.map((place) => withShare(ctx.settings.home, place, queue).settings.hours)).toEqual([2, 2, 2, 8]);
});

test("calls for the model in memory go first, but not for ever", async () => {
  const log: string[] = [];
  const turns = new Turns<string>(async (from) => void log.push(`free ${from}`));
  const call = (key: string) => turns.take(key, () => Bun.sleep(1).then(() => log.push(key)));
  const busy = async () => {
    for (let index = 0; index < 20; index++) await call("a");
  };
  await Promise.all([busy(), Bun.sleep(0).then(busy), call("b")]);
  const before = log.indexOf("free a");
  expect(before).toBeLessThan(12);
  expect(log.slice(before, before + 4)).toEqual(["free a", "b", "free b", "a"]);
  expect(log.filter((line) => line === "a")).toHaveLength(40);
});
