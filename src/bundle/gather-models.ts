import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { parseGgufShardFilename } from "@huggingface/gguf";
import { findEntry } from "../inference/catalogue.ts";
import { chooseModel, obtainModel } from "../inference/choose.ts";
import { embedderDownloadBytes, embedderIdentity, openEmbedder } from "../inference/embedder.ts";
import { graphOf, isOnnx, isOnnxFolder, onnxFiles, rootOf } from "../inference/onnx/files.ts";
import { ensureWeights, weightsDownload } from "../inference/weights.ts";
import { assetPath } from "../platform/assets.ts";
import type { Context } from "../platform/context.ts";
import { abilitiesPath } from "../scope/abilities.ts";
import type { Kind, ModelName } from "./manifest.ts";
import { contentsOf, type Source, type SourceFile, sourceFile, UNKNOWN, type Wanted } from "./source.ts";

/** What a download leaves beside its files, and the vectors of this lab's texts. */
const LEFTOVERS = /^\.|\.(lock|part|new)$|^vectors-v\d+$/;

export interface WantedModel extends Wanted {
  /** How the destination's settings name it. */
  setting: ModelName;
}

const missing = (bytes: number): Pick<Wanted, "missingBytes"> => (bytes > 0 ? { missingBytes: bytes } : {});
const ownRoot = (name: string, hash: string): string =>
  `home/models/files/${`${name}-${hash.slice(-8)}`.replace(/^\W|[^\w.-]/g, "_")}`;

function partOf({ settings }: Context, kind: Kind, name: string, root: string): Source {
  const licence = findEntry(settings, name)?.licence ?? UNKNOWN;
  return { kind, name, root, licences: [{ name, licence }], files: [], links: [] };
}

/** A model that was pulled goes to the destination's cache. A lab's own file cannot be fetched again, and goes to its home. */
export async function languageModel(outer: Context, model: string): Promise<WantedModel> {
  const ctx = { ...outer, settings: { ...outer.settings, model, apiUrl: undefined, apiModel: undefined } };
  const { name, identity, downloadBytes } = await chooseModel(ctx);
  const shelf = join(ctx.settings.cache, "models");
  const at = downloadBytes > 0 ? undefined : (await obtainModel(ctx)).path;
  const isPulled = (path: string): boolean =>
    path.startsWith(`${shelf}/`) && findEntry(ctx.settings, model) !== undefined;
  const sourceAt = (path: string): Source => {
    if (!isPulled(path)) return { ...partOf(ctx, "model", name, ownRoot(name, identity)), files: ownModel(path) };
    const [folder = ""] = relative(shelf, path).split("/");
    const contents = contentsOf(join(shelf, folder), { skip: LEFTOVERS });
    return { ...partOf(ctx, "model", name, `cache/models/${folder}`), ...contents };
  };
  const record = abilitiesPath(ctx.settings, identity);
  const measured = existsSync(record);
  const gather = async (): Promise<Source[]> => {
    const source = sourceAt(at ?? (await obtainModel(ctx)).path);
    const abilities = { ...source, kind: "abilities", root: "home/abilities", licences: [] } satisfies Source;
    return measured ? [source, { ...abilities, files: [sourceFile(basename(record), record)] }] : [source];
  };
  const member = (path: string): string => join(ownRoot(name, identity), ownModel(path)[0]?.path ?? "");
  const setting = at && !isPulled(at) ? { member: member(at) } : { name };
  return { kind: "model", name, setting, gather, ...missing(downloadBytes) };
}

/** The file that names the model comes first. Nothing else of its folder is taken, since that may hold a lab's data. */
function ownModel(path: string): SourceFile[] {
  if (!isOnnx(path) && !isOnnxFolder(path)) {
    const stem = (file: string): string => parseGgufShardFilename(file)?.prefix ?? file;
    const shards = readdirSync(dirname(path)).filter((file) => stem(file) === stem(basename(path)));
    return shards.sort().map((file) => sourceFile(file, join(dirname(path), file)));
  }
  const graph = graphOf(path);
  const root = rootOf(graph);
  const listed = [
    ...readdirSync(root),
    ...readdirSync(dirname(graph)).map((file) => join(relative(root, dirname(graph)), file)),
  ];
  const others = [...new Set(listed)].filter((file) => !isOnnx(file));
  const files = [relative(root, graph), ...others].map((file) => ({ path: file, bytes: 0 }));
  // The folder's name is the model's.
  return onnxFiles(root, files).map((file) => sourceFile(join(basename(root), file.path), join(root, file.path)));
}

/** The model that `llm-finetuning` trains. */
export async function trainableWeights(ctx: Context): Promise<WantedModel> {
  const { subjectModel } = ctx.settings;
  const { name, bytes } = await weightsDownload(ctx, subjectModel);
  const present = bytes > 0 ? undefined : await ensureWeights(ctx, subjectModel);
  const own = present && basename(present.path).startsWith("own-") ? ownRoot(present.name, present.hash) : undefined;
  const gather = async (): Promise<Source[]> => {
    const { name, path } = present ?? (await ensureWeights(ctx, subjectModel));
    const part = partOf(ctx, "weights", name, own ?? `cache/weights/${basename(path)}`);
    return [{ ...part, ...contentsOf(path, { skip: LEFTOVERS }) }];
  };
  return { kind: "weights", name, setting: own ? { member: own } : { name }, gather, ...missing(bytes) };
}

export function embedder(ctx: Context): Wanted {
  const [name = "", revision = ""] = embedderIdentity(ctx.settings).split("@");
  const gather = async (): Promise<Source[]> => {
    await (await openEmbedder(ctx)).close();
    const { licence = UNKNOWN } = Bun.TOML.parse(await Bun.file(assetPath("models/embedder.toml")).text()) as {
      licence?: string;
    };
    const contents = contentsOf(join(ctx.settings.cache, "embedder", revision), { skip: LEFTOVERS });
    return [{ kind: "embedder", name, root: `cache/embedder/${revision}`, licences: [{ name, licence }], ...contents }];
  };
  return { kind: "embedder", name, gather, ...missing(embedderDownloadBytes(ctx.settings)) };
}
