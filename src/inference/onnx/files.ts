import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { Refused, sizeOf } from "../../platform/download.ts";
import { BadInput } from "../../platform/errors.ts";
import { hashOf } from "../../platform/hash.ts";
import { fingerprint } from "../gguf-check.ts";
import type { HubFile } from "../hub.ts";

const GRAPH = /^(onnx\/)?model(_\w+)?\.onnx$/;
const NEEDED = ["config.json", "tokenizer.json", "tokenizer_config.json"];
const OPTIONAL = ["generation_config.json", "chat_template.jinja"];
/** The plain file first: a quantised one may need kernels that only a GPU has. */
const USUAL_VARIANTS = ["fp32", "q4", "quantized", "int8"];
const EXPORT = "Export one with `optimum-cli export onnx --task text-generation-with-past`.";

export const isOnnx = (path: string): boolean => path.endsWith(".onnx");

export function holdsOnnx(files: HubFile[]): boolean {
  return files.some(({ path }) => GRAPH.test(path));
}

export function isOnnxFolder(path: string): boolean {
  return holdsOnnx(filesIn(path));
}

/** The graph that a path stands for: itself, or a folder's usual one. */
export function graphOf(path: string): string {
  return isOnnx(path) ? path : join(path, (onnxFiles(path, filesIn(path))[0] as HubFile).path);
}

/** The folder with a graph's configuration and tokenizer. */
export function rootOf(graph: string): string {
  const folder = dirname(graph);
  return basename(folder) === "onnx" && !existsSync(join(folder, "config.json")) ? dirname(folder) : folder;
}

/** One graph first, then its external data and what else it needs. `variant` is the end of the graph's name. */
export function onnxFiles(place: string, files: HubFile[], variant?: string): HubFile[] {
  const graphs = files.filter(({ path }) => GRAPH.test(path));
  const named = (wanted: string) => graphs.find(({ path }) => variantOf(path) === wanted.toLowerCase());
  const graph = variant ? named(variant) : (USUAL_VARIANTS.map(named).find(Boolean) ?? graphs[0]);
  if (graph) return withCompanions(place, files, graph);
  if (graphs.length === 0) throw new Refused(`${place} holds neither model.onnx nor onnx/model.onnx.`, EXPORT);
  const variants = graphs.map(({ path }) => `onnx-${variantOf(path)}`).join(", ");
  throw new Refused(`${place} has no ${variant} ONNX file.`, `After the colon, write one of ${variants}.`);
}

/** A folder of the user's, or one graph in it. */
export async function ownOnnx(given: string): Promise<{ name: string; identity: string }> {
  const root = isOnnx(given) ? rootOf(given) : given;
  const all = filesIn(root);
  const named = all.find(({ path }) => path === relative(root, given));
  if (isOnnx(given) && !named) throw new BadInput(`The model file ${given} does not exist.`, "Check the path.");
  try {
    const files = named ? withCompanions(root, all, named) : onnxFiles(root, all);
    const graph = (files[0] as HubFile).path;
    const prints = await Promise.all(files.map(({ path }) => fingerprint(join(root, path))));
    const name = basename(root) + (variantOf(graph) === "fp32" ? "" : `-${variantOf(graph)}`);
    return { name, identity: `onnx-${hashOf(prints).slice(0, 16)}` };
  } catch (error) {
    throw error instanceof Refused ? new BadInput(error.message, error.remedy) : error;
  }
}

function withCompanions(place: string, files: HubFile[], graph: HubFile): HubFile[] {
  const lacking = NEEDED.filter((name) => !files.some(({ path }) => path === name));
  if (lacking.length > 0)
    throw new Refused(`${place} lacks ${lacking.join(" and ")}, which an ONNX model needs.`, EXPORT);
  const isData = (path: string) => path.startsWith(`${graph.path}_data`) || path === `${graph.path}.data`;
  const others = files.filter(({ path }) => isData(path) || [...NEEDED, ...OPTIONAL].includes(path));
  return [graph, ...others.toSorted((a, b) => (a.path < b.path ? -1 : 1))];
}

function variantOf(graph: string): string {
  return (
    basename(graph, ".onnx")
      .replace(/^model(_|$)/, "")
      .toLowerCase() || "fp32"
  );
}

function filesIn(root: string): HubFile[] {
  return ["", "onnx"].flatMap((inner) => {
    const folder = join(root, inner);
    const names = existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder).sort() : [];
    return names.flatMap((name) => {
      const bytes = sizeOf(join(folder, name));
      return bytes === undefined ? [] : [{ path: join(inner, name), bytes }];
    });
  });
}
