import { cleanWork } from "./clean.ts";
import { writing } from "./database.ts";
import type { Library } from "./library.ts";
import { Shelf } from "./shelf.ts";
import type { Work } from "./work.ts";

const VENUE = "Machine-written study";

interface StudyPaper extends Pick<Work, "title" | "abstract" | "year"> {
  id: string;
  standing: string;
  imported: boolean;
}

function studyKey(id: string): string {
  return `study-${id}`;
}

export function isLabStudy({ key, venue }: Pick<Work, "key" | "venue">): boolean {
  return key.startsWith(studyKey("")) && venue?.startsWith(VENUE) === true;
}

/** Two studies may share a title, so it gets no marks, by which another record could be merged with it. */
export function shelveStudy({ db }: Library, { id, standing, imported, ...paper }: StudyPaper): void {
  const key = studyKey(id);
  const venue = `${VENUE} ${imported ? "imported by" : "of"} this lab (${id}, ${standing})`;
  const cleaned = cleanWork({ ...paper, type: "misc", authors: [], venue });
  if ("problem" in cleaned) throw new Error(cleaned.problem);
  const shelf = new Shelf(db);
  writing(db, () => {
    const held = shelf.idOf(key);
    const before = held === undefined ? undefined : shelf.load(held);
    if (before && !isLabStudy(before.work)) throw new Error(`Another work has the key ${key}.`);
    shelf.save({ own: { key, ...cleaned.work }, named: true }, before);
  });
}

export function unshelveStudy({ db, get }: Library, id: string): void {
  const work = get(studyKey(id));
  if (!work || !isLabStudy(work)) return;
  const shelf = new Shelf(db);
  writing(db, () => {
    const held = shelf.idOf(work.key);
    if (held !== undefined) shelf.remove(held);
  });
}
