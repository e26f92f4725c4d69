import { basename, resolve } from "node:path";
import ignore from "ignore";
import { slug } from "../evidence/words.ts";
import { BadInput } from "../platform/errors.ts";
import type { Settings } from "../platform/settings.ts";
import { findSecret } from "../store/secrets.ts";
import { isText, type Listing, readFolder } from "./repository-files.ts";
import {
  badRepository,
  MANIFEST_FILE,
  type RepositoryManifest,
  readRepositoryManifest,
} from "./repository-manifest.ts";

/** What a model may read, and a study keeps in git. The editable files must fit in one file that an agent can write. */
const CONTEXT = { fileBytes: 200e3, bytes: 5e6, editableBytes: 150e3 };

/** A lab's folder as it stood when it was read. */
export interface Repository extends Listing {
  root: string;
  manifest: RepositoryManifest;
  label: string;
  editable: string[];
  sealed: string[];
  /** The text that a method's author may read. */
  context: string[];
}

/** Reads the folder, and never writes to it. */
export async function readRepository({ apiKey }: Pick<Settings, "apiKey">, root: string): Promise<Repository> {
  const manifest = readRepositoryManifest(root);
  const listing = readFolder(root, manifest.exclude);
  const contentOf = (path: string): Buffer => listing.files.get(path) ?? Buffer.alloc(0);
  const matching = (field: "editable" | "sealed"): string[] => {
    const found = manifest[field].flatMap((pattern) => {
      const rule = ignore({ ignorecase: false }).add(`/${pattern.replace(/^\//, "")}`);
      const paths = [...listing.files.keys()].filter((path) => path === pattern || rule.ignores(path));
      if (paths.length > 0) return paths;
      throw badRepository(root, `${field}: "${pattern}" matches no file. Links and hidden files are left out.`);
    });
    return [...new Set(found)];
  };
  const [editable, sealed] = [matching("editable"), matching("sealed")];
  const open = [...listing.files.keys()].filter((path) => !sealed.includes(path));

  const entry = entryOf(manifest.command).find((path) => open.includes(path));
  if (!entry) throw badRepository(root, "command: it names no script or module of the repository that is not sealed.");
  const clash = editable.find((path) => [MANIFEST_FILE, entry, ...sealed].includes(path));
  if (clash) throw badRepository(root, `editable: ${clash} takes part in the evaluation, so it must stay frozen.`);
  const binary = editable.find((path) => !isText(contentOf(path)));
  if (binary) throw badRepository(root, `editable: ${binary} is not UTF-8 text.`);
  if (editable.reduce((sum, path) => sum + contentOf(path).length, 0) > CONTEXT.editableBytes) {
    throw badRepository(root, `editable: the files hold over ${CONTEXT.editableBytes / 1000} kB together.`);
  }
  for (const path of sealed.filter((one) => contentOf(one).length > 0)) {
    const copy = open.find((other) => contentOf(other).equals(contentOf(path)));
    if (copy) throw badRepository(root, `sealed: ${copy} is a copy of ${path}. Seal or exclude it too.`);
  }

  let room = CONTEXT.bytes;
  const context = [...new Set([...editable, entry, ...open])].filter((path) => {
    const content = contentOf(path);
    if (content.length > Math.min(CONTEXT.fileBytes, room) || !isText(content)) return false;
    room -= content.length;
    return true;
  });
  for (const path of context) {
    const secret = await findSecret(contentOf(path).toString(), path, apiKey);
    if (!secret) continue;
    throw new BadInput(
      `Line ${secret.line} of ${path} in ${root} seems to hold a secret (${secret.kind}).`,
      "Take it out, or list the file under `exclude` in research.toml: a study keeps the code in git, and a model reads it.",
    );
  }
  const label = manifest.label ?? slug(basename(resolve(root))).slice(0, 40);
  return { ...listing, root, manifest, label, editable, sealed, context };
}

/** The files that `python SCRIPT` or `python -m MODULE` may begin in. */
function entryOf([, ...words]: string[]): string[] {
  const first = words.findIndex((word) => !word.startsWith("-"));
  const named = (words[first] ?? "").replace(/^\.\//, "");
  const module = named.replaceAll(".", "/");
  return words[first - 1] === "-m" ? [`${module}.py`, `${module}/__main__.py`] : [named];
}
