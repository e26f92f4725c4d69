import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { BadInput } from "../platform/errors.ts";
import type { Settings } from "../platform/settings.ts";

/** The wheelhouse, then the folders that pip and uv are told to look in. */
export function wheelFolders({ wheelhouse }: Settings): string[] {
  if (wheelhouse && !isFolder(wheelhouse)) {
    throw new BadInput(`The wheelhouse ${wheelhouse} is not a folder.`, "Give a folder of wheels, or none.");
  }
  const { PIP_FIND_LINKS = "", UV_FIND_LINKS = "" } = process.env;
  const named = [wheelhouse ?? "", ...PIP_FIND_LINKS.split(/\s+/), ...UV_FIND_LINKS.split(",")];
  return [...new Set(named.filter(isFolder).map((folder) => resolve(folder)))];
}

/** Paths by file name. */
export function wheelsAtHand(settings: Settings): Map<string, string> {
  const folders = wheelFolders(settings).reverse();
  return new Map(folders.flatMap((folder) => readdirSync(folder).map((name) => [name, join(folder, name)] as const)));
}

/** Versions by name, of the packages installed in a folder. */
export function installedIn(path: string): Record<string, string> {
  return Object.fromEntries(distributionsIn(path).map(({ name, version }) => [name, version]));
}

/** As each installed package's metadata states it. The texts are in its .dist-info folder. */
export function licencesIn(path: string): { name: string; version: string; licence: string }[] {
  return distributionsIn(path).map(({ entry, name, version }) => {
    const [head = ""] = readFileSync(join(path, entry, "METADATA"), "utf8").split(/\r?\n\r?\n/, 1);
    const fields = [/^License-Expression: (.+)/m, /^Classifier: License ::.*:: (.+)/m, /^License: (.+)/m];
    return { name, version, licence: fields.map((field) => head.match(field)?.[1]).find(Boolean) ?? "not stated" };
  });
}

export function distributionsIn(path: string): { entry: string; name: string; version: string }[] {
  return readdirSync(path)
    .sort()
    .flatMap((entry) => [...entry.matchAll(/^([^-]+)-(.+)\.dist-info$/g)])
    .map(([entry, name = "", version = ""]) => ({ entry, name: packageName(name), version }));
}

export function packageName(text: string): string {
  return text.toLowerCase().replace(/[-_.]+/g, "-");
}

function isFolder(path: string): boolean {
  return path !== "" && statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}
