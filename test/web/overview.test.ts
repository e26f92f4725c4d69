import { expect, test } from "bun:test";
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attend } from "../../src/engine/attend.ts";
import { createStudy } from "../../src/engine/create.ts";
import { EDITABLE } from "../../src/engine/gates.ts";
import { orderFor } from "../../src/engine/order.ts";
import { serveQueue } from "../../src/engine/owner.ts";
import { announceService } from "../../src/engine/service.ts";
import { prettyJson } from "../../src/platform/files.ts";
import { FILES } from "../../src/stages/artifacts.ts";
import { stages } from "../../src/stages/pipeline.ts";
import { itemsFor } from "../../src/stages/planning/contract-parts.ts";
import { readCourse } from "../../src/store/course.ts";
import { addEvent } from "../../src/store/events.ts";
import { enqueue } from "../../src/store/queue.ts";
import { workspaceOf } from "../../src/store/studies.ts";
import type { Gate } from "../../src/store/study-record.ts";
import { FINDING, newStudy, orderOf, runTrial, scripted, step, TOKEN, trace } from "../engine/script.ts";
import { ACCURACY, contractOf, contrast } from "../evidence/study.ts";
import { testContext } from "../support/context.ts";
import { withLayer } from "../support/trials.ts";
import { closeSitesAfterAll, HOSTILE, isEscaped, openSite } from "./site.ts";

closeSitesAfterAll();

const bare = contractOf("beat", { ours: "proposed", a: "baseline" }, { contrasts: [contrast("ours", "a")] });
const arms = bare.arms.map((arm) => ({
  ...arm,
  label: HOSTILE,
  method: { kind: "recipe", recipe: arm.name === "ours" ? "knn" : "linear" } as const,
}));
const CONTRACT = prettyJson({
  ...bare,
  question: { ...bare.question, protocol: "tabular-classification", sentence: HOSTILE },
  arms,
  items: itemsFor(arms),
  metrics: [ACCURACY, { ...ACCURACY, name: "brier" }],
});
const ANSWER = [
  { kind: "text", text: `${HOSTILE} scored ` },
  { kind: "fact", fact: "results/a b", value: 0.9, format: "fixed:1", text: "0.9" },
];

/** Its second trial waits while the home has a file named "hold". */
const engine = scripted({
  question: stages.question,
  ideation: stages.ideation,
  async planning(study) {
    if (!study.read(FILES.contract)) study.write(FILES.contract, CONTRACT);
    return { next: "done" };
  },
  async experiment(study) {
    await study.step(
      step("item-environment", async () => ""),
      null,
    );
    for (let seed = study.ledger.events().length + 1; seed <= 3; seed++) {
      study.expect(600);
      await runTrial(study, "trees", seed);
      study.report({ label: "Tuning", count: { done: seed, total: 3, unit: "trials" } });
    }
    return { next: "done" };
  },
  async review(study) {
    const glance = [{ label: "Answer", sentences: [{ author: "harness", inlines: ANSWER }] }];
    study.write(FILES.document, prettyJson({ title: [], glance }));
    study.write(FILES.findings, `${JSON.stringify({ ...FINDING, message: HOSTILE })}\n`);
    return { next: "done", standing: "withheld" };
  },
});

async function comparison(gates: Gate[]) {
  const ctx = testContext();
  const { home } = ctx.settings;
  const order = orderFor(ctx.settings, null);
  const methods = { method: { recipe: "knn" }, baselines: [{ recipe: "linear" }] };
  const request = { kind: "compare" as const, protocol: "tabular-classification", datasets: [], gates, ...methods };
  const id = await createStudy(ctx.settings, { topic: "trees", request }, order);
  const site = await openSite(ctx);
  const url = `/studies/${id}`;
  /** Commands leave their studies to a service, so no real owner takes this one up, and the script can. */
  async function scriptedAfter(post: () => Promise<void>): Promise<void> {
    const service = await announceService(ctx.settings);
    await post().finally(() => service.release());
    await serveQueue(ctx, engine);
  }
  const run = () => attend(ctx, engine, id, order);
  return { ctx, site, url, path: workspaceOf(home, id), run, scriptedAfter, overview: () => site.json(url) };
}

