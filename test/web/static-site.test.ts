import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { writeAtomic } from "../../src/platform/files.ts";
import { FILES, methodFile } from "../../src/stages/artifacts.ts";
import { COURSE_FILE } from "../../src/store/course.ts";
import { exportSite } from "../../src/web/site/export.tsx";
import { Redaction } from "../../src/web/site/redaction.ts";
import { operatorToken } from "../../src/web/tokens.ts";
import { research } from "../engine/processes.ts";
import { FINDING, newStudy, TOKEN } from "../engine/script.ts";
import { emptyDocument, reference, text } from "../paper/sample.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { addressesIn, studyWithPaper } from "./papers.ts";
import { HOSTILE, isEscaped } from "./site.ts";

const ctx = testContext();
const { home } = ctx.settings;
const { id, contract, copy } = await studyWithPaper(ctx);
const token = await operatorToken(home, ctx.signal);
const arm = contract.arms[0]?.name as string;
const OUTSIDE = join(temporaryFolder(), "outside.txt");
writeFileSync(OUTSIDE, "%PDF- from outside the study");

const withheld = copy("withheld", { standing: "withheld", topic: HOSTILE });
withheld.write(FILES.findings, { ...FINDING, message: `It leaks. ${HOSTILE}` });
withheld.write(methodFile(arm), `open("/srv/private/rows.csv")\nkey = "${TOKEN}"\n# ${token}\n`);
withheld.write("experiment/logs/one.log", "a line of a log");
const retraction = { version: 1, by: "Ada", reason: "The labels were wrong.", at: "2031-01-01T00:00:00Z" };
copy("retracted", { standing: "retracted" }).write(FILES.retraction, retraction);
const cause = `No arm in ${home}/x ran at http://gpu7.lab:8000/v1. On one (error): the patient Ada\nmore output`;
copy("abandoned", { state: "abandoned", stage: "experiment", standing: null }).write(COURSE_FILE, {
  ending: { cause, remedy: "", exitCode: 1 },
});
copy("waiting", { state: "waiting", standing: null });
copy("unreadable").write("study.json", "{");
const linked = copy("linked");
for (const file of ["paper/paper.pdf", methodFile(arm)]) {
  rmSync(join(linked.path, file));
  symlinkSync(OUTSIDE, join(linked.path, file));
}
const passages = [{ kind: "source" as const, text: "a note of the lab's" }];
const inlines = [text("It read ~/private/rows.csv "), { kind: "cite" as const, keys: ["one"], passages }];
const references = [reference("one", { doi: "10.1/x" })];
copy("cited").write(FILES.document, emptyDocument({ abstract: [{ author: "person", inlines }], references }));

const folder = join(temporaryFolder(), "site");
const ran = await research(ctx, "site", folder, "--json");
const pagesIn = (root: string) =>
  new Map([...new Bun.Glob("**/*.html").scanSync(root)].map((file) => [file, readFileSync(join(root, file), "utf8")]));
const pages = pagesIn(folder);
const page = (file: string) => pages.get(file) ?? "";

function expectLinksToResolve(root: string): void {
  const all = pagesIn(root);
  const broken = [...all].flatMap(([file, html]) =>
    addressesIn(html).filter((address) => {
      if (address.startsWith("data:image/svg+xml;base64,")) return false;
      const [to = "", anchor] = address.split("#");
      const target = to ? relative(root, join(root, dirname(file), decodeURIComponent(to))) : file;
      if (/^(\/|\w+:)/.test(to) || target.startsWith("..") || !existsSync(join(root, target))) return true;
      return anchor !== undefined && !all.get(target)?.includes(` id="${anchor}"`);
    }),
  );
  expect(broken).toEqual([]);
}

