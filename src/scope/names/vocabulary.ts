import { z } from "zod";
import outsideFile from "./vocabulary/outside.toml";
import paraphrasesFile from "./vocabulary/paraphrases.toml";
import phrasingFile from "./vocabulary/phrasing.toml";
import { stemsOf, type Word, WordList, wordsOf } from "./words.ts";

export const Outside = z.enum(["writing", "learning", "methods", "factors", "fields"]);
export type Outside = z.infer<typeof Outside>;

const Kind = z.enum(["protocol", "part", "family", "condition", "metric", "parameter"]);

const phrases = z.string().transform((text) => text.split(",").map((phrase) => phrase.trim()));
const Meaning = z.object({ kind: Kind, name: z.string() });
export type Meaning = z.infer<typeof Meaning>;

export const outside = z
  .record(Outside, phrases)
  .parse(Object.fromEntries(Outside.options.map((group) => [group, outsideFile[group]])));
export const phrasing = z
  .object({
    version: z.literal(1),
    pairings: z.array(
      Meaning.extend({
        first: WordList,
        second: WordList,
        reach: z.int().default(6),
        beforeNames: z.boolean().default(false),
      }),
    ),
    names: z.array(Meaning.extend({ phrases })),
    loose: z.array(Meaning.extend({ phrases })),
    misleading: phrases,
    idioms: z.array(z.object({ first: WordList, second: WordList })),
    qualities: z.record(z.string(), z.string()),
    parameters: z.record(z.string(), phrases),
  })
  .parse(phrasingFile);

const described = z.record(z.string(), phrases);
export const paraphrases = z
  .object({ version: z.literal(1), decoys: phrases, condition: described, family: described, part: described })
  .parse(paraphrasesFile);

export const IDIOMS = phrasing.idioms.map(({ first, second }) => ({ first: stemsOf(first), second: stemsOf(second) }));

/** What a metric stands for, unless the topic uses the first word of its name. */
export function qualityOf(metric: string, topic: Word[]): string | undefined {
  const [head] = wordsOf(metric);
  return topic.some(({ key }) => key === head?.key) ? undefined : phrasing.qualities[metric];
}
