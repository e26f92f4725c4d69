import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assetPath } from "../platform/assets.ts";
import type { Context } from "../platform/context.ts";
import { BadInput, Failure } from "../platform/errors.ts";
import { writeAtomic } from "../platform/files.ts";
import { inWorkshop, layersFolder } from "./layer-folder.ts";
import { isBuiltIn, lockOf, NAME, readDefinition } from "./layer-manifest.ts";
import { chainOf, plansFor } from "./layer-plan.ts";
import { packageOf } from "./overlay-lock.ts";
import { ownPython } from "./own-python.ts";
import { ensurePython } from "./python-choice.ts";
import { openUv } from "./uv.ts";
import { packageName } from "./wheels.ts";

export interface Locking {
  name: string;
  /** Each joins requirements.in, in place of an earlier line for its package. */
  requirements: string[];
  /** For a layer that has no layer.toml yet. */
  extends?: string;
}

/** Writes the lock of a lab's own layer, and whichever of its other files are missing. On a failure it writes nothing. */
export async function lockLayer(ctx: Context, locking: Locking): Promise<{ folder: string; pins: string[] }> {
  const { name } = locking;
  if (!NAME.test(name) || isBuiltIn(name)) {
    throw new BadInput(
      `"${name}" cannot be the name of a lab's layer.`,
      "Use small letters, digits and hyphens, and not the name of a built-in layer.",
    );
  }
  const folder = join(ctx.settings.home, "env-layers", name);
  const read = (file: string): string =>
    existsSync(join(folder, file)) ? readFileSync(join(folder, file), "utf8") : "";
  const definition = read("layer.toml") ? readDefinition(folder) : { extends: locking.extends ?? "base", replaces: [] };
  if (locking.extends && locking.extends !== definition.extends) {
    throw new BadInput(`${name} extends ${definition.extends}.`, `Change \`extends\` in ${folder}/layer.toml.`);
  }
  const wanted = withRequirements(read("requirements.in"), locking.requirements);
  if (wanted.length === 0) {
    throw new BadInput(
      `${folder}/requirements.in names no package.`,
      `Name some: \`research layers lock ${name} xgboost\`.`,
    );
  }
  const lock = await compileLock(ctx, definition, wanted, read("requirements.txt"));
  const names = JSON.stringify(wanted.flatMap((line) => packageOf(line) ?? []));
  const acceptance = readFileSync(assetPath("src/machine/runtime/accept_imports.py"), "utf8");
  const files = {
    "requirements.in": `${wanted.join("\n")}\n`,
    "requirements.txt": lock,
    "accept.py": read("accept.py") || acceptance.replace("= []", () => `= ${names}`),
    "layer.toml":
      read("layer.toml") || `version = 1\nextends = "${definition.extends}"\nremove = ["bin/**", "**/tests/**"]\n`,
  };
  for (const [file, text] of Object.entries(files)) writeAtomic(join(folder, file), text);
  return { folder, pins: pinsIn(lock) };
}

function withRequirements(text: string, added: string[]): string[] {
  const stray = added.find((requirement) => packageOf(requirement) === null);
  if (stray !== undefined) {
    throw new BadInput(
      `${JSON.stringify(stray)} is not a requirement.`,
      'Give a name, with versions if you like: "einops>=0.8".',
    );
  }
  const lines = text.trim() === "" ? [] : text.trim().split("\n");
  return [...lines.filter((line) => !added.map(packageOf).includes(packageOf(line))), ...added];
}

/** The layers below keep their versions and are left out. So do the pins of an `earlier` lock, where they can. */
async function compileLock(
  ctx: Context,
  definition: { extends: string; replaces: string[] },
  wanted: string[],
  earlier: string,
): Promise<string> {
  const [parent] = plansFor(ctx.settings, definition.extends);
  let below: string[] = [];
  for (const { manifest } of chainOf(parent).reverse()) {
    // A build that the index lacks could not be resolved against.
    const build = manifest.builds.find(({ wheel }) => !wheel);
    const locks = [manifest.requirements, ...(build ? [lockOf(manifest, build)] : [])];
    below = [...without(below, manifest.replaces), ...locks.flatMap((path) => pinsIn(readFileSync(path, "utf8")))];
  }
  below = without(below, definition.replaces);
  const python = await ensurePython(ctx, parent.python);
  const minor = Math.min(...[python, ownPython(ctx.settings)].map(({ version }) => Number(version.split(".")[1])));
  return inWorkshop(ctx, layersFolder(ctx.settings), async (workshop) => {
    const files = { "requirements.in": wanted.join("\n"), "below.txt": below.join("\n"), "lock.txt": earlier };
    for (const [file, text] of Object.entries(files)) writeFileSync(join(workshop, file), text);
    const uv = await openUv(ctx, python, workshop);
    const problem = await uv("compile", [
      ...["requirements.in", "--constraints", "below.txt", "--output-file", "lock.txt", "--generate-hashes"],
      ...["--universal", "--python-version", `3.${minor}`, "--quiet", "--no-header", "--no-annotate"],
      ...[...new Set(below.map(nameOf))].flatMap((name) => ["--no-emit-package", name]),
    ]);
    if (problem === null) return readFileSync(join(workshop, "lock.txt"), "utf8");
    throw new Failure(
      `These packages cannot be locked over the ${definition.extends} layer:\n${problem}`,
      "Only wheels are taken, and the layers below keep their versions, unless `replaces` in layer.toml names the package.",
    );
  });
}

function pinsIn(lock: string): string[] {
  return [...lock.matchAll(/^([a-z0-9].*?)(?: +\\| +--hash=.*)?$/gim)].map(([, pin = ""]) => pin);
}

function without(pins: string[], names: string[]): string[] {
  return pins.filter((pin) => !names.map(packageName).includes(nameOf(pin)));
}

function nameOf(pin: string): string {
  return packageName(pin.split(/[=[ ]/)[0] ?? pin);
}
