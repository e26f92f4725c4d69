import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { analyse } from "../../src/evidence/analyse.ts";
import type { Event } from "../../src/evidence/ledger.ts";
import type { Trial } from "../../src/evidence/trial.ts";
import type { Context } from "../../src/platform/context.ts";
import { writeAtomic } from "../../src/platform/files.ts";
import { sha256 } from "../../src/platform/hash.ts";
import { FILES } from "../../src/stages/artifacts.ts";
import { Evidence } from "../../src/stages/writing/evidence.ts";
import { publish } from "../../src/stages/writing/writing.ts";
import { dequeue } from "../../src/store/queue.ts";
import { workspaceOf } from "../../src/store/studies.ts";
import type { StudyRecord } from "../../src/store/study-record.ts";
import { Workspace } from "../../src/store/workspace.ts";
import { newStudy } from "../engine/script.ts";
import { madeUpStudy } from "../paper/made-up-study.ts";
import { temporaryFolder } from "../support/context.ts";
import { HOSTILE } from "./site.ts";

export const DATASETS = ["one", "a/b <i>#&"];

/** No two trials score alike, so a mean of the wrong ones cannot come out right. One arm fails on one data set. */
function varied(trial: Trial, arm: number): Trial {
  if (trial.outcome.status !== "ok") return trial;
  if (arm === 2 && trial.seed === 2 && trial.dataset === "one")
    return { ...trial, outcome: { status: "failed", cause: "error", message: "ValueError: the patient Ada" } };
  const shift = Number.parseInt(trial.key.slice(0, 6), 16) / 2 ** 24 / 100;
  const scores = Object.entries(trial.outcome.scores).map(([name, { value, without }]) => [
    name,
    { value: Number(value) + shift, without: without.map((one) => Number(one) + shift) },
  ]);
  const cost = { ...trial.outcome.cost, predictSeconds: 50 * shift };
  const curve: [number, number][] = [1, 2].map((x) => [x, x * shift]);
  return { ...trial, outcome: { ...trial.outcome, scores: Object.fromEntries(scores), cost, curve } };
}

/** A finished study under label noise, with its paper set and committed. Its ledger also holds trials that must not count. */
export async function studyWithPaper(ctx: Context) {
  const { study, dossier, files } = madeUpStudy(temporaryFolder(), {
    datasets: DATASETS,
    condition: "label-noise",
    arms: { proposed: ["tree"], baseline: ["knn"], ablation: ["linear"] },
    change: varied,
    amendment: { change: `A change: ${HOSTILE}.`, reason: "A reason." },
  });
  const recorded = dossier.events.flatMap((event) => (event.type === "trial" ? [event.trial] : []));
  const decoys = (["sealed", "tune", "pilot"] as const).flatMap((phase) =>
    recorded.slice(0, 3).map((trial) => varied({ ...trial, phase, key: sha256(phase + trial.key).slice(0, 24) }, 0)),
  );
  dossier.events.push(...decoys.map((trial): Event => ({ type: "trial", trial })));
  const { contract } = dossier.evidence;
  const results = analyse(contract, dossier.events);
  const evidence = new Evidence(contract, results, dossier.protocol.wording);
  files.set(FILES.results, JSON.stringify(results));
  mkdirSync(join(study.path, "paper"));
  const document = await publish(study, { ...dossier, evidence }, { raised: [], reviewed: false });

  const id = await newStudy(ctx);
  const path = workspaceOf(ctx.settings.home, id);
  for (const [file, content] of files) writeAtomic(join(path, file), content);
  writeAtomic(join(path, FILES.ledger), study.read(FILES.ledger) ?? "");
  dequeue(ctx.settings.home, id, { type: "ended", state: "finished", ending: null });
  const record = { ...JSON.parse(readFileSync(join(path, "study.json"), "utf8")), state: "finished", stage: "review" };
  const finished = JSON.stringify({ ...record, standing: "draft", verdict: results.verdict });
  await (await Workspace.open(path, undefined)).commit("Finish", finished);

  /** The same files under another id, with no repository. */
  const copy = (name: string, changes: Partial<StudyRecord> = {}) => {
    const folder = workspaceOf(ctx.settings.home, name);
    cpSync(path, folder, { recursive: true, filter: (file) => !file.endsWith(".git") });
    const write = (file: string, content: unknown) =>
      writeAtomic(join(folder, file), typeof content === "string" ? content : JSON.stringify(content));
    write("study.json", { ...JSON.parse(finished), id: name, ...changes });
    return { url: `/studies/${name}`, path: folder, write };
  };
  return { id, url: `/studies/${id}`, path, document, contract, results, events: dossier.events, decoys, copy };
}

/** Every address in a page, as a browser reads it. */
export function addressesIn(html: string): string[] {
  return [...html.matchAll(/ (?:href|src)="([^"]*)"/g)].map(([, address = ""]) =>
    address.replaceAll("&#39;", "'").replaceAll("&amp;", "&"),
  );
}
