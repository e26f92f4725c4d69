import { z } from "zod";
import { Borrowed } from "../evidence/contract.ts";
import { Dataset } from "../evidence/dataset.ts";
import { StageName, Standing } from "../evidence/finding.ts";
import { Abilities, Question, SettledArm } from "../evidence/question.ts";
import { OTHER_ROLES, type Role } from "../platform/roles.ts";

export const Gate = z.enum(["proposal", "plan", "paper"]);
export type Gate = z.infer<typeof Gate>;

/** A recipe, or a person's file as it was when they asked. */
export const GivenMethod = z.union([
  z.object({ recipe: z.string(), from: Borrowed.optional() }),
  z.object({ file: z.string(), source: z.string(), from: Borrowed.optional() }),
]);
export type GivenMethod = z.infer<typeof GivenMethod>;

/** The file of `--proposal`, as it was when it was handed in. */
export const GivenProposal = z.object({
  /** Its base name. */
  file: z.string(),
  text: z.string(),
  /** The person's own sentences, as plain text, which the paper prints as theirs. */
  motivation: z.array(z.string()),
  rationale: z.array(z.string()),
  /** From its Design block. */
  arms: z.array(SettledArm).optional(),
});
export type GivenProposal = z.infer<typeof GivenProposal>;

/** An earlier study, and the question that it left open, as one sentence with no numbers. */
export const FollowUp = z.object({ id: z.string(), open: z.string() });
export type FollowUp = z.infer<typeof FollowUp>;

const Common = z.object({
  /** Empty: the protocol's built-in data sets. */
  datasets: z.array(Dataset),
  protocol: z.string().optional(),
  gates: z.array(Gate),
  /** Fixes the number of seeds, instead of the pilot. */
  seeds: z.number().int().min(2).optional(),
});

export const StudyRequest = z.discriminatedUnion("kind", [
  Common.extend({
    kind: z.literal("topic"),
    topic: z.string(),
    proposal: GivenProposal.optional(),
    followUp: FollowUp.optional(),
    /** If a study that ran in the meantime turned out to test `question`, the topic is varied again. */
    fresh: z.boolean().optional(),
    /** Chosen before the study was made. Absent for a single typed topic, which the study frames itself. */
    question: Question.optional(),
  }),
  Common.extend({
    kind: z.literal("compare"),
    protocol: z.string(),
    method: GivenMethod,
    baselines: z.array(GivenMethod).min(1),
    metric: z.string().optional(),
    condition: z.string().optional(),
  }),
]);
export type StudyRequest = z.infer<typeof StudyRequest>;
export type TopicRequest = Extract<StudyRequest, { kind: "topic" }>;

const RecordedModel = z.object({
  name: z.string(),
  backend: z.string(),
  abilities: Abilities,
  overridden: z.boolean(),
  /** It failed before it could be tested, and so is trusted with nothing. */
  untested: z.boolean().optional(),
});
export type RecordedModel = z.infer<typeof RecordedModel>;

/** What a server's model did in place of a local one that failed. */
export const StoodIn = z.object({
  model: z.string(),
  insteadOf: z.string(),
  /** The server is not on this machine. */
  remote: z.boolean(),
  /** Of its calls, as in the transcript. */
  purposes: z.array(z.string()),
  /** The local model answered no call at all. */
  throughout: z.boolean(),
});
export type StoodIn = z.infer<typeof StoodIn>;

/** `study.json`. */
export const StudyRecord = z.object({
  version: z.literal(1),
  id: z.string(),
  topic: z.string(),
  created: z.iso.datetime(),
  request: StudyRequest,
  /** The author, with the roles that were given to other models. Null for a comparison, which uses no model. */
  model: RecordedModel.extend({ roles: z.partialRecord(z.enum(OTHER_ROLES), RecordedModel).optional() }).nullable(),
  /** Other models that answered as the author: before `resume` changed the model, or as its fallback. The paper names them too. */
  earlierModels: z.array(z.string()).optional(),
  stoodIn: z.array(StoodIn).optional(),
  /** Once a role has had a model of its own, or a fallback has answered: the models that answered in each role, the latest last. */
  answered: z.partialRecord(z.enum(OTHER_ROLES), z.array(z.string())).optional(),
  state: z.enum(["queued", "running", "waiting", "stopped", "finished", "abandoned"]),
  stage: StageName,
  verdict: z.enum(["supported", "mixed", "refuted", "answered", "inconclusive"]).nullable(),
  standing: Standing.nullable(),
  /** Counts up from 1 with each `revise`. Absent: 1. */
  paperVersion: z.int().positive().optional(),
  /** If another home made it: what its crate was, the standing that it claimed, and the reviews that came with it. */
  imported: z
    .object({ at: z.iso.datetime(), manifest: z.string(), standing: Standing.nullable(), reviews: z.array(z.string()) })
    .optional(),
  tokens: z.number(),
  seconds: z.number(),
});
export type StudyRecord = z.infer<typeof StudyRecord>;

export function modelFor({ model }: Pick<StudyRecord, "model">, role: Role): RecordedModel | undefined {
  return (role === "author" ? undefined : model?.roles?.[role]) ?? model ?? undefined;
}
