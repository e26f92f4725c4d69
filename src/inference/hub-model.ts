import { parseGgufShardFilename } from "@huggingface/gguf";
import type { Context } from "../platform/context.ts";
import { Refused, Unreachable } from "../platform/download.ts";
import type { Entry } from "./catalogue.ts";
import { CONFIG_FILES, WEIGHTS_FILE } from "./convert.ts";
import { type HubFile, hubOffline, listRepo, listSharedCache, type Snapshot } from "./hub.ts";
import { holdsOnnx, onnxFiles } from "./onnx/files.ts";

const USUAL_QUANTS = ["Q4_K_M", "Q8_0"];

/** The files that make up an entry's model. The hub is asked only when the catalogue does not pin them. */
export async function snapshotOf(ctx: Context, entry: Entry): Promise<Snapshot> {
  const { repo, revision, files } = entry;
  if (revision && files) return { repo, revision, files };
  const listing = hubOffline(ctx.settings) ? listSharedCache(repo) : await listRepo(ctx, repo, revision);
  if (!listing) {
    throw new Unreachable(
      `Offline mode forbids downloading ${entry.name}, which is not in the cache.`,
      `Run \`research models pull ${entry.name}\` with a network, or give --model the path of a GGUF file.`,
    );
  }
  return { ...listing, files: selectFiles(entry, listing.files) };
}

function selectFiles({ repo, quant }: Entry, files: HubFile[]): HubFile[] {
  const models = ggufModels(files);
  const onnx = /^onnx(?:-(.+))?$/i.exec(quant ?? "");
  const onlyOnnx =
    !quant && models.length === 0 && holdsOnnx(files) && !files.some(({ path }) => path === WEIGHTS_FILE);
  if (onnx || onlyOnnx) return onnxFiles(repo, files, onnx?.[1]);
  if (models.length === 0) return convertibleFiles(repo, quant, files);
  const named = (wanted: string) => models.find(([stem]) => hasQuant(stem, wanted));
  const only = models.length === 1 ? models[0] : undefined;
  const chosen = quant ? named(quant) : (USUAL_QUANTS.map(named).find(Boolean) ?? only);
  if (chosen) return chosen[1];
  throw new Refused(
    `${repo} has no ${quant ?? USUAL_QUANTS.join(" or ")} file.`,
    `Write ${repo}:QUANT, with the end of one of these names: ${models.map(([stem]) => stem).join(", ")}.`,
  );
}

/** Each model's name with its shards in order. Shortest name first, so that Q4_K_M is preferred to UD-Q4_K_M. */
function ggufModels(files: HubFile[]): [string, HubFile[]][] {
  const weights = files.filter(({ path }) => /\.gguf$/i.test(path) && !/mmproj|imatrix[^-]*$|(^|\/)mtp/i.test(path));
  const stemOf = ({ path }: HubFile) => parseGgufShardFilename(path)?.prefix ?? path.replace(/\.gguf$/i, "");
  const ordered = weights.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  return [...Map.groupBy(ordered, stemOf)].sort(([a], [b]) => a.length - b.length);
}

function hasQuant(stem: string, quant: string): boolean {
  const words = (text: string) => `-${text.toLowerCase().replace(/[./]/g, "-")}-`;
  return words(stem).includes(words(quant));
}

function convertibleFiles(repo: string, quant: string | undefined, files: HubFile[]): HubFile[] {
  const needed = [...CONFIG_FILES, WEIGHTS_FILE];
  const found = files.filter(({ path }) => needed.includes(path));
  const remedy = holdsOnnx(files)
    ? `Write ${repo}:onnx for its ONNX weights.`
    : "Name a repository that holds GGUF files (often NAME-GGUF).";
  if (found.length < needed.length) {
    throw new Refused(`${repo} holds neither GGUF files nor all of ${needed.join(", ")}.`, remedy);
  }
  if (quant && quant.toUpperCase() !== "Q8_0") {
    throw new Refused(`${repo} holds no GGUF files, and is converted to Q8_0 only, not ${quant}.`, remedy);
  }
  return found;
}
