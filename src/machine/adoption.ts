import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { BadInput, Failure, messageOf } from "../platform/errors.ts";
import { hashOf, sha256 } from "../platform/hash.ts";
import type { Settings } from "../platform/settings.ts";
import { type Python, pythonAt } from "./python.ts";
import { distributionsIn, installedIn } from "./wheels.ts";

/** A virtual or conda environment that trials use in place of the locked layers named in `layers`. */
const Adoption = z.object({
  version: z.literal(1),
  prefix: z.string(),
  executable: z.string(),
  sitePackages: z.string(),
  /** Versions by name, and "python". */
  packages: z.record(z.string(), z.string()),
  hash: z.string(),
  layers: z.array(z.string()),
});
export type Adoption = z.infer<typeof Adoption>;

const UNDO = "`research layers adopt --undo` goes back to the locked layers.";

export function adoptionPath({ home }: Settings): string {
  return join(home, "adopted-environment.json");
}

export function readAdoption(settings: Settings): Adoption | undefined {
  const path = adoptionPath(settings);
  try {
    return existsSync(path) ? Adoption.parse(JSON.parse(readFileSync(path, "utf8"))) : undefined;
  } catch (cause) {
    const problem = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause);
    throw new BadInput(`${path} cannot be read: ${problem}`, `Adopt the environment again. ${UNDO}`, { cause });
  }
}

/** The environment as it is now. Its hash covers each distribution's list of files with their hashes, and conda's packages. */
export function surveyEnvironment(prefix: string): Omit<Adoption, "layers"> {
  const executable = join(prefix, "bin", "python");
  const { version } = pythonAt(executable);
  const sitePackages = join(prefix, "lib", `python${version.split(".").slice(0, 2).join(".")}`, "site-packages");
  if (!existsSync(sitePackages)) {
    throw new BadInput(`${sitePackages} does not exist.`, "Give the folder of a virtual or conda environment.");
  }
  const records = distributionsIn(sitePackages).map(({ entry }) => {
    const record = join(sitePackages, entry, "RECORD");
    return [entry, existsSync(record) ? sha256(readFileSync(record)) : null];
  });
  const conda = isConda(prefix) ? readdirSync(join(prefix, "conda-meta")).filter((name) => name.endsWith(".json")) : [];
  const packages = { ...installedIn(sitePackages), python: version };
  return { version: 1, prefix, executable, sitePackages, packages, hash: hashOf([version, records, conda.sort()]) };
}

/** Its interpreter, unless the environment has changed since it was adopted. */
export function pythonOf({ prefix, executable, packages, hash }: Adoption): Python {
  if (!existsSync(executable)) throw new Failure(`The adopted environment ${prefix} is gone.`, `Restore it. ${UNDO}`);
  const now = surveyEnvironment(prefix);
  if (now.hash !== hash) {
    const changes = Object.keys({ ...packages, ...now.packages })
      .filter((name) => packages[name] !== now.packages[name])
      .map((name) => `${name} ${packages[name] ?? "absent"} → ${now.packages[name] ?? "absent"}`);
    throw new Failure(
      `The environment ${prefix} has changed since it was adopted (${changes.join(", ") || "in its files or libraries"}).`,
      `Restore it, or run \`research layers adopt\` on it again: later trials then record the new one. ${UNDO}`,
    );
  }
  const python = pythonAt(executable);
  // Conda's Python packages link to libraries beside them. The sandbox still hides site-packages, which lies within.
  return isConda(prefix) ? { ...python, sharedLibraries: [...python.sharedLibraries, join(prefix, "lib")] } : python;
}

function isConda(prefix: string): boolean {
  return existsSync(join(prefix, "conda-meta"));
}
