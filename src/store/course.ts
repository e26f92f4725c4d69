import { join } from "node:path";
import { z } from "zod";
import { Finding, StageName } from "../evidence/finding.ts";
import { Abilities } from "../evidence/question.ts";
import { Failure } from "../platform/errors.ts";
import { OTHER_ROLES } from "../platform/roles.ts";
import { SOURCES } from "../platform/sources.ts";
import { readStored } from "./stored.ts";
import { Gate } from "./study-record.ts";

export const COURSE_FILE = "journal/course.json";

/** The settings that belong to a study. The home, the cache and the keys belong to whoever runs it. */
export const StudySettings = z.object({
  offline: z.boolean(),
  model: z.string().optional(),
  apiUrl: z.string().optional(),
  apiModel: z.string().optional(),
  apiContext: z.number().optional(),
  fallbackModel: z.string().optional(),
  role: z.partialRecord(z.enum(OTHER_ROLES), z.string()).optional(),
  roleUrl: z.string().optional(),
  abilities: Abilities.optional(),
  sandbox: z.enum(["auto", "bubblewrap", "landlock", "none"]),
  executor: z.enum(["local", "slurm"]),
  slurmPartition: z.string().optional(),
  slurmAccount: z.string().optional(),
  slurmGpus: z.string().optional(),
  slurmJobs: z.number().optional(),
  slurmOptions: z.array(z.string()).optional(),
  parallel: z.number().optional(),
  cores: z.number(),
  trialSeconds: z.number(),
  trialMemoryMb: z.number(),
  trialGpuMb: z.number().optional(),
  trialTokens: z.number().default(2_000_000),
  hours: z.number().optional(),
  studyTokens: z.number().optional(),
  studyHours: z.number().optional(),
  studyDiskMb: z.number().optional(),
  subjectModel: z.string().optional(),
  wheelhouse: z.string().optional(),
  python: z.string().optional(),
  condaUrl: z.string().optional(),
  literature: z.array(z.enum(SOURCES)).default([]),
  arxivUrl: z.string().optional(),
  openalexUrl: z.string().optional(),
  semanticScholarUrl: z.string().optional(),
});
export type StudySettings = z.infer<typeof StudySettings>;

/** Why a study is not running, what to do about it, and the exit status of a command that waited for it. */
export const Ending = z.object({ cause: z.string(), remedy: z.string(), exitCode: z.number().int() });
export type Ending = z.infer<typeof Ending>;

/** What the engine must remember of a study's way through the stages. */
export const Course = z.object({
  version: z.literal(1),
  settings: StudySettings,
  sentBack: z.partialRecord(StageName, z.array(z.array(Finding))),
  approved: z.array(Gate),
  /** The hashes of the sealed rows that it has seen. */
  unsealed: z.array(z.string()),
  ending: Ending.nullable(),
});
export type Course = z.infer<typeof Course>;

export function readCourse(workspace: string): Course {
  const path = join(workspace, COURSE_FILE);
  const course = readStored(path, Course);
  if (!course) throw new Failure(`${path} is missing.`, "Restore it with `git restore` in the study's folder.");
  return course;
}