const statesOf = (parts: { state: string }[]) => parts.map(({ state }) => state).join(" ");

withLayer("a study is watched, stopped, resumed, and shows its answer", async () => {
  const { ctx, site, url, path, run, scriptedAfter, overview } = await comparison([]);
  const hold = join(ctx.settings.home, "hold");
  writeFileSync(hold, "");
  const ended = run();
  while (!trace(ctx).some((line) => line.startsWith("held"))) await Bun.sleep(20);
  const running = await overview();
  expect(statesOf(running.stages)).toBe("done done done running pending pending");
  expect(statesOf(running.items)).toBe("done running pending pending pending");
  expect(running.activity).toMatchObject({ label: "Tuning", count: { done: 1, total: 3 } });
  expect(running.activity.secondsLeft).toBeWithin(300, 601);

  expect((await site.post(`${url}/stop`)).headers.get("location")).toBe(url);
  expect(await ended).toMatchObject({ state: "stopped" });
  expect(await overview()).toMatchObject({ activity: null, ending: { cause: "Stopped on request." } });

  rmSync(hold);
  await scriptedAfter(async () => {
    expect(await site.finish(await site.post(`/api${url}/resume`))).toMatchObject({ state: "done" });
    expect((await overview()).queue).toEqual({ ahead: 0, served: true });
  });
  expect(await overview()).toMatchObject({
    study: { state: "finished" },
    trials: { failed: 3 },
    findings: { open: 1 },
  });
  const html = await site.html(url);
  expect(isEscaped(html)).toBe(true);
  expect(html).toContain(`<a href="${url}/facts?id=results%2Fa%20b">0.9</a>`);
  expect(html).toContain("This paper is withheld");

  const open = await (await site.post(`/api${url}/open-questions`)).json();
  expect(open.length).toBeGreaterThan(0);
  expect((await overview()).openQuestions).toEqual(open);
  expect(await site.html(url)).toContain("/start?follow-up=");

  writeFileSync(join(path, FILES.contract), "{");
  expect(await overview()).toMatchObject({
    trials: { failed: 3 },
    problems: [{ error: expect.stringContaining("contract.json") }],
  });
});

test("a queued study shows its place, and its events are paged", async () => {
  const ctx = testContext();
  const { home } = ctx.settings;
  const ids = [await newStudy(ctx), await newStudy(ctx)];
  for (const id of ids) enqueue(home, id, orderOf(ctx));
  for (let done = 0; done < 130; done++)
    addEvent(home, ids[1] ?? "", { type: "progress", label: HOSTILE, count: { done, total: 200, unit: "items" } });
  const site = await openSite(ctx);
  const url = `/studies/${ids[1]}`;
  expect(await site.json(url)).toMatchObject({
    queue: { ahead: 1, served: false },
    events: [{ count: { done: 129 } }],
  });
  const { events, paging } = await site.json(`${url}/events?page=2`);
  expect([events.length, events[0].count.done, paging]).toEqual([30, 29, { page: 2, pages: 2, total: 130 }]);
  expect(isEscaped(await site.html(`${url}/events`))).toBe(true);
  for (const form of ["approve", "edit", "send-back"])
    expect((await site.post(`${url}/${form}`, { text: "a", comment: "a" })).status).toBe(409);
});

