import { z } from "zod";
import { Params } from "./part.ts";

/** Only `sealed` trials are scored on sealed rows. The others are scored on the validation split. */
export const Phase = z.enum(["screen", "tune", "pilot", "sealed"]);
export type Phase = z.infer<typeof Phase>;

/** A metric on all items, and with each group of items left out. Null where it is undefined. */
export const Score = z.object({ value: z.number().nullable(), without: z.array(z.number().nullable()) });
export type Score = z.infer<typeof Score>;

export const Outcome = z.discriminatedUnion("status", [
  z.object({
    status: z.literal("ok"),
    scores: z.record(z.string(), Score),
    items: z.number().int(),
    trainRows: z.number().int(),
    /** Equal for equal predictions, probabilities included. */
    predictions: z.string(),
    /** What was the same for every item, if anything: the whole output, or only the class and not its probability. */
    constant: z.enum(["output", "class"]).optional(),
    cost: z.object({
      fitSeconds: z.number(),
      predictSeconds: z.number(),
      memoryMb: z.number(),
      /** Through the model proxy. */
      tokens: z.number().optional(),
      /** The GPU's name, if it ran on one. */
      device: z.string().optional(),
    }),
    /** A training curve, as the harness measured it. Every arm has the same values of x on one data set. */
    curve: z.array(z.tuple([z.number(), z.number()])).optional(),
  }),
  z.object({
    status: z.literal("failed"),
    cause: z.enum(["error", "invalid-output", "time", "memory", "crash"]),
    message: z.string(),
  }),
]);
export type Outcome = z.infer<typeof Outcome>;

export const Trial = z.object({
  /** The hash of everything that determines the outcome. A trial with a known key is not run again. */
  key: z.string(),
  phase: Phase,
  arm: z.string(),
  dataset: z.string(),
  level: z.string(),
  seed: z.number().int(),
  params: Params,
  hashes: z.object({ code: z.string(), data: z.string(), environment: z.string() }),
  /** The built layer's name, and the hash of the overlay on it. `hashes.environment` covers both. Older trials lack them. */
  layer: z.string().optional(),
  overlay: z.string().optional(),
  outcome: Outcome,
});
export type Trial = z.infer<typeof Trial>;
