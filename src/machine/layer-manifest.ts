import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { assetPath } from "../platform/assets.ts";
import { BadInput, messageOf } from "../platform/errors.ts";
import { hashOf } from "../platform/hash.ts";
import type { Settings } from "../platform/settings.ts";

export const NAME = /^[a-z][a-z0-9-]*$/;
const modules = z.array(z.string().regex(/^[\w.]+$/)).default([]);
const patterns = z.array(z.string().refine((text) => !/^\/|\.\./.test(text), "must stay inside the layer")).default([]);
const sizes = { downloadBytes: z.number().default(0), diskBytes: z.number().default(0) };

/** The minor versions of Python 3 that a lock has wheels for. */
const Minors = z.strictObject({ oldest: z.number().int(), newest: z.number().int() });

/** One of several sets of further packages, locked in `NAME.txt`. */
const Build = z.strictObject({
  name: z.string().regex(NAME),
  gpu: z.boolean().default(false),
  /** For a GPU: the oldest NVIDIA driver, and the compute capabilities that it has kernels for. */
  driver: z.number().optional(),
  capability: z.strictObject({ oldest: z.number(), newest: z.number() }).optional(),
  python: Minors.optional(),
  /** For a build that the package index lacks: how its wheel's name starts, and a page that links to it. */
  wheel: z.string().optional(),
  links: z.url().optional(),
  ...sizes,
});
export type Build = z.infer<typeof Build>;

/** `layer.toml`. */
const Manifest = z.strictObject({
  version: z.literal(1),
  extends: z.string().regex(NAME).default("base"),
  /** Packages of the layers below, of which it has another version. */
  replaces: z.array(z.string()).default([]),
  python: Minors.optional(),
  driverOnly: z.boolean().default(false),
  withheld: z.array(z.string()).default([]),
  ...sizes,
  /** Folders inside it to import from, as a .pth file would add them. */
  paths: patterns,
  remove: patterns,
  keep: patterns,
  preload: modules,
  preloadWithWeights: modules,
  compile: z.enum(["all", "imported"]).default("all"),
  readable: z.array(z.string().startsWith("/")).default([]),
  environment: z.record(z.string(), z.string()).default({}),
  builds: z.array(Build).default([]),
});

const BaseManifest = Manifest.extend({
  python: Minors,
  uv: z.object({ project: z.string(), filename: z.string(), sha256: z.string(), bytes: z.number() }),
});

interface Files {
  name: string;
  folder: string;
  /** The path of the lock. */
  requirements: string;
  /** Python that a newly built layer must be able to run, and Python that a GPU must. */
  acceptance: string;
  gpuAcceptance: string | null;
  /** Of all that decides which files the layer holds, apart from its build. */
  hash: string;
}

export type LayerManifest = z.infer<typeof Manifest> & Files;

export function baseManifest(): z.infer<typeof BaseManifest> & Files {
  return readManifest("base", assetPath("env-layers/base"), BaseManifest);
}

export function layerNames(settings: Settings): string[] {
  const names = roots(settings).flatMap((root) =>
    readdirSync(root).filter((name) => NAME.test(name) && existsSync(join(root, name, "layer.toml"))),
  );
  return [...new Set(["base", ...names.sort()])];
}

export function layerManifest(settings: Settings, name: string): LayerManifest {
  const names = layerNames(settings);
  if (!names.includes(name)) {
    const own = join(settings.home, "env-layers");
    throw new BadInput(`No layer is named "${name}".`, `The layers are ${names.join(", ")}. Add your own in ${own}.`);
  }
  const [folder = "", other] = roots(settings)
    .map((root) => join(root, name))
    .filter((path) => existsSync(join(path, "layer.toml")));
  if (other) throw new BadInput(`${other} has the name of a built-in layer.`, "Rename that folder.");
  return name === "base" ? baseManifest() : readManifest(name, folder, Manifest);
}

export function isBuiltIn(name: string): boolean {
  return existsSync(assetPath(`env-layers/${name}/layer.toml`));
}

/** Of a layer that may have no lock yet. */
export function readDefinition(folder: string): z.infer<typeof Manifest> {
  try {
    return Manifest.parse(Bun.TOML.parse(readFileSync(join(folder, "layer.toml"), "utf8")));
  } catch (cause) {
    throw unreadable(folder, cause);
  }
}

export function lockOf({ folder }: LayerManifest, build: Build): string {
  return join(folder, `${build.name}.txt`);
}

function roots({ home }: Settings): string[] {
  return [assetPath("env-layers"), join(home, "env-layers")].filter(existsSync);
}

function readManifest<T extends z.infer<typeof Manifest>>(
  name: string,
  folder: string,
  schema: z.ZodType<T>,
): T & Files {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8");
  try {
    const manifest = schema.parse(Bun.TOML.parse(read("layer.toml")));
    for (const build of manifest.builds) read(`${build.name}.txt`);
    return {
      ...manifest,
      name,
      folder,
      requirements: join(folder, "requirements.txt"),
      acceptance: read("accept.py"),
      gpuAcceptance: existsSync(join(folder, "accept_gpu.py")) ? read("accept_gpu.py") : null,
      hash: hashOf([read("requirements.txt"), manifest.remove, manifest.keep]),
    };
  } catch (cause) {
    throw unreadable(folder, cause);
  }
}

function unreadable(folder: string, cause: unknown): BadInput {
  return new BadInput(
    `The layer in ${folder} cannot be read: ${cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause)}`,
    "It needs layer.toml, requirements.txt and accept.py, as docs/layers.md describes.",
    { cause },
  );
}
