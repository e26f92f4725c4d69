import { existsSync } from "node:fs";
import { release } from "node:os";
import { chooseModel } from "../inference/choose.ts";
import { embedderDownloadBytes, openEmbedder } from "../inference/embedder.ts";
import { openModel } from "../inference/open.ts";
import { chooseRoles } from "../inference/roles.ts";
import { builtInDownloadBytes, builtInNames } from "../lab/datasets.ts";
import { loadProtocols } from "../lab/protocols.ts";
import { openLibrary } from "../library/library.ts";
import { readHardware } from "../machine/hardware.ts";
import { layerNames } from "../machine/layer-manifest.ts";
import { ensureLayer, layerStatus } from "../machine/layers.ts";
import { choosePython, describePython } from "../machine/python-choice.ts";
import { chooseSandbox, runConfined } from "../machine/sandbox.ts";
import { checkTypesetter } from "../paper/render.ts";
import type { Context } from "../platform/context.ts";
import { requireExecutable, requireWritable } from "../platform/disk.ts";
import { Failure } from "../platform/errors.ts";
import { requireSupportedPlatform } from "../platform/host.ts";
import { NEW_LIBRARY } from "../platform/system-errors.ts";
import { formatBytes } from "../platform/units.ts";
import { device, gpu, home, network, slurm } from "./doctor-machine.ts";

export interface Diagnosis {
  detail: string;
  /** What is still missing from the cache, and a command that fetches it. */
  downloadBytes?: number;
  fetchWith?: string;
}

/** Each says what it found, or throws the cause and the remedy. None downloads anything. */
export const probes: Record<string, (ctx: Context) => Diagnosis | Promise<Diagnosis>> = {
  platform,
  home,
  cache,
  network,
  python,
  sandbox,
  layer,
  layers,
  gpu,
  model,
  device,
  embeddings,
  typesetter,
  protocols,
  data,
  library,
  slurm,
};

function platform({ settings }: Context): Diagnosis {
  requireSupportedPlatform();
  const { cores, ramGib } = readHardware(settings);
  return { detail: `Linux ${release()} on x86-64; cores: ${cores}; memory: ${Math.round(ramGib)} GiB` };
}

function cache({ settings }: Context): Diagnosis {
  requireWritable(settings.cache);
  requireExecutable(settings.cache);
  return { detail: settings.cache };
}

function python({ settings }: Context): Diagnosis {
  return { detail: describePython(settings) };
}

async function sandbox({ settings }: Context): Promise<Diagnosis> {
  const { source, executable } = choosePython(settings);
  if (settings.sandbox !== "none" && source === "own" && !existsSync(executable)) {
    return { detail: "untested until `research layers build` has installed Python" };
  }
  const kind = await chooseSandbox(settings);
  return { detail: kind === "none" ? "none, as you asked: methods run with your own rights" : kind };
}

async function layer(ctx: Context): Promise<Diagnosis> {
  const { name, built, downloadBytes } = layerStatus(ctx.settings);
  if (!built) return { detail: name, downloadBytes, fetchWith: "research layers build" };
  const { path, python, preload, packages } = await ensureLayer(ctx);
  // A missing sandbox is the other check's finding, and these imports are no one's method.
  const kind = await chooseSandbox(ctx.settings).catch(() => "none" as const);
  const problem = await runConfined({ kind, python, folders: [path] }, `import ${preload.join(", ")}`, ctx.signal);
  if (problem === null) return { detail: `${name}, with scikit-learn ${packages["scikit-learn"]}` };
  throw new Failure(
    `The libraries of ${name} do not load (${problem.split("\n").at(-1)}).`,
    `Run \`research layers rm ${name}\`, then \`research layers build\`.`,
  );
}

/** Only some protocols need these, so one that is not built yet is no fault. */
function layers({ settings }: Context): Diagnosis {
  const described = layerNames(settings)
    .slice(1)
    .map((name) => {
      const status = layerStatus(settings, name);
      return status.built
        ? `${status.name} is built`
        : `${name} is not built (${formatBytes(status.downloadBytes)} to download)`;
    });
  return { detail: described.join("; ") };
}

async function model(ctx: Context): Promise<Diagnosis> {
  const { backend, description, downloadBytes } = await chooseModel(ctx);
  if (backend === "api") await (await openModel(ctx)).close();
  const roles = await chooseRoles(ctx);
  const others = roles.map(({ role, choice }) => `${role}: ${choice.description}`);
  return {
    detail: [description, ...others].join("; "),
    downloadBytes: roles.reduce((sum, { choice }) => sum + choice.downloadBytes, downloadBytes),
    fetchWith: "research models pull",
  };
}

async function embeddings(ctx: Context): Promise<Diagnosis> {
  const downloadBytes = embedderDownloadBytes(ctx.settings);
  if (downloadBytes > 0) return { detail: "the embedding model", downloadBytes, fetchWith: "research models pull" };
  const embedder = await openEmbedder(ctx);
  // A text that was embedded before would come from the cache, and test nothing.
  const [vector] = await embedder.embed([new Date().toISOString()]).finally(() => embedder.close());
  return { detail: `ONNX Runtime gives vectors of ${vector?.length} numbers` };
}

async function typesetter(): Promise<Diagnosis> {
  await checkTypesetter();
  return { detail: "Typst, with its fonts" };
}

function protocols({ settings }: Context): Diagnosis {
  const described = loadProtocols(settings).map(({ name, parts }) => `${name} (${parts.length} parts)`);
  return { detail: described.join(", ") };
}

function data({ settings }: Context): Diagnosis {
  const all = loadProtocols(settings);
  return {
    detail: `${all.flatMap(builtInNames).length} built-in data sets`,
    // Protocols share archives, so a sum would count one several times.
    downloadBytes: Math.max(...all.map((protocol) => builtInDownloadBytes(settings, protocol))),
    fetchWith: "research data show NAME",
  };
}

function library({ settings }: Context): Diagnosis {
  const opened = openLibrary(settings);
  try {
    if (opened.db.query("PRAGMA quick_check(1)").values()[0]?.[0] !== "ok")
      throw new Failure(`${opened.db.filename} is damaged.`, NEW_LIBRARY);
    return { detail: `${opened.count().works} works` };
  } finally {
    opened.close();
  }
}
