import { chooseModel } from "../inference/choose.ts";
import type { Protocol } from "../lab/protocol.ts";
import { findProtocol, loadProtocols } from "../lab/protocols.ts";
import { LayerTarget, thisMachine } from "../machine/layer-fit.ts";
import type { Context } from "../platform/context.ts";
import { Unreachable } from "../platform/download.ts";
import { BadInput } from "../platform/errors.ts";
import { modelsFitting, type Target } from "./fit.ts";
import { builtInData } from "./gather-data.ts";
import { ownData, ownDefinitions, ownLibrary, ownSkills } from "./gather-home.ts";
import { layers, python, wheelhouse } from "./gather-layers.ts";
import { embedder, languageModel, trainableWeights, type WantedModel } from "./gather-models.ts";
import type { Manifest } from "./manifest.ts";
import type { Omission } from "./omissions.ts";
import { atHand, type Wanted } from "./source.ts";

export interface Choices {
  /** The first is the destination's default. */
  models: string[];
  protocols: string[];
  layers: string[];
  allWheels: boolean;
  without: Omission[];
}

export interface Making {
  target?: Target;
  scratch: string;
  warn(text: string): void;
}

export interface Selection extends Pick<Manifest, "protocols" | "model" | "subjectModel"> {
  wanted: Wanted[];
  /** The protocols that will lack a layer or a model on the destination. */
  uncovered: string[];
}

/** All but the executable. It fetches nothing but lists of files. */
export async function select(ctx: Context, choices: Choices, making: Making): Promise<Selection> {
  const { settings } = ctx;
  const { target, scratch, warn } = making;
  const has = (part: Omission): boolean => !choices.without.includes(part);
  const all = loadProtocols(settings);
  const protocols = protocolsOf(ctx, all, choices.protocols);
  const needed = protocols.flatMap(({ layer, driverLayer }) => (driverLayer ? [layer, driverLayer] : [layer]));
  // The CUDA flavour finds its libraries in that layer, and a machine with no network may have no others.
  const cuda = target?.flavour === "cuda" && target.machine.gpus.length > 0 ? ["torch"] : [];
  const layerNames = [...new Set(["base", ...needed, ...cuda, ...choices.layers])];
  const machine = target ? LayerTarget.parse(target.machine) : thisMachine();
  const others = all.filter(({ name }) => !protocols.some((one) => one.name === name));
  const uncovered = others.filter(({ offered }) => offered);
  // What a protocol prepares in Python needs a base layer, and the bundle's will do.
  const preparing = has("layers") ? { ...ctx, settings: { ...settings, python: "own" } } : ctx;

  const authors = has("models") ? await authorsOf(ctx, choices.models, making) : [];
  const subjects = has("models") ? await subjectsOf(ctx, protocols) : [];
  const wanted = [
    ...(has("definitions")
      ? await ownDefinitions(
          ctx,
          others.filter(({ offered }) => !offered),
        )
      : []
    ).map(atHand),
    ...(has("layers") ? [python(ctx), ...layers(ctx, layerNames, machine, warn)] : []),
    ...(has("wheelhouse") ? [wheelhouse(ctx, choices.allWheels ? layerNames : ["base"], machine, scratch)] : []),
    ...new Map([...authors, ...subjects].map((one) => [JSON.stringify([one.kind, one.setting]), one])).values(),
    ...(has("embedder") ? [embedder(ctx)] : []),
    ...(has("built-in-data") ? builtInData(preparing, [...protocols, ...uncovered]) : []),
    ...(has("data") ? ownData(settings) : []).map(atHand),
    ...(has("library") ? ownLibrary(settings, scratch) : []).map(atHand),
    ...(has("skills") ? await ownSkills(ctx, warn) : []).map(atHand),
  ];
  return {
    wanted,
    protocols: protocols.map(({ name }) => name),
    uncovered: uncovered.map(({ name }) => name),
    model: authors[0]?.setting,
    subjectModel: settings.subjectModel ? subjects[0]?.setting : undefined,
  };
}

/** Those that need only the base layer are always among them. */
function protocolsOf({ settings }: Context, all: Protocol[], asked: string[]): Protocol[] {
  const named = asked.filter((name) => name !== "all").map((name) => findProtocol(settings, name).name);
  const isLight = ({ layer, driverLayer, subject }: Protocol): boolean => layer === "base" && !driverLayer && !subject;
  const isWanted = (protocol: Protocol): boolean =>
    named.includes(protocol.name) || (protocol.offered && (isLight(protocol) || asked.includes("all")));
  return all.filter(isWanted);
}

async function authorsOf(ctx: Context, named: string[], { target, warn }: Making): Promise<WantedModel[]> {
  const models: WantedModel[] = [];
  for (const name of named) models.push(await languageModel(ctx, name));
  if (models.length > 0) return models;
  if (target) return [await bestFor(ctx, target, warn)];
  const local = { ...ctx, settings: { ...ctx.settings, apiUrl: undefined, apiModel: undefined } };
  return [await languageModel(ctx, ctx.settings.model ?? (await chooseModel(local)).name)];
}

async function bestFor(ctx: Context, target: Target, warn: Making["warn"]): Promise<WantedModel> {
  const fitting = modelsFitting(ctx.settings, target).map(({ name }) => name);
  for (const name of fitting.slice(0, -1)) {
    try {
      const model = await languageModel(ctx, name);
      if (!ctx.settings.offline || model.missingBytes === undefined) return model;
      warn(`${name} would suit the destination better, but is not in the cache.`);
    } catch (error) {
      if (!(error instanceof Unreachable || error instanceof BadInput)) throw error;
      warn(`${name} would suit the destination better, but cannot be had. ${error.message}`);
    }
  }
  return languageModel(ctx, fitting.at(-1) ?? "");
}

/** With no `subject-model`, a protocol that studies a model behind the proxy studies the author. */
async function subjectsOf(ctx: Context, protocols: Protocol[]): Promise<WantedModel[]> {
  const { subjectModel } = ctx.settings;
  const kinds = protocols.map(({ subject }) => subject);
  return [
    ...(kinds.includes("weights") ? [await trainableWeights(ctx)] : []),
    ...(kinds.includes("proxy") && subjectModel ? [await languageModel(ctx, subjectModel)] : []),
  ];
}