test("every link is relative and resolves, and no page has a script", () => {
  expect(JSON.parse(ran.stdout)).toMatchObject({ path: folder, studies: 7, papers: 3 });
  expectLinksToResolve(folder);
  for (const [, font = ""] of readFileSync(join(folder, "assets/app.css"), "utf8").matchAll(/url\("([^":]+)"\)/g))
    expect(existsSync(join(folder, "assets", font))).toBe(true);
  for (const html of pages.values()) {
    expect(html).toContain('http-equiv="Content-Security-Policy" content="default-src &#39;none&#39;;');
    expect(html).not.toContain("<script");
  }
});

test("a number leads to its fact, and that to trials that average to it", () => {
  const facts = page(`studies/${id}/facts.html`);
  const row = /<tr id="(\w+)"><td>Accuracy of [^<]*on average.*?<code>([\d.]+)<.*?href="(trials-1.html)#(\w+)"/;
  const [, anchor, value, file, group] = row.exec(facts) ?? [];
  expect(addressesIn(page(`studies/${id}/index.html`))).toContain(`facts.html#${anchor}`);
  const table = page(`studies/${id}/${file}`).split(`id="${group}"`)[1]?.split("</table>")[0] ?? "";
  const scores = [...table.matchAll(/<td>\d<\/td><td>([\d.]+)</g)].map(([, score]) => Number(score));
  expect(scores).toHaveLength(6);
  expect(scores.reduce((sum, score) => sum + score) / 6).toBeCloseTo(Number(value), 5);
});

test("failures are listed with their causes, and fallen papers are marked on every page", () => {
  const index = page("index.html");
  for (const words of [
    "It leaks.",
    "Retracted by Ada: The labels were wrong.",
    "Abandoned at the experiment stage. No arm",
    "unreadable",
  ])
    expect(index).toContain(words);
  expect(isEscaped(index) && isEscaped(page("studies/withheld/record.html"))).toBe(true);
  for (const standing of ["withheld", "retracted"]) {
    const own = [...pages].filter(([file]) => file.startsWith(`studies/${standing}/`));
    expect(own.filter(([, html]) => html.includes(`This paper is ${standing}.`))).toHaveLength(5);
  }
});

test("nothing private is in it, and what is left out is said", () => {
  const all = [...pages.values()].join("\n");
  const unwanted = [
    home,
    token,
    TOKEN,
    "private/rows",
    "gpu7",
    "patient",
    "more output",
    "a line of a log",
    "a note of",
    "from outside",
  ];
  expect(unwanted.filter((words) => all.includes(words))).toEqual([]);
  expect(page("studies/withheld/methods.html")).toContain("[local path]");
  const hasPdf = (study: string) => existsSync(join(folder, "studies", study, "paper.pdf"));
  expect([id, "linked", "cited", "waiting"].map(hasPdf)).toEqual([true, false, false, false]);
  expect(page("studies/waiting/index.html")).not.toContain("Abstract");
  const problems: { id: string }[] = JSON.parse(ran.stdout).problems;
  expect(problems.map((one) => one.id).sort()).toEqual(["cited", "linked", "linked", "unreadable"]);
  expect(page("studies/linked/index.html")).toContain("Left out: the PDF.");
});

test("formulas, addresses and fact ids are not taken for paths", async () => {
  const kept = ["a/b/c", "x = (a)/b/c", "a / b", "https://doi.org/10.1/x/y", "</g></svg>", "~0.5", 'print("A:\\n")'];
  const redaction = new Redaction(ctx.settings);
  expect(await redaction.of(kept)).toBe(kept);
  expect(await redaction.of([`See ${home}.`, "(file:///a/b)", "C:\\Users\\ada"])).toEqual([
    "See [local path].",
    "([local path])",
    "[local path]",
  ]);
});

test("passages are published on request, over the earlier export, and the lab's own files stay", async () => {
  writeAtomic(join(folder, ".git/HEAD"), "theirs");
  rmSync(linked.path, { recursive: true });
  await exportSite(ctx, folder, { passages: true });
  expect(readFileSync(join(folder, "studies/cited/passages.html"), "utf8")).toContain("a note of the lab");
  expect(readFileSync(join(folder, ".git/HEAD"), "utf8")).toBe("theirs");
  expect(existsSync(join(folder, "studies/linked"))).toBe(false);
  expect(readdirSync(dirname(folder))).toEqual(["site"]);
  expectLinksToResolve(folder);
});

test("only an earlier export is replaced, and only by a whole one", async () => {
  const [small, other] = [testContext(), temporaryFolder()];
  await newStudy(small);
  const write = (to: string, signal = small.signal) => exportSite({ ...small, signal }, to, { passages: false });
  const before = pagesIn(folder);
  await expect(write(folder, AbortSignal.abort())).rejects.toThrow();
  expect([pagesIn(folder), readdirSync(dirname(folder))]).toEqual([before, ["site"]]);
  writeFileSync(join(other, "index.html"), "theirs");
  await expect(write(other)).rejects.toThrow("holds other files");
  await expect(write(join(other, "index.html"))).rejects.toThrow("is not a folder");
  await expect(write(join(small.settings.home, "studies/site"))).rejects.toThrow("would change the lab's studies");
  writeFileSync(join(folder, "studies/notes.txt"), "theirs");
  await expect(write(folder)).rejects.toThrow("would be lost");
  writeFileSync(join(folder, "research-site.json"), '{"version":2}');
  await expect(write(folder)).rejects.toThrow("newer version");
});
