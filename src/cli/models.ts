import { findEntry, fits, loadCatalogue } from "../inference/catalogue.ts";
import { obtainModel, unknownModel } from "../inference/choose.ts";
import { openEmbedder } from "../inference/embedder.ts";
import { usableHardware } from "../inference/llama.ts";
import { listPulled, removeModel } from "../inference/pulled.ts";
import { chooseRoles } from "../inference/roles.ts";
import { ensureWeights, listWeights, removeWeights } from "../inference/weights.ts";
import { BadInput } from "../platform/errors.ts";
import { formatBytes } from "../platform/units.ts";
import { type Cli, table } from "./output.ts";

/** With no name, it fetches all that a study needs from the hub: the default model, the roles' and the embedder. */
export async function pull(cli: Cli, name?: string): Promise<void> {
  const pulled = [
    await obtainModel({ ...cli, settings: { ...cli.settings, model: name ?? cli.settings.model } }, { upgrade: true }),
  ];
  for (const { choice, settings } of name === undefined ? await chooseRoles(cli) : []) {
    if (choice.backend !== "api" && !pulled.some(({ info }) => info.identity === choice.identity))
      pulled.push(await obtainModel({ ...cli, settings }));
  }
  if (name === undefined) await (await openEmbedder(cli)).close();
  cli.print(
    pulled.map(({ info, path }) => ({ name: info.name, identity: info.identity, path })),
    pulled.map(({ info, path }) => `${info.name} is ready: ${path}`).join("\n"),
  );
}

export async function pullTrainable(cli: Cli, name?: string): Promise<void> {
  const { name: pulled, path, hash } = await ensureWeights(cli, name ?? cli.settings.subjectModel);
  cli.print([{ name: pulled, hash, path, trainable: true }], `The weights of ${pulled} are ready: ${path}`);
}

export async function list(cli: Cli): Promise<void> {
  const catalogue = loadCatalogue(cli.settings);
  const machine = await usableHardware(cli);
  const best = catalogue.find((entry) => fits(entry, machine));
  const pulled = listPulled(cli.settings);
  const others = pulled.flatMap(({ name }) => (catalogue.some((entry) => entry.name === name) ? [] : [name]));
  const entries = [...catalogue, ...others.flatMap((name) => findEntry(cli.settings, name) ?? [])];
  const runnable = entries.map((entry) => {
    const copy = pulled.find(({ name }) => name === entry.name);
    return {
      name: entry.name,
      source: entry.quant ? `${entry.repo}:${entry.quant}` : entry.repo,
      licence: entry.licence ?? null,
      default: entry === best,
      present: copy !== undefined,
      bytes: copy?.bytes ?? null,
      path: copy?.path ?? null,
      trainable: false,
    };
  });
  const trainable = listWeights(cli.settings).map(({ name, bytes, path }) => {
    const licence = findEntry(cli.settings, name)?.licence ?? null;
    return { name, source: name, licence, default: false, present: true, bytes, path, trainable: true };
  });
  const models = [...runnable, ...trainable];
  const rows = models.map((model) => [
    `${model.name}${model.default ? " (default)" : ""}${model.trainable ? " (trainable)" : ""}`,
    model.source,
    model.licence ?? "",
    model.bytes === null ? "" : formatBytes(model.bytes),
  ]);
  cli.print(models, table(["Name", "Source", "Licence", "In the cache"], rows));
}

export async function rm(cli: Cli, name: string, trainable = false): Promise<void> {
  const entry = findEntry(cli.settings, name);
  if (!entry) throw unknownModel(cli, name);
  // `models list` shows trainable weights under their repository's name.
  const weights = trainable || listWeights(cli.settings).some((listed) => listed.name === name);
  const what = weights ? `${entry.repo} (trainable)` : entry.name;
  if (!(weights ? removeWeights : removeModel)(cli.settings, entry.name)) {
    throw new BadInput(`${what} is not in the cache.`, "`research models list` shows what is.");
  }
  cli.print([{ name: weights ? entry.repo : entry.name, removed: true }], `Removed ${what}.`);
}
