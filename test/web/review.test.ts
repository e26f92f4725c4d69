import { expect, test } from "bun:test";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { MODES } from "../../src/evidence/finding.ts";
import { parseLedger } from "../../src/evidence/ledger.ts";
import { subjectOf } from "../../src/evidence/standing.ts";
import { FILES } from "../../src/stages/artifacts.ts";
import { summariseReviews } from "../../src/stages/people/agreement.ts";
import { CHECKLIST, ITEMS } from "../../src/stages/people/release.ts";
import { verifyStudy } from "../../src/stages/review/verify.ts";
import { issueToken } from "../../src/web/tokens.ts";
import { newStudy } from "../engine/script.ts";
import { AT, aFinding, aReview, disagreeing, SCORES } from "../people/said.ts";
import { DATA, openLab, withLab } from "../pipeline/lab.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { browse, withBrowser } from "./browser.ts";
import { closeSitesAfterAll, HOSTILE, isEscaped, openSite } from "./site.ts";

closeSitesAfterAll();

const FORM = {
  "paper-version": "1",
  summary: "It compares two learners.",
  ethics: "None.",
  reproducibility: "It can be run again.",
  "used-llm": "no",
  ...Object.fromEntries(Object.entries(SCORES).map(([name, score]) => [`scores.${name}`, String(score)])),
  ...Object.fromEntries(MODES.map((mode) => [`audit.${mode}.found`, "no"])),
};
const PASSAGE = "The first learner was better.";
const said = (text: string) => [{ author: "harness", inlines: [{ kind: "text", text }] }];
const section = (title: string, text: string) => ({ title, blocks: [{ kind: "paragraph", sentences: said(text) }] });
const PAPER = {
  ...{ version: 1, title: [{ kind: "text", text: "Trees" }], byline: [], notice: [], abstract: said(PASSAGE) },
  ...{ glance: [], opening: [], appendices: [], references: [] },
  sections: [section("Results", "It held."), section("Reviews and replications", "Overall 8 of 10.")],
};

async function openHome() {
  const ctx = testContext();
  const site = await openSite(ctx);
  const ada = { authorization: `Bearer ${await issueToken(ctx.settings.home, "Ada", ctx.signal)}` };
  const pathOf = (id: string, file = "") => join(ctx.settings.home, "studies", id, file);
  const put = (id: string, file: string, ...values: object[]) => {
    mkdirSync(dirname(pathOf(id, file)), { recursive: true });
    writeFileSync(pathOf(id, file), values.map((value) => `${JSON.stringify(value)}\n`).join(""));
  };
  const change = (id: string, changes: object) =>
    put(id, "study.json", { ...JSON.parse(readFileSync(pathOf(id, "study.json"), "utf8")), ...changes });
  /** Enough of a finished study for the pages. No command would take it. */
  async function sketch(changes: object = {}): Promise<string> {
    const id = await newStudy(ctx);
    change(id, { state: "finished", stage: "review", standing: "draft", ...changes });
    put(id, FILES.contract, { arms: [{ name: "tree" }] });
    put(id, FILES.document, PAPER);
    return id;
  }
  return { ctx, site, ada, pathOf, put, change, sketch };
}

const { ctx, site, ada, pathOf, put, change, sketch } = await openHome();
const problemsOf = async (response: Promise<Response>) => (await (await response).json()).problems;

