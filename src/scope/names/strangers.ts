import { COMPARISONS, cueBetween, findCues, hasCue } from "./cues.ts";
import type { Lexicon } from "./lexicon.ts";
import { type Meanings, nearest } from "./meaning.ts";
import { addMention, insideOf, isMethod, type Scan, type Span, textOf } from "./mentions.ts";
import type { Outside } from "./vocabulary.ts";
import { hasInnerCapital, isAboutData, isEveryday, isPlain, isTechnical } from "./words.ts";

/** Cosines, for a word that is a variant of another, a synonym, or akin to it; and below which it is unrelated. */
const VARIANT = 0.8;
const SYNONYM = 0.7;
const AKIN = 0.58;
const UNRELATED = 0.45;

const METHOD_NOUN =
  /^(method|model|algorithm|classifier|regressor|learner|network|net|loss|transform\w*|encoding|regulari[sz]\w+|augmentation|sampling|learning|training|trick|layer|kernel|machine|regression)$/;
const FILLER =
  /^(a|an|the|using|adding|applying|use|plain|simple|standard|really|actually|still|always|ever|be|is|are)$/;
const AUXILIARY = /^(do|does|can|will|would|could)$/;
const GOVERNOR = /^(for|in|on|of|with|from|to|under|predict\w*|classify\w*|detect\w*)$/;

/** Whether anything shows that the topic is about learning from data, beyond words that everyday language shares. */
export function isAboutLearning(scan: Scan): boolean {
  const { words } = scan;
  const inside = insideOf(scan);
  const telling = inside.some(({ from, to, named, senses }) =>
    named
      ? to - from > 1 || !words.slice(from, to).every(isEveryday)
      : senses[0]?.kind === "part" && (to - from > 2 || words.slice(from, to).some(hasInnerCapital)),
  );
  return (
    telling ||
    words.some(isTechnical) ||
    inside.length + Number(words.some((word, at) => isAboutData(word) && !scan.taken.has(at))) > 2
  );
}

/** Whether what the topic names makes too little of a question, so that any other word may be what it is about. */
export function isThin(scan: Scan): boolean {
  const named = insideOf(scan).filter(({ senses }) => senses[0]?.kind !== "protocol");
  const asks = hasCue(scan, "anyLearner") || named.some(({ senses }) => senses[0]?.kind === "condition");
  return named.length + Number(asks && hasCue(scan, "which")) < 2;
}

/**
 * Accounts for every word that is neither plain nor part of a mention. A run of them becomes a mention of something
 * outside, or passes as mere wording: but never where a subject stands, or the topic would be bent.
 */
export async function placeStrangers(scan: Scan, lexicon: Lexicon, meanings: Meanings): Promise<void> {
  for (const run of strangeRuns(scan)) {
    if (isAboutLearning(scan) && isGlossed(scan, run, lexicon)) continue;
    const isShopTalk = scan.words.slice(run.from, run.to).every(({ stem }) => lexicon.jargon.has(stem));
    if (isShopTalk && isAboutLearning(scan) && !isThin(scan) && !standsAsMethod(scan, run)) continue;
    const outside = await outsideOf(scan, run, meanings);
    if (outside) addMention(scan, { ...run, senses: [], outside, named: false });
  }
}

/** Whether the run only says more about something that is mentioned, and is not set against it or tried on it. */
function isGlossed(scan: Scan, run: Span, { glosses }: Lexicon): boolean {
  const isSubject = standsAsMethod(scan, run) || standsAsObject(scan, run);
  const owners = insideOf(scan).filter(
    (mention) => !isSubject || !cueBetween(scan, run, mention, "effect", "either", ...COMPARISONS),
  );
  const senses = owners.flatMap((owner) => owner.senses);
  return scan.words.slice(run.from, run.to).every(({ stem }) => senses.some((sense) => glosses.get(sense)?.has(stem)));
}

