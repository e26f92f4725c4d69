import { closeSync, createReadStream, existsSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { z } from "zod";
import { type Added, addItems } from "../library/add.ts";
import { isLabsOwn } from "../library/identifiers.ts";
import { openLibrary } from "../library/library.ts";
import { mark, marksOf } from "../library/marks.ts";
import { sameWork } from "../library/same-work.ts";
import { Shelf, type Shelved } from "../library/shelf.ts";
import { isLabStudy } from "../library/studies.ts";
import { type Item, Work } from "../library/work.ts";
import type { Context } from "../platform/context.ts";
import type { Settings } from "../platform/settings.ts";
import { BadBundle, LIBRARY_FILE } from "./manifest.ts";

const PAGE = 500;
const Line = z.object({ version: z.literal(1), work: Work, body: z.string().optional() });
type Line = z.infer<typeof Line>;

/** Writes the works that the lab added, with their full text, and counts them. The starter works are in the executable. */
export function exportLibrary(settings: Settings, path: string): number {
  if (!existsSync(join(settings.home, "library.db"))) return 0;
  const library = openLibrary(settings);
  const shelf = new Shelf(library.db);
  const file = openSync(path, "w");
  let count = 0;
  const writePageAfter = library.db.transaction((last: number): number | undefined => {
    const page = library.after(last, PAGE);
    for (const { own, work: shown, body } of page.map(({ id }) => shelf.load(id))) {
      if (!own || isLabStudy(shown)) continue;
      const line: Line = { version: 1, work: { ...shown, summary: own.summary }, body };
      writeFileSync(file, `${JSON.stringify(line)}\n`);
      count++;
    }
    return page.at(-1)?.id;
  });
  try {
    for (let last: number | undefined = 0; last !== undefined; ) last = writePageAfter(last);
    return count;
  } finally {
    closeSync(file);
    library.close();
  }
}

export async function checkLibrary(path: string): Promise<void> {
  for await (const _ of linesIn(path));
}

/** A work that this lab has already keeps its record and its text. It only gains an abstract or a text that it lacks. */
export async function mergeLibrary(ctx: Context, path: string): Promise<Added> {
  const library = openLibrary(ctx.settings);
  const shelf = new Shelf(library.db);
  const before = Number(library.db.query("SELECT max(id) FROM works").values()[0]?.[0]);
  async function* news(): AsyncIterable<Item> {
    for await (const { work, body } of linesIn(path)) {
      const held = library.db.transaction(heldCopy)(shelf, work, before);
      const place = work.key;
      if (!held?.own) yield { place, work, body };
      else if (!isLabsOwn(work) && ((work.abstract && !held.own.abstract) || (body && !held.body))) {
        yield {
          place,
          work: { abstract: work.abstract, ...held.work, summary: held.own.summary },
          body: held.body ?? body,
        };
      }
    }
  }
  try {
    return await addItems(ctx, news());
  } finally {
    library.close();
  }
}

function heldCopy(shelf: Shelf, work: Work, before: number): Shelved | undefined {
  const marks = isLabsOwn(work) && work.url ? [mark("location", work.url)] : marksOf(work);
  const ids = [...marks.flatMap((one) => shelf.marked(one)), shelf.idOf(work.key)];
  const candidates = ids.flatMap((id) => (id !== undefined && id <= before ? [shelf.load(id)] : []));
  return candidates.find((held) => (isLabsOwn(work) ? held.work.url === work.url : sameWork(held.work, work)));
}

async function* linesIn(path: string): AsyncIterable<Line> {
  let number = 0;
  for await (const text of createInterface({ input: createReadStream(path), crlfDelay: Number.POSITIVE_INFINITY })) {
    number++;
    let line: Line;
    try {
      line = Line.parse(JSON.parse(text));
    } catch {
      throw new BadBundle(`line ${number} of its ${LIBRARY_FILE} is not a work`);
    }
    yield line;
  }
}
