import type { Passage, Support } from "../../evidence/reference.ts";
import type { Document, Inline } from "../../paper/document.ts";
import { asText, sectioned } from "../markdown.ts";
import { sharedWords } from "../prose/rules.ts";
import { sentencesIn, supportsIn } from "../review/mentions.ts";
import { naming } from "../survey/facets.ts";
import type { Dossier } from "./dossier.ts";
import { plainText } from "./sentence.ts";

const LEAST_SHARED = 2;

const KINDS: Record<Passage["kind"], string> = {
  source: "the work's own words",
  "model-summary": "a model-written summary",
  title: "the title alone",
};

/** A citation, with the space before it. Nothing, when nothing supports the sentence. */
export function citing(supports: Support[]): Inline[] {
  if (supports.length === 0) return [];
  const [keys, passages] = [supports.map(({ key }) => key), supports.map(({ passage }) => passage)];
  return [
    { kind: "text", text: " " },
    { kind: "cite", keys, passages },
  ];
}

/** Credits a work with a method. What the library holds of it must name the method, or describe it in like words. */
export function credit({ source }: Pick<Dossier, "source">, key: string, said: string, names: string[] = []): Inline[] {
  const reference = source(key);
  if (!reference) return [];
  const passage = [reference.passage, { text: reference.title, kind: "title" as const }].find(
    ({ text }) => naming(names)(text) || sharedWords(said, text) >= LEAST_SHARED,
  );
  return citing(passage ? [{ key: reference.key, passage }] : []);
}

/** `paper/citations.md`: each sentence that cites, over what it rests on. */
export function printCitations(document: Document): string {
  const sentences = sentencesIn(document).map((sentence) => ({ sentence, supports: supportsIn(sentence) }));
  const sections = document.references.map(({ key, title }, index) => {
    const uses = sentences.flatMap(({ sentence, supports }) =>
      supports
        .filter((support) => support.key === key)
        .map(({ passage }) => {
          const said = asText(plainText([sentence]).replace(/ (?=[,.;])/g, ""));
          return `${said}\n\n> From ${KINDS[passage.kind]}: ${asText(passage.text)}`;
        }),
    );
    return [asText(`[${index + 1}] ${title}`), uses.join("\n\n")];
  });
  return sectioned(
    "Citations",
    "Each sentence that cites a work, and the passage that supports it.",
    Object.fromEntries(sections),
  );
}
