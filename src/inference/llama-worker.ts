import type { Call, Completion } from "./backend.ts";
import { Batcher, type Finished } from "./batcher.ts";
import type { Order } from "./decoding.ts";
import { type Loading, loadModel, type Placed, placeOf, probe, withLoggedCause } from "./llama-load.ts";
import { Replier } from "./replier.ts";
import { serveCalls, type Tell } from "./worker.ts";

const MAX_CONTEXT = 32_768;

let replier: Replier | undefined;
let batcher: Batcher | undefined;

/** In place of `load`, for a model under study. */
async function loadBatcher(loading: Loading): Promise<Placed> {
  const model = await loadModel(loading);
  batcher = new Batcher(model, loading.threads);
  return placeOf(model);
}

async function step({ add, cancel }: { add: Order[]; cancel: number[] }): Promise<Finished[]> {
  if (!batcher) throw new Error("No model is loaded.");
  return batcher.step(add, cancel).catch(withLoggedCause);
}

async function load(loading: Loading) {
  const { threads } = loading;
  const model = await loadModel(loading);
  const context = await model.createContext({ contextSize: { max: MAX_CONTEXT }, threads }).catch(withLoggedCause);
  replier = new Replier(context, threads);
  return {
    ...(await placeOf(model)),
    gpuLayers: model.gpuLayers,
    layers: model.fileInsights.totalLayers,
    context: Math.min(context.contextSize, model.trainContextSize),
    hasTemplate: replier.format.hasTemplate,
  };
}

async function complete(call: Call, tell: Tell): Promise<Completion> {
  if (!replier) throw new Error("No model is loaded.");
  return replier.complete(call, tell);
}

const calls = { probe, load, complete, loadBatcher, step };
export type LlamaCalls = typeof calls;

export function serve(): Promise<never> {
  return serveCalls(calls);
}
