import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { counted } from "../../lab/csv-words.ts";
import type { Added } from "../../library/add.ts";
import { survey } from "../../library/formats/survey.ts";
import { BadInput } from "../../platform/errors.ts";
import { sha256 } from "../../platform/hash.ts";
import { runCommand } from "../commands.ts";
import type { Lab } from "../lab.ts";
import type { Task, Work } from "../tasks.ts";
import { requireFiles, UPLOAD_LIMITS, type Upload, withUploads } from "./uploads.ts";

const MOST_LISTED = 500;
const NOTHING: Added = { added: 0, duplicates: 0, updated: 0, skipped: 0, problems: [], warned: 0, warnings: [] };

export function uploadWorks(lab: Lab, files: File[]): Task {
  requireFiles(files, UPLOAD_LIMITS.files);
  const work = withUploads(files, async (uploads, progress, named) => {
    const { problems, warnings, ...counts } = await add(lab, uploads, progress);
    const value: Added = {
      ...counts,
      problems: problems
        .slice(0, MOST_LISTED)
        .map(({ place, problem }) => ({ place: named(place), problem: named(problem) })),
      warnings: warnings.slice(0, MOST_LISTED).map(({ place, warning }) => ({ place: named(place), warning })),
    };
    if (value.added + value.duplicates > 0) return { url: "/library", summary: summaryOf(value), value };
    const advice = "Choose files that hold works, in one of the formats that the form lists.";
    throw new BadInput("No work could be read from that.", summaryOf(value).slice(1).join("\n") || advice);
  });
  return lab.tasks.start(`Adding ${counted(files.length, "file")} to the library`, "/library/upload", work);
}

/** The command refuses all its files for one that it does not know, so those are set aside first. */
async function add(lab: Lab, uploads: Upload[], progress: Parameters<Work>[0]): Promise<Added> {
  const refused: Added["problems"] = [];
  const operands: string[] = [];
  const notes: { path: string; fresh: boolean }[] = [];
  for (const { file, path } of uploads) {
    try {
      const [input] = await survey({ ...lab, signal: progress.signal, report: () => {} }, [path]);
      const note = input && "format" in input && input.format.name === "note" && (await keepNote(lab, file, path));
      if (note) notes.push(note);
      operands.push(note ? note.path : path);
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
      refused.push({ place: path, problem: `${error.message.replace(path, "It")} ${error.remedy}` });
    }
  }
  const named = (text: string) => notes.reduce((rest, { path }) => rest.replaceAll(path, basename(path)), text);
  // The task's summary lists these in full.
  const onLine = (line: string) => /^(Skipped: |Warning: |… and )/.test(line) || progress.onLine(named(line));
  const command = { name: ["library", "add"], operands };
  const result = operands.length > 0 ? await runCommand<Added>(lab, command, { ...progress, onLine }) : NOTHING;
  for (const { path, fresh } of notes) {
    if (fresh && result.problems.some(({ place }) => place === path)) await rm(dirname(path), { recursive: true });
  }
  return {
    ...result,
    skipped: result.skipped + refused.length,
    problems: [...refused, ...result.problems.map((one) => ({ ...one, place: named(one.place) }))],
    warnings: result.warnings.map((one) => ({ ...one, place: named(one.place) })),
  };
}

/** The library knows a note by where its file lies, so an uploaded one gets a lasting place, which no other text can take. */
async function keepNote({ settings }: Lab, file: File, from: string): Promise<{ path: string; fresh: boolean }> {
  const [name, bytes] = [basename(from), await file.bytes()];
  const path = join(settings.home, "library-notes", sha256(`${name}/${sha256(bytes)}`).slice(0, 16), name);
  const fresh = !existsSync(path);
  await Bun.write(path, bytes);
  return { path, fresh };
}

function summaryOf({ added, duplicates, updated, skipped, problems, warned, warnings }: Added): string[] {
  const there = `${duplicates} there already${updated > 0 ? ` (${updated} updated)` : ""}`;
  const unlisted = skipped - problems.length + warned - warnings.length;
  return [
    `Added ${counted(added, "work")}; ${there}; ${skipped} skipped.`,
    ...problems.map(({ place, problem }) => `Skipped ${place}: ${problem}`),
    ...warnings.map(({ place, warning }) => `Warning, ${place}: ${warning}`),
    ...(unlisted > 0 ? [`${unlisted} more are not listed.`] : []),
  ];
}
