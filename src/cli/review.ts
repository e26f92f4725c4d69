import { existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { amendStudy, requireAmendable } from "../engine/amend.ts";
import { slug } from "../evidence/words.ts";
import { BadInput } from "../platform/errors.ts";
import { writeAtomic } from "../platform/files.ts";
import { sha256 } from "../platform/hash.ts";
import { explain } from "../platform/system-errors.ts";
import { type Answers, checkForm, Name, YesOrNo } from "../stages/people/form.ts";
import { printForm, readForm } from "../stages/people/form-file.ts";
import { PREFACE } from "../stages/people/guidance.ts";
import { type Recorded, recordReview } from "../stages/people/record-review.ts";
import { sameName } from "../stages/people/said.ts";
import { type UnderReview, underReview } from "../stages/people/under-review.ts";
import { filesOf } from "../stages/review/records.ts";
import { findStudy } from "../store/studies.ts";
import { Dialogue, hasTerminal } from "./dialogue.ts";
import { type Cli, oneLine } from "./output.ts";
import { type FormFlags, hasFormFlags, withFlags } from "./review-flags.ts";
import { askReview } from "./review-questions.ts";
import { flagValue } from "./study-files.ts";

interface ReviewOptions extends FormFlags {
  by?: string;
  template?: string | true;
  file?: string;
}

export async function review(cli: Cli, idOrPrefix: string, options: ReviewOptions): Promise<void> {
  const { home } = cli.settings;
  const { id, path } = findStudy(cli.settings, idOrPrefix);
  const paper = underReview(filesOf(home, await requireAmendable(home, id)));
  if (options.template !== undefined) return template(cli, paper, options);
  if (options.file === undefined && !hasFormFlags(options)) {
    if (!hasTerminal()) throw noWayIn(id);
    return interview(cli, paper, flagValue("--by", Name, options.by), join(path, "paper/paper.pdf"));
  }
  const given = options.file === undefined ? {} : readForm(options.file);
  const { answers, problems } = withFlags(given, options);
  if (options.by && typeof given.by === "string" && given.by.trim() && sameName(given.by) !== sameName(options.by))
    problems.push(`by is "${given.by}" in the form, but --by is "${options.by}". Give one name.`);
  answers.by = options.by ?? given.by;
  try {
    await submit(cli, id, answers, problems);
  } catch (error) {
    if (options.file !== undefined) throw error;
    const form = printForm(paper, answers);
    const saved = join(home, "drafts", `${id}-${sha256(form).slice(0, 6)}.toml`);
    writeAtomic(saved, form);
    throw withDraft(error, id, saved);
  }
  if (options.file !== undefined && resolve(options.file) === draftOf(home, paper, String(answers.by)))
    rmSync(options.file);
}

function noWayIn(id: string): BadInput {
  return new BadInput(
    "There is no terminal to ask questions on, and no review was given.",
    `Run \`research review ${id} --template review.toml\`, fill that in, then \`research review ${id} --by NAME --file review.toml\`. \`research review --help\` lists flags for scripts.`,
  );
}

function template(cli: Cli, paper: UnderReview, options: ReviewOptions): void {
  if (options.file !== undefined || hasFormFlags(options))
    throw new BadInput("--template gives an empty form, and takes no answers.", "Give either --template or a review.");
  const form = printForm(paper, { by: options.by });
  const path = typeof options.template === "string" ? options.template : null;
  if (path && existsSync(path)) throw new BadInput(`${path} exists already.`, "Name a new file.");
  if (path) writeAtomic(path, form);
  const next = `Wrote ${path}. Fill it in, then run \`research review ${paper.id} --by NAME --file ${path}\`.`;
  cli.print({ path, form }, path ? next : form);
}

function draftOf(home: string, { id, version }: UnderReview, name: string): string {
  const same = sameName(name);
  return resolve(
    home,
    "drafts",
    `${id}-v${version}-${/[a-z]/.test(same) ? slug(same) : "by"}-${sha256(same).slice(0, 4)}.toml`,
  );
}

async function interview(cli: Cli, paper: UnderReview, by: string, pdf: string): Promise<void> {
  const draft = draftOf(cli.settings.home, paper, by);
  const resumed = existsSync(draft);
  const answers: Answers = { ...(resumed && readForm(draft)), by };
  const save = (): void => writeAtomic(draft, printForm(paper, answers));
  const kept = `Your answers are kept in ${draft}. Run the same command to go on, or edit that file and give it to --file.`;
  {
    using dialogue = new Dialogue(cli.signal, kept);
    dialogue.say([`Reviewing ${pdf}`, ...PREFACE, ...(resumed ? [`Going on from ${draft}`] : [])].join("\n"));
    save();
    await askReview(dialogue, paper, answers, save);
    dialogue.say("");
    if (!(await dialogue.ask("Record this review? It cannot be taken back. (yes/no) ", YesOrNo)))
      throw new BadInput("Nothing was recorded.", kept);
  }
  await submit(cli, paper.id, { "paper-version": paper.version, ...answers }, []).catch((error) => {
    throw withDraft(error, paper.id, draft);
  });
  rmSync(draft);
}

function withDraft(error: unknown, id: string, draft: string): Error {
  const failure = explain(error);
  const kept = `What you gave is kept as a form: \`research review ${id} --file ${draft}\` reads it.`;
  return Object.assign(failure, { remedy: `${failure.remedy}\n${kept}` });
}

async function submit(cli: Cli, id: string, answers: Answers, earlier: string[]): Promise<void> {
  let recorded: Recorded | undefined;
  const { standing } = await amendStudy(cli.settings, id, "Record a person's review", (folder) => {
    const paper = underReview(folder);
    const { form, problems } = checkForm(answers, paper);
    const all = [...earlier, ...problems].map((problem) => `\n  ${oneLine(problem)}`);
    if (!form || all.length > 0)
      throw new BadInput(`The review was not recorded:${all.join("")}`, "Mend these, and give it again.");
    recorded = recordReview(folder, form, paper, new Date().toISOString());
  });
  if (!recorded) throw new Error("The review was not recorded");
  const { review: made, findings, superseded, leftOver } = recorded;
  const line = ({ id, state, message }: (typeof findings)[number]): string => `  ${id}  ${state}  ${oneLine(message)}`;
  const lines = [
    `Recorded ${made.by.name}'s review of version ${made.paperVersion} of ${id}. Its standing is ${standing}.`,
    ...(superseded ? [`It supersedes ${superseded.id}.`] : []),
    ...(findings.length > 0 ? ["Findings:", ...findings.map(line)] : []),
    ...(leftOver.length > 0 ? ["These earlier findings of yours stand until dismissed:", ...leftOver.map(line)] : []),
    ...(findings.length + leftOver.length > 0 ? [`\`research findings ${id}\` says what can be done about them.`] : []),
  ];
  cli.print({ id, standing, review: made, findings, supersedes: superseded?.id ?? null }, lines.join("\n"));
}
