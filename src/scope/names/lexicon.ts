import { isTabular, type Protocol } from "../../lab/protocol.ts";
import { type Spellings, spellingsOf } from "./spelling.ts";
import { type Meaning, Outside, outside, paraphrases, phrasing } from "./vocabulary.ts";
import { keyOf, PLAIN_WORDS, stemKeyOf, stemsOf, wordsOf } from "./words.ts";

/** One thing that a phrase can mean in one protocol. */
export interface Sense {
  kind: Meaning["kind"];
  name: string;
  protocol: string;
}

export interface Entry {
  phrase: string;
  /** Empty for what is outside. */
  senses: Sense[];
  outside?: Outside;
}

/** Two words, near each other, that together mean something: "labels" and "wrong". */
export interface Pairing {
  senses: Sense[];
  first: Set<string>;
  second: Set<string>;
  /** How many words apart they may be. */
  reach: number;
  /** It may take words that would otherwise be read as a name. */
  beforeNames: boolean;
}

export interface Lexicon {
  /** By `keyOf`. */
  names: Map<string, Entry>;
  /** The names of several words, by `stemKeyOf`. One word would be too easily mistaken: "boosts". */
  inflected: Map<string, Entry>;
  pairings: Pairing[];
  paraphrases: Entry[];
  /** What parts do, in words that need not name them. */
  descriptions: Entry[];
  /** The stems of all that is said of a part, a family or a condition. */
  glosses: Map<Sense, Set<string>>;
  /** Words that have their meaning only if no name or pairing takes them: "noise". */
  loose: Map<string, Entry>;
  /** The stems of the words that the protocols' names and the pairings are made of. */
  jargon: Set<string>;
  /** What a misspelt word may have been. */
  spellings: Spellings;
}

type SensesOf = (meaning: Meaning) => Sense[];

/** What `others` name and `protocols` do not is outside. */
export function lexiconOf(protocols: Protocol[], others: Protocol[] = []): Lexicon {
  const offered = protocols.flatMap(namesIn);
  const sensesOf: SensesOf = ({ kind, name }) =>
    offered.map(({ sense }) => sense).filter((sense) => sense.kind === kind && sense.name === name);
  const names = new Map<string, Entry>();
  const loose = new Map<string, Entry>();
  for (const { sense, phrases } of offered) {
    for (const phrase of phrases) if (!phrasing.misleading.includes(phrase)) add(names, phrase, [sense]);
  }
  for (const meaning of phrasing.names) for (const phrase of meaning.phrases) add(names, phrase, sensesOf(meaning));
  for (const meaning of phrasing.loose) for (const phrase of meaning.phrases) add(loose, phrase, sensesOf(meaning));
  const several = [...names.values()]
    .map((entry) => ({ entry, words: wordsOf(entry.phrase) }))
    .filter(({ words }) => words.length > 1);
  const spoken = spokenIn(protocols.filter((protocol) => !isTabular(protocol)));
  addOutside(names, others, spoken);
  const descriptions = descriptionsOf(protocols, sensesOf);
  const single = [...PLAIN_WORDS, ...phrasing.pairings.flatMap(({ first, second }) => [...first, ...second])];
  return {
    names,
    inflected: new Map(several.map(({ entry, words }) => [stemKeyOf(words), entry])),
    pairings: pairingsOf(sensesOf),
    paraphrases: paraphrasesOf(sensesOf),
    descriptions,
    glosses: new Map(offered.map((item) => [item.sense, glossOf(item, descriptions)])),
    loose,
    jargon: new Set([...several.flatMap(({ words }) => words.map(({ stem }) => stem)), ...stemsOf(single), ...spoken]),
    spellings: spellingsOf(
      [...[...names.values(), ...loose.values()].map(({ phrase }) => phrase), ...single].flatMap(wordsOf),
    ),
  };
}

/** The stems of all that protocols say of themselves. It stands in for the word lists, which were made for tables. */
function spokenIn(protocols: Protocol[]): Set<string> {
  const texts = protocols.flatMap(({ description, procedure, parts, families, conditions, metrics }) => [
    description,
    procedure,
    ...parts.flatMap(({ does, helps, aliases, params }) => [does, helps, ...aliases, ...Object.keys(params)]),
    ...[...families, ...conditions].map(({ matters = "" }) => matters),
    ...metrics.map(({ definition }) => definition),
  ]);
  return new Set(texts.flatMap(wordsOf).map(({ stem }) => stem));
}

