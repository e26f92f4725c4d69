import { expect } from "bun:test";
import { selfCommand } from "../../src/platform/self.ts";
import type { Life } from "./life.ts";
import { KEPT, STRUCK } from "./model.ts";
import { differences, type Portrait } from "./portrait.ts";
import { readOnly, Site } from "./site.ts";
import { ScriptedStudy } from "./study.ts";
import type { Course, Trap } from "./traps.ts";

/** The run that nothing interrupts. */
export interface Reference extends Course {
  portrait: Portrait;
  requests: number;
}

export async function runReference(): Promise<Reference> {
  await using study = new ScriptedStudy(Site.in());
  const seen = new Set<string>();
  const life = await study.run({ kind: "none" }, () => {
    for (const command of study.site.processes()) seen.add(command);
  });
  expect(life.status, life.said).toBe(0);
  // Else the search for processes that are left would find nothing, whatever was left.
  for (const kind of ["main.ts start", "driver.py", "warm_parent.py"]) expect([...seen].join("\n")).toContain(kind);
  const portrait = await study.portrait();
  expect(portrait["paper/paper.md"]).toContain(KEPT);
  expect(portrait["paper/paper.md"]).not.toContain(STRUCK);
  expect(life.said).toContain("sent the study back to writing");
  const gapsMs = life.timesMs.slice(1).map((ms, index) => ms - (life.timesMs[index] as number));
  return { boundaries: life.boundaries, gapsMs, portrait, requests: study.answeredRequests };
}

/** Springs one trap in each process, until they or the study are at an end. Gives the lives that a trap cut short. */
export async function spring(study: ScriptedStudy, traps: Trap[]): Promise<Life[]> {
  const cut: Life[] = [];
  for (const trap of traps) {
    if (study.finished) break;
    const life = await study.run(trap);
    if (life.status === 0) break;
    if (trap.kind === "fill") await expectFullDisk(study, life, trap.file);
    else expect(life.status, life.said).toBeNull();
    cut.push(life);
  }
  return cut;
}

/** Kills it once at each of these boundaries, in whatever order they come. */
export async function killAt(study: ScriptedStudy, boundaries: string[]): Promise<void> {
  const left = new Set(boundaries);
  while (left.size > 0) {
    const [life] = await spring(study, [{ kind: "boundary", at: [...left] }]);
    expect(left.delete(life?.sprung ?? ""), `never reached: ${[...left].join("; ")}`).toBe(true);
  }
}

async function expectFullDisk(study: ScriptedStudy, { status, said }: Life, filler: string): Promise<void> {
  expect(status, said).toBe(1);
  expect(said).toMatch(/error: .*disk.* is full.*\n.*(Free some space|free disk space)/);
  expect(said).not.toMatch(/Unexpected error|\n\s+at /);
  expect(JSON.parse((await study.research("list")).stdout)).toMatchObject([
    { id: study.id, state: "stopped", cause: expect.stringMatching(/disk.* is full/) },
  ]);
  expect((await study.site.run(["rm", filler])).status).toBe(0);
}

/** Lets it finish. Gives all that tells it from the uninterrupted run. */
export async function finishAndCompare(study: ScriptedStudy, reference: Reference): Promise<string[]> {
  const life = await study.run({ kind: "none" });
  expect(life.status, life.said).toBe(0);
  const repeated = study.answeredRequests - reference.requests;
  return [
    ...(repeated === 0 ? [] : [`The model answered ${repeated} more than in the uninterrupted run.`]),
    ...differences(reference.portrait, await study.portrait()),
  ];
}

/** The commands that only read give the same answers when the home is mounted read-only. */
export async function expectReadable(study: ScriptedStudy): Promise<void> {
  const { site, id } = study;
  for (const args of [
    ["show", id],
    ["verify", id],
    ["logs", id],
    ["library", "search", "naive Bayes"],
  ]) {
    const found = await site.run(readOnly(site.home, selfCommand([...args, "--json"])));
    expect(found).toEqual({ ...(await study.research(...args)), status: 0 });
  }
}
