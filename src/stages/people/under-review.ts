import { z } from "zod";
import { FILES, methodFile, parseJson } from "../artifacts.ts";
import { sentencesIn } from "../review/mentions.ts";
import type { Folder } from "../review/records.ts";
import { plainText } from "../writing/sentence.ts";
import { storedDocument } from "./restamp.ts";

const MARKDOWN = "paper/paper.md";
const Arms = z.object({ arms: z.array(z.object({ name: z.string() })) });

/** What a review is checked against. */
export interface UnderReview {
  id: string;
  version: number;
  arms: string[];
  /** The file that holds a passage, and the passage as it stands there. With `arm`, that arm's code is tried first. */
  locate(quote: string, arm?: string): { file: string; quote: string } | undefined;
}

export function armNames(folder: Pick<Folder, "read">): string[] {
  return parseJson(folder.read(FILES.contract) ?? "", Arms, FILES.contract).arms.map(({ name }) => name);
}

export function underReview(folder: Pick<Folder, "record" | "read">): UnderReview {
  const arms = armNames(folder);
  const prose = plainText(sentencesIn(storedDocument(folder)));
  const textOf = (file: string) => ({ file, text: folder.read(file) ?? "" });
  return {
    id: folder.record.id,
    version: folder.record.paperVersion ?? 1,
    arms,
    locate(quote, arm) {
      const code = [...(arm ? [arm] : []), ...arms].map(methodFile).map(textOf);
      for (const { file, text } of [{ file: MARKDOWN, text: prose }, textOf(MARKDOWN), ...code]) {
        const found = passageIn(text, quote);
        if (found) return { file, quote: found };
      }
      return undefined;
    },
  };
}

/** Only letters and digits must agree: text copied from a PDF has other hyphens, ligatures, quotes and line ends. */
export function passageIn(text: string, quote: string): string | undefined {
  const fold = (letters: string): string =>
    letters
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, "");
  const wanted = fold(quote);
  if (wanted === "") return undefined;
  if (text.includes(quote)) return quote;
  let folded = "";
  const spans: [number, number][] = [];
  for (const { 0: letter, index } of text.matchAll(/[\p{L}\p{N}]/gu)) {
    folded += fold(letter);
    while (spans.length < folded.length) spans.push([index, index + letter.length]);
  }
  const at = folded.indexOf(wanted);
  return at < 0 ? undefined : text.slice(spans[at]?.[0], spans[at + wanted.length - 1]?.[1]);
}
