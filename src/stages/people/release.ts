import { z } from "zod";
import { blocks, Standing } from "../../evidence/finding.ts";
import { type Judgements, standingOf } from "../../evidence/standing.ts";
import { BadInput, Failure } from "../../platform/errors.ts";
import { sha256 } from "../../platform/hash.ts";
import { FILES } from "../artifacts.ts";
import { type Folder, judgementsOf, readLines, writeLines } from "../review/records.ts";
import { dayOf } from "./said.ts";

const RELEASES_FILE = "release/releases.jsonl";

/** What a person attests, item by item. The words are printed in the released paper. */
export const CHECKLIST = {
  facts: "I have read the paper, and its claims follow from the results that it reports.",
  citations: "Every reference exists, and supports the sentence that cites it.",
  artifacts: "The code, data and records are those that the paper describes, and may be shared as it says.",
  safety: "Publishing it exposes no personal or confidential data, and I foresee no harm from it.",
  disclosure: "The paper says truly what a machine did and what people did.",
};
export type Item = keyof typeof CHECKLIST;
export const ITEMS = Object.keys(CHECKLIST) as Item[];

/** One line of `release/releases.jsonl`. */
export const Release = z.object({
  version: z.literal(1),
  /** Counts up from 1 in each study. */
  number: z.int().positive(),
  by: z.string(),
  at: z.iso.datetime(),
  /** Each item, in the words that were confirmed. */
  confirmed: z.record(z.string(), z.string()),
  standing: Standing,
  paperVersion: z.int().positive(),
  /** The SHA-256 of `paper/document.json` as it was signed off. */
  paper: z.string(),
  source: z.object({ file: z.string(), sha256: z.string() }),
});
export type Release = z.infer<typeof Release>;

export interface SignOff {
  by: string;
  at: string;
  /** `paperHash` when the person was asked. */
  paper: string;
  /** They know that it is contested. */
  contested: boolean;
}

export const readReleases = (folder: Pick<Folder, "read">): Release[] => readLines(folder, RELEASES_FILE, Release);

export const paperHash = (folder: Pick<Folder, "read">): string => sha256(folder.read(FILES.document) ?? "");

export interface ReleaseState {
  /** `outdated`: the paper has changed since its last release. */
  state: "unreleased" | "released" | "outdated" | "retracted";
  latest: Release | null;
}

export function releaseState(folder: Pick<Folder, "read">): ReleaseState {
  const latest = readReleases(folder).at(-1);
  if (!latest) return { state: "unreleased", latest: null };
  if (folder.read(FILES.retraction) !== undefined) return { state: "retracted", latest };
  return { state: latest.paper === paperHash(folder) ? "released" : "outdated", latest };
}

export function requireReleasable(id: string, said: Judgements, contested: boolean): void {
  const { retraction } = said;
  const standing = standingOf(said);
  if (retraction) {
    throw new Failure(
      `${id} was retracted by ${retraction.by} on ${dayOf(retraction.at)}, so it cannot be released.`,
      `Take the question up again with \`research start --follow-up ${id}\`.`,
    );
  }
  if (standing === "withheld") {
    const open = said.findings.filter(blocks).map((finding) => finding.id);
    throw new Failure(
      `${id} is withheld, so it cannot be released. Still open: ${open.join(", ")}.`,
      `See \`research findings ${id}\`.`,
    );
  }
  if (standing === "contested" && !contested) {
    throw new Failure(
      `${id} is contested: its trials did not reproduce on a trusted machine.`,
      "Find out why. To release it all the same, saying so on its first page, add --contested.",
    );
  }
}

export async function release(folder: Folder, signOff: SignOff): Promise<{ release: Release; missing: string[] }> {
  const { id } = folder.record;
  const said = judgementsOf(folder);
  requireReleasable(id, said, signOff.contested);
  if (signOff.paper !== paperHash(folder))
    throw new BadInput(`The paper of ${id} changed while you were signing it off.`, "Read it again, then release it.");
  const [{ restamp }, { arxivSource }] = await Promise.all([import("./restamp.ts"), import("./arxiv.ts")]);
  const { archive, missing } = await arxivSource(await restamp(folder), signOff);
  const earlier = readReleases(folder);
  const number = earlier.length + 1;
  const source = { file: `release/${id}-${number}.tar.gz`, sha256: sha256(archive) };
  const made: Release = {
    version: 1,
    number,
    by: signOff.by,
    at: signOff.at,
    confirmed: CHECKLIST,
    standing: standingOf(said),
    paperVersion: said.paperVersion,
    paper: paperHash(folder),
    source,
  };
  folder.write(source.file, archive);
  writeLines(folder, RELEASES_FILE, [...earlier, made]);
  return { release: made, missing };
}
