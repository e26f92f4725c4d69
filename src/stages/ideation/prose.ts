import { z } from "zod";
import type { Part } from "../../evidence/part.ts";
import type { Question, SettledArm } from "../../evidence/question.ts";
import { parseRecipe, partsOf } from "../../evidence/recipe.ts";
import { capitalised, withArticle } from "../../evidence/words.ts";
import type { Protocol } from "../../lab/protocol.ts";
import { fill } from "../../platform/template.ts";
import { abilitiesOf, givenProposal } from "../artifacts.ts";
import { conditionOf } from "../datasets.ts";
import { type Commission, Piece, writePiece } from "../prose/piece.ts";
import { backgroundProblem } from "../prose/rules.ts";
import type { Study } from "../study.ts";
import { naming } from "../survey/facets.ts";
import choiceOfMethod from "./choice-of-method.md" with { type: "text" };
import { familyUnderStudy, variedParts } from "./concepts.ts";
import { recipesOf } from "./direction.ts";
import guided from "./guided.md" with { type: "text" };
import motivation from "./motivation.md" with { type: "text" };
import rationale from "./rationale.md" with { type: "text" };

const ANCHOR_WORDS = 3;
const OPENING_WORDS = 4;

/** The two pieces of a proposal that the paper prints. */
export const Prose = z.object({ motivation: Piece, rationale: Piece });
export type Prose = z.infer<typeof Prose>;

/** Why the question matters: the notes on its condition, and on the family of parts that it is about. */
function stakesOf(protocol: Protocol, question: Question): string[] {
  const [proposed = [], baselines = []] = (["proposed", "baseline"] as const).map((side) =>
    question.arms.filter(({ role }) => role === side).flatMap(({ candidates }) => candidates),
  );
  const family = familyUnderStudy(protocol, proposed, baselines);
  const present = [...proposed, ...baselines].flatMap((text) =>
    partsOf(parseRecipe(text, protocol.parts), protocol.parts),
  );
  // A family's note may set it against a rival that this study does not have.
  const strays = protocol.parts.some(
    (part) => part.name === protocol.baseline && !present.includes(part) && naming([part.label])(family?.matters ?? ""),
  );
  const notes = [conditionOf(protocol, question), strays ? undefined : family].flatMap((one) => one?.matters ?? []);
  return notes.length > 0
    ? notes
    : [protocol.wording.matters ?? fill(choiceOfMethod, { protocol: protocol.label }).trim()];
}

/** What is thought of each method under study, as a note that names it. */
function beliefsAbout(arms: SettledArm[], varied: Part[]): { method: string; notes: string; verb: string }[] {
  const written = arms.flatMap(({ label, code }) =>
    code ? [{ method: withArticle(label), notes: `${label}: ${code}`, verb: "may" }] : [],
  );
  const known = varied
    .filter(({ reference }) => reference)
    .map(({ label, helps }) => {
      const method = withArticle(label);
      const notes = helps.replace(/^(It|They)\b/, () => capitalised(method));
      return { method, notes, verb: helps.startsWith("They ") ? "are" : "is" };
    });
  return [...written, ...known];
}

/** The note's subject and the next few words. A weak model that must find its own way into the verb garbles it. */
function openingOf(notes: string, method: string): string | undefined {
  if (!notes.startsWith(`${capitalised(method)} `)) return undefined;
  return notes.split(" ", method.split(" ").length + OPENING_WORDS).join(" ");
}

/** A piece that a person handed in is not written again. `guidance` steers the model, and excuses no sentence. */
export async function writeProse(
  study: Study,
  protocol: Protocol,
  { question, arms, guidance }: { question: Question; arms: SettledArm[]; guidance: string },
): Promise<Prose> {
  const varied = variedParts(protocol, recipesOf(arms));
  const subjects = [...arms, ...varied].map(({ label }) => label);
  const prose: Prose = {
    motivation: { sentences: [], dropped: [] },
    rationale: { sentences: [], dropped: [] },
  };

  async function add(
    purpose: keyof typeof prose,
    notes: string,
    prompt: string,
    shape: Pick<Commission, "length" | "begin" | "anchor">,
  ) {
    if (givenProposal(study)?.[purpose].length) return;
    const { sentences, dropped } = await writePiece(study.ask, {
      ...shape,
      purpose,
      prompt: guidance ? fill(guided, { prompt: prompt.replace(/ Keep the.*/, ""), guidance }) : prompt,
      said: [...prose.motivation.sentences, ...prose.rationale.sentences],
      problem: (sentence) =>
        backgroundProblem(sentence, {
          notes: guidance ? `${notes}\n${question.sentence}` : notes,
          ownNotes: arms.some(({ code }) => code && notes.includes(code)),
          subjects,
          judged: abilitiesOf(study).judge && abilitiesOf(study, "reviewer").judge,
        }),
    });
    prose[purpose].sentences.push(...sentences);
    prose[purpose].dropped.push(...dropped);
  }

  for (const notes of stakesOf(protocol, question)) {
    const anchor = notes.split(" ").slice(0, ANCHOR_WORDS).join(" ");
    await add("motivation", notes, fill(motivation, { notes }), { length: 3, anchor: guidance ? undefined : anchor });
  }
  for (const { method, notes, verb } of beliefsAbout(arms, varied)) {
    await add("rationale", notes, fill(rationale, { notes, method }), {
      length: 1,
      begin: (!guidance && openingOf(notes, method)) || `${capitalised(method)} ${verb}`,
    });
  }
  return prose;
}
