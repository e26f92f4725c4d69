import { expect, test } from "bun:test";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attend, attendAll } from "../../src/engine/attend.ts";
import { Failure } from "../../src/platform/errors.ts";
import { batchFile, createBatch } from "../../src/store/batches.ts";
import { enqueue } from "../../src/store/queue.ts";
import { readRecord } from "../../src/store/studies.ts";
import { testContext } from "../support/context.ts";
import { endProcessesAfterEach, research } from "./processes.ts";
import { FINDING, newStudy, orderOf, say, scripted, step, trace, wholeStudy } from "./script.ts";

endProcessesAfterEach();

test("a study stays under its budget of tokens, even if its stage ignores the refusal, and goes on with a larger one", async () => {
  const ctx = testContext({ studyTokens: 45 });
  const engine = scripted({
    async ideation(study) {
      for (let call = 0; call < 6; call++) await say(study, `${call}`).catch(() => "");
      return { next: "done" };
    },
  });
  const id = await newStudy(ctx);
  const { state, ending } = await attend(ctx, engine, id, orderOf(ctx));
  expect([state, ending?.exitCode]).toEqual(["stopped", 1]);
  expect(ending?.cause).toContain("40 of its 45 tokens");
  expect(ending?.remedy).toContain("--study-tokens");
  const richer = { ...ctx, settings: { ...ctx.settings, studyTokens: 100 } };
  expect((await attend(richer, engine, id, orderOf(richer))).state).toBe("finished");
  expect(trace(ctx).filter((line) => line.startsWith("ask"))).toHaveLength(6);
});

test("a study is stopped in the middle of a trial when its time is up", async () => {
  const ctx = testContext({ studyHours: 1 / 3600 });
  writeFileSync(join(ctx.settings.home, "hold"), "");
  const { ending } = await attend(ctx, scripted(wholeStudy), await newStudy(ctx), orderOf(ctx));
  expect(ending?.cause).toBe("It has run for its budget of 1 s.");
});

test("a study that outgrows its disk budget is stopped before its next step", async () => {
  const ctx = testContext({ studyDiskMb: 1 });
  const fill = step<number>("fill", async (study, part) => {
    study.write(`experiment/logs/${part}.log`, "x".repeat(400_000));
    return "filled";
  });
  const engine = scripted({
    async experiment(study) {
      for (const part of [1, 2, 3, 4]) await study.step(fill, part);
      return { next: "done" };
    },
  });
  const id = await newStudy(ctx);
  expect((await attend(ctx, engine, id, orderOf(ctx))).ending?.cause).toMatch(/fills 1.2 MB, and its budget is 1.0 MB/);
  expect(existsSync(join(ctx.settings.home, "studies", id, "experiment/logs/4.log"))).toBe(false);
});

test("at its deadline a batch stops what runs, and begins nothing more", async () => {
  const ctx = testContext({ parallel: 1, hours: 1 });
  writeFileSync(join(ctx.settings.home, "hold"), "");
  const ids = [await newStudy(ctx, "first"), await newStudy(ctx, "second")];
  const order = { ...orderOf(ctx), deadline: new Date(Date.now() + 3000).toISOString() };
  const ends = await attendAll(
    ctx,
    scripted(wholeStudy),
    ids.map((id) => ({ id, order })),
  );
  expect(ends.map(({ ending }) => ending?.cause)).toEqual([
    "The time given by --hours ran out.",
    "The time given by --hours ran out before its turn came.",
  ]);
  expect(ids.map((id) => readRecord(ctx.settings.home, id).state)).toEqual(["stopped", "stopped"]);
  expect(trace(ctx)).not.toContain("ask second");
});

test("a batch ends with a digest, and `list` counts failures in the cost of a paper", async () => {
  const ctx = testContext();
  const { home } = ctx.settings;
  const engine = scripted({
    ...wholeStudy,
    async planning({ record }) {
      if (record.topic.startsWith("broken")) throw new Failure("The <b>server</b> is away.", "Start `it_again`.");
      return { next: "done" };
    },
    async review(study) {
      if (study.record.topic === "sound") return { next: "done", standing: "draft" };
      study.write("review/findings.jsonl", `${JSON.stringify(FINDING)}\n`);
      return { next: "done", standing: "withheld" };
    },
  });
  const ids = [
    await newStudy(ctx, "sound"),
    await newStudy(ctx, "broken *"),
    await newStudy(ctx, "flawed"),
    await newStudy(ctx, "gated", ["plan"]),
  ];
  const batch = createBatch(home, ids);
  await attendAll(
    ctx,
    engine,
    ids.map((id) => ({ id, order: { ...orderOf(ctx), batch: batch.id } })),
  );

  const page = readFileSync(batchFile(home, batch.id, "md"), "utf8");
  expect(page).toMatch(/What was found\n\n- sound\n.*supported, draft\n\n## What failed/);
  expect(page).toContain("broken \\*\n  The \\<b\\>server\\</b\\> is away.\n  Start `it_again`.");
  expect(page).toContain("Its paper is withheld. The plan is vague.");
  expect(JSON.parse((await research(ctx, "digest", "--json")).stdout)).toMatchObject({
    batch: batch.id,
    totals: { studies: 4, papers: 1, tokens: 60, perPaper: { tokens: 60 } },
    failed: [{ id: ids[1] }, { id: ids[2] }],
    pending: [{ id: ids[3], state: "waiting" }],
  });
  const { stdout } = await research(ctx, "list");
  expect(stdout).toContain(`${ids[1]}: The <b>server</b> is away.`);
  expect(stdout).toMatch(/1 paper from 4 studies.*Each paper cost .* and 60 tokens/);
  expect(await research(ctx, "digest", "absent")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(batch.id),
  });
});

test("`stop` takes a whole batch off the queue, and leaves other studies in it", async () => {
  const ctx = testContext();
  const ids = [await newStudy(ctx, "a"), await newStudy(ctx, "b"), await newStudy(ctx, "c")];
  for (const id of ids) enqueue(ctx.settings.home, id, orderOf(ctx));
  await research(ctx, "stop", createBatch(ctx.settings.home, ids.slice(0, 2)).id);
  const listed: { state: string }[] = JSON.parse((await research(ctx, "list", "--json")).stdout);
  expect(listed.map(({ state }) => state)).toEqual(["queued", "stopped", "stopped"]);
});
