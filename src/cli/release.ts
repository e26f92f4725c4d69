import { join } from "node:path";
import { amendStudy, requireAmendable } from "../engine/amend.ts";
import { listed } from "../evidence/words.ts";
import { BadInput, Failure } from "../platform/errors.ts";
import { Name, YesOrNo } from "../stages/people/form.ts";
import * as releasing from "../stages/people/release.ts";
import { peoplesReviews } from "../stages/people/said.ts";
import { filesOf, judgementsOf } from "../stages/review/records.ts";
import { findStudy } from "../store/studies.ts";
import { Dialogue, hasTerminal } from "./dialogue.ts";
import type { Cli } from "./output.ts";
import { flagValue } from "./study-files.ts";

const { CHECKLIST, ITEMS } = releasing;

const SEE: Record<releasing.Item, string> = {
  facts: "paper/paper.pdf",
  citations: "paper/citations.md",
  artifacts: "experiment/",
  safety: "paper/paper.pdf",
  disclosure: "“Who wrote this paper”",
};

interface ReleaseOptions {
  by: string;
  confirm: string[];
  contested: boolean;
}

export async function release(cli: Cli, idOrPrefix: string, options: ReleaseOptions): Promise<void> {
  const { home } = cli.settings;
  const { id, path } = findStudy(cli.settings, idOrPrefix);
  const by = flagValue("--by", Name, options.by);
  const files = filesOf(home, await requireAmendable(home, id));
  const said = judgementsOf(files);
  releasing.requireReleasable(id, said, options.contested);
  const paper = releasing.paperHash(files);
  await signOff(cli, by, path, options.confirm);

  let made: Awaited<ReturnType<typeof releasing.release>> | undefined;
  const { standing } = await amendStudy(cli.settings, id, "Release the paper", async (folder) => {
    made = await releasing.release(folder, { by, at: new Date().toISOString(), paper, contested: options.contested });
  });
  if (!made) throw new Error("The release was not made");
  const source = join(path, made.release.source.file);
  const unread = !peoplesReviews(said).some(({ paperVersion }) => paperVersion === said.paperVersion);
  const warnings = [
    ...(unread ? ["No person has recorded a review of this version, and its first page says so."] : []),
    ...(made.missing.length > 0 ? [`pdflatex prints these as code points: ${made.missing.join(" ")}`] : []),
  ];
  const lines = [
    `Release ${made.release.number} of ${id}, signed off by ${by}. Its standing is ${standing}.`,
    `Source for arXiv: ${source}`,
    ...warnings,
    "Nothing was uploaded. When you submit it, choose pdflatex, and name people as its authors.",
  ];
  cli.print({ id, standing, release: made.release, source, warnings, missing: made.missing }, lines.join("\n"));
}

/** Each item is named or answered by itself: no word stands for them all. */
async function signOff(cli: Cli, by: string, path: string, flags: string[]): Promise<void> {
  const confirmed = flags.flatMap((list) => list.toLowerCase().split(/[\s,]+/)).filter(Boolean);
  const unknown = confirmed.filter((word) => !ITEMS.some((item) => item === word));
  if (unknown.length > 0) {
    throw new BadInput(
      `The checklist has no item ${listed(unknown, "or")}.`,
      `Name each one that you have checked, of ${listed(ITEMS)}.`,
    );
  }
  const missing = ITEMS.filter((item) => !confirmed.includes(item));
  if (missing.length === 0) return;
  if (!hasTerminal()) {
    const lines = missing.map((item) => `\n  ${item.padEnd(11)} ${CHECKLIST[item]}`);
    throw new BadInput(
      `A release needs ${by}'s sign-off on each of these too:${lines.join("")}`,
      "Name those that you have checked in --confirm, with commas between them, or run this on a terminal to be asked.",
    );
  }
  const again = "Nothing was released. Run the command again when you can confirm every item.";
  using dialogue = new Dialogue(cli.signal, again);
  dialogue.say(`Signing off ${path}\nThe released paper prints these statements under your name.`);
  for (const item of missing) {
    dialogue.say(`\n${item} (see ${SEE[item]}): ${CHECKLIST[item]}`);
    if (!(await dialogue.ask("Do you confirm this? (yes/no) ", YesOrNo)))
      throw new Failure(`You did not confirm ${item}.`, again);
  }
}
