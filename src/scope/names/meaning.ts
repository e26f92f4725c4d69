import type { Embedder } from "../../inference/model.ts";
import { dot } from "../../library/search/quantise.ts";
import type { Entry, Lexicon } from "./lexicon.ts";
import { PLAIN_WORDS } from "./words.ts";

export interface Neighbour {
  entry: Entry;
  /** A cosine. */
  similarity: number;
}

/** For each text, the entry that is nearest in meaning. */
type Index = (texts: string[]) => Promise<Neighbour[]>;

export interface Meanings {
  /** The protocols' names. */
  inside: Index;
  outside: Index;
  /** Words that name nothing. */
  plain: Index;
  /** Descriptions of conditions and families, among decoys that have no senses. */
  described: Index;
  /** Descriptions of parts, among those of conditions and families, and the methods that no part covers. */
  methods: Index;
}

export function meaningsOf({ names, paraphrases, descriptions }: Lexicon, embedder: Embedder): Meanings {
  const entries = [...names.values()];
  const describable = entries.filter(({ outside, senses }) => outside || senses[0]?.kind === "condition");
  const index = (some: Entry[]) => indexOf(some, embedder);
  return {
    inside: index(entries.filter(({ outside }) => !outside)),
    outside: index(entries.filter(({ outside }) => outside)),
    plain: index(PLAIN_WORDS.map((phrase) => ({ phrase, senses: [] }))),
    described: index([...paraphrases, ...describable]),
    methods: index([...descriptions, ...paraphrases, ...entries.filter(({ outside }) => outside === "methods")]),
  };
}

/** Embeds its entries when it is first asked, which for a topic made of known names is never. */
function indexOf(entries: Entry[], embedder: Embedder): Index {
  let embedded: Promise<Float32Array[]> | undefined;
  return async (texts) => {
    if (texts.length === 0) return [];
    embedded ??= embedder.embed(entries.map(({ phrase }) => phrase));
    const vectors = await embedded;
    return (await embedder.embed(texts)).map((vector) =>
      entries
        .map((entry, at) => ({ entry, similarity: dot(vector, vectors[at] as Float32Array) }))
        .reduce((best, next) => (next.similarity > best.similarity ? next : best)),
    );
  };
}

export async function nearest(index: Index, text: string): Promise<Neighbour> {
  const [neighbour] = await index([text]);
  if (!neighbour) throw new Error("The embedder returned no vector.");
  return neighbour;
}
