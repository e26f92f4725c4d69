import { chooseModel, type ModelChoice } from "../inference/choose.ts";
import { embedderDownloadBytes, openEmbedder } from "../inference/embedder.ts";
import { chooseRoles } from "../inference/roles.ts";
import { builtInDatasets, builtInDownloadBytes } from "../lab/datasets.ts";
import { ensureSubject, subjectDownloads } from "../lab/open-executor.ts";
import { isTabular, type Protocol } from "../lab/protocol.ts";
import { findProtocol, loadProtocols } from "../lab/protocols.ts";
import { requireSlurm } from "../lab/slurm/check.ts";
import { ensureLayer, layerStatus } from "../machine/layers.ts";
import { ensurePython } from "../machine/python-choice.ts";
import { chooseSandbox } from "../machine/sandbox.ts";
import { checkTypesetter } from "../paper/render.ts";
import type { Context } from "../platform/context.ts";
import { requireSpace, requireWritable } from "../platform/disk.ts";
import type { Settings } from "../platform/settings.ts";
import { formatBytes } from "../platform/units.ts";
import { requireValidators } from "../stages/validators/registry.ts";
import type { StudyRecord, StudyRequest } from "../store/study-record.ts";
import { checkModels } from "./check-models.ts";

/** A workspace with a long ledger and its history. */
const STUDY_BYTES = 100e6;

type Needs = Pick<StudyRequest, "kind" | "protocol" | "datasets">;
type StudyModel = StudyRecord["model"];

/**
 * Fetches, builds and tries all that a run needs, cheapest first, so that no stage finds something missing.
 * Gives the model that the study runs with: `earlier`, if that is still the one.
 */
export async function preflight(
  ctx: Context,
  needs: Needs,
  { choice, earlier }: { choice?: ModelChoice; earlier?: StudyModel } = {},
): Promise<StudyModel> {
  const { settings } = ctx;
  requireWritable(settings.home);
  requireSpace(settings.home, STUDY_BYTES, "a study");
  const protocols = protocolsFor(settings, needs);
  requireValidators(settings.home, protocols);
  if (settings.executor === "slurm") await requireSlurm(ctx, Math.max(...protocols.map(({ gpus }) => gpus)));
  await announceDownloads(ctx, needs, needs.kind === "topic" ? (choice ?? (await chooseModel(ctx))) : undefined);
  await chooseSandbox(settings, await ensurePython(ctx));
  await checkTypesetter();
  for (const layer of layersOf(protocols)) await ensureLayer(ctx, layer);
  for (const protocol of protocols) {
    if (needs.datasets.length === 0) await builtInDatasets(ctx, protocol);
    await ensureSubject(ctx, protocol);
  }
  if (needs.kind === "compare") return null;
  await tryEmbedder(ctx);
  return checkModels(ctx, earlier);
}

/** Until the topic has been matched, the tabular ones. What another needs is fetched as soon as it is, before ideation. */
function protocolsFor(settings: Settings, { protocol }: Needs): Protocol[] {
  return protocol ? [findProtocol(settings, protocol)] : loadProtocols(settings).filter(isTabular);
}

function layersOf(protocols: Protocol[]): string[] {
  return [...new Set(protocols.flatMap(({ layer, driverLayer }) => (driverLayer ? [layer, driverLayer] : [layer])))];
}

export async function missingDownloads(
  ctx: Context,
  needs: Needs,
  choice?: ModelChoice,
): Promise<{ what: string; bytes: number }[]> {
  const { settings } = ctx;
  const protocols = protocolsFor(settings, needs);
  // The tabular protocols take their data from the same archives.
  const dataBytes = needs.datasets.length > 0 ? [] : protocols.map((one) => builtInDownloadBytes(settings, one));
  const downloads = [
    ...layersOf(protocols).map((name) => ({
      what: `the ${name} layer`,
      bytes: layerStatus(settings, name).downloadBytes,
    })),
    { what: "the built-in data sets", bytes: Math.max(0, ...dataBytes) },
  ];
  for (const protocol of protocols) downloads.push(...(await subjectDownloads(ctx, protocol)));
  if (choice) {
    const models = [choice, ...(await chooseRoles(ctx)).map((role) => role.choice)];
    downloads.push(...models.map(({ name, downloadBytes }) => ({ what: `the model ${name}`, bytes: downloadBytes })));
    downloads.push({ what: "the embedding model", bytes: embedderDownloadBytes(settings) });
  }
  return [...new Map(downloads.map((one) => [one.what, one])).values()].filter(({ bytes }) => bytes > 0);
}

async function announceDownloads(ctx: Context, needs: Needs, choice: ModelChoice | undefined): Promise<void> {
  const { settings } = ctx;
  const missing = await missingDownloads(ctx, needs, choice);
  if (missing.length === 0 || settings.offline) return;
  const lines = missing.map(({ what, bytes }) => `\n  ${what} (${formatBytes(bytes)})`);
  ctx.report({ label: `To download, once, into ${settings.cache}:${lines.join("")}` });
  requireWritable(settings.cache);
  const total = missing.reduce((sum, { bytes }) => sum + bytes, 0);
  requireSpace(settings.cache, total, "these downloads");
}

async function tryEmbedder(ctx: Context): Promise<void> {
  const embedder = await openEmbedder(ctx);
  try {
    await embedder.embed(["research"]);
  } finally {
    await embedder.close();
  }
}
