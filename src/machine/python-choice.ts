import { existsSync, readdirSync } from "node:fs";
import type { Context } from "../platform/context.ts";
import { Failure } from "../platform/errors.ts";
import type { Settings } from "../platform/settings.ts";
import { type Adoption, pythonOf, readAdoption } from "./adoption.ts";
import { layersFolder } from "./layer-folder.ts";
import { ensureOwnPython, ownPython } from "./own-python.ts";
import { hostPython, type Python, pythonAt } from "./python.ts";

/** What can be known of the interpreter before it is installed. */
export interface PythonChoice {
  source: "own" | "host" | "path" | "adopted";
  version: string;
  executable: string;
  /** The end of its layers' names. */
  tag: string;
  adoption?: Adoption;
}

/**
 * Unless the settings say: an adopted environment's, else the host's if it has layers, else our own if it is installed,
 * else the host's if one fits.
 */
export function choosePython(settings: Settings): PythonChoice {
  const { version, executable, folder } = ownPython(settings);
  const own: PythonChoice = { source: "own", version, executable, tag: `${tagOf(version)}-own` };
  if (settings.python === "own") return own;
  if (settings.python === "host") return choiceOf("host", hostPython());
  if (settings.python) return choiceOf("path", pythonAt(settings.python));
  const adoption = readAdoption(settings);
  if (adoption) return adoptedPython(adoption);
  const host = fittingHost();
  return host && (!existsSync(folder) || hasLayers(settings, host)) ? host : own;
}

export function findPython(settings: Settings, choice = choosePython(settings)): Python {
  const { source, version, executable, adoption } = choice;
  if (adoption) return pythonOf(adoption);
  if (source === "host") return hostPython();
  if (source === "path") return pythonAt(executable);
  if (existsSync(executable)) return { ...pythonAt(executable), libraryFolder: `${ownPython(settings).folder}/lib` };
  throw new Failure(`Python ${version} has not been installed for trials yet.`, "Run `research layers build`.");
}

export function adoptedPython(adoption: Adoption): PythonChoice {
  const { executable, packages } = adoption;
  const { python: version = "" } = packages;
  return { source: "adopted", version, executable, tag: `${tagOf(version)}-adopted`, adoption };
}

export async function ensurePython(ctx: Context, choice = choosePython(ctx.settings)): Promise<Python> {
  if (choice.source === "own") await ensureOwnPython(ctx);
  return findPython(ctx.settings, choice);
}

export function describePython(settings: Settings): string {
  const { source, version, executable, adoption } = choosePython(settings);
  if (adoption) return `${version}, of the adopted environment ${adoption.prefix}`;
  if (source !== "own") return `${version} (${executable})`;
  return `${version}, the product's own (${existsSync(executable) ? executable : "installed with the first layer"})`;
}

function fittingHost(): PythonChoice | undefined {
  try {
    return choiceOf("host", hostPython());
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

function hasLayers(settings: Settings, { tag }: PythonChoice): boolean {
  const folder = layersFolder(settings);
  return existsSync(folder) && readdirSync(folder).some((name) => name.endsWith(`-${tag}`));
}

function choiceOf(source: PythonChoice["source"], { version, executable, abi }: Python): PythonChoice {
  return { source, version, executable, tag: abi.split("-").slice(0, 2).join("-") };
}

function tagOf(version: string): string {
  return `cpython-${version.split(".").slice(0, 2).join("")}`;
}
