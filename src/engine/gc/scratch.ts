import { existsSync, lstatSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { layersFolder } from "../../machine/layer-folder.ts";
import { pythonsFolder } from "../../machine/own-python.ts";
import { tryLock } from "../../platform/lock.ts";
import type { Settings } from "../../platform/settings.ts";
import { type Leftover, pathsIn, TRASH } from "./leftover.ts";
import type { Processes } from "./processes.ts";

const TEMPORARY = /^research-(scratch|draft|validator|exchange|state|proxy)-\w{6}$/;

/** The unfinished work of processes that were killed. */
export function deadScratch(settings: Settings, processes: Processes): Leftover[] {
  const { home, cache } = settings;
  const [built, programs] = [[layersFolder(settings), pythonsFolder(settings)], join(cache, "program")];
  const workshops = built.flatMap((folder) =>
    pathsIn(folder, /^\.workshop-/).map((path) => ({ path, locks: [join(folder, ".lock")], dead: true })),
  );
  const trash = [...built, programs]
    .flatMap((folder) => pathsIn(folder))
    .filter((path) => basename(path).startsWith(TRASH))
    .map((path) => ({ path, dead: true }));
  const drafts = [
    ...[programs, ...["studies", "skills", "datasets"].map((name) => join(home, name))].flatMap((folder) =>
      pathsIn(folder, /\.part$/),
    ),
    ...pathsIn(join(home, "protocols"), /^\.draft-/),
  ].map((path) => ({ path, locks: [join(home, "import.lock")] }));
  const stages = [...new Set([home, cache])].flatMap((folder) => pathsIn(folder, /^\.bundle-/)).map(bundleStage);
  const temporary = pathsIn(tmpdir(), TEMPORARY).flatMap((path) => temporaryFolder(path, processes));
  return [...workshops, ...trash, ...drafts, ...stages, ...temporary].map((one) => ({ kind: "scratch", ...one }));
}

/** Its lock lies inside it, and NFS cannot remove a folder that holds an open file. */
function bundleStage(path: string): Omit<Leftover, "kind"> {
  const lockFile = join(path, "stage.lock");
  if (!existsSync(lockFile)) return { path };
  const lock = tryLock(lockFile);
  lock?.release();
  return { path, dead: true, needed: () => (lock ? undefined : "a bundle is being made or imported") };
}

function temporaryFolder(path: string, processes: Processes): Omit<Leftover, "kind">[] {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory() || stats.uid !== process.getuid?.()) return [];
  const maker = processes.aliveSince(stats.mtimeMs);
  return [{ path, needed: () => (maker ? `process ${maker} may have made it` : undefined) }];
}
