import { statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import type { Context } from "../platform/context.ts";
import { Refused, sizeOf, Unreachable } from "../platform/download.ts";
import { BadInput, type Failure } from "../platform/errors.ts";
import { hashOf } from "../platform/hash.ts";
import { formatBytes } from "../platform/units.ts";
import { onlyModel } from "./api-listing.ts";
import { ApiServer } from "./api-server.ts";
import { type Entry, findEntry, fits, loadCatalogue } from "./catalogue.ts";
import { checkGguf, fingerprint } from "./gguf-check.ts";
import { hubOffline, missingBytes, type Snapshot } from "./hub.ts";
import { snapshotOf } from "./hub-model.ts";
import { usableHardware } from "./llama.ts";
import type { ModelInfo } from "./model.ts";
import { holdsOnnx, isOnnx, isOnnxFolder, ownOnnx } from "./onnx/files.ts";
import { findPulled, modelFolder, pullAgain, pullModel } from "./pulled.ts";

/** A name that can only be a path. */
export const PATH_LIKE = /^[./~]|\.(gguf|onnx)$/i;

export interface ModelChoice extends ModelInfo {
  description: string;
  /** 0 when the model is present. */
  downloadBytes: number;
}

/** A local model, with its file if that is there, or else the files to pull. */
type LocalChoice = ModelChoice & { source: string | Snapshot };

/** Downloads and loads nothing. It may ask the hub for a list of files, or a server for its models. */
export async function chooseModel(ctx: Context): Promise<ModelChoice> {
  const server = ApiServer.from(ctx.settings);
  if (server) {
    const info = server.infoOf(ctx.settings.apiModel ?? onlyModel(server.address, await server.listModels(ctx)));
    return { ...info, description: `${info.name}, served at ${server.address}`, downloadBytes: 0 };
  }
  const { source: _, ...choice } = await withLocalModel(ctx, async (choice) => choice);
  return choice;
}

/** The chosen local model, pulled if need be. With `upgrade`, a default that is present gives way to a better one. */
export function obtainModel(ctx: Context, { upgrade = false } = {}): Promise<{ info: ModelInfo; path: string }> {
  const obtain = async ({ name, identity, backend, source }: LocalChoice) => {
    const info = { name, identity, backend };
    if (typeof source === "string") return { info, path: source };
    const { path } = await pullModel(ctx, name, source);
    if (!isOnnx(path)) await checkGguf(path, "Choose another model with --model.");
    return { info, path };
  };
  return upgrade && ctx.settings.model === undefined ? withDefault(ctx, obtain, true) : withLocalModel(ctx, obtain);
}

export function unknownModel(ctx: Context, name: string): BadInput {
  const names = loadCatalogue(ctx.settings).map((entry) => entry.name);
  return new BadInput(
    `There is no model called "${name}".`,
    `Give one of ${names.join(", ")}; a Hugging Face repository as owner/repo[:quant]; a GGUF file; or a folder with ONNX weights.`,
  );
}

/** Any other folder may share its name with a model by chance. */
export function isModelPath(path: string): boolean {
  return sizeOf(path) !== undefined || isOnnxFolder(path);
}

async function withLocalModel<T>(ctx: Context, use: (choice: LocalChoice) => Promise<T>): Promise<T> {
  const name = ctx.settings.model;
  if (name === undefined) return withDefault(ctx, use);
  const path = resolve(name.replace(/^~(?=\/)/, homedir));
  if (PATH_LIKE.test(name) || isModelPath(path)) return use(await fileChoice(path));
  const entry = findEntry(ctx.settings, name);
  if (!entry) throw unknownModel(ctx, name);
  try {
    return await use(await hubChoice(ctx, entry));
  } catch (error) {
    throw error instanceof Refused ? new BadInput(error.message, error.remedy) : error;
  }
}

/** The best that fits among those that are present, so that a machine that is set up asks no hub. Else the best that can be had. */
async function withDefault<T>(ctx: Context, use: (choice: LocalChoice) => Promise<T>, upgrade = false): Promise<T> {
  const machine = await usableHardware(ctx);
  const catalogue = loadCatalogue(ctx.settings);
  const fitting = catalogue.filter((entry) => fits(entry, machine));
  const held = upgrade ? undefined : await firstPresent(ctx, fitting);
  if (held) {
    const best = fitting[0]?.name;
    if (held.name !== best)
      ctx.report({ label: `Using ${held.name}. \`research models pull ${best}\` gets a better one.` });
    return use(held);
  }
  let failure: Failure | undefined;
  for (const entry of hubOffline(ctx.settings) ? [] : fitting) {
    if (failure) ctx.report({ label: `${failure.message} Trying ${entry.name} instead.` });
    try {
      return await use(await hubChoice(ctx, entry));
    } catch (error) {
      if (!(error instanceof Refused || error instanceof Unreachable)) throw error;
      failure = error;
      if (error instanceof Unreachable) break;
    }
  }
  const present = await firstPresent(ctx, [...fitting, ...catalogue.filter((entry) => !entry.default_for)]);
  if (present && failure) ctx.report({ label: `${failure.message} Using ${present.name}, which is in the cache.` });
  if (!present && failure) throw failure;
  return use(present ?? (await hubChoice(ctx, fitting.at(-1) as Entry)));
}

async function firstPresent(ctx: Context, entries: Entry[]): Promise<LocalChoice | undefined> {
  const offline = { ...ctx, settings: { ...ctx.settings, offline: true } };
  for (const entry of entries) {
    try {
      const choice = await hubChoice(offline, entry);
      if (choice.downloadBytes === 0) return choice;
    } catch (error) {
      if (!(error instanceof Unreachable || error instanceof Refused)) throw error;
    }
  }
  return undefined;
}

async function fileChoice(path: string): Promise<LocalChoice> {
  if (isOnnx(path) || statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    const own = await ownOnnx(path);
    return { ...own, backend: "onnx", description: `${own.name} (${path})`, downloadBytes: 0, source: path };
  }
  await checkGguf(
    path,
    "Check the path, and download or copy the file again if it is damaged; or choose another model.",
  );
  const name = basename(path).replace(/\.gguf$/i, "");
  const identity = `gguf-${(await fingerprint(path)).slice(0, 16)}`;
  return { name, identity, backend: "llama.cpp", description: `${name} (${path})`, downloadBytes: 0, source: path };
}

async function hubChoice(ctx: Context, entry: Entry): Promise<LocalChoice> {
  const pulled = findPulled(ctx.settings, entry.name);
  if (pulled && !isOnnx(pulled.path)) await checkGguf(pulled.path, pullAgain(entry.name));
  const snapshot = pulled?.snapshot ?? (await snapshotOf(ctx, entry));
  const contents = snapshot.files.map((file) => file.sha256 ?? `${snapshot.revision}/${file.path}`).sort();
  const facts = [entry.name.includes("/") ? "" : entry.repo, entry.licence, pulled && formatBytes(pulled.bytes)];
  const detail = facts.filter(Boolean).join(", ");
  return {
    name: pulled?.name ?? entry.name,
    identity: `hub-${hashOf(contents).slice(0, 16)}`,
    backend: holdsOnnx(snapshot.files) ? "onnx" : "llama.cpp",
    description: detail ? `${entry.name} (${detail})` : entry.name,
    downloadBytes: pulled ? 0 : missingBytes(snapshot, modelFolder(ctx.settings, entry.name)),
    source: pulled?.path ?? snapshot,
  };
}
