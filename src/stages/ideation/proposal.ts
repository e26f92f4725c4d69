import { join } from "node:path";
import { z } from "zod";
import { SettledArm } from "../../evidence/question.ts";
import { BadInput } from "../../platform/errors.ts";
import { FILES, parseJson, readText } from "../artifacts.ts";
import { fromText } from "../markdown.ts";
import { splitSentences } from "../prose/rules.ts";
import type { Study } from "../study.ts";

/** The JSON block of `proposal.md`. `controls` are recipes. */
export const Design = z.object({
  version: z.literal(1),
  screened: z.number().int(),
  arms: z.array(SettledArm).min(1),
  controls: z.array(z.string()).default([]),
});
export type Design = z.infer<typeof Design>;

/** What later stages take from `proposal.md`, which a person may have edited. */
export interface Proposal extends Omit<Design, "version"> {
  motivation: string[];
  rationale: string[];
}

export function readProposal(study: Study): Proposal {
  return parseProposal(readText(study, FILES.proposal), join(study.path, FILES.proposal));
}

export function parseProposal(page: string, place: string): Proposal {
  // Not the `m` flag, for which U+2028 ends a line too. JSON leaves that in a label as it is.
  const sections = page.replaceAll("\r\n", "\n").split(/(?<=^|\n)## /);
  const section = (title: string): string =>
    sections.find((text) => text.startsWith(`${title}\n`))?.slice(title.length) ?? "";
  const json = /\n```json\n([\s\S]*?)\n```/.exec(section("Design"))?.[1];
  if (!json)
    throw new BadInput(`${place} has no JSON block under "## Design".`, "Put it back, then run `research resume`.");
  const { screened, arms, controls } = parseJson(json, Design, place);
  const prose = (title: string): string[] => splitSentences(fromText(section(title)).replace(/\s+/g, " "));
  return { screened, arms, controls, motivation: prose("Motivation"), rationale: prose("Rationale") };
}