test("an edit is checked, loses nothing when refused, and is never written over another's or through a link", async () => {
  const { ctx, site, url, path, run, overview } = await comparison(["plan"]);
  await run();
  const file = join(path, EDITABLE.plan);
  const { seen } = (await overview()).gate;
  expect(isEscaped(await site.html(url))).toBe(true);
  const save = (text: string, token = seen) => site.post(`${url}/edit`, { text, seen: token, file: EDITABLE.plan });
  const refused = async (text: string, status: number, cause: string) => {
    const response = await save(text);
    const html = await response.text();
    expect([response.status, isEscaped(html), html]).toEqual([status, true, expect.stringContaining(cause)]);
    return html;
  };
  await refused(HOSTILE, 400, "cannot be read");
  await refused(CONTRACT.replace(/"minSeeds": \d+/, '"minSeeds": 999'), 400, "minSeeds is above maxSeeds");
  await refused(`${HOSTILE} ${TOKEN}`, 400, "seems to hold a secret");
  expect(readFileSync(file, "utf8")).toBe(CONTRACT);

  const outside = join(ctx.settings.home, "outside");
  writeFileSync(outside, CONTRACT);
  symlinkSync(outside, `${file}.${process.pid}.part`);
  const withTuning = (tuning: number) => CONTRACT.replace(/"tuning": \d+/, `"tuning": ${tuning}`);
  expect((await save(withTuning(71))).status).toBe(303);
  const conflict = await refused(withTuning(72), 409, "has changed since");
  expect(conflict).toMatch(/tuning&quot;: 72.*tuning&quot;: 71/s);
  expect(readFileSync(file, "utf8")).toBe(withTuning(71));
  expect((await site.post(`${url}/approve`, { seen })).status).toBe(409);
  expect((await save(withTuning(72), /name="seen" value="(\w+)"/.exec(conflict)?.[1])).status).toBe(303);
  expect(readFileSync(file, "utf8")).toBe(withTuning(72));

  rmSync(file);
  symlinkSync(outside, file);
  await refused(withTuning(73), 403, "not a plain file");
  expect(readFileSync(outside, "utf8")).toBe(CONTRACT);
});

withLayer("a decision counts only for the gate that was shown, and says whose it was", async () => {
  const { site, url, path, run, scriptedAfter, overview } = await comparison(["proposal", "plan"]);
  await run();
  const proposal = (await overview()).gate;
  const edit = (fields: object) => site.post(`${url}/edit`, { seen: proposal.seen, file: proposal.file, ...fields });
  expect(await (await edit({ text: "# Mine" })).text()).toContain("has no JSON block");
  await scriptedAfter(async () => {
    const approving = await site.post(`/api${url}/approve`, { seen: proposal.seen });
    expect((await site.post(`${url}/approve`, { seen: proposal.seen })).status).toBe(409);
    expect(await site.finish(approving)).toMatchObject({ state: "done" });
  });
  const plan = (await overview()).gate;
  expect(plan.name).toBe("plan");
  expect((await site.post(`${url}/approve`, { seen: proposal.seen })).status).toBe(409);
  const late = await (await edit({ text: "My late words" })).text();
  expect(late).toContain("My late words");
  expect(late).not.toContain(plan.seen);

  const stale = await site.post(`${url}/send-back`, { seen: proposal.seen, comment: HOSTILE });
  expect([stale.status, await stale.text()]).toEqual([409, expect.stringMatching(/name="comment"[^>]*>\n&quot;/)]);
  await scriptedAfter(async () => {
    const sending = await site.post(`/api${url}/send-back`, { seen: plan.seen, comment: "--more seeds" });
    const task = await site.finish(sending);
    expect(task.state).toBe("done");
    expect(await site.html(task.back)).toContain("--more seeds");
  });
  expect(readCourse(path)).toMatchObject({
    approved: ["proposal"],
    sentBack: { planning: [[{ message: "--more seeds" }]] },
  });
  expect((await site.post(`${url}/approve`, { seen: plan.seen })).status).toBe(409);
  expect(await site.html(`${url}/events`)).toMatch(
    /The operator sent the plan back.*The operator approved the proposal/s,
  );
});
