import { existsSync, lstatSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { builtInsOf } from "../../lab/builtin-catalogue.ts";
import { loadProtocols } from "../../lab/protocols.ts";
import { baseManifest } from "../../machine/layer-manifest.ts";
import { ownPython } from "../../machine/own-python.ts";
import { pypiPath } from "../../platform/pypi.ts";
import type { Settings } from "../../platform/settings.ts";
import { type Leftover, pathsIn, TRASH } from "./leftover.ts";
import type { Processes } from "./processes.ts";

const DOWNLOADED = ["models", "weights", "embedder", "downloads", "datasets"];
const PACK = /^(.+)-[0-9a-f]{16}$/;

/** A download locks its file, and a model's pull or conversion locks the whole folder. */
export function partialDownloads({ cache }: Settings): Leftover[] {
  const below = (folder: string, locks: string[]): Leftover[] =>
    pathsIn(folder).flatMap((path): Leftover[] => {
      const held = [...locks, `${path.replace(/\.part$/, "")}.lock`];
      if (path.endsWith(".part")) return [{ kind: "partial", path, locks: held }];
      return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ? below(path, held) : [];
    });
  return DOWNLOADED.flatMap((name) => below(join(cache, name), []));
}

/** `data pull` has turned these into tables in the home, and cannot use them again without the network. */
export function convertedData({ cache }: Settings): Leftover[] {
  const files = ["huggingface", "openml"].flatMap((service) =>
    pathsIn(join(cache, "datasets", service), /^[0-9a-f]+(\.arff)?$/),
  );
  return files.map((path) => ({ kind: "archives", path, locks: [`${path}.lock`] }));
}

/** Packages from which everything has been taken. A release that prepares data differently wants them again. */
export function unpackedArchives(settings: Settings): Leftover[] {
  const tables = pathsIn(join(settings.cache, "datasets"), /\.json$/);
  const prepared = new Set(tables.map((path) => basename(path).replace(/-[0-9a-f]{16}\.json$/, "")));
  const uses = loadProtocols(settings)
    .flatMap(builtInsOf)
    .flatMap(({ name, archive }) => (archive ? [{ path: pypiPath(settings, archive), done: prepared.has(name) }] : []));
  const uv = pypiPath(settings, baseManifest().uv);
  uses.push({ path: uv, done: existsSync(join(dirname(uv), "uv")) });
  const conda = pathsIn(join(settings.cache, "downloads")).flatMap((folder) => pathsIn(folder, /\.conda$/));
  uses.push(...conda.map((path) => ({ path, done: existsSync(ownPython(settings).folder) })));
  return [...Map.groupBy(uses, ({ path }) => path)]
    .filter(([path, all]) => existsSync(path) && all.every(({ done }) => done))
    .map(([path]) => ({ kind: "archives", path, locks: [`${path}.lock`], fetched: true }));
}

/** All but the newest of each pack. An executable unpacks its own again when it starts, but not while it runs. */
export function oldPrograms({ cache }: Settings, processes: Processes): Leftover[] {
  const packs = pathsIn(join(cache, "program"), PACK).filter((path) => !basename(path).startsWith(TRASH));
  const other = processes.otherRelease();
  const needed = () => (other ? `process ${other} runs another release` : undefined);
  return [...Map.groupBy(packs, (path) => PACK.exec(path)?.[1]).values()]
    .flatMap((paths) => paths.sort((a, b) => lstatSync(b).mtimeMs - lstatSync(a).mtimeMs).slice(1))
    .filter((path) => !ownPacks().includes(basename(path)))
    .map((path) => ({ kind: "programs", path, needed }));
}

function ownPacks(): string[] {
  const embedded = Bun.isStandaloneExecutable ? pathsIn("/$bunfs/root/packs") : [];
  return embedded.flatMap((pack) => pathsIn(pack).map((hash) => `${basename(pack)}-${basename(hash)}`));
}
