import { readFileSync } from "node:fs";
import type { Trial } from "../../evidence/trial.ts";
import { sha256 } from "../../platform/hash.ts";
import { methodFile } from "../../stages/artifacts.ts";
import { itemsOf } from "../files/folders.ts";
import { Repository } from "../files/repository.ts";
import { Recent } from "../recent.ts";
import { Refusal } from "../refusal.ts";
import type { OpenStudy } from "../workspace.ts";

const LARGEST_BYTES = 2_000_000;
const DRAFTS = "experiment/items";
/** Folders that hold methods, and those on the way to them. */
const SEARCHED = /^experiment\/($|methods\/|items\/)/;

export interface Code {
  path: string;
  /** Null when the working file is that code. */
  commit: string | null;
  text: string;
}

/** By hash, where each version of a method was first committed. It is read on as the history grows. */
interface Versions {
  read: Set<string>;
  found: Map<string, { path: string; commit: string; oid: string }>;
}

const histories = new Recent<Versions>(8);

/** The very code that a trial ran, if the study has kept it. */
export async function codeOf(study: OpenStudy, { arm, hashes }: Trial): Promise<Code | null> {
  const working = (paths: string[]): Code | undefined => {
    for (const path of paths) {
      const content = smallFile(study, path);
      if (content && sha256(content) === hashes.code) return { path, commit: null, text: content.toString() };
    }
    return undefined;
  };
  return working([methodFile(arm)]) ?? working(draftsIn(study, DRAFTS, 2)) ?? (await committed(study, hashes.code));
}

function smallFile(study: OpenStudy, path: string): Buffer | undefined {
  try {
    return study.withFile(path, (descriptor, { size }) =>
      size > LARGEST_BYTES ? undefined : readFileSync(descriptor),
    );
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

function draftsIn(study: OpenStudy, folder: string, depth: number): string[] {
  return itemsOf(study.path, folder).flatMap(({ name, kind }) => {
    if (kind === "folder") return depth > 0 ? draftsIn(study, `${folder}/${name}`, depth - 1) : [];
    return name === "method.py" ? `${folder}/${name}` : [];
  });
}

async function committed(study: OpenStudy, hash: string): Promise<Code | null> {
  const repository = Repository.of(study.path);
  if (!repository) return null;
  const { read, found } = histories.get(study.path) ?? histories.set(study.path, { read: new Set(), found: new Map() });
  const search = async (tree: string, folder: string, commit: string): Promise<void> => {
    if (read.has(tree)) return;
    for (const { path: name, type, oid } of await repository.tree(tree)) {
      const path = folder + name;
      if (type === "tree" && SEARCHED.test(`${path}/`)) await search(oid, `${path}/`, commit);
      if (type !== "blob" || !name.endsWith(".py") || read.has(oid)) continue;
      const content = await repository.blob(oid, LARGEST_BYTES);
      if (content) found.set(sha256(content), { path, commit, oid });
      read.add(oid);
    }
    read.add(tree);
  };
  if (!found.has(hash)) for (const { tree, id } of (await repository.history()).reverse()) await search(tree, "", id);
  const place = found.get(hash);
  const content = place && (await repository.blob(place.oid, LARGEST_BYTES));
  return content ? { path: place.path, commit: place.commit, text: content.toString() } : null;
}
