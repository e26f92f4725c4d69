import { withArticle } from "../../evidence/words.ts";
import type { Sentence } from "../../paper/document.ts";
import { headPart } from "../planning/baselines.ts";
import { namingPart } from "../planning/set-ups.ts";
import { citing } from "./citations.ts";
import type { Dossier } from "./dossier.ts";
import { phrase, say, series } from "./sentence.ts";

/** Why each baseline is there. Its grounds are checked again, since a person may have changed the arm. */
export function baselines({ evidence, protocol, proposal, survey, source }: Dossier): Sentence[] {
  if (!survey) return [];
  const arms = evidence.arms
    .filter(({ role, shownAs }) => role === "baseline" && shownAs !== "dummy")
    .map((arm) => {
      const part = headPart(protocol, arm);
      const names = part && namingPart(part);
      const grounds = (arm.grounds ?? []).filter(
        ({ key, passage }) => source(key)?.key === key && names?.(passage.text),
      );
      return { arm, part, grounds };
    });
  const grounded = arms.filter(({ grounds }) => grounds.length > 0);
  const prior = grounded.filter(({ arm }) => arm.shownAs === "prior");
  const others = Map.groupBy(
    grounded.filter((one) => !prior.includes(one)),
    ({ part }) => part?.label ?? "",
  );
  const named = [...others].map(([label, [one]]) => phrase`${withArticle(label)}${citing(one?.grounds ?? [])}`);
  const controls = evidence.arms.filter(
    ({ shownAs, method }) =>
      shownAs === "control" && method.kind === "recipe" && proposal.controls.includes(method.recipe),
  );
  return [
    named.length > 0 && say`Of the baselines' methods, the related work also names ${series(named)}.`,
    ...prior.map(
      ({ arm, part, grounds }) =>
        say`Several related works name ${withArticle(part?.label ?? "")}${citing(grounds)}, so ${arm.full} was added for context.`,
    ),
    grounded.length === 0 &&
      say`What the library holds of the related work names none of the baselines, which come from the question and the protocol.`,
    controls.length > 0 &&
      say`The proposal added ${series(controls.map(({ full }) => full))} as ${controls.length > 1 ? "controls" : "a control"}.`,
  ].filter((sentence) => sentence !== false);
}
