import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { listed } from "../evidence/words.ts";
import { pythonArgv } from "../machine/python.ts";
import { findPython } from "../machine/python-choice.ts";
import { assetPath } from "../platform/assets.ts";
import { BadInput } from "../platform/errors.ts";
import type { Settings } from "../platform/settings.ts";
import type { Protocol } from "./protocol.ts";
import type { Repository } from "./repository.ts";
import { isText, readFolder } from "./repository-files.ts";

const HEAD = '"""The editable files of the lab\'s repository, each as one string."""\n\nFILES = {}\n';

/** The editable files as one method file, in the form that protocols/_repository/edits.py reads. */
export function methodOfFiles(files: Record<string, string>): string {
  const entries = Object.entries(files).map(([path, text]) => `\nFILES[${JSON.stringify(path)}] = ${quoted(text)}\n`);
  return `${HEAD}${entries.join("")}\n\ndef build(seed, **params):\n    return FILES\n`;
}

/** Word for word, unless a raw string cannot hold it. */
function quoted(text: string): string {
  if (!/'''|\r|['\\]$/.test(text)) return `r'''\n${text}'''`;
  return `'''\n${text.replace(/\\|'(?='|$)/g, "\\$&").replaceAll("\r", "\\r")}'''`;
}

/** From a changed copy of one editable file, a folder with such copies at their paths, or a study's method file. */
export function changedMethod(repository: Repository, path: string): string {
  if (!existsSync(path)) throw new BadInput(`There is no file or folder ${path}.`, "Check its path.");
  const { editable, files } = repository;
  const remedy = `Give a changed copy of ${listed(editable, "or")}, or a folder that holds such copies at those paths.`;
  const given = statSync(path).isDirectory() ? inFolder(repository, path) : asFile(editable, path, remedy);
  if (typeof given === "string") return given;
  const changed = [...given].filter(([name, content]) => !files.get(name)?.equals(content));
  const [stray] = changed.find(([name]) => !editable.includes(name)) ?? [];
  if (stray) throw new BadInput(`${path} changes or adds ${stray}, which is not editable.`, remedy);
  if (changed.length === 0) throw new BadInput(`${path} changes nothing in ${repository.root}.`, remedy);
  if (!changed.every(([, content]) => isText(content))) throw new BadInput(`${path} is not UTF-8 text.`, remedy);
  return methodOfFiles(Object.fromEntries(changed.map(([name, content]) => [name, content.toString()])));
}

function inFolder({ manifest }: Repository, folder: string): Map<string, Buffer> {
  return readFolder(folder, manifest.exclude).files;
}

function asFile(editable: string[], path: string, remedy: string): Map<string, Buffer> | string {
  if (statSync(path).size > 1e6) throw new BadInput(`${path} is over 1 MB.`, remedy);
  const content = readFileSync(path);
  if (content.toString().startsWith(HEAD)) return content.toString();
  const [name, rival] = editable.length === 1 ? editable : editable.filter((one) => basename(one) === basename(path));
  if (name && !rival) return new Map([[name, content]]);
  throw new BadInput(`The name of ${path} does not say which editable file it stands for.`, remedy);
}

/** What a method changes, for `git apply`. Undefined if it is not in the form, and so has never run. */
export function patchOf(settings: Settings, { folders: [own = ""] }: Protocol, source: string): string | undefined {
  const argv = pythonArgv(findPython(settings), assetPath("protocols/_repository/edits.py"), join(own, "context"));
  const { success, stdout } = Bun.spawnSync(argv, { stdin: Buffer.from(source), env: { PYTHONUTF8: "1" } });
  return success ? stdout.toString() : undefined;
}
