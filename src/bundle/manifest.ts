import { posix } from "node:path";
import { z } from "zod";
import { Failure } from "../platform/errors.ts";

export const FORMAT = 1;
/** The first two members of every bundle, of whatever format. */
export const MANIFEST_FILE = "manifest.json";
export const CHECKSUM_FILE = "manifest.sha256";
export const EXECUTABLE_FILE = "research";
export const LIBRARY_FILE = "works.jsonl";
export const USE_ITS_EXECUTABLE = `Import it with the executable that it holds: \`tar -xf FILE ${EXECUTABLE_FILE}\` takes that out.`;

const NAME = String.raw`\w[\w.+-]*`;
const under = (folder: string): RegExp => new RegExp(`^${folder}/${NAME}$`);

/** Where each kind of part may lie, and which files it may hold. Nothing else in a home or cache can be reached. */
const PLACES = {
  program: { root: /^$/, files: /^(research|README\.txt|LICENCES\.txt)$/ },
  python: { root: under("cache/python"), links: true },
  layer: { root: under("cache/layers"), links: true },
  model: { root: under("(cache/models|home/models/files)") },
  weights: { root: under("(cache/weights|home/models/files)") },
  embedder: { root: under("cache/embedder") },
  abilities: { root: /^home\/abilities$/, files: /^[\w.-]+\.json$/ },
  wheelhouse: { root: /^cache\/wheelhouse$/, files: /^[^/]+\.whl$/ },
  "built-in data": { root: /^cache\/datasets$/, files: /^[\w-]+\.json(\.sha256)?$/ },
  data: { root: /^home\/datasets$/, files: /^([0-9a-f]{64}|names\/[\w-]+)\.json$/ },
  library: { root: /^home\/library$/, files: /^works\.jsonl$/ },
  skill: { root: /^home\/skills\/[^/.][^/]*\/[^/.][^/]*$/ },
  protocol: { root: under("home/protocols") },
  "layer definition": { root: under("home/env-layers") },
  catalogue: { root: /^home\/models$/, files: /^catalogue\.toml$/ },
} satisfies Record<string, Place>;

interface Place {
  root: RegExp;
  files?: RegExp;
  links?: boolean;
}

export type Kind = keyof typeof PLACES;

const Sha256 = z.string().regex(/^[0-9a-f]{64}$/);
const File = z.strictObject({
  path: z.string(),
  bytes: z.int().nonnegative(),
  sha256: Sha256,
  executable: z.literal(true).optional(),
});
export type File = z.infer<typeof File>;

const Part = z.object({
  kind: z.enum(Object.keys(PLACES) as [Kind, ...Kind[]]),
  name: z.string(),
  /** Its folder in the archive. The paths of its files and links start there. */
  root: z.string(),
  licences: z.array(z.object({ name: z.string(), licence: z.string() })),
  files: z.array(File),
  links: z.array(z.strictObject({ path: z.string(), target: z.string() })),
});
export type Part = z.infer<typeof Part>;

/** A model as a setting names it, or the member of the archive that holds it. */
const ModelName = z.union([z.strictObject({ name: z.string().min(1) }), z.strictObject({ member: z.string() })]);
export type ModelName = z.infer<typeof ModelName>;

export const Manifest = z.object({
  version: z.literal(FORMAT),
  created: z.iso.datetime(),
  program: z.object({ version: z.string(), resources: z.string(), flavour: z.string().optional() }),
  protocols: z.array(z.string()),
  model: ModelName.optional(),
  subjectModel: ModelName.optional(),
  parts: z.array(Part),
});
export type Manifest = z.infer<typeof Manifest>;

export class BadBundle extends Failure {
  constructor(
    problem: string,
    remedy = "Nothing was installed. Copy the bundle again, or make a new one with `research bundle create`.",
  ) {
    super(`The bundle is refused: ${problem}.`, remedy);
  }
}

export const memberName = ({ root }: Pick<Part, "root">, path: string): string => (root ? `${root}/${path}` : path);

export const bytesOf = (files: { bytes: number }[]): number => files.reduce((sum, { bytes }) => sum + bytes, 0);

export const quoted = (name: string): string => JSON.stringify(name.length > 200 ? `${name.slice(0, 200)}…` : name);

export function parseManifest(text: string): Manifest {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new BadBundle("its manifest is damaged");
  }
  const version = z.object({ version: z.int() }).safeParse(value).data?.version ?? FORMAT;
  if (version > FORMAT) {
    throw new BadBundle(
      `it has format ${version}, and this version of research reads format ${FORMAT}`,
      USE_ITS_EXECUTABLE,
    );
  }
  const parsed = Manifest.safeParse(value);
  if (!parsed.success) throw new BadBundle(`its manifest is not valid at ${parsed.error.issues[0]?.path.join(".")}`);
  const problem = layoutProblem(parsed.data);
  if (problem) throw new BadBundle(problem);
  return parsed.data;
}

/** Whether a link at `path` leads to a place under the same root, whatever other such links it passes through. */
export function staysInside(path: string, target: string): boolean {
  const descent = target.replace(/^(\.\.(\/|$))*/, "");
  const resolved = posix.join(posix.dirname(path), target);
  return target !== "" && (descent === "" || isPlain(descent)) && !/^\.\.(\/|$)/.test(resolved);
}

export function layoutProblem({ parts, model, subjectModel }: Manifest): string | undefined {
  const members = new Set<string>();
  const folders = new Set<string>();
  for (const part of parts) {
    const place: Place = PLACES[part.kind];
    if (!place.root.test(part.root)) return `a ${part.kind} cannot lie in ${quoted(part.root)}`;
    for (const { path } of [...part.files, ...part.links]) {
      const name = memberName(part, path);
      if (!isPlain(name) || place.files?.test(path) === false) return `${quoted(name)} is not a path that it may hold`;
      if (members.has(name)) return `it lists ${quoted(name)} twice`;
      members.add(name);
      for (let folder = posix.dirname(name); folder !== "."; folder = posix.dirname(folder)) folders.add(folder);
    }
    const stray = part.links.find(({ path, target }) => !place.links || !staysInside(path, target));
    if (stray) return `the link ${quoted(memberName(part, stray.path))} may not lead to ${quoted(stray.target)}`;
  }
  const through = [...folders, ...parts.map(({ root }) => root)].find((folder) => members.has(folder));
  if (through) return `it would write through ${quoted(through)}, which is not a folder`;
  const isCarried = (member: string) => member.startsWith("home/") && (members.has(member) || folders.has(member));
  const lost = [model, subjectModel].some((one) => one && "member" in one && !isCarried(one.member));
  return lost ? "it names a model that it does not hold" : undefined;
}

function isPlain(path: string): boolean {
  return !path.includes("\0") && path.split("/").every((step) => !["", ".", ".."].includes(step));
}
