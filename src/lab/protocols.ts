import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { Condition, NONE } from "../evidence/measures.ts";
import { Name, type Part } from "../evidence/part.ts";
import { parseRecipe } from "../evidence/recipe.ts";
import { findNamed } from "../evidence/recipe-names.ts";
import { assetPath } from "../platform/assets.ts";
import { BadInput } from "../platform/errors.ts";
import { hashOf } from "../platform/hash.ts";
import type { Settings } from "../platform/settings.ts";
import { badManifest, checkedIn, readToml, validated } from "./manifest.ts";
import { loadParts } from "./parts.ts";
import { Family, type Protocol, ProtocolManifest } from "./protocol.ts";
import { fileHashes, frozenHashes, requireUnchanged } from "./protocol-frozen.ts";

const StrictManifest = ProtocolManifest.strict();

/** `shared.toml` of an included folder. Its conditions are scored by each protocol's own metric. */
const Shared = z.strictObject({
  version: z.literal(1),
  conditions: z.array(Condition.omit({ metric: true })).default([]),
  families: z.array(Family).default([]),
});

/** The shipped protocols, then the lab's own from `protocols/` in its home. */
export function loadProtocols(settings: Pick<Settings, "home">): Protocol[] {
  const roots = rootsOf(settings);
  const names = roots.flatMap((root) =>
    readdirSync(root)
      .filter((name) => isFolder(join(root, name)))
      .sort(),
  );
  return [...new Set(names)].filter((name) => !/^[_.]/.test(name)).map((name) => loadProtocol(name, roots));
}

function rootsOf({ home }: Pick<Settings, "home">): string[] {
  return [assetPath("protocols"), join(home, "protocols")].filter(isFolder);
}

/** A protocol in a folder of any place. It may include a shipped folder, or one beside it. */
export function loadProtocolAt(path: string): Protocol {
  const folder = resolve(path);
  requireUnchanged(folder);
  return loadProtocol(basename(folder), [...new Set([assetPath("protocols"), dirname(folder)])]);
}

/** One that is frozen is held to its hashes. */
export function findProtocol(settings: Pick<Settings, "home">, name: string): Protocol {
  const protocol = protocolNamed(settings, name);
  for (const folder of protocol.folders) requireUnchanged(folder);
  return protocol;
}

function protocolNamed(settings: Pick<Settings, "home">, name: string): Protocol {
  const roots = rootsOf(settings);
  const exact = Name.safeParse(name).success && roots.some((root) => isFolder(join(root, name)));
  if (exact) return loadProtocol(name, roots);
  const protocols = loadProtocols(settings);
  const protocol = findNamed(name, protocols);
  if (protocol) return protocol;
  throw new BadInput(`There is no protocol \`${name}\`.`, `Choose one of ${protocols.map((p) => p.name).join(", ")}.`);
}

/** Of the protocols for a kind of data, the one that is meant when none is named. */
const USUAL: Record<string, string> = {
  classification: "tabular-classification",
  regression: "tabular-regression",
  "question-answering": "llm-evaluation",
  "image-classification": "image-classification",
};

