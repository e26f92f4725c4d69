import { z } from "zod";
import type { Reference } from "../../evidence/reference.ts";
import type { Library } from "../../library/library.ts";
import { hashOf } from "../../platform/hash.ts";
import { fill } from "../../platform/template.ts";
import { modelFor } from "../../store/study-record.ts";
import { abilitiesOf } from "../artifacts.ts";
import { Piece, writePiece } from "../prose/piece.ts";
import { overlap, splitSentences, summaryProblem } from "../prose/rules.ts";
import type { Study } from "../study.ts";
import summarise from "./summarise.md" with { type: "text" };
import summariser from "./summariser.md" with { type: "text" };
import support from "./support.md" with { type: "text" };

export const OPENING = "The authors";

const Kept = Piece.extend({ version: z.literal(1) });
const Support = z.object({ reason: z.string().max(400), supported: z.boolean() });

/** A small model that copies an abstract would otherwise speak as its authors. */
export function inThirdPerson(text: string): string {
  return text
    .replace(/\b(?:In (?:this|the present) (?:paper|work|study|article),? |Here,? )we\b/g, OPENING)
    .replace(/\b(?:This|The present) (?:paper|work|study|article) (\w+?)s\b/g, `${OPENING} $1`)
    .replace(/\bWe\b/g, OPENING)
    .replace(/\bwe\b/g, OPENING.toLowerCase())
    .replace(/\bOur\b/g, "Their")
    .replace(/\bour\b/g, "their");
}

/** A second look, with none of the summariser's conversation. A sentence that gets no clear yes goes, and those after it. */
async function supported(study: Study, passage: string, piece: Piece): Promise<Piece> {
  for (const [index, sentence] of piece.sentences.entries()) {
    const messages = [{ role: "user" as const, content: fill(support, { passage, sentence }) }];
    const answer = await study.ask("citation-check", { messages, schema: Support, maxTokens: 250 });
    if (answer.ok && answer.value.supported) continue;
    const reason = answer.ok ? answer.value.reason : "its support could not be judged";
    return { sentences: piece.sentences.slice(0, index), dropped: [...piece.dropped, { sentence, reason }] };
  }
  return piece;
}

/** Given a whole abstract, a small model reports any sentence of it. So it gets the authors' first on their own work. */
export function gistOf(passage: string): string {
  const sentences = splitSentences(passage);
  const first = sentences.findIndex((sentence) => sentence.toLowerCase().includes(OPENING.toLowerCase()));
  return first < 0 ? passage : sentences.slice(first, first + 2).join(" ");
}

async function write(study: Study, { title, passage: source }: Reference): Promise<Piece> {
  const checked = abilitiesOf(study, "reviewer").judge;
  const judge = checked && abilitiesOf(study, "summariser").judge;
  const passage = judge ? inThirdPerson(source.text) : gistOf(inThirdPerson(source.text));
  const length = Math.min(2, splitSentences(passage).length);
  const piece = await writePiece(study.ask, {
    purpose: "summariser",
    system: summariser,
    prompt: fill(summarise, { title, passage }),
    begin: OPENING,
    length,
    problem: (sentence) => summaryProblem(sentence, passage, judge),
  });
  // Half of a two-sentence summary tells less than the summary, which is printed in its place.
  const lossy = source.kind === "model-summary" && overlap(passage, piece.sentences.join(" ")) <= 0.5;
  if (lossy || !piece.sentences[0]?.startsWith(`${OPENING} `)) return { ...piece, sentences: [] };
  return checked ? supported(study, source.text, piece) : piece;
}

/** Written from that paper alone, so it holds for every question, and the home's studies share it. */
export async function summaryOf(
  study: Study,
  library: Library,
  reference: Reference,
): Promise<Piece & { cached: boolean }> {
  const { title, passage } = reference;
  const [writer, checker] = (["summariser", "reviewer"] as const).map((role) => modelFor(study.record, role));
  const models = [...new Set([writer, checker])].flatMap((one) => [one?.name, one?.backend, one?.abilities.judge]);
  const id = hashOf([title, passage, ...models, summariser, summarise, support]);
  const kept = Kept.safeParse(JSON.parse(library.recallSummary(id) ?? "null")).data;
  if (kept) return { sentences: kept.sentences, dropped: kept.dropped, cached: true };
  const piece = await write(study, reference);
  const answered = piece.sentences.length + piece.dropped.length > 0;
  // The store files it under the model that was asked, which may not be the one that wrote it.
  if (answered && !study.record.stoodIn) library.keepSummary(id, JSON.stringify({ version: 1, ...piece }));
  return { ...piece, cached: false };
}
