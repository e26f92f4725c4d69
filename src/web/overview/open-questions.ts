import { lstatSync } from "node:fs";
import { hashOf } from "../../platform/hash.ts";
import type { LeftOpen } from "../../stages/agenda/left-open.ts";
import { FILES } from "../../stages/artifacts.ts";
import { workspaceOf } from "../../store/studies.ts";
import { runCommand } from "../commands.ts";
import type { Lab } from "../lab.ts";
import { Recent } from "../recent.ts";
import type { OpenStudy } from "../workspace.ts";

const known = new Recent<{ found?: LeftOpen[]; finding?: Promise<LeftOpen[]> }>(200);

/** A new study may have taken one of them up. */
function keyOf(home: string, { record, path }: OpenStudy): string {
  return hashOf([path, record, lstatSync(workspaceOf(home, "")).ctimeMs]);
}

/** Null until they have been worked out. */
export function knownOpenQuestions(home: string, study: OpenStudy): LeftOpen[] | null {
  return known.get(keyOf(home, study))?.found ?? null;
}

/** This reads every protocol and every study, which takes too long for a page, and brings the index up to date. */
export async function findOpenQuestions(lab: Lab, study: OpenStudy): Promise<LeftOpen[]> {
  // The command would follow a link, so these are refused here if they are one.
  for (const file of [FILES.question, FILES.contract, FILES.results]) study.withFile(file, () => true);
  const key = keyOf(lab.settings.home, study);
  const entry = known.get(key) ?? known.set(key, {});
  if (entry.found) return entry.found;
  entry.finding ??= runCommand<{ openQuestions: LeftOpen[] }>(lab, { name: ["show"], operands: [study.record.id] })
    .then(({ openQuestions }) => openQuestions)
    .finally(() => {
      entry.finding = undefined;
    });
  entry.found = await entry.finding;
  return entry.found;
}
