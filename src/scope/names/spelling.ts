import { distance } from "fastest-levenshtein";
import { isPlain, type Word, wordOf } from "./words.ts";

const SHORTEST = 5;
/** From this length a word may have two slips, of some kinds. */
const LONG = 8;

export interface Spellings {
  stems: Set<string>;
  /** The words that are long enough to be mistyped, each once, by their first letter. */
  byInitial: Map<string | undefined, Word[]>;
}

export function spellingsOf(known: Word[]): Spellings {
  const distinct = [...Map.groupBy(known, ({ text }) => text).values()].flatMap((same) => same.slice(0, 1));
  const long = distinct.filter(({ key }) => key.length >= SHORTEST);
  return { stems: new Set(known.map(({ stem }) => stem)), byInitial: Map.groupBy(long, ({ key }) => key[0]) };
}

/** Reads an unknown word as the known one that is a slip of the finger away. The first known word wins a tie. */
export function corrected(words: Word[], { stems, byInitial }: Spellings): Word[] {
  return words.map((word) => {
    if (word.lower.length < SHORTEST || isPlain(word) || stems.has(word.stem)) return word;
    // A short word that is one letter from a plain one is more likely a word of its own: "apple", "apply".
    const likely = (other: Word) => word.key.length > SHORTEST || !isPlain(other) || other.key.length > word.key.length;
    const near = (byInitial.get(word.key[0]) ?? []).filter(likely);
    const within = (most: number) =>
      near.find((other) => Math.min(slips(word.key, other.key), slips(word.lower, other.lower)) <= most);
    const meant = within(1) ?? (word.key.length >= LONG ? near.find((other) => isScrambled(word, other)) : undefined);
    return meant ? { ...wordOf(meant.lower, word.start), text: word.text } : word;
  });
}

/** Two slips, in a long word or among the right letters: "desicion". */
function isScrambled(word: Word, other: Word): boolean {
  const letters = ({ key }: Word) => [...key].sort().join("");
  return slips(word.key, other.key) === 2 && (word.key.length > LONG + 1 || letters(word) === letters(other));
}

/** Edit distance, in which two neighbouring letters that changed places count once. */
function slips(typed: string, meant: string): number {
  const at = [...typed].findIndex((letter, index) => letter !== meant[index]);
  if (at < 0) return distance(typed, meant);
  const swapped = typed.slice(0, at) + typed.charAt(at + 1) + typed.charAt(at) + typed.slice(at + 2);
  return Math.min(distance(typed, meant), 1 + distance(swapped, meant));
}
