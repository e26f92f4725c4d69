import { existsSync, readFileSync } from "node:fs";
import { availableParallelism, homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { BadInput, messageOf } from "./errors.ts";
import { takenKeys } from "./keys.ts";
import { lockedOffline } from "./policy.ts";
import type { RoleNames } from "./roles.ts";
import { expandTilde, fields, type Key } from "./setting-fields.ts";
import type { Source } from "./sources.ts";

export interface Settings {
  /** Absolute. Studies, the database, the library and the lab's own protocols. */
  home: string;
  /** Absolute. Downloads and built layers; several homes may share it. */
  cache: string;
  offline: boolean;
  /** A catalogue name, `owner/repo[:quant]`, a GGUF file or an ONNX folder. Absent: the best that fits this machine. */
  model?: string;
  apiUrl?: string;
  apiModel?: string;
  apiKey?: string;
  /** The context size of the API's model, when the server does not say. */
  apiContext?: number;
  /** The server's model that answers when a local one fails, or "none". */
  fallbackModel?: string;
  /** The roles that another model than the author's plays. */
  role?: RoleNames;
  /** Never given itself: `apiUrl`, when the author is a local model and only roles and the fallback use the server. */
  roleUrl?: string;
  /** Overrides what `models check` measured; the paper says so. */
  abilities?: { code: boolean; judge: boolean };
  sandbox: "auto" | "bubblewrap" | "landlock" | "none";
  executor: "local" | "slurm";
  slurmPartition?: string;
  slurmAccount?: string;
  /** What one trial asks for, as `COUNT` or `TYPE:COUNT`. Absent: as many as its protocol wants, of any type. */
  slurmGpus?: string;
  /** The most trials of one study that are in Slurm's queue at once. */
  slurmJobs?: number;
  /** Further options for sbatch. */
  slurmOptions?: string[];
  /** How many studies advance at once. */
  parallel?: number;
  /** Threads for the model, and trials that run side by side. */
  cores: number;
  trialSeconds: number;
  trialMemoryMb: number;
  /** The GPU memory that one trial is expected to need. */
  trialGpuMb?: number;
  /** The most tokens that one trial may use through the model proxy. */
  trialTokens: number;
  /** The time from now within which a command's studies must end. In a study's own settings, its share of that. */
  hours?: number;
  /** Budgets of one study. It is stopped at each. */
  studyTokens?: number;
  studyHours?: number;
  studyDiskMb?: number;
  /** The language model that LLM protocols study. Absent: the default for that protocol. */
  subjectModel?: string;
  /** A folder of wheels, for layers and overlays. */
  wheelhouse?: string;
  /** The interpreter of trials: "own", "host" or its path. */
  python?: string;
  /** A mirror of the conda-forge channel. */
  condaUrl?: string;
  openmlUrl?: string;
  /** The online sources that ideation may query. */
  literature: Source[];
  /** Absent: the public service. */
  arxivUrl?: string;
  openalexUrl?: string;
  semanticScholarUrl?: string;
  openalexKey?: string;
  semanticScholarKey?: string;
}

const keys = Object.keys(fields) as Key[];

const kebab = (key: Key): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
const variableOf = (key: Key): string => `RESEARCH_${kebab(key).replaceAll("-", "_").toUpperCase()}`;

/** As `config.toml` names them. It lies in the home, so it cannot set that. */
export const SETTING_NAMES = keys.filter((key) => key !== "home").map(kebab);

/** Each setting comes from its flag, else its `RESEARCH_*` variable, else `config.toml` in the home, else its default. */
export function loadSettings(
  flags: Partial<Settings>,
  env: NodeJS.ProcessEnv = { ...process.env, ...takenKeys },
): Settings {
  const given = withoutUndefined(flags);
  const inherited = parseSource((key) => env[variableOf(key)] || undefined, variableOf);
  const home = resolve(expandTilde(given.home ?? inherited.home ?? xdgFolder(env.XDG_DATA_HOME, ".local/share")));
  const chosen = withRoles([readConfig(home), inherited, given]);
  return {
    offline: false,
    sandbox: "auto",
    executor: "local",
    cores: availableParallelism(),
    trialSeconds: 300,
    trialMemoryMb: 4096,
    trialTokens: 2_000_000,
    literature: [],
    ...chosen,
    ...(lockedOffline(env) && { offline: true }),
    home,
    cache: resolve(expandTilde(chosen.cache ?? xdgFolder(env.XDG_CACHE_HOME, ".cache"))),
  };
}

/** The settings among a command's options, checked. */
export function parseFlags(options: Record<string, unknown>): Partial<Settings> {
  return parseSource(
    (key) => options[key],
    (key) => `--${kebab(key)}`,
  );
}

/** The settings among a command's options, as the variables that give them to another command. */
export function asVariables(options: Record<string, unknown>): Record<string, string> {
  const given = keys.filter((key) => options[key] !== undefined);
  return Object.fromEntries(given.map((key) => [variableOf(key), variableValue(key, String(options[key]))]));
}

/** The other command may run in another folder. */
function variableValue(key: Key, value: string): string {
  return ["model", "subjectModel", "wheelhouse", "python"].includes(key) && existsSync(value) ? resolve(value) : value;
}

function parseSource(read: (key: Key) => unknown, nameOf: (key: Key) => string): Partial<Settings> {
  const entries = keys.flatMap((key) => {
    const value = read(key);
    if (value === undefined) return [];
    const parsed = fields[key].schema.safeParse(value);
    if (parsed.success) return [[key, parsed.data]];
    const shown = fields[key].secret ? "that value" : JSON.stringify(value);
    throw new BadInput(`${nameOf(key)} cannot be ${shown}.`, `Give ${fields[key].expected}.`);
  });
  return Object.fromEntries(entries);
}

/** The one server that a study may use, and that the key is for. */
export function serverOf({ apiUrl, roleUrl }: Pick<Settings, "apiUrl" | "roleUrl">): string | undefined {
  return apiUrl ?? roleUrl;
}

export function fallbackName({ fallbackModel }: Pick<Settings, "fallbackModel">): string | undefined {
  return fallbackModel === "none" ? undefined : fallbackModel;
}

/** Each role comes from the strongest source that names it. A server that the author does not use is left to them. */
function withRoles(sources: Partial<Settings>[]): Partial<Settings> {
  const { role: _, ...chosen } = sources.reduce(overlay);
  const role: RoleNames = Object.assign({}, ...sources.map((source) => source.role));
  const hasRoles = Object.keys(role).length > 0;
  const roleUrl = sources.findLast(({ apiUrl }) => apiUrl)?.apiUrl;
  // Even once it is turned off: a server that was named for emergencies must not become the author.
  const forFallback = sources.some(fallbackName) && !chosen.apiModel;
  const model = forFallback ? sources.findLast((source) => source.model)?.model : chosen.model;
  const localAuthor = forFallback || (model && (!chosen.apiUrl || (hasRoles && !chosen.apiModel)));
  const local = localAuthor && { model, apiUrl: undefined, roleUrl };
  return withoutUndefined({ ...chosen, ...(hasRoles && { role }), ...local });
}

/** A local model and a server are one choice: naming a model overrides a server named by a weaker source. */
function overlay(weaker: Partial<Settings>, stronger: Partial<Settings>): Partial<Settings> {
  const displaced = stronger.model
    ? { apiUrl: undefined, apiModel: undefined }
    : stronger.apiUrl && { model: undefined };
  return { ...withoutUndefined({ ...weaker, ...displaced }), ...stronger };
}

function readConfig(home: string): Partial<Settings> {
  const path = join(home, "config.toml");
  if (!existsSync(path)) return {};
  const { version = 1, ...table } = parseToml(path);
  if (version !== 1) {
    throw new BadInput(
      `${path} has version ${JSON.stringify(version)}, and this release reads version 1.`,
      "Use the release that it was written for, or set `version = 1`.",
    );
  }
  const unknown = Object.keys(table).find((name) => !SETTING_NAMES.includes(name));
  if (unknown !== undefined) {
    throw new BadInput(
      `${path} has the unknown setting "${unknown}".`,
      `The settings are: ${SETTING_NAMES.join(", ")}.`,
    );
  }
  const config = parseSource(
    (key) => table[kebab(key)],
    (key) => `"${kebab(key)}" in ${path}`,
  );
  return config.cache ? { ...config, cache: resolve(home, expandTilde(config.cache)) } : config;
}

function parseToml(path: string): Record<string, unknown> {
  try {
    return Bun.TOML.parse(readFileSync(path, "utf8")) as Record<string, unknown>;
  } catch (cause) {
    const remedy = 'Mend or remove it. Each line reads like: sandbox = "landlock"';
    throw new BadInput(`${path} cannot be read as TOML: ${messageOf(cause)}`, remedy, { cause });
  }
}

/** The XDG specification says to ignore a relative path. */
function xdgFolder(base: string | undefined, fallback: string): string {
  return join(base && isAbsolute(base) ? base : join(homedir(), fallback), "research");
}

function withoutUndefined(settings: Partial<Settings>): Partial<Settings> {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}
