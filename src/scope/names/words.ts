import { stemmer } from "stemmer";
import { z } from "zod";
import plainFile from "./vocabulary/plain.toml";

export interface Word {
  /** As it was typed. */
  text: string;
  /** In lower case and without accents. */
  lower: string;
  /** The same in the singular and plural, and in British and American spelling. Names are matched by it. */
  key: string;
  /** The same in every inflection. Word lists are matched by it. */
  stem: string;
  /** Punctuation, an article, a preposition or the like. */
  functional: boolean;
  start: number;
}

export const WordList = z.string().transform((text) => text.trim().split(/\s+/));
const plain = z
  .object({ version: z.literal(1), function: WordList, technical: WordList, general: WordList, everyday: WordList })
  .parse(plainFile);
const FUNCTION_WORDS = new Set(plain.function);

const TOKEN = /[\p{L}\p{M}\p{N}]+|[,;:?!()+/&]|\.(?=\s+\p{Lu}\p{Ll}*\s)/gu;

export function wordsOf(text: string): Word[] {
  return [...text.matchAll(TOKEN)].map((match) => wordOf(match[0], match.index));
}

/** Each domain's lexicon reads the same few thousand words again. */
const forms = new Map<string, Omit<Word, "start">>();
const MOST_FORMS = 20_000;

export function wordOf(text: string, start = 0): Word {
  if (forms.size >= MOST_FORMS) forms.clear();
  const known = forms.get(text) ?? formsOf(text);
  forms.set(text, known);
  return { ...known, start };
}

function formsOf(text: string): Omit<Word, "start"> {
  const lower = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const american = lower
    .replace(/(?<=\w{3})our(?=s?$|hood|ing|ed)/, "or")
    .replace(/(?<=\w{4})is(?=e[drs]?$|ers$|ing$|ation)/, "iz")
    .replace(/(?<=label|model)l(?=ed|ing|er)/, "");
  const key = american.replace(/(?<=\w{2})ies$/, "y").replace(/(?<=ss)es$|(?<=\w{2})(?<!s|si|ou)s$/, "");
  const functional = FUNCTION_WORDS.has(lower) || !/[\p{L}\p{N}]/u.test(lower);
  return { text, lower, key, stem: stemmer(american), functional };
}

/** The same however the phrase is spaced or hyphenated: "k-NN", "kNN", "k NNs". */
export function keyOf(words: Word[]): string {
  return words.map(({ key }) => key).join("");
}

/** The same in every inflection too: "z-scores", "z-scoring". */
export function stemKeyOf(words: Word[]): string {
  return words.map(({ stem }) => stem).join(" ");
}

export function stemsOf(words: string[]): Set<string> {
  return new Set(words.map((word) => wordOf(word).stem));
}

export const PLAIN_WORDS = [...plain.general, ...plain.technical];
const PLAIN = stemsOf(PLAIN_WORDS);
const TECHNICAL = stemsOf(plain.technical);
const EVERYDAY = stemsOf([...plain.everyday, ...plain.general]);

/** Whether the word names no subject of its own. */
export function isPlain(word: Word): boolean {
  return (
    word.functional ||
    PLAIN.has(word.stem.replace(/^un(?=\w{6})/, "")) ||
    PLAIN.has(word.stem) ||
    /^\d+$|^\w{4,}ly$/.test(word.lower)
  );
}

export function isTechnical(word: Word): boolean {
  return TECHNICAL.has(word.stem);
}

export function isAboutData({ key }: Word): boolean {
  return /^(data|model|feature|label|row|column|example|sample|variable|algorithm)$/.test(key);
}

/** As in "XGBoost" or "TabPFN". */
export function hasInnerCapital({ text }: Word): boolean {
  return /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}/u.test(text);
}

export function isEveryday(word: Word): boolean {
  return word.functional || EVERYDAY.has(word.stem);
}