withLab("a paper is reviewed, cleared, signed off and retracted, under the name on the token", async () => {
  const made = await openLab().research("compare", ...DATA, "--method", "naive-bayes", "--baseline", "linear");
  const { id } = made.json;
  cpSync(made.json.path, pathOf(id), { recursive: true });
  const at = `/studies/${id}`;
  const standing = async () => (await site.json(`${at}/history`)).study.standing;

  const [arm] = (await site.json(`${at}/review`)).arms;
  const weakness = { "weaknesses.0.text": HOSTILE, "weaknesses.0.serious": "yes", "weaknesses.0.arm": arm };
  const [before, scratch] = [tmpdir(), temporaryFolder()];
  process.env.TMPDIR = scratch;
  const reviewed = await site.post(`${at}/review`, { ...FORM, ...weakness, by: "Grace" }, ada);
  process.env.TMPDIR = before;
  expect(reviewed.headers.get("location")).toStartWith(`${at}/history?recorded=`);
  expect(readdirSync(scratch).filter((name) => name.startsWith("research-review"))).toEqual([]);
  expect(await standing()).toBe("withheld");
  expect(await site.html(`${at}/history/release`)).toContain("is withheld, so it cannot be released");
  expect(readFileSync(pathOf(id, "paper/paper.md"), "utf8")).toContain("Overall 6 of 10");
  expect(await site.html(`${at}/review`)).not.toContain("6 of 10");

  const [finding] = (await site.json(`${at}/findings`)).findings;
  expect(finding).toMatchObject({ state: "open", raiser: "Ada, a person", arm, message: HOSTILE });
  await site.post(`${at}/findings/dismiss?finding=${finding.id}`, { by: "Grace", reason: "--mistaken" });
  expect(await standing()).toBe("reviewed");

  const { paper } = await site.json(`${at}/history/release`);
  const ticks = Object.fromEntries(ITEMS.map((item) => [item, "yes"]));
  const released = await site.post(`${at}/history/release`, { ...ticks, paper, by: "Grace" }, ada);
  const [, source = ""] = /href="([^"]+)">Download/.exec(await site.html(released.headers.get("location") ?? "")) ?? [];
  expect([...(await new Bun.Archive(await (await site.request(source)).bytes()).files()).keys()]).toContain(
    "paper.tex",
  );

  await site.post(`${at}/history/retract`, { confirm: id, reason: "The labels were wrong.", by: "Grace" }, ada);
  expect((await site.json(`${at}/history`)).entries).toMatchObject([
    { kind: "version", pdf: "paper/paper.pdf" },
    { kind: "review", by: { name: "Ada" }, scores: SCORES },
    { kind: "dismissal", by: "Grace", reason: "--mistaken" },
    { kind: "release", by: "Ada", confirmed: CHECKLIST },
    { kind: "retraction", by: "Ada" },
  ]);
  expect([await standing(), await verifyStudy(pathOf(id))]).toEqual(["retracted", []]);

  const task = await site.finish(await site.post(`/api${at}/history/revise`, { comment: "Say more." }));
  expect(task.failure.error).toBe(`${id} is retracted.`);
  expect(await site.html(task.back)).toContain("Say more.");
});

test("the operator must give a name, and not that of someone with a token", async () => {
  const id = await sketch();
  put(id, FILES.findings, aFinding("one", { serious: false, state: "disclosed" }));
  for (const path of ["review", "findings/dismiss?finding=one", "history/release", "history/retract"]) {
    const by = async (name: string, headers = {}) =>
      (await problemsOf(site.post(`/api/studies/${id}/${path}`, { by: name }, headers))).by;
    for (const name of ["Ada", " aDA ", "Ａda", "A\u200bd\u2060a"]) expect(await by(name)).toContain("Ada has a token");
    expect(await by(" ")).toContain("A name is needed");
    expect([await by("Grace"), await by("", ada)]).toEqual([undefined, undefined]);
  }
});

test("a review comes back with every problem at its field, and all that was typed", async () => {
  const id = await sketch();
  const typed = {
    ...FORM,
    ...{ summary: HOSTILE, ethics: "", "scores.overall": "7", "audit.false-novelty.found": "yes" },
    ...{ "weaknesses.0.text": "", "weaknesses.3.text": "Too small.", "weaknesses.3.quote": "Never said." },
    ...{ "weaknesses.4.text": "Vague.", "weaknesses.4.quote": PASSAGE, "weaknesses.4.arm": HOSTILE },
  };
  const refused = await site.post(`/studies/${id}/review`, typed);
  const html = await refused.text();
  expect([refused.status, isEscaped(html)]).toEqual([400, true]);
  expect([...html.matchAll(/id="problem-([^"]+)"/g)].map(([, name]) => name)).toEqual([
    ...["weaknesses.0.quote", "weaknesses.1.arm", "scores.overall", "audit.false-novelty.note", "ethics", "by"],
  ]);
  for (const kept of ["Too small.", "Never said.", 'name="scores.soundness" value="3" checked'])
    expect(html).toContain(kept);

  const longer = await (await site.post(`/studies/${id}/review`, { ...typed, more: "yes" })).text();
  expect([longer.includes('name="weaknesses.2.text"'), longer.includes("rv-problem")]).toEqual([true, false]);
});