function strangeRuns({ words, taken }: Scan): Span[] {
  const runs: Span[] = [];
  for (const [at, word] of words.entries()) {
    if (taken.has(at) || isPlain(word)) continue;
    const last = runs.at(-1);
    if (last?.to === at) last.to++;
    else runs.push({ from: at, to: at + 1 });
  }
  return runs;
}

async function outsideOf(scan: Scan, run: Span, meanings: Meanings): Promise<Outside | undefined> {
  const text = textOf(scan, run).toLowerCase();
  const outside = await nearest(meanings.outside, text);
  const { similarity: plain } = await nearest(meanings.plain, text);
  const { similarity: inside } = await nearest(meanings.inside, text);
  const akin = outside.similarity >= Math.max(AKIN, plain, inside) ? outside.entry.outside : undefined;
  const isPurpose = /^(for|predict\w*)$/.test(scan.words[run.from - 1]?.lower ?? "");
  const wording = plain >= Math.max(isPurpose ? VARIANT : AKIN, outside.similarity) && run.to - run.from === 1;
  const method = standsAsMethod(scan, run);
  if (wording && plain >= (method ? VARIANT : SYNONYM)) return undefined;
  if (!isAboutLearning(scan)) return akin ?? "fields";
  if (method) return "methods";
  const object = standsAsObject(scan, run);
  if (isThin(scan) && (object || !wording)) return akin ?? "fields";
  if (wording) return undefined;
  if (!object) return outside.similarity >= SYNONYM ? akin : undefined;
  return akin ?? (isPurpose || outside.similarity > plain || plain < UNRELATED ? "fields" : undefined);
}

/** Where the run starts, with the articles and the like before it. */
function startOf({ words }: Scan, run: Span): number {
  return words.findLastIndex(({ lower }, at) => at < run.from && !FILLER.test(lower)) + 1;
}

function standsAsMethod(scan: Scan, run: Span): boolean {
  const { words } = scan;
  const word = (at: number) => words[at]?.lower ?? "";
  const from = startOf(scan, run);
  const to = /^(really|actually|still|always|ever|be)$/.test(word(run.to)) ? run.to + 1 : run.to;
  const methods = scan.mentions.filter(isMethod);
  const clause = words.findLastIndex(({ lower }, at) => at < run.from && AUXILIARY.test(lower));
  const subjectNamed = insideOf(scan).some((mention) => mention.from > clause && mention.to <= run.from);
  // In "does bagging stabilise trees" the stranger is the verb.
  if (clause >= 0 && run.to - run.from === 1 && methods.some(({ from, to }) => from === clause + 1 && to === run.from))
    return false;
  const verbs = findCues(scan, "effect");
  const inSubject = (verb: Span) =>
    verb.from >= to && words.slice(to, verb.from).every((next, at) => !next.functional && !scan.taken.has(to + at));
  return (
    methods.some((method) => method.from === run.to) ||
    METHOD_NOUN.test(words[run.to]?.key ?? "") ||
    findCues(scan, "beat", "match", "versus", "overtake").some((cue) => cue.to === from || cue.from === to) ||
    (!subjectNamed && verbs.some((cue) => inSubject(cue) && (clause >= 0 || from === 0))) ||
    (word(from - 1) === "of" && verbs.some((cue) => cue.to === from - 1)) ||
    (/^(or|and|with|plus|by|via)$/.test(word(from - 1)) && methods.some((method) => method.to === from - 1)) ||
    (/^(or|and|for|in|with)$/.test(word(to)) && from === 0) ||
    words.slice(run.from, run.to).some(hasInnerCapital)
  );
}

/** Where a field of application or an outcome would stand. */
function standsAsObject(scan: Scan, run: Span): boolean {
  const from = startOf(scan, run);
  const governed = scan.words.slice(Math.max(0, from - 2), from).some(({ lower }) => GOVERNOR.test(lower));
  return governed || from === 0 || findCues(scan, "effect").some((cue) => cue.to === from);
}
