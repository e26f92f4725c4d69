import { listed } from "../../evidence/words.ts";
import { isTabular, type Protocol } from "../../lab/protocol.ts";
import type { Brief } from "../reading.ts";
import { COMPARISONS, cueBetween, findCues, hasCue, wordsBetween } from "./cues.ts";
import { type Meanings, nearest } from "./meaning.ts";
import { insideOf, isMethod, type Mention, type Scan, textOf } from "./mentions.ts";
import { isAboutLearning, isThin } from "./strangers.ts";
import type { Outside } from "./vocabulary.ts";
import { isAboutData, isPlain, isTechnical } from "./words.ts";

/** Everyday words that compare nothing must be nearer to a name than to another field by this much, as a cosine. */
const LEAD = 0.1;

/** The gravest first. */
const REASONS: Record<Outside, (subject: string, scope: string) => string> = {
  writing: (subject) => `"${subject}" asks for writing or reasoning, and a study here is an experiment on data.`,
  learning: (subject, scope) => `"${subject}" is outside what can be tested here, which is ${scope}.`,
  factors: (subject) => `No experiment here varies "${subject}", or is decided by it.`,
  fields: (subject) =>
    `Nothing here can test "${subject}". If it is a field of application, give data from it with --data.`,
  methods: (subject) =>
    `No part covers "${subject}". A model that can code could write it: see \`research models check\`.`,
};

/** Why the topic cannot be tested under the protocol that suits it best, if it cannot. */
export async function objectionTo(
  brief: Brief,
  scan: Scan,
  protocol: Protocol,
  meanings: Meanings,
): Promise<string | undefined> {
  const scope = listed(brief.protocols.map(({ label }) => label));
  const elsewhere = `The topic is not about comparing methods for ${scope}, which is what can be tested here.`;
  const onLearning = isAboutLearning(scan);
  const isExcused = ({ outside, named }: Mention) =>
    outside === "methods" ? brief.canCode && onLearning : brief.ownData && (outside === "fields" || !named);
  for (const [group, reason] of Object.entries(REASONS)) {
    const mention = scan.mentions.find((candidate) => candidate.outside === group && !isExcused(candidate));
    if (!mention) continue;
    const isKnownLearning = mention.named && (group === "learning" || group === "methods");
    return onLearning || isKnownLearning ? reason(textOf(scan, mention), scope) : elsewhere;
  }
  if (scan.mentions.length === 0 && !brief.ownData && !asksForBest(scan)) return elsewhere;
  if (!onLearning && !brief.ownData && (await isEverydayTalk(scan, meanings))) return elsewhere;
  return misfit(scan, protocol);
}

/** Why the things that the topic names, though all known, make no study. */
function misfit(scan: Scan, protocol: Protocol): string | undefined {
  const inside = insideOf(scan);
  const foreign = inside.find(
    ({ senses }) => !senses.some((sense) => sense.protocol === protocol.name || sense.kind === "protocol"),
  );
  if (foreign) return `The protocol for ${protocol.label} has nothing for "${textOf(scan, foreign)}".`;
  const unread = unreadStep(scan, inside) ?? (isTabular(protocol) ? undefined : unreadSubject(scan, protocol));
  if (unread)
    return `No part was recognised in "${unread}". Name the step: see \`research protocols show ${protocol.name}\`.`;
  const both = twoConditions(scan, inside);
  if (both) return `A study imposes one condition, and the topic asks about ${both}. Ask about each by itself.`;
  if (isThin(scan) && hasCue(scan, "definition")) {
    return "The topic asks for an explanation, and a study here is an experiment on data.";
  }
  const twins = twoNames(scan, inside);
  return twins && `Here ${twins} are the same part, so there is nothing to compare.`;
}

/** In "does doing this help a forest", a study of the forest alone would drop what the topic is about. */
function unreadStep(scan: Scan, inside: Mention[]): string | undefined {
  const [method, ...others] = inside.filter(({ senses }) =>
    senses.some(({ kind }) => /part|family|parameter/.test(kind)),
  );
  const verb =
    method &&
    findCues(scan, "remedy", ...COMPARISONS).find(
      (cue) => cue.to <= method.from && /^(an?|the)?$/.test(wordsBetween(scan, cue, method)),
    );
  if (!verb || others.length > 0) return undefined;
  const from = scan.words.findIndex(
    ({ lower }, at) => /^(?!adding|having|using|training)\w{3,}ing$/.test(lower) && !scan.taken.has(at),
  );
  return from >= 0 && from < verb.from ? textOf(scan, { from, to: verb.from }) : undefined;
}

/** Shop talk may pass beside a whole question. Beside half of one, it is most likely the other half. */
function unreadSubject(scan: Scan, { parts }: Protocol): string | undefined {
  const methods = insideOf(scan).filter(isMethod);
  const isLearner = ({ senses }: Mention) =>
    parts.some(({ name, kind }) => kind === "learner" && name === senses[0]?.name);
  const isHalf =
    methods.length < 2 && ((methods.length > 0 && methods.every(isLearner)) || hasCue(scan, ...COMPARISONS));
  const left = scan.words.filter((word, at) => !scan.taken.has(at) && !isPlain(word));
  return isHalf && left.length > 0 ? left.map(({ text }) => text).join(", ") : undefined;
}

/** For a topic whose names all have an everyday meaning too, whether that is the one meant. */
async function isEverydayTalk(scan: Scan, meanings: Meanings): Promise<boolean> {
  if (!insideOf(scan).some(({ named }) => named) && !scan.words.some(isAboutData)) return true;
  // "Standardisation of care" says itself that it is not of data.
  const isOfOther = ({ to }: Mention) => scan.words[to]?.lower === "of" && !scan.words.slice(to).some(isAboutData);
  if (insideOf(scan).every(isOfOther)) return true;
  const lead = hasCue(scan, "effect", ...COMPARISONS) ? 0 : LEAD;
  const near = await nearest(meanings.inside, scan.topic);
  const far = await nearest(meanings.outside, scan.topic);
  return far.entry.outside === "fields" && far.similarity > near.similarity - lead;
}

/** "Which model is best for tabular data?" names no part, and is still a question. */
function asksForBest({ words }: Scan): boolean {
  return (
    words.some(isTechnical) && words.some(({ lower }) => /^(which|best|compar\w+|rank\w*|benchmark\w*)$/.test(lower))
  );
}

function twoNames(scan: Scan, mentions: Mention[]): string | undefined {
  const parts = mentions.filter(({ senses }) => senses[0]?.kind === "part");
  const [first, second] = parts;
  if (!first || !second || parts.some(({ senses }) => senses[0]?.name !== first.senses[0]?.name)) return undefined;
  const [a, b] = [textOf(scan, first), textOf(scan, second)];
  const others = mentions.some(({ senses }) => senses[0]?.kind === "family" || senses[0]?.kind === "parameter");
  return !others &&
    a.toLowerCase() !== b.toLowerCase() &&
    cueBetween(scan, first, second, "versus", "beat", "match", "either")
    ? `"${a}" and "${b}"`
    : undefined;
}

function twoConditions(scan: Scan, mentions: Mention[]): string | undefined {
  const conditions = mentions.filter(({ senses }) => senses[0]?.kind === "condition");
  for (const [index, second] of conditions.entries()) {
    const first = conditions[index - 1];
    if (!first || first.senses[0]?.name === second.senses[0]?.name || !first.named || !second.named) continue;
    if (/^(and|or|vs|versus|plus|,)$/.test(wordsBetween(scan, first, second))) {
      return `both "${textOf(scan, first)}" and "${textOf(scan, second)}"`;
    }
  }
  return undefined;
}
