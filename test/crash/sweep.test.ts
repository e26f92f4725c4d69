import { describe, expect } from "bun:test";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { selfCommand } from "../../src/platform/self.ts";
import { withLab } from "../pipeline/lab.ts";
import { temporaryFolder } from "../support/context.ts";
import { userEnvironment } from "../support/process.ts";
import { canMount, Site } from "./site.ts";
import { ScriptedStudy } from "./study.ts";
import { expectReadable, finishAndCompare, killAt, type Reference, runReference, spring } from "./sweep.ts";
import { fills, moments, seeded, spread, type Trap } from "./traps.ts";

// scripts/check-crashes sets the first, and describes the others.
const { CRASH_SWEEP, CRASH_SEED = "1", CRASH_FOLDER } = process.env;
const ALL = CRASH_SWEEP === "all";
const TIMEOUT_MS = ALL ? 3_600_000 : 480_000;
const MOMENTS = { all: 100, inOneStudy: 34 };
const FILLS = 10;
/** `resume` wants 100 MB free. */
const DISK_MB = 160;

let running: Promise<Reference> | undefined;

function sweep(name: string, work: (reference: Reference, random: () => number) => Promise<void>): void {
  const body = async () => {
    running ??= runReference();
    await work(await running, seeded(`${CRASH_SEED} ${name}`));
  };
  withLab(name, body, TIMEOUT_MS);
}

const filler = ({ site }: ScriptedStudy) => join(site.home, "filler");
const recordOf = (trap: Trap) => ("after" in trap ? trap.after : 0);

describe.skipIf(ALL)("a sample", () => {
  sweep("kills and a full disk change nothing in a study", async (reference, random) => {
    const mounted = canMount && !CRASH_FOLDER;
    await using study = new ScriptedStudy(mounted ? await Site.onTmpfs(DISK_MB) : Site.in(CRASH_FOLDER));
    // The first half of the study takes the moment and the full disk, and the boundaries come after them.
    const early = { ...reference, gapsMs: reference.gapsMs.slice(0, reference.gapsMs.length / 2) };
    const traps = [...moments(early, 1, random), ...(mounted ? fills(early, 1, random, filler(study)) : [])];
    traps.sort((a, b) => recordOf(a) - recordOf(b));
    expect(await spring(study, traps)).toHaveLength(traps.length);
    const late = reference.boundaries.slice(reference.boundaries.findIndex((name) => name.includes("Freezing")));
    await killAt(study, spread(late, 2, random));
    expect(await finishAndCompare(study, reference)).toEqual([]);
    if (canMount) await expectReadable(study);
  });
});

describe.if(ALL)("the whole sweep", () => {
  // After a kill just before a commit, that commit is never made, so the side after it needs another study.
  for (const sides of [["before the record", "after the commit"], ["before the commit"]]) {
    sweep(`boundaries: ${sides.join(" and ")}`, async (reference) => {
      await using study = new ScriptedStudy(Site.in(CRASH_FOLDER));
      const boundaries = reference.boundaries.filter((name) => sides.some((side) => name.startsWith(side)));
      await killAt(study, boundaries);
      expect(await finishAndCompare(study, reference)).toEqual([]);
      console.log(`${boundaries.length} kills, at ${boundaries.length} of ${reference.boundaries.length} boundaries`);
    });
  }

  describe.if(canMount)("on a tmpfs", () => {
    sweep("full disks", async (reference, random) => {
      await using study = new ScriptedStudy(await Site.onTmpfs(DISK_MB));
      const cut = await spring(study, fills(reference, FILLS, random, filler(study)));
      for (const { sprung, said } of cut) console.log(`Filled after ${sprung}: ${/error: .*/.exec(said)}`);
      expect(cut.length).toBeGreaterThan(FILLS / 2);
      expect(await finishAndCompare(study, reference)).toEqual([]);
    });
  });

  sweep("races: two resumes and a gc", async (reference, random) => {
    await using study = new ScriptedStudy(Site.in(CRASH_FOLDER));
    await killAt(study, spread(reference.boundaries.slice(0, 10), 1, random));
    const gc = study.site.run(["env", `RESEARCH_CACHE=${temporaryFolder()}`, ...selfCommand(["gc"])]);
    const runs = await Promise.all([study.research("resume"), study.research("resume"), gc]);
    expect(runs.map(({ status }) => status)).toEqual([0, 0, 0]);
    expect(await finishAndCompare(study, reference)).toEqual([]);
  });

  sweep("races: two starts in a new home, then two approvals of one gate", async () => {
    await using study = new ScriptedStudy(Site.in(CRASH_FOLDER));
    const start = () => study.research(...study.start, "--gate", "proposal", "--gate", "plan");
    const started = (await Promise.all([start(), start()])).flatMap(({ stdout }) => JSON.parse(stdout));
    expect(started).toMatchObject([{ state: "waiting" }, { state: "waiting" }]);
    const approve = ["approve", started[0].id, "--json"];
    const slower = Bun.spawn(selfCommand(approve), { env: userEnvironment(study.site.env), stderr: "pipe" });
    await slower.stderr.getReader().read();
    slower.kill("SIGSTOP");
    const quicker = await study.site.run(selfCommand(approve)).finally(() => slower.kill("SIGCONT"));
    for (const stdout of [quicker.stdout, await slower.stdout.text()])
      expect(JSON.parse(stdout)).toMatchObject({ state: "waiting", cause: "The plan waits for your approval." });
  });

  sweep("the control: a call whose transcript is removed is seen to be repeated", async (reference) => {
    await using study = new ScriptedStudy(Site.in(CRASH_FOLDER));
    await killAt(
      study,
      reference.boundaries.filter((name) => name.includes("ideation/survey")),
    );
    rmSync(study.seen("transcript", readdirSync(study.seen("transcript")).sort().at(-1) ?? ""));
    expect(await finishAndCompare(study, reference)).toContain(
      "The model answered 1 more than in the uninterrupted run.",
    );
  });

  sweep("random moments", async (reference, random) => {
    for (let kills = 0; kills < MOMENTS.all; ) {
      await using study = new ScriptedStudy(Site.in(CRASH_FOLDER));
      const cut = await spring(study, moments(reference, Math.min(MOMENTS.inOneStudy, MOMENTS.all - kills), random));
      expect(await finishAndCompare(study, reference)).toEqual([]);
      kills += cut.length;
      const places = cut.map(({ sprung }) => /\d+(?=\)$)/.exec(sprung ?? "")).join(" ");
      console.log(`${kills} kills so far. Of ${reference.gapsMs.length} records, the last came after ${places}`);
    }
  });
});
