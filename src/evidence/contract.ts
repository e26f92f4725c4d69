import { z } from "zod";
import { Condition, Metric } from "./measures.ts";
import { Name } from "./part.ts";
import { Question } from "./question.ts";
import { Novelty, Support } from "./reference.ts";

/** The earlier study of this lab's that a method was taken from, as it stood then. */
export const Borrowed = z.object({
  study: z.string(),
  arm: Name,
  standing: z.enum(["reviewed", "replicated"]),
  /** It began as a model's free code. */
  byModel: z.boolean().optional(),
  /** The packages that its code may import beside the layer. */
  overlay: z
    .object({
      hash: z.string(),
      packages: z.record(z.string(), z.string()),
      wheels: z.record(z.string(), z.array(z.string())).optional(),
    })
    .optional(),
});
export type Borrowed = z.infer<typeof Borrowed>;

export const Arm = z.object({
  name: Name,
  label: z.string(),
  role: z.enum(["baseline", "proposed", "ablation"]),
  /** Why a baseline that the question does not name is here. Such an arm is in no primary contrast. */
  shownAs: z.enum(["standard", "control", "prior", "dummy"]).optional(),
  /** For a baseline, the passages of related work that name its method. */
  grounds: z.array(Support).optional(),
  from: Borrowed.optional(),
  method: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("recipe"), recipe: z.string() }),
    z.object({ kind: z.literal("code"), description: z.string() }),
    z.object({ kind: z.literal("file"), file: z.string(), hash: z.string() }),
  ]),
});
export type Arm = z.infer<typeof Arm>;

export const DatasetRef = z.object({
  name: z.string(),
  hash: z.string(),
  source: z.string(),
  rows: z.number().int(),
  features: z.number().int(),
  classes: z.number().int().optional(),
  developmentRows: z.number().int(),
  sealedRows: z.number().int(),
  /** Identifies the sealed rows, whatever the file is called. */
  sealedHash: z.string(),
  /** The share of sealed rows that have a near copy among the development rows. Absent where it was not measured. */
  overlap: z.number().optional(),
  /** It is one of those that ship, which are known not to give their targets away. */
  shipped: z.boolean().optional(),
  /** A table with classes in which no one column gives the class away. */
  noGiveaway: z.boolean().optional(),
});
export type DatasetRef = z.infer<typeof DatasetRef>;

const Side = z.object({ arm: Name, level: z.string() });

/** `a` against `b`. Its reading is from the side of `a`. */
export const Contrast = z.object({
  id: z.string(),
  a: Side,
  b: Side,
  metric: Name,
  /**
   * `primary` decides the verdict, and `guard` is held against its metric's margin.
   * Each of the others is one family under Holm's correction.
   */
  family: z.enum(["primary", "guard", "levels", "drops", "context", "ablations"]),
});
export type Contrast = z.infer<typeof Contrast>;

export const CATEGORIES = ["environment", "baseline", "main", "effectiveness", "analysis"] as const;

export const Item = z.object({
  id: Name,
  category: z.enum(CATEGORIES),
  title: z.string(),
  steps: z.array(z.string()),
  arms: z.array(Name),
  /** How many each of its trials uses, where the machine has any. Absent: none. */
  gpus: z.int().nonnegative().optional(),
});
export type Item = z.infer<typeof Item>;

/** For each free-code arm alike: model turns, tokens and seconds in all, and the most rounds of improvement. */
export const AgentBudget = z.object({
  steps: z.int().positive(),
  tokens: z.int().positive(),
  seconds: z.number().positive(),
  rounds: z.int().nonnegative(),
});
export type AgentBudget = z.infer<typeof AgentBudget>;

export const AGENT_BUDGET: AgentBudget = { steps: 40, tokens: 500_000, seconds: 7200, rounds: 3 };

/** The plan. It holds every definition that the analysis needs, so a study verifies without its protocol. */
export const Contract = z.object({
  version: z.literal(1),
  question: Question,
  items: z.array(Item),
  arms: z.array(Arm),
  datasets: z.array(DatasetRef).min(1),
  /** Added, in order, by an amendment if the pilot shows that they bring the power up to its target. */
  reserve: z.array(DatasetRef),
  datasetRule: z.string(),
  condition: Condition.nullable(),
  /** The primary metric first, then the guards. */
  metrics: z.tuple([Metric], Metric),
  contrasts: z.array(Contrast),
  budget: z.object({
    /** Configurations that each arm may try, per data set and level. */
    tuning: z.number().int().positive(),
    maxRows: z.number().int().positive(),
    pilotSeeds: z.number().int().min(2),
    minSeeds: z.number().int().min(2),
    maxSeeds: z.number().int().min(2),
    power: z.number().gt(0).lt(1),
    agent: AgentBudget.optional(),
    /** The time budget that an amendment cut this contract to. */
    hours: z.number().positive().optional(),
  }),
  /** How many candidate methods were screened to choose the proposed arm; 0 when the topic fixed it. */
  screened: z.number().int(),
  /** What was known beforehand. A comparison reads no literature. */
  literature: z
    .object({
      /** In the library, and of those on the question. */
      works: z.number().int(),
      related: z.number().int(),
      novelty: Novelty,
    })
    .optional(),
});
export type Contract = z.infer<typeof Contract>;
