import { describe, expect, test } from "bun:test";
import { appendFileSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { analyse } from "../../src/evidence/analyse.ts";
import type { Trial } from "../../src/evidence/trial.ts";
import { hashOf, sha256 } from "../../src/platform/hash.ts";
import { ledgerOf, resultsOf } from "../../src/web/ledger.ts";
import type { TrialList } from "../../src/web/trials/list.ts";
import { openStudy } from "../../src/web/workspace.ts";
import { contractOf, contrast, eventsOf, failed, freezeOf, gridOf, NOISE, score, trialAt } from "../evidence/study.ts";
import { testContext } from "../support/context.ts";
import { ran, writtenStudy } from "./measured.ts";
import { closeSitesAfterAll, HOSTILE, isEscaped, openSite } from "./site.ts";

closeSitesAfterAll();

const ctx = testContext();
const site = await openSite(ctx);
const contract = contractOf(
  "effect",
  { a: "proposed", b: "baseline", less: "ablation" },
  {
    condition: NOISE,
    contrasts: [
      contrast("a@low", "b@low"),
      contrast("a@none", "b@none", "levels"),
      contrast("a@high", "b@high", "levels"),
      contrast("a@low", "less@low", "ablations"),
    ],
  },
);
const frozen = gridOf(contract, ({ arm, seed, level }) => ({
  accuracy: score(arm === "a" ? 0.8 + seed / 1000 + level.length / 100 : 0.7, arm === "a" ? 0.002 : 0),
}));
const main = frozen.filter(({ arm }) => arm !== "less");
const freeze = { ...freezeOf(contract, frozen), contract: hashOf(contract) };
const first = frozen[0] as Trial;
const list = (url: string, query = ""): Promise<TrialList> => site.json(`${url}/trials${query}`);
const trialUrl = (url: string, { key }: Trial) => `${url}/trials/${encodeURIComponent(key)}`;

describe("the ledger of the pages", () => {
  test("parses only what was appended, and waits for a line to be whole", async () => {
    const study = await writtenStudy(ctx, contract);
    const open = openStudy(ctx.settings.home, study.id);
    expect([(await ledgerOf(open)).trials, await resultsOf(open)]).toEqual([[], undefined]);
    study.append(eventsOf(freeze, main.slice(0, 2)));
    const before = await ledgerOf(open);
    const rest = study.lines(ran(main.slice(2)));
    appendFileSync(study.ledger, rest.slice(0, 50));
    expect(await ledgerOf(open)).toBe(before);
    appendFileSync(study.ledger, rest.slice(50));
    const [after, atOnce] = await Promise.all([ledgerOf(open), ledgerOf(open)]);
    expect(atOnce).toBe(after);
    expect(after.trials).toEqual(main);
    expect(after.trials[0]).toBe(before.trials[0] as Trial);
    expect([before.trials.length, after.version === before.version]).toEqual([2, false]);
    expect((await resultsOf(open))?.results).toEqual(analyse(contract, eventsOf(freeze, main)));
  });

  test("starts afresh when the file is shortened or rewritten, and reads a line of any length", async () => {
    const study = await writtenStudy(ctx);
    const keys = async () => [...(await ledgerOf(openStudy(ctx.settings.home, study.id))).byKey.keys()];
    const rewrite = (...names: string[]) =>
      writeFileSync(study.ledger, study.lines(ran(names.map((key) => ({ ...first, key })))));
    for (const names of [["1", "2"], ["3"], ["4", "5"], ["6".repeat(400_000), "7"]]) {
      rewrite(...names);
      expect(await keys()).toEqual(names);
    }
  });
});

describe("the page of trials", () => {
  test("fills in, and reads nothing from an interval until the grid is complete", async () => {
    const study = await writtenStudy(ctx, contract);
    expect(await site.html(`${study.url}/trials`)).toContain("No trials yet");
    study.append(eventsOf(freeze, main.slice(0, -1)));
    const during = await list(study.url);
    expect(during.phases).toEqual([{ phase: "sealed", ok: 35, failed: 0, waiting: 7 }]);
    expect(during.grid?.rows.at(-1)?.cells[1]?.marks?.map(({ status }) => status)).toEqual(["ok", "ok", "waiting"]);
    expect(during.charts?.intervals[0]?.rows).toMatchObject([{ low: expect.any(Number), reading: null }]);
    expect(during.charts?.scores[1]?.byLevel[2]).toBeNull();
    const html = await site.html(`${study.url}/trials`);
    expect(html).toContain("Provisional");
    expect(html).not.toContain(">better<");
    expect(html).toContain(`class="trial-mark trial-ok" href="${trialUrl(study.url, first)}"`);

    study.append(ran(main.slice(-1)));
    const { contrasts } = analyse(contract, eventsOf(freeze, main));
    for (const family of ["primary", "levels", "ablations"]) {
      const rows = (await list(study.url, `?family=${family}`)).charts?.intervals[0]?.rows ?? [];
      const ids = contract.contrasts.filter((one) => one.family === family).map(({ id }) => id);
      expect(rows.map(({ id, low, high }) => [id, low, high])).toEqual(
        ids.map((id) => [id, contrasts[id]?.low ?? null, contrasts[id]?.high ?? null]),
      );
    }
    const after = await site.html(`${study.url}/trials`);
    expect([after.includes("Provisional"), after.includes(">better<")]).toEqual([false, true]);
    study.write("plan/contract.json", JSON.stringify({ ...contract, datasetRule: "edited" }));
    expect((await list(study.url)).charts?.provisional).toBe(true);
  });

  test("filters, keeps failures, and tells superseded trials from those that count", async () => {
    const study = await writtenStudy(ctx, contract);
    const old = { ...first, key: "old" };
    study.append([...ran([old]), ...eventsOf(freeze, [failed(first), ...main.slice(1)])]);
    const keys = async (query: string) => (await list(study.url, query)).trials.map(({ key }) => key);
    expect(await keys("?status=failed")).toEqual([first.key]);
    expect(await keys("?status=superseded")).toEqual(["old"]);
    expect(await keys("?arm=b&dataset=two&level=low")).toEqual([3, 2, 1].map((seed) => `sealed b two low ${seed}`));
    expect(await site.html(`${study.url}/trials?phase=constructor`)).toContain("No trial that has run matches");
    const { grid, charts } = await list(study.url, "?family=levels");
    expect(grid?.rows[0]?.cells[0]).toMatchObject({ ok: 2, failed: 1, waiting: 0 });
    expect(charts?.intervals[0]?.rows[0]).toMatchObject({ low: null, reading: null, obstacle: "incomplete" });
    expect(await site.html(trialUrl(study.url, old))).toContain("does not count");
  });

  test("counts in place of marks when there are many, and pages the table", async () => {
    const study = await writtenStudy(ctx);
    const many = Array.from({ length: 1000 }, (_, seed) =>
      trialAt({ arm: `arm${seed % 4}`, dataset: "one", level: "none", seed }, {}, 10, "tune"),
    );
    study.append(ran(many));
    expect((await list(study.url)).grid?.rows[0]?.cells[0]).toEqual({ ok: 250, failed: 0, waiting: 0, marks: null });
    expect((await list(study.url, "?arm=arm1")).grid?.rows[0]?.cells[0]?.marks).toHaveLength(250);
    const last = await list(study.url, "?page=20");
    expect([last.paging.pages, last.trials.at(-1)?.key]).toEqual([20, many[0]?.key ?? ""]);
  });

  test("overlays the arms' training curves", async () => {
    const study = await writtenStudy(ctx, contract);
    const curved = main.map((trial) => ({
      ...trial,
      outcome: {
        ...trial.outcome,
        curve: [
          [0, 0],
          [9, trial.seed],
        ],
      },
    }));
    study.append(eventsOf(freeze, curved as Trial[]));
    expect(await site.html(`${study.url}/trials`)).toMatch(/a goes from 0\.000 to 2\.000; b goes from/);
    expect(await site.html(trialUrl(study.url, first))).toMatch(/a goes from 0\.000 to 1\.000\./);
  });

  test("says what is damaged, and shows the rest", async () => {
    const study = await writtenStudy(ctx);
    study.write("plan/contract.json", "{");
    study.append(ran([first]));
    appendFileSync(study.ledger, "not a line\n");
    const { problems, trials } = await list(study.url);
    expect(problems.map(({ error }) => error).join()).toMatch(/contract.json cannot be read.*Line 2 of the ledger/s);
    expect(trials).toHaveLength(1);
  });
});

describe("a trial's page", () => {
  test("shows the code with its hash, from the working file or from history, and no other", async () => {
    const study = await writtenStudy(ctx, contract);
    const [then, now, lost] = ["then = 1\n", "now = 2\n", "lost = 3\n"].map((source) => ({
      ...first,
      key: source.slice(0, 3),
      hashes: { ...first.hashes, code: sha256(source) },
    })) as [Trial, Trial, Trial];
    await study.commit("First", { "experiment/methods/a.py": "then = 1\n" });
    await study.commit("Repair", { "experiment/methods/a.py": "now = 2\n" });
    study.append(ran([then, now, lost]));
    const code = async (trial: Trial) => (await site.json(trialUrl(study.url, trial))).code;
    const { commits } = await site.json(`${study.url}/commits`);
    expect(await code(now)).toMatchObject({ text: "now = 2\n", commit: null });
    expect(await code(then)).toMatchObject({ text: "then = 1\n", commit: commits[1].id });
    expect(await site.html(trialUrl(study.url, lost))).toContain("is not kept");
    expect((await site.request(`${study.url}/trials/none`)).status).toBe(404);
  });

  test("does not follow a link that was planted as its log", async () => {
    const study = await writtenStudy(ctx);
    study.write("experiment/logs/a/other.log", "");
    symlinkSync(join(ctx.settings.home, "tokens.json"), join(study.path, `experiment/logs/a/sealed-${first.key}.log`));
    study.append(ran([first]));
    const html = await site.html(trialUrl(study.url, first));
    expect(readFileSync(join(ctx.settings.home, "tokens.json"), "utf8")).toContain(site.token);
    expect([html.includes("is not a plain file"), html.includes(site.token)]).toEqual([true, false]);
  });

  test("and the list escape names, failures, code and logs", async () => {
    const named = { ...contract, arms: contract.arms.map((arm) => ({ ...arm, label: HOSTILE })) };
    const study = await writtenStudy(ctx, named);
    const outcome = { status: "failed" as const, cause: "error" as const, message: HOSTILE };
    const hashes = { ...first.hashes, code: sha256(`# code ${HOSTILE}`) };
    const trial = { ...first, key: "k", dataset: HOSTILE, params: { [HOSTILE]: HOSTILE }, hashes, outcome };
    study.write("experiment/methods/a.py", `# code ${HOSTILE}`);
    study.write("experiment/logs/a/sealed-k.log", `\x1b[31mprinted\x1b[0m ${HOSTILE}`);
    study.append([...eventsOf(freeze, main), ...ran([trial])]);
    const page = await site.html(trialUrl(study.url, trial));
    expect(page).toMatch(/# code &quot;.*printed &quot;/s);
    for (const html of [page, await site.html(`${study.url}/trials`)]) expect(isEscaped(html)).toBe(true);
    expect(isEscaped(await site.html(`${study.url}/trials?level=${encodeURIComponent(HOSTILE)}`))).toBe(true);
  });
});
