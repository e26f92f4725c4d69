import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { z } from "zod";
import { Space } from "../evidence/part.ts";
import type { Gpu } from "../machine/gpus.ts";
import { ensureLayer } from "../machine/layers.ts";
import { Overlays } from "../machine/overlays.ts";
import { ensurePython } from "../machine/python-choice.ts";
import { chooseSandbox } from "../machine/sandbox.ts";
import type { Context } from "../platform/context.ts";
import { BadInput, Failure } from "../platform/errors.ts";
import { hashOf } from "../platform/hash.ts";
import type { Workplace } from "./driver.ts";
import { chooseGpus, namesOf, Scripted, slotsOf } from "./driver-slots.ts";
import type { Environment, Executor, Job, Overlay } from "./executor.ts";
import { LeasedDrivers } from "./leased-drivers.ts";
import { Needs } from "./protocol.ts";

const Inspected = z.object({
  outcome: z.discriminatedUnion("status", [
    z.object({ status: z.literal("ok"), space: z.unknown() }),
    z.object({ status: z.literal("failed"), message: z.string() }),
  ]),
});
const Split = z.object({
  developmentRows: z.number().int(),
  sealedRows: z.number().int(),
  sealedHash: z.string(),
  overlap: z.number().optional(),
  unfit: z.string().nullable(),
});

/** Builds the layers if need be. Processes start with the first job that needs them. `among` narrows the GPUs. */
export async function openExecutor(ctx: Context, needs: Needs = Needs.parse({}), among?: Gpu[]): Promise<Executor> {
  const workplace = await openWorkplace(ctx, needs);
  const { layer, driverLayer } = workplace;
  const on = await chooseGpus(ctx, workplace, needs.gpus, among);
  const drivers = new LeasedDrivers(ctx, workplace, on);
  const overlays = new Overlays(ctx, layer, driverLayer);
  const folderOf = async (overlay: Overlay | undefined, signal: AbortSignal): Promise<string | undefined> =>
    overlay && Object.keys(overlay.packages).length > 0 ? overlays.ensure(overlay, signal) : undefined;
  const inTurn = turnsByKey();

  async function run(job: Job, signal: AbortSignal): ReturnType<Executor["run"]> {
    const checkpoints = job.checkpoints && resolve(job.checkpoints);
    const overlay = await folderOf(job.overlay, signal);
    const view = { overlay, weights: job.weights?.path, checkpoints: checkpoints && dirname(checkpoints) };
    const request = checkpoints ? { ...job, checkpoints, identity: identityOf(job) } : job;
    const { outcome, log } = await inTurn(checkpoints, () => drivers.run(request, signal, view));
    if (outcome.status === "ok") return { outcome, log };
    const removed = [...layer.folders, overlay].find((folder) => folder && !existsSync(folder));
    if (!removed) return { outcome, log };
    throw new Failure(
      `The layer ${basename(removed)} was removed while trials were running.`,
      "Run `research resume`.",
    );
  }

  return {
    environment: describe(workplace, namesOf(on.gpus)),
    slots: slotsOf(ctx.settings, on, ctx.settings.trialGpuMb),
    run,
    async inspect(source, signal, overlay) {
      const answer = await drivers.ask("inspect", source, signal, { overlay: await folderOf(overlay, signal) });
      const { outcome } = Inspected.parse(answer);
      if (outcome.status === "failed") return { ok: false, problem: outcome.message };
      const space = Space.safeParse(outcome.space);
      if (space.success) return { ok: true, space: space.data };
      return { ok: false, problem: `SPACE is not valid:\n${z.prettifyError(space.error)}` };
    },
    async script({ files, entry, overlay }, signal) {
      const stray = Object.keys(files).find((name) => name.split("/").some((part) => ["", ".", ".."].includes(part)));
      if (stray !== undefined) return { ok: false, log: `${JSON.stringify(stray)} is not a plain relative path.` };
      if (!Object.hasOwn(files, entry)) return { ok: false, log: `There is no file named ${JSON.stringify(entry)}.` };
      const view = { overlay: await folderOf(overlay, signal) };
      const { outcome, log } = Scripted.parse(await drivers.ask("script", { files, entry }, signal, view));
      return { ok: outcome.status === "ok", log: log + outcome.message };
    },
    install: (requirements, signal, over) => overlays.install(requirements, signal, over),
    split: async ({ protocol, dataset, condition, overlap }, signal) =>
      Split.parse(await drivers.ask("split", { protocol, dataset, condition, overlap }, signal)),
    rest: () => drivers.rest(),
    close: () => drivers.close(),
  };
}

async function openWorkplace(ctx: Context, needs: Needs): Promise<Workplace> {
  const kind = await chooseSandbox(ctx.settings, await ensurePython(ctx));
  const layer = await ensureLayer(ctx, needs.layer);
  const reserved = layer.manifests.find(({ driverOnly }) => driverOnly);
  if (reserved) {
    throw new BadInput(
      `Only a protocol's harness may import the layer ${reserved.name}, so methods cannot run in ${needs.layer}.`,
      "Name it as `driverLayer` in protocol.toml.",
    );
  }
  const more = needs.subject === "weights" ? layer.manifests.flatMap((one) => one.preloadWithWeights) : [];
  const driverLayer = needs.driverLayer ? await ensureLayer(ctx, needs.driverLayer) : undefined;
  return { settings: ctx.settings, kind, layer, driverLayer, preload: [...layer.preload, ...more] };
}

function describe({ kind, layer, driverLayer }: Workplace, device: string): Environment {
  const beside = [driverLayer?.hash, device].filter(Boolean);
  return {
    layer: layer.name,
    hash: beside.length > 0 ? hashOf([layer.hash, ...beside]) : layer.hash,
    sandbox: kind,
    packages: layer.packages,
    ...(driverLayer && { driverPackages: driverLayer.packages }),
    ...(device && { device }),
  };
}

/** Of what the trial is, and not of where its things lie today. */
function identityOf({ protocol, dataset, proxy, weights, checkpoints: _, tag: _tag, ...rest }: Job): string {
  return hashOf([rest, protocol.name, dataset.hash, proxy?.model, weights?.name]).slice(0, 32);
}

/** Work with the same key waits for the work before it. */
function turnsByKey(): <T>(key: string | undefined, work: () => Promise<T>) => Promise<T> {
  const last = new Map<string, Promise<unknown>>();
  return (key, work) => {
    if (!key) return work();
    const turn = (last.get(key) ?? Promise.resolve()).then(work, work);
    last.set(key, turn);
    return turn.finally(() => last.get(key) === turn && last.delete(key));
  };
}
