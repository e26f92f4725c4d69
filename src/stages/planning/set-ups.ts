import { z } from "zod";
import type { Part } from "../../evidence/part.ts";
import type { Question } from "../../evidence/question.ts";
import { type Reference, Support } from "../../evidence/reference.ts";
import { findProtocol } from "../../lab/protocols.ts";
import { openLibrary } from "../../library/library.ts";
import { fill } from "../../platform/template.ts";
import { abilitiesOf } from "../artifacts.ts";
import type { Step, Study } from "../study.ts";
import { namesOf, naming } from "../survey/facets.ts";
import { setUpOf } from "../survey/passages.ts";
import prompt from "./set-ups.md" with { type: "text" };

const MOST_JUDGED = 40;
const OPENING_LENGTH = 40;

/** A related work's own account of what it ran names this part. */
export const Use = Support.extend({ part: z.string() });
export type Use = z.infer<typeof Use>;

/** As "MLP" does "multilayer perceptron". */
function abbreviates(alias: string, label: string): boolean {
  const letters = /^[\p{L}-]*\p{Lu}{2}s?$/u.test(alias) ? [...alias.replace(/-|s$/g, "")] : [];
  return letters.length > 0 && new RegExp(`^${letters.join(".*")}`, "iu").test(label);
}

/**
 * An alias may be a wider term, such as "data augmentation" for noise injection, and one word, such as "forest", is too
 * often something else. A part's own are its acronyms, and the phrases that open its description.
 */
export function namingPart({ label, aliases, does }: Part): (text: string) => boolean {
  const opening = does.slice(0, OPENING_LENGTH).toLowerCase();
  const opens = (alias: string): boolean => /[ -]|\p{Lu}{2}/u.test(alias) && opening.includes(alias.toLowerCase());
  return naming(namesOf({ label, aliases: aliases.filter((alias) => opens(alias) || abbreviates(alias, label)) }));
}

async function confirmed(study: Study, question: Question, uses: Use[], parts: Part[]): Promise<Use[]> {
  const shown = uses.slice(0, MOST_JUDGED);
  const labelOf = (name: string): string | undefined => parts.find((part) => part.name === name)?.label;
  const passages = shown.map(({ part, passage }, index) => `${index + 1}. (${labelOf(part)}) ${passage.text}`);
  const answer = await study.ask("planner", {
    messages: [{ role: "user", content: fill(prompt, { question: question.sentence, passages: passages.join("\n") }) }],
    schema: z.object({ ran: z.array(z.int().min(1).max(shown.length)).max(shown.length) }),
    maxTokens: 300,
  });
  return answer.ok ? shown.filter((_, index) => answer.value.ran.includes(index + 1)) : uses;
}

/** For each related work, nearest first, the first sentence of its set-up that names each part. */
export const readSetUps: Step<{ question: Question; works: Reference[] }, Use[]> = {
  name: "set-ups",
  title: "Reading the set-ups of related work",
  output: z.array(Use),
  async run(study, { question, works }) {
    const { parts } = findProtocol(study.settings, question.protocol);
    const tests = parts.map((part) => ({ part: part.name, holds: namingPart(part) }));
    const library = openLibrary(study.settings);
    let uses: Use[];
    try {
      uses = works.flatMap((work) => {
        const sentences = setUpOf(library, work);
        return tests.flatMap(({ part, holds }) => {
          const passage = sentences.find(({ text }) => holds(text));
          return passage ? [{ part, key: work.key, passage }] : [];
        });
      });
    } finally {
      library.close();
    }
    return abilitiesOf(study).judge && uses.length > 0 ? confirmed(study, question, uses, parts) : uses;
  },
};