export function protocolForTask(settings: Pick<Settings, "home">, task: string): Protocol {
  const protocols = loadProtocols(settings);
  const protocol = protocols.find(({ name }) => name === USUAL[task]) ?? protocols.find((one) => one.task === task);
  if (protocol) return protocol;
  throw new BadInput(`No protocol reads ${task} data.`, "Name one with --protocol.");
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function readManifest<T>(path: string, schema: z.ZodType<T>): T {
  return validated(path, schema, readToml(path, readFileSync(path, "utf8")));
}

/** A study loads its protocol dozens of times. The files are hashed each time, and put together only if they are new. */
const assembled = new Map<string, Protocol>();
const MOST_ASSEMBLED = 64;

function loadProtocol(name: string, roots: string[]): Protocol {
  const foldersOf = (folder: string) => roots.map((root) => join(root, folder)).filter(isFolder);
  const [own = "", ...additions] = foldersOf(name);
  const path = join(own, "protocol.toml");
  if (!existsSync(path)) throw badManifest(own, "it has no protocol.toml, and no shipped protocol has its name.");
  const rival = additions.map((folder) => join(folder, "protocol.toml")).find((file) => existsSync(file));
  if (rival) throw badManifest(rival, "a shipped protocol has this name. Give your folder another.");
  const manifest = readManifest(path, StrictManifest);
  if (manifest.name !== name)
    throw badManifest(path, `its name is \`${manifest.name}\`, but its folder's is \`${name}\`.`);
  const included = manifest.include === undefined ? [] : foldersOf(manifest.include);
  if (manifest.include !== undefined && included.length === 0) {
    throw badManifest(path, `there is no folder \`${manifest.include}\` to include.`);
  }

  const folders = [own, ...included, ...additions];
  const files = folders.map((folder) => ({ folder, hashes: fileHashes(folder) }));
  const key = hashOf(files);
  const protocol = assembled.get(key) ?? assemble(path, manifest, included, files);
  if (assembled.size >= MOST_ASSEMBLED) assembled.clear();
  assembled.set(key, protocol);
  return structuredClone(protocol);
}

function assemble(
  path: string,
  manifest: z.infer<typeof StrictManifest>,
  included: string[],
  files: { folder: string; hashes: Record<string, string> }[],
): Protocol {
  const folders = files.map(({ folder }) => folder);
  const shared = included
    .map((folder) => join(folder, "shared.toml"))
    .filter((file) => existsSync(file))
    .map((file) => readManifest(file, Shared));
  const sharedConditions = shared.flatMap(({ conditions }) =>
    conditions.map((c) => ({ ...c, metric: manifest.metric })),
  );
  const { parts, modules } = loadParts(folders);
  const families = firstOfEachName([...manifest.families, ...shared.flatMap((file) => file.families)]);
  const protocol = {
    ...manifest,
    conditions: firstOfEachName([...manifest.conditions, ...sharedConditions]),
    ...checkedIn(path, () => joinFamilies(families, parts)),
    modules,
    folders,
    hash: hashOf(files.map(({ folder, hashes }) => frozenHashes(folder) ?? withoutGuidelines(hashes))),
  };
  checkNames(path, protocol);
  return protocol;
}

const GUIDELINES = "review.md";

/** They decide no trial's outcome, so an edit to them must not make trials run again. */
function withoutGuidelines({ [GUIDELINES]: _, ...hashes }: Record<string, string>): Record<string, string> {
  return hashes;
}

/** What its reviewers should look for. Empty if it does not say. The model that wrote a protocol has no say in that. */
export function guidelinesOf({ folders, evaluator }: Protocol): string {
  return folders
    .slice(evaluator === "machine" ? 1 : 0)
    .map((folder) => join(folder, GUIDELINES))
    .filter((file) => existsSync(file))
    .map((file) => readFileSync(file, "utf8").trim())
    .join("\n");
}

function firstOfEachName<T extends { name: string }>(items: T[]): T[] {
  return items.filter((item, index) => items.findIndex(({ name }) => name === item.name) === index);
}

/** A family may list a part, or a part may name a family. Afterwards both say so. */
function joinFamilies(listed: Family[], parts: Part[]): Pick<Protocol, "families" | "parts"> {
  const headsOf = (family: Family) => family.members.map((member) => parseRecipe(member, parts).part);
  const heads = new Map(listed.map((family) => [family.name, headsOf(family)]));
  for (const part of parts) {
    const unknown = part.families.find((name) => !heads.has(name));
    if (unknown === undefined) continue;
    throw new BadInput(
      `The part \`${part.name}\` names the unknown family \`${unknown}\`.`,
      `Choose among ${[...heads.keys()].join(", ")}.`,
    );
  }
  const lists = (family: string, part: Part) => heads.get(family)?.includes(part.name);
  return {
    families: listed.map((family) => {
      const joining = parts.filter((part) => part.families.includes(family.name) && !lists(family.name, part));
      return { ...family, members: [...family.members, ...joining.map((part) => part.name)] };
    }),
    parts: parts.map((part) => ({
      ...part,
      families: [...heads.keys()].filter((name) => part.families.includes(name) || lists(name, part)),
    })),
  };
}

function checkNames(path: string, protocol: Protocol): void {
  const { conditions } = protocol;
  const recipes = [protocol.baseline, protocol.dummy, ...protocol.lineup, ...conditions.flatMap((c) => c.controls)];
  for (const recipe of recipes) checkedIn(path, () => parseRecipe(recipe, protocol.parts));
  const metrics = [protocol.metric, ...protocol.guards, ...conditions.flatMap((c) => [c.metric, ...c.guards])];
  const unknown = metrics.find((name) => !protocol.metrics.some((metric) => metric.name === name));
  if (unknown) throw badManifest(path, `it uses the metric \`${unknown}\`, but does not define it.`);
  for (const { name, levels, primary } of conditions) {
    if (levels[0]?.name !== NONE) throw badManifest(path, `the first level of \`${name}\` must be named "${NONE}".`);
    if (!levels.some((level) => level.name === primary))
      throw badManifest(path, `\`${name}\` has no level \`${primary}\`.`);
  }
}
