import { SkillPage, SkillsPage } from "../../../views/resources/skills.tsx";
import { labSkillsFolder, loadSkills, readSkill, type Skill, searchSkills } from "../../lab/skills.ts";
import { readLibrary } from "../../lab/skills-file.ts";
import type { Lab, Visit } from "../lab.ts";
import { type App, type Paging, page, paged } from "../pages.tsx";
import { notFound } from "../refusal.ts";
import { perLab } from "./later.ts";
import { stampOf, untilChanged } from "./stamps.ts";

const PAGE_SIZE = 50;
const MOST_QUERY = 200;

type Brief = Pick<Skill, "name" | "description" | "category" | "layer"> & { own: boolean };

export interface SkillList {
  query: string;
  skills: Brief[];
  /** The lab's folders that were left out. */
  unreadable: { path: string; problem: string }[];
  paging: Paging;
}

export interface SkillView extends Brief, Pick<Skill, "text" | "files"> {
  /** Which of its other files `text` is, if any. */
  file: string | null;
}

const readerOf = perLab(({ settings }) =>
  untilChanged(
    () => stampOf(labSkillsFolder(settings), 3),
    () => ({
      skills: loadSkills(settings),
      unreadable: readLibrary(labSkillsFolder(settings)).flatMap((reading) =>
        reading.ok ? [] : { path: reading.path, problem: reading.problem },
      ),
    }),
  ),
);

export function skillRoutes(app: App): void {
  page(app, "/skills", skillList, (list) => <SkillsPage {...list} />);
  page(app, "/skills/:name", skillView, (skill) => <SkillPage {...skill} />);
}

function brief({ settings }: Lab, { name, description, category, layer, path }: Skill): Brief {
  return { name, description, category, layer, own: path.startsWith(labSkillsFolder(settings)) };
}

function skillList(c: Visit): SkillList {
  const { lab } = c.var;
  const { skills, unreadable } = readerOf(lab)();
  const query = (c.req.query("q") ?? "").slice(0, MOST_QUERY);
  const { items, paging } = paged(c, query.trim() ? searchSkills(skills, query) : skills, PAGE_SIZE);
  return { query, skills: items.map((skill) => brief(lab, skill)), unreadable, paging };
}

function skillView(c: Visit): SkillView {
  const { lab } = c.var;
  const skill = readerOf(lab)().skills.find(({ name }) => name === c.req.param("name"));
  if (!skill) throw notFound("There is no such skill.");
  const file = c.req.query("file") || undefined;
  return { ...brief(lab, skill), text: readSkill([skill], skill.name, file), files: skill.files, file: file ?? null };
}
