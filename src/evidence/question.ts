import { z } from "zod";

export const Hypothesis = z.enum(["better", "as-good", "comparative"]);
export type Hypothesis = z.infer<typeof Hypothesis>;

/**
 * How the arms are compared.
 * - `beat`, `match`: one proposed arm against every baseline, under `better` and `as-good`.
 * - `ranking`: every pair of proposed arms.
 * - `effect`: each proposed arm against the one baseline ("X vs Y", with and without X).
 * - `tolerance`: each proposed arm at each level against itself at "none".
 * - `crossing`: one proposed arm against one baseline, at every level.
 */
export const Form = z.enum(["beat", "match", "ranking", "effect", "tolerance", "crossing"]);
export type Form = z.infer<typeof Form>;

export function hypothesisOf(form: Form): Hypothesis {
  if (form === "beat") return "better";
  return form === "match" ? "as-good" : "comparative";
}

export const QuestionArm = z.object({
  role: z.enum(["baseline", "proposed"]),
  /** As it reads inside a sentence. For an open arm it names the kind: "an ensemble of small models". */
  label: z.string(),
  /** Recipes. One fixes the arm; several leave it to ideation (proposed arms of `beat` and `match` only). */
  candidates: z.array(z.string()),
  /** What free code must do, when no recipe covers the arm. `candidates` is then empty. */
  code: z.string().optional(),
});
export type QuestionArm = z.infer<typeof QuestionArm>;

/** An arm with its choice made. A person's method file has neither a recipe nor code. */
export const SettledArm = QuestionArm.omit({ candidates: true }).extend({ recipe: z.string().optional() });
export type SettledArm = z.infer<typeof SettledArm>;

/** Where a question came from, when it is not simply the topic that a person typed. */
export const Origin = z.object({
  /**
   * - `variation`: a person's topic, with something changed that it leaves open.
   * - `seed`, `neighbour`: a seed direction, which is then the topic, and a variation of one.
   * - `follow-up`, `suggestion`: an earlier study's open question, and a model's idea. The topic is the sentence.
   */
  kind: z.enum(["variation", "seed", "neighbour", "follow-up", "suggestion"]),
  chosenBy: z.enum(["rule", "model"]),
});
export type Origin = z.infer<typeof Origin>;

export const Question = z.object({
  topic: z.string(),
  sentence: z.string(),
  protocol: z.string(),
  form: Form,
  arms: z.array(QuestionArm).min(1),
  condition: z.string().nullable(),
  /** The level of the condition that the topic states. It takes the place of the protocol's primary level. */
  level: z.string().optional(),
  metric: z.string(),
  framedBy: z.enum(["names", "model", "person"]),
  origin: Origin.optional(),
});
export type Question = z.infer<typeof Question>;

export const Abilities = z.object({ code: z.boolean(), judge: z.boolean() });
export type Abilities = z.infer<typeof Abilities>;
