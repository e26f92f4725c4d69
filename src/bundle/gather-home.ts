import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { addedDataset, addedNames } from "../lab/datasets-added.ts";
import type { Protocol } from "../lab/protocol.ts";
import { labSkillsFolder } from "../lab/skills.ts";
import { MAX_TEXT_BYTES, mainFile, readLibrary } from "../lab/skills-file.ts";
import type { Context } from "../platform/context.ts";
import { BadInput } from "../platform/errors.ts";
import type { Settings } from "../platform/settings.ts";
import { findSecret } from "../store/secrets.ts";
import { exportLibrary } from "./library.ts";
import { type Kind, LIBRARY_FILE } from "./manifest.ts";
import { contentsOf, type Source, sourceFile, UNKNOWN } from "./source.ts";

const HIDDEN = /^\.|^__pycache__$/;

const partOf = (kind: Kind, name: string, root: string, licence = UNKNOWN): Source => {
  return { kind, name, root, licences: [{ name, licence }], files: [], links: [] };
};

export function ownData({ home }: Settings): Source[] {
  const datasets = addedNames(home).flatMap((name) => addedDataset(home, name) ?? []);
  if (datasets.length === 0) return [];
  const paths = new Set([
    ...datasets.map(({ path }) => basename(path)),
    ...datasets.map(({ name }) => `names/${name}.json`),
  ]);
  const part = partOf("data", datasets.map(({ name }) => name).join(", "), "home/datasets");
  const licences = datasets.map(({ name, origin }) => ({ name, licence: origin?.licence ?? UNKNOWN }));
  return [{ ...part, licences, files: [...paths].map((path) => sourceFile(path, join(home, "datasets", path))) }];
}

export function ownLibrary(settings: Settings, scratch: string): Source[] {
  const path = join(scratch, LIBRARY_FILE);
  const count = exportLibrary(settings, path);
  const part = partOf("library", `${count} ${count === 1 ? "work" : "works"}`, "home/library");
  return count === 0 ? [] : [{ ...part, files: [sourceFile(LIBRARY_FILE, path)] }];
}

/** Published skills often show made-up keys, so one that seems to hold a key is left out, and does not stop the rest. */
export async function ownSkills({ settings }: Context, warn: (text: string) => void): Promise<Source[]> {
  const sources = new Map<string, Source>();
  for (const reading of readLibrary(labSkillsFolder(settings))) {
    if (!reading.ok) {
      warn(`The skill in ${reading.path} is left out: ${reading.problem}`);
      continue;
    }
    const { name, category, path, files } = reading.skill;
    const main = mainFile(path);
    const licence = /^---.*?^licen[cs]e: *["']?([^\n"']+).*?^---/ms.exec(readFileSync(join(path, main), "utf8"))?.[1];
    const part = partOf("skill", name, `home/skills/${category}/${name}`, licence?.trim());
    const source = { ...part, files: [main, ...files].map((file) => sourceFile(file, join(path, file))) };
    const secret = await secretIn(settings, source);
    if (secret) warn(`The skill ${name} is left out: ${secret}`);
    else sources.set(name, source);
  }
  return [...sources.values()];
}

/** The lab's protocols, layers and catalogue. `withheld` protocols were made for one study or one repository. */
export async function ownDefinitions({ settings }: Context, withheld: Protocol[]): Promise<Source[]> {
  const { home } = settings;
  const folders = (kind: Kind, shelf: string): Source[] =>
    (existsSync(join(home, shelf)) ? readdirSync(join(home, shelf)).sort() : [])
      .filter(
        (name) => !HIDDEN.test(name) && statSync(join(home, shelf, name), { throwIfNoEntry: false })?.isDirectory(),
      )
      .filter((name) => kind !== "protocol" || !withheld.some((protocol) => protocol.name === name))
      .map((name) => ({
        ...partOf(kind, name, `home/${shelf}/${name}`),
        ...contentsOf(join(home, shelf, name), { skip: HIDDEN }),
      }));
  const sources = [...folders("protocol", "protocols"), ...folders("layer definition", "env-layers")];
  const catalogue = join(home, "models", "catalogue.toml");
  if (existsSync(catalogue)) {
    const files = [sourceFile("catalogue.toml", catalogue)];
    sources.push({ ...partOf("catalogue", "the lab's models", "home/models"), licences: [], files });
  }
  for (const source of sources) {
    const secret = await secretIn(settings, source);
    if (secret) throw new BadInput(secret, "A bundle carries no secret. Take it out, or pass --without definitions.");
  }
  return sources;
}

async function secretIn({ apiKey }: Settings, { files }: Source): Promise<string | undefined> {
  for (const { from } of files.filter(({ bytes }) => bytes <= MAX_TEXT_BYTES)) {
    const content = readFileSync(from);
    const found = content.includes(0) ? undefined : await findSecret(content.toString(), from, apiKey);
    if (found) return `Line ${found.line} of ${from} holds a secret (${found.kind}).`;
  }
  return undefined;
}
