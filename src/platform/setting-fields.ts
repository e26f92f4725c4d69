import { homedir } from "node:os";
import { resolve } from "node:path";
import { z } from "zod";
import { OTHER_ROLES } from "./roles.ts";
import type { Settings } from "./settings.ts";
import { SOURCES } from "./sources.ts";

export type Key = Exclude<keyof Settings, "roleUrl">;

const text = z.string().trim().min(1);
const count = z.union([z.number(), z.string().regex(/^\d+$/).transform(Number)]).pipe(z.int().positive());
const hours = { schema: z.coerce.number().positive(), expected: "a number of hours above zero, such as 0.5 or 8" };
const slurmName = text.regex(/^[\w][\w.,-]*$/);
const list = z.string().transform((names) => (names === "none" ? [] : names.split(",").map((name) => name.trim())));
const abilities = list
  .pipe(z.array(z.enum(["code", "judge"])))
  .transform((names) => ({ code: names.includes("code"), judge: names.includes("judge") }));
const sources = z
  .union([list, z.array(z.string())])
  .pipe(z.array(z.enum(SOURCES)))
  .transform((names) => [...new Set(names)]);
const assignments = z
  .union([z.string().transform((all) => all.split(",")), z.array(z.string())])
  .pipe(z.array(z.string().regex(/=/)))
  .transform((pairs) => Object.fromEntries(pairs.map((pair) => pair.trim().split(/\s*=(.*)/s, 2))));
const roles = z
  .union([assignments, z.record(z.string(), z.unknown())])
  .pipe(z.partialRecord(z.enum(OTHER_ROLES), text.regex(/^(?!(api|local):$)/)));
/** An address is stored with a study, so it must have no room for a password or a key. */
const service = (example: string) => ({
  schema: z.url({ protocol: /^https?$/ }).regex(/^[^@?#]+$/),
  expected: `an address such as ${example}, with no user name and no query`,
  secret: true,
});
const serviceKey = { schema: text.regex(/^[!-~]+$/), expected: "the service's key, with no spaces", secret: true };

/** The value of a `secret` setting is never repeated in an error. */
export const fields: { [K in Key]-?: { schema: z.ZodType<Settings[K]>; expected: string; secret?: boolean } } = {
  home: { schema: text, expected: "a folder" },
  cache: { schema: text, expected: "a folder" },
  offline: { schema: z.union([z.boolean(), z.stringbool()]), expected: "true or false" },
  model: { schema: text, expected: "a catalogue name, owner/repo[:quant], a GGUF file or an ONNX folder" },
  apiUrl: { schema: z.url({ protocol: /^https?$/ }), expected: "an address such as http://localhost:8080/v1" },
  apiModel: { schema: text, expected: "the name that the server gives its model" },
  apiKey: { schema: text, expected: "the server's key", secret: true },
  apiContext: { schema: count, expected: "a whole number of tokens, 1 or more" },
  fallbackModel: { schema: text, expected: 'the name that the server gives a model, or "none"' },
  role: {
    schema: roles,
    expected: `ROLE=MODEL, where ROLE is one of ${OTHER_ROLES.join(", ")}. The author is set by --model or --api-model`,
  },
  abilities: { schema: abilities, expected: '"code", "judge", "code,judge" or "none"' },
  sandbox: {
    schema: z.enum(["auto", "bubblewrap", "landlock", "none"]),
    expected: "auto, bubblewrap, landlock or none",
  },
  executor: { schema: z.enum(["local", "slurm"]), expected: "local or slurm" },
  slurmPartition: { schema: slurmName, expected: "the name of a partition, or several with commas between them" },
  slurmAccount: { schema: slurmName, expected: "the name of an account" },
  slurmGpus: {
    schema: z.coerce.string().regex(/^([\w.-]+:)?\d+$/),
    expected: "a number of GPUs, or a type and a number such as a100:1",
  },
  slurmJobs: { schema: count, expected: "a whole number, 1 or more" },
  slurmOptions: {
    schema: z.union([text.transform((all) => all.split(/\s+/)), z.array(text)]).pipe(z.array(z.string().regex(/^--/))),
    expected: "long options of sbatch, such as --qos=short",
  },
  parallel: { schema: count, expected: "a whole number of studies, 1 or more" },
  cores: { schema: count, expected: "a whole number, 1 or more" },
  trialSeconds: { schema: count, expected: "a whole number of seconds, 1 or more" },
  trialMemoryMb: { schema: count, expected: "a whole number of megabytes, 1 or more" },
  trialGpuMb: { schema: count, expected: "a whole number of megabytes, 1 or more" },
  trialTokens: { schema: count, expected: "a whole number of tokens, 1 or more" },
  hours,
  studyTokens: { schema: count, expected: "a whole number of tokens, 1 or more" },
  studyHours: hours,
  studyDiskMb: { schema: count, expected: "a whole number of megabytes, 1 or more" },
  subjectModel: { schema: text, expected: "a catalogue name, owner/repo, or the path of a model" },
  wheelhouse: { schema: text.transform((path) => resolve(expandTilde(path))), expected: "a folder of wheels" },
  python: {
    schema: text.transform((name) => (["own", "host"].includes(name) ? name : resolve(expandTilde(name)))),
    expected: "own, host or the path of a Python interpreter",
  },
  condaUrl: service("https://conda.anaconda.org/conda-forge"),
  openmlUrl: service("https://www.openml.org"),
  literature: { schema: sources, expected: `"none", or any of ${SOURCES.join(", ")}, with commas between them` },
  arxivUrl: service("https://export.arxiv.org/api"),
  openalexUrl: service("https://api.openalex.org"),
  semanticScholarUrl: service("https://api.semanticscholar.org/graph/v1"),
  openalexKey: serviceKey,
  semanticScholarKey: serviceKey,
};

export function expandTilde(path: string): string {
  return path.replace(/^~(?=\/|$)/, homedir);
}
