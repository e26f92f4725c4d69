import { describe, expect, test } from "bun:test";
import fs, { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import git from "isomorphic-git";
import { packHistory } from "../../src/engine/gc/history.ts";
import { Transcript } from "../../src/store/transcript.ts";
import type { CommitList, CommitView } from "../../src/web/files/commits.ts";
import { hunksOf } from "../../src/web/files/diff.ts";
import { bytesToUnpack } from "../../src/web/files/object-size.ts";
import { testContext } from "../support/context.ts";
import { writtenStudy } from "./measured.ts";
import { closeSitesAfterAll, HOSTILE, isEscaped, openSite } from "./site.ts";

closeSitesAfterAll();

const ctx = testContext();
const site = await openSite(ctx);

describe("a diff", () => {
  const common = (a: string[], b: string[]): number => {
    let row = new Array<number>(b.length + 1).fill(0);
    for (const line of a) {
      const next = [0];
      for (const [at, other] of b.entries())
        next.push(line === other ? (row[at] ?? 0) + 1 : Math.max(row[at + 1] ?? 0, next[at] ?? 0));
      row = next;
    }
    return row.at(-1) ?? 0;
  };
  const made = (seed: string, length: number) =>
    Array.from({ length }, (_, at) => String(Bun.hash.crc32(`${at * at} ${seed} ${at}`) % 5));
  const editsBetween = (old: string[], now: string[]): number => {
    const lines = hunksOf(old, now).flat();
    const [removed, added] = [
      new Set(lines.map((line) => !line.after && line.before)),
      new Set(lines.map((line) => !line.before && line.after)),
    ];
    expect(old.filter((_, at) => !removed.has(at + 1))).toEqual(now.filter((_, at) => !added.has(at + 1)));
    expect(lines.every(({ before, after, text }) => text === (before ? old[before - 1] : now[(after ?? 0) - 1]))).toBe(
      true,
    );
    return lines.filter(({ before, after }) => !before || !after).length;
  };

  test("leads from one text to the other with the fewest edits", () => {
    for (let n = 0; n < 400; n++) {
      const [old, now] = [made(`a${n}`, n % 23), made(`b${n}`, n % 17)];
      expect(editsBetween(old, now)).toBe(old.length + now.length - 2 * common(old, now));
    }
  });

  test("is still right when nearly everything differs", () => {
    expect(editsBetween(made("a", 3000), made("b", 3000))).toBeGreaterThan(600);
  });
});

describe("commits", () => {
  test("show their changes, also once they are packed", async () => {
    const study = await writtenStudy(ctx);
    const log = "a line of the log\n".repeat(70_000);
    await study.commit("Begin", { "code/a.py": "one\ntwo\nthree\n", "long.log": log });
    for (let n = 0; n < 6; n++) await study.commit(`Step ${n}`, { "notes/n.txt": String(n) });
    const files = { "code/a.py": `one\n${HOSTILE}\nthree\n`, "long.log": `${log}more\n`, "z.bin": new Uint8Array(3) };
    await study.commit(HOSTILE, files);
    const { oid } = await git.hashBlob({ object: log });
    expect(bytesToUnpack(join(study.path, ".git"), oid)).toBe(log.length);
    expect(await packHistory(study.path, false, ctx.signal)).toBeGreaterThan(0);
    expect(readdirSync(join(study.path, ".git/objects")).sort()).toEqual(["info", "pack"]);
    expect(bytesToUnpack(join(study.path, ".git"), oid)).toBe(log.length + 5);

    const { commits }: CommitList = await site.json(`${study.url}/commits`);
    expect(commits.map(({ id }) => id)).toEqual((await git.log({ fs, dir: study.path })).map((one) => one.oid));
    const address = `${study.url}/commits/${commits[0]?.id.slice(0, 7)}`;
    const view: CommitView = await site.json(address);
    expect(view.files).toMatchObject([
      { path: "code/a.py", change: "changed", diff: { added: 1, removed: 1 } },
      { path: "long.log", diff: "large" },
      { path: "z.bin", change: "added", diff: "binary" },
    ]);
    const page = await site.html(address);
    expect(page).toMatch(/<del>.*two\n<\/del><ins>/);
    expect([isEscaped(page), isEscaped(await site.html(`${study.url}/commits`))]).toEqual([true, true]);
    expect((await site.json(`${address}?file=z.bin`)).files).toHaveLength(1);
    for (const absent of [`${address}?file=other`, `${study.url}/commits/0000000`])
      expect((await site.request(absent)).status).toBe(404);
  });

  test("that are damaged or absent are said to be", async () => {
    const study = await writtenStudy(ctx);
    rmSync(join(study.path, ".git/objects"), { recursive: true });
    expect(await site.html(`${study.url}/commits`)).toContain("history of this study cannot be read");
    rmSync(join(study.path, ".git"), { recursive: true });
    expect(await site.html(`${study.url}/commits`)).toContain("No commits");
  });
});

test("the transcript shows each call, its fallback, and why a reply was refused", async () => {
  const study = await writtenStudy(ctx);
  expect(await site.html(`${study.url}/transcript`)).toContain("No model calls");
  const asked = { role: "user", content: `asked ${HOSTILE}` };
  const cost = { promptTokens: 7, completionTokens: 3, seconds: 0.5 };
  const exchanges = [
    { ...cost, messages: [asked], text: HOSTILE, problem: `too long ${HOSTILE}` },
    {
      ...cost,
      messages: [asked, { role: "user", content: "again" }],
      text: HOSTILE,
      standIn: { model: "spare", remote: false, cause: "it hung" },
    },
  ];
  const call = { key: "k", path: ["review"], attempt: 0, model: "main", exchanges };
  const transcript = new Transcript(study.path);
  transcript.keep({ ...call, purpose: "citation-check", answer: { ok: true, value: { said: HOSTILE } } });
  transcript.keep({ ...call, purpose: "motivation", answer: { ok: false, problem: "silence" } });
  study.write("transcript/0003-cut.json", "{");

  expect((await site.json(`${study.url}/transcript`)).calls).toMatchObject([
    { number: 3, call: null },
    { number: 2, call: { role: "author", problem: "silence" } },
    {
      number: 1,
      call: { role: "reviewer", model: "spare", insteadOf: "main", promptTokens: 14, seconds: 1, refused: 1 },
    },
  ]);
  expect((await site.json(`${study.url}/transcript?purpose=motivation`)).calls).toMatchObject([{ number: 2 }]);
  const page = await site.html(`${study.url}/transcript/1`);
  expect(page).toMatch(/asked &quot;.*was refused.*too long.*it hung.*same message.*again.*as it was accepted/s);
  expect([isEscaped(page), isEscaped(await site.html(`${study.url}/transcript`))]).toEqual([true, true]);
  expect(await site.html(`${study.url}/transcript/3`)).toContain("damaged");
  expect((await site.request(`${study.url}/transcript/4`)).status).toBe(404);
});
