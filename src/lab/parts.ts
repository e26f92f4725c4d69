import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import { type Param, Part } from "../evidence/part.ts";
import { parseRecipe } from "../evidence/recipe.ts";
import { badManifest, checkedIn, readToml, validated } from "./manifest.ts";
import type { Protocol } from "./protocol.ts";
import { definedNames, moduleName } from "./python-source.ts";

const MANIFEST = /^# \/\/\/ part\n((?:#.*\n)*?)# \/\/\/$/m;
const DOCSTRING = /^\s*"""[\s\S]*?"""/;
// Made once, since zod compiles each new schema on its first use.
const Manifest = Part.extend({ version: z.literal(1).optional() }).strict();

/** Reads `parts/*.py` of each folder. A file whose name starts with `_` is a helper, which parts may import. */
export function loadParts(folders: string[]): Pick<Protocol, "parts" | "modules"> {
  const paths = new Map<string, string>();
  const modules: Protocol["modules"] = {};
  const loaded: { part: Part; path: string }[] = [];
  for (const path of folders.flatMap(partFiles)) {
    const text = readFileSync(path, "utf8").replaceAll("\r\n", "\n");
    const module = moduleName(basename(path, ".py"));
    if (paths.has(module)) throw badManifest(path, `${paths.get(module)} has the same name.`);
    paths.set(module, path);
    modules[module] = text.replace(MANIFEST, "").replace(DOCSTRING, "");
    if (!module.startsWith("_")) loaded.push({ part: readPart(path, module, text), path });
  }
  const parts = loaded.map(({ part }) => part).sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const { part, path } of loaded) checkedIn(path, () => parseRecipe(part.name, parts));
  return { parts, modules };
}

function partFiles(folder: string): string[] {
  const parts = join(folder, "parts");
  if (!existsSync(parts)) return [];
  const names = readdirSync(parts).filter((name) => name.endsWith(".py") && !name.startsWith("."));
  return names.sort().map((name) => join(parts, name));
}

function readPart(path: string, module: string, text: string): Part {
  const block = MANIFEST.exec(text);
  if (!block) throw badManifest(path, "it has no manifest between the lines `# /// part` and `# ///`.");
  // Blank lines stand in for what comes before, so that an error's line number is the file's.
  const padding = "\n".repeat(text.slice(0, block.index).split("\n").length);
  const fields = readToml(path, padding + (block[1] ?? "").replace(/^# ?/gm, ""));
  const { version: _, ...part } = validated(path, Manifest, { ...fields, name: module.replaceAll("_", "-") });
  if (!definedNames(text).includes(module)) throw badManifest(path, `it does not define the function \`${module}\`.`);
  if (part.kind === "wrapper" && !part.slots.base) throw badManifest(path, "a wrapper needs a slot `base`.");
  for (const [name, param] of Object.entries(part.params)) {
    const problem = rangeProblem(param);
    if (problem) throw badManifest(path, `params.${name}: ${problem}`);
  }
  return part;
}

function rangeProblem(param: Param): string | undefined {
  if (param.type === "choice")
    return param.values.includes(param.default) ? undefined : "its default is not among its values.";
  if (param.default < param.low || param.default > param.high) return "its default is not between low and high.";
  return param.log && param.low <= 0 ? "a log range must start above zero." : undefined;
}
