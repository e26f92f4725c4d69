import { z } from "zod";
import { Name } from "./part.ts";

export const Metric = z.object({
  name: Name,
  /** As it reads inside a sentence: "accuracy", "Brier score". */
  label: z.string(),
  aliases: z.array(z.string()).default([]),
  /** One sentence that defines it for the paper. */
  definition: z.string(),
  better: z.enum(["higher", "lower"]),
  scale: z.enum(["difference", "log-ratio"]),
  /** Counts items, so its variance gets the 2/n^2 term. */
  counting: z.boolean().default(false),
  /** The smallest effect of interest, on `scale`. It is also the margin of `as-good`. */
  effect: z.number().positive(),
  /** As a guard, how much worse is too much, on `scale`. */
  margin: z.number().positive(),
  /** Further guards when this is the primary metric. */
  guards: z.array(Name).optional(),
  /** A method that learns nothing scores well on it, as on forgetting or on a cost. */
  favoursIdling: z.boolean().optional(),
  /** How to say better and worse of it, where those would read oddly: "less" and "more" forgetting. */
  comparatives: z.object({ better: z.string(), worse: z.string() }).optional(),
});
export type Metric = z.infer<typeof Metric>;

/** What tells a method that works from one that does not: the primary metric, or the first guard if idling wins that. */
export function metricOfSkill(metrics: [Metric, ...Metric[]]): Metric {
  return metrics.find(({ favoursIdling }) => !favoursIdling) ?? metrics[0];
}

export const Level = z.object({
  name: z.string(),
  /** As it reads after "with": "20% label noise", "no added noise". */
  label: z.string(),
  /** For an axis or a column head: "20%", "none". */
  short: z.string(),
  value: z.number(),
});
export type Level = z.infer<typeof Level>;

export const NONE = "none";

export const Condition = z.object({
  name: Name,
  /** As it reads inside a sentence: "label noise". */
  label: z.string(),
  aliases: z.array(z.string()).default([]),
  /** Exactly what the harness does, in sentences for the paper. */
  does: z.string(),
  /** Why it matters in practice. Given to the model as a note. */
  matters: z.string(),
  /** How it falls short of the real thing, for the paper's limitations. */
  limit: z.string().optional(),
  reference: z.string(),
  /** From mildest to hardest; the first is named "none". */
  levels: z.array(Level).min(2),
  primary: z.string(),
  metric: Name,
  /** Replace the protocol's guards, when given. */
  guards: z.array(Name).default([]),
  /** Wrappers to put around the untreated baseline as extra arms. */
  controls: z.array(Name).default([]),
});
export type Condition = z.infer<typeof Condition>;