test("a review of an earlier version, or during a revision, is refused and kept", async () => {
  const id = await sketch({ paperVersion: 2 });
  const html = await (await site.post(`/studies/${id}/review`, FORM, ada)).text();
  for (const part of ["The paper has changed since you began.", FORM.summary]) expect(html).toContain(part);
  const reread = { ...FORM, reread: "2", ethics: "" };
  expect(Object.keys(await problemsOf(site.post(`/api/studies/${id}/review`, reread, ada)))).toEqual(["ethics"]);

  change(id, { state: "running", standing: null });
  const during = await site.post(`/studies/${id}/review`, FORM, ada);
  expect([during.status, await during.text()]).toEqual([409, expect.stringContaining(FORM.summary)]);
});

test("a sign-off needs each item and the paper that was shown, and a retraction needs the id", async () => {
  const id = await sketch({ standing: "contested" });
  const signing = await problemsOf(
    site.post(`/api/studies/${id}/history/release`, { facts: "yes", paper: "old" }, ada),
  );
  expect(Object.keys(signing)).toEqual(["citations", "artifacts", "safety", "disclosure", "contested", "paper"]);
  const retracting = await site.post(`/studies/${id}/history/retract`, { reason: HOSTILE, confirm: "yes" }, ada);
  const html = await retracting.text();
  expect([retracting.status, isEscaped(html), html.includes('id="problem-confirm"')]).toEqual([400, true, true]);
});

test("findings are listed by state with their evidence, and the history in order of time, as text", async () => {
  const id = await sketch({ paperVersion: 2, standing: "withheld" });
  const dismissal = { by: HOSTILE, reason: HOSTILE, at: "2031-03-05T10:00:00.000Z" };
  const evidence = { file: "experiment/methods/a b.py", trials: ["abc"] };
  put(
    id,
    FILES.findings,
    aFinding("gone", { state: "dismissed", dismissal }),
    aFinding("minor", { serious: false, state: "disclosed", evidence: { file: "../../tokens.json" } }),
    aFinding(HOSTILE, { message: HOSTILE, quote: HOSTILE, answer: HOSTILE, review: "review-Lin", evidence }),
  );
  const model = aReview("m", { by: { kind: "model", name: HOSTILE }, summary: HOSTILE, weaknesses: [HOSTILE] });
  put(id, FILES.reviews, aReview("Lin", { paperVersion: 2, at: "2031-03-04T10:00:00.000Z" }), model);
  const subject = subjectOf(parseLedger("").entries.map(({ event }) => event));
  put(id, FILES.replications, {
    version: 1,
    subject,
    ok: false,
    trustedAs: HOSTILE,
    envelope: disagreeing(id, subject),
  });
  for (const file of ["paper/paper.pdf", "paper/versions/1/paper.pdf", "review/response-2.md"]) put(id, file);

  const { findings } = await site.json(`/studies/${id}/findings`);
  expect(findings.map(({ id }: { id: string }) => id)).toEqual([HOSTILE, "minor", "gone"]);
  const html = await site.html(`/studies/${id}/findings`);
  for (const link of ["raw/experiment/methods/a%20b.py", "trials/abc"])
    expect(html).toContain(`/studies/${id}/${link}`);
  expect(html).not.toMatch(/href="[^"]*tokens/);

  const { entries } = await site.json(`/studies/${id}/history`);
  expect(entries.filter(({ kind }: { kind: string }) => kind !== "replication")).toMatchObject([
    { kind: "version", pdf: "paper/versions/1/paper.pdf", letter: null },
    { kind: "review", at: AT },
    { kind: "version", pdf: "paper/paper.pdf", letter: "review/response-2.md" },
    { kind: "review", findings: [{ id: HOSTILE }] },
    { kind: "dismissal" },
  ]);
  expect(entries).toContainEqual(expect.objectContaining({ kind: "replication", current: true, trials: 8 }));
  for (const path of ["findings", "history", `findings/dismiss?finding=${encodeURIComponent(HOSTILE)}`])
    expect(isEscaped(await site.html(`/studies/${id}/${path}`))).toBe(true);

  put(id, FILES.reviews);
  put(id, FILES.replications);
  for (const [written, order] of [
    ["2031-03-04", "version version dismissal"],
    ["2031-03-06", "version dismissal version"],
  ] as const) {
    utimesSync(pathOf(id, "review/response-2.md"), new Date(written), new Date(written));
    const { entries } = await site.json(`/studies/${id}/history`);
    expect(entries.map(({ kind }: { kind: string }) => kind).join(" ")).toBe(order);
  }
});