function addOutside(names: Map<string, Entry>, others: Protocol[], spoken: Set<string>): void {
  const foreign: Partial<Record<Outside, string[]>> = {
    methods: others.flatMap(({ parts }) => parts.flatMap(({ label }) => label)),
    learning: others.flatMap((other) => (isTabular(other) ? ["tabular", "table"] : [other.label, ...other.aliases])),
  };
  for (const group of Outside.options) {
    for (const phrase of [...outside[group], ...(foreign[group] ?? [])]) {
      const words = wordsOf(phrase);
      const atHome =
        /learning|methods/.test(group) && words.length === 1 && words.every(({ stem }) => spoken.has(stem));
      if (!atHome && !names.has(keyOf(words))) names.set(keyOf(words), { phrase, senses: [], outside: group });
    }
  }
}

function pairingsOf(sensesOf: SensesOf): Pairing[] {
  return phrasing.pairings
    .map((pairing) => ({
      ...pairing,
      senses: sensesOf(pairing),
      first: stemsOf(pairing.first),
      second: stemsOf(pairing.second),
    }))
    .filter(({ senses }) => senses.length > 0);
}

function paraphrasesOf(sensesOf: SensesOf): Entry[] {
  const meant = (["condition", "family"] as const).flatMap((kind) =>
    Object.entries(paraphrases[kind]).flatMap(([name, phrases]) =>
      phrases.map((phrase) => ({ phrase, senses: sensesOf({ kind, name }) })),
    ),
  );
  return [...meant, ...paraphrases.decoys.map((phrase) => ({ phrase, senses: [] }))];
}

function descriptionsOf(protocols: Protocol[], sensesOf: SensesOf): Entry[] {
  const own = protocols.flatMap(({ parts }) => parts.map(({ name, does }): [string, string[]] => [name, [does]]));
  return [...Object.entries(paraphrases.part), ...new Map(own)]
    .flatMap(([name, phrases]) => phrases.map((phrase) => ({ phrase, senses: sensesOf({ kind: "part", name }) })))
    .filter(({ senses }) => senses.length > 0);
}

function glossOf({ sense, phrases, prose }: Offer, descriptions: Entry[]): Set<string> {
  const described = descriptions.filter(({ senses }) => senses.includes(sense)).map(({ phrase }) => phrase);
  return new Set([...phrases, ...prose, ...described].flatMap(wordsOf).map(({ stem }) => stem));
}

function add(entries: Map<string, Entry>, phrase: string, senses: Sense[]): void {
  const key = keyOf(wordsOf(phrase));
  const entry = entries.get(key) ?? { phrase, senses: [] };
  entry.senses.push(...senses.filter((sense) => !entry.senses.includes(sense)));
  if (entry.senses.length > 0) entries.set(key, entry);
}

interface Offer {
  sense: Sense;
  phrases: string[];
  prose: string[];
}

type Item = { name: string; label: string; aliases: string[]; does?: string; helps?: string };

function namesIn(protocol: Protocol): Offer[] {
  const named = (kind: Sense["kind"], items: Item[]) =>
    items.map(({ name, label, aliases, does = "", helps = "" }) => ({
      prose: [does, helps],
      sense: { kind, name, protocol: protocol.name },
      phrases: [label, ...aliases, name.replaceAll("-", " ")],
    }));
  const parameters = Object.entries(phrasing.parameters)
    .filter(([name]) => protocol.parts.some(({ params }) => name in params))
    .map(([name, spellings]) => ({
      sense: { kind: "parameter" as const, name, protocol: protocol.name },
      phrases: spellings,
      prose: [],
    }));
  return [
    ...named("protocol", [protocol]),
    ...named("part", protocol.parts),
    ...named("family", protocol.families),
    ...named("condition", protocol.conditions),
    ...named("metric", protocol.metrics),
    ...parameters,
  ];
}
