import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { layersFolder } from "../../machine/layer-folder.ts";
import { layerNames } from "../../machine/layer-manifest.ts";
import { allPlans } from "../../machine/layer-plan.ts";
import { ownPython, pythonsFolder } from "../../machine/own-python.ts";
import type { Settings } from "../../platform/settings.ts";
import { mayRun, workspaces } from "./home.ts";
import { type Leftover, pathsIn } from "./leftover.ts";

/** `NAME-HASH-cpython-311`. The same lock counts as current for every Python. */
const LAYER = /^([^.].*-[0-9a-f]{8})-cpython-\d+\w*(-own)?$/;
const OVERLAY = /^overlay-[0-9a-f]{16}$/;

/** Layers of locks that have changed or gone, and overlays. What an unfinished study of this home names stays. */
export function staleLayers(settings: Settings): Leftover[] {
  const folder = layersFolder(settings);
  const [layers, overlays] = [pathsIn(folder, LAYER), pathsIn(folder, OVERLAY)];
  if (layers.length + overlays.length === 0) return [];
  const lockOf = (path: string) => LAYER.exec(basename(path))?.[1];
  const plans = layerNames(settings).flatMap((name) => allPlans(settings, name));
  const current = new Set(plans.map(({ path }) => lockOf(path)));
  const stale = layers.filter((path) => !current.has(lockOf(path)));
  // An overlay's name cannot be told from a study's files, so a study that has any keeps them all.
  const clues = new Map([
    ...stale.map((path) => [path, basename(path)] as const),
    ...overlays.map((path) => [path, '"overlay":'] as const),
  ]);
  const users = clues.size > 0 ? usersOf(settings.home, new Set(clues.values())) : new Map<string, string>();
  return [...clues].map(([path, clue]) => ({
    kind: "layers",
    path,
    locks: [join(folder, ".lock")],
    fetched: true,
    needed: () => users.get(clue) && `the unfinished study ${users.get(clue)} may need it`,
  }));
}

/** Those of earlier releases, once this release's is there: layers serve any Python of their minor version. */
export function oldPythons(settings: Settings): Leftover[] {
  const [folder, current] = [pythonsFolder(settings), ownPython(settings).folder];
  const old = existsSync(current) ? pathsIn(folder, /^cpython-/).filter((path) => path !== current) : [];
  return old.map((path) => ({ kind: "layers", path, locks: [join(folder, ".lock")], fetched: true }));
}

/** For each clue, an unfinished study whose records hold it. */
function usersOf(home: string, clues: Set<string>): Map<string, string> {
  const users = new Map<string, string>();
  const records = new Bun.Glob("{journal,plan,experiment}/**/*.{json,jsonl}");
  for (const cwd of workspaces(home).filter((path) => mayRun(home, basename(path)))) {
    for (const path of records.scanSync({ cwd, absolute: true })) {
      const content = readFileSync(path);
      for (const clue of clues) if (content.includes(clue)) users.set(clue, basename(cwd));
    }
  }
  return users;
}
