import type { Entry, Lexicon, Pairing, Sense } from "./lexicon.ts";
import { corrected } from "./spelling.ts";
import { IDIOMS, type Outside } from "./vocabulary.ts";
import { keyOf, stemKeyOf, type Word, wordsOf } from "./words.ts";

/** Words `from` up to, but not including, `to`. */
export interface Span {
  from: number;
  to: number;
}

export interface Mention extends Span {
  senses: Sense[];
  outside?: Outside;
  /** Found by a protocol's own name for it, not by a paraphrase. */
  named: boolean;
}

export interface Scan {
  topic: string;
  words: Word[];
  /** In the order of the topic. */
  mentions: Mention[];
  /** The positions of the words that a mention explains. */
  taken: Set<number>;
}

const LONGEST_NAME = 7;

export function scanTopic(topic: string, lexicon: Lexicon): Scan {
  const scan: Scan = { topic, words: corrected(wordsOf(topic), lexicon.spellings), mentions: [], taken: new Set() };
  takeIdioms(scan);
  for (const pairing of lexicon.pairings) if (pairing.beforeNames) findPairing(scan, pairing);
  findShortened(scan, lexicon);
  findNames(scan, (words) => lexicon.names.get(keyOf(words)) ?? lexicon.inflected.get(stemKeyOf(words)), true);
  for (const pairing of lexicon.pairings) if (!pairing.beforeNames) findPairing(scan, pairing);
  findNames(scan, (words) => lexicon.loose.get(keyOf(words)), false);
  for (const pairing of lexicon.pairings) takeEchoes(scan, pairing);
  return scan;
}

export function positionsOf({ from, to }: Span): number[] {
  return Array.from({ length: to - from }, (_value, offset) => from + offset);
}

/** The span as it was typed. */
export function textOf({ topic, words }: Scan, { from, to }: Span): string {
  const last = words[to - 1];
  return topic.slice(words[from]?.start, last && last.start + last.text.length).replace(/\s+/g, " ");
}

export function insideOf({ mentions }: Scan): Mention[] {
  return mentions.filter(({ outside }) => !outside);
}

export function addMention(scan: Scan, mention: Mention): void {
  for (const position of positionsOf(mention)) scan.taken.add(position);
  scan.mentions.push(mention);
  scan.mentions.sort((a, b) => a.from - b.from);
}

export function isMethod({ senses }: Mention): boolean {
  return senses.some(({ kind }) => kind === "part" || kind === "family");
}

function takeIdioms({ words, taken }: Scan): void {
  for (const [at, { stem }] of words.entries()) {
    const before = words.slice(Math.max(0, at - 2), at);
    if (IDIOMS.some(({ first, second }) => second.has(stem) && before.some((word) => first.has(word.stem))))
      taken.add(at);
  }
}

/** In "mean vs kNN imputation", the first name leaves its last word to the second. */
function findShortened(scan: Scan, { names }: Lexicon): void {
  const { words } = scan;
  const partNamed = (some: Word[]) =>
    names.get(keyOf(some))?.senses[0]?.kind === "part" ? names.get(keyOf(some)) : undefined;
  for (const [at, word] of words.entries()) {
    if (!/^(vs|versus|or|and)$/.test(words[at + 1]?.lower ?? "") || scan.taken.has(at)) continue;
    if (partNamed([word]) || (at > 0 && names.has(keyOf(words.slice(at - 1, at + 1))))) continue;
    const second = [3, 2]
      .map((length) => words.slice(at + 2, at + 2 + length))
      .find((some) => some.length > 1 && partNamed(some));
    const entry = second && partNamed([word, ...second.slice(-1)]);
    if (entry) addMention(scan, { from: at, to: at + 1, senses: entry.senses, named: true });
  }
}

/** The longest names first, so "logistic regression" is not "regression", nor "forest fire" a forest. */
function findNames(scan: Scan, lookUp: (words: Word[]) => Entry | undefined, named: boolean): void {
  for (let length = LONGEST_NAME; length > 0; length--) {
    for (let from = 0; from + length <= scan.words.length; from++) {
      const span = { from, to: from + length };
      const words = scan.words.slice(from, span.to);
      const entry = lookUp(words);
      if (!entry || words.every((word) => word.functional)) continue;
      if (positionsOf(span).some((position) => scan.taken.has(position))) continue;
      addMention(scan, { ...span, senses: entry.senses, outside: entry.outside, named });
    }
  }
}

/**
 * A remedy may share its second word with the condition that it treats: "dropping" and "useless features".
 * So may a condition with the protocol: "spurious" and "regressors".
 */
function findPairing(scan: Scan, { senses, first, second, reach }: Pairing): void {
  const isCondition = (sense: Sense) => sense.kind === "condition";
  const shareable = scan.mentions
    .filter((m) => m.senses.some(({ kind }) => kind === (senses.some(isCondition) ? "protocol" : "condition")))
    .flatMap(positionsOf);
  const where = (stems: Set<string>, shared: number[]) =>
    scan.words.flatMap(({ stem }, at) => (stems.has(stem) && (!scan.taken.has(at) || shared.includes(at)) ? [at] : []));
  const seconds = where(second, shareable);
  // In "a small neural net on tabular data" it is not the data that is small.
  const qualifiesMethod = (at: number) =>
    senses.some(isCondition) && scan.mentions.some((m) => m.from === at + 1 && m.senses[0]?.kind === "part");
  const firsts = where(first, []).filter((a) => !qualifiesMethod(a) && seconds.some((b) => near(scan, a, b, reach)));
  const [at] = firsts;
  if (at === undefined) return;
  addMention(scan, { from: at, to: at + 1, senses, named: false });
  for (const position of [...firsts, ...seconds.filter((b) => firsts.some((a) => near(scan, a, b, reach)))])
    scan.taken.add(position);
}

/** Once something is mentioned, the other words for it are no news. */
function takeEchoes({ words, mentions, taken }: Scan, { senses, first, second }: Pairing): void {
  if (!mentions.some((mention) => mention.senses.some((sense) => senses.includes(sense)))) return;
  for (const [at, { stem }] of words.entries()) if (first.has(stem) || second.has(stem)) taken.add(at);
}

function near({ words }: Scan, a: number, b: number, reach: number): boolean {
  const between = words.slice(Math.min(a, b), Math.max(a, b));
  return a !== b && between.length <= reach && !between.some(({ lower }) => /^([;:?!.]|when|if|than|vs)$/.test(lower));
}