test("a study with no paper says so on each page", async () => {
  const id = await newStudy(ctx);
  for (const path of ["review", "history", "history/revise", "history/release", "history/retract"])
    expect(await site.html(`/studies/${id}/${path}`)).toContain("This study has no finished paper yet.");
  expect(await site.html(`/studies/${id}/findings`)).toContain("No findings so far");
});

test("the lab's reviews follow the files, and leave out a study whose reviews are a link", async () => {
  const lab = await openHome();
  const [one, other] = [await lab.sketch(), await lab.sketch(), await lab.sketch({ standing: "retracted" })];
  const awaiting = async () => (await lab.site.json("/reviews")).awaiting.map(({ id }: { id: string }) => id).sort();
  expect(await awaiting()).toEqual([one, other].sort());
  const reviews = [aReview("Ada"), aReview("Lin"), aReview("m", { by: { kind: "model", name: HOSTILE } })];
  lab.put(one, FILES.reviews, ...reviews);
  expect(await awaiting()).toEqual([other]);
  expect(await lab.site.json("/reviews")).toMatchObject(summariseReviews([reviews]));
  expect(isEscaped(await lab.site.html("/reviews"))).toBe(true);
  lab.change(one, { paperVersion: 2, seconds: 5 });
  expect(await awaiting()).toEqual([one, other].sort());

  lab.put(other, FILES.reviews);
  rmSync(lab.pathOf(other, FILES.reviews));
  symlinkSync(lab.pathOf(one, FILES.reviews), lab.pathOf(other, FILES.reviews));
  expect(await lab.site.json("/reviews")).toMatchObject({ studies: 1, leftOut: [{ id: other }] });
});

withBrowser("a selection becomes a quote, and a draft outlasts a session and a new version", async () => {
  const id = await sketch();
  await browse(site, async (page) => {
    const field = (name: string) => page.locator(`[name="${name}"]`);
    await page.goto(`/studies/${id}/review`);
    await field("weaknesses.0.text").fill("Too small.");
    await page.getByRole("button", { name: "Add a weakness" }).click();
    await page.getByText(PASSAGE).selectText();
    await page.getByRole("button", { name: "Quote this in the review" }).click();
    await page.keyboard.type("Vague.");
    await page.getByRole("radio", { name: "8 accept" }).check();
    expect(await page.locator(".rv-changed").isVisible()).toBe(false);

    await page.context().clearCookies();
    await page.getByRole("button", { name: "Submit review" }).click();
    await page.getByLabel("Token").fill(site.token);
    change(id, { paperVersion: 2 });
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.getByRole("button", { name: "Sign out" }).waitFor();
    await page.goto(`/studies/${id}/review`);
    const names = ["weaknesses.0.text", "weaknesses.1.text", "weaknesses.1.quote", "paper-version"];
    const values = await Promise.all(names.map((name) => field(name).inputValue()));
    expect(values).toEqual(["Too small.", "Vague.", PASSAGE, "1"]);
    expect(await page.getByRole("radio", { name: "8 accept" }).isChecked()).toBe(true);
    expect(await page.locator(".rv-changed").isVisible()).toBe(true);
  });
});
