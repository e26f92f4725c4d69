import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { adoptEnvironment, undoAdoption } from "../machine/layer-adopt.ts";
import { forgetRefusal } from "../machine/layer-fit.ts";
import { type Locking, lockLayer } from "../machine/layer-lock.ts";
import { layerNames } from "../machine/layer-manifest.ts";
import { plansFor } from "../machine/layer-plan.ts";
import { fetchWheels } from "../machine/layer-wheelhouse.ts";
import { builtLayers, ensureLayer, ensurePlan, layerStatus, removeLayer } from "../machine/layers.ts";
import { describePython } from "../machine/python-choice.ts";
import { BadInput } from "../platform/errors.ts";
import { formatBytes } from "../platform/units.ts";
import { type Cli, table } from "./output.ts";

export async function build(cli: Cli, layer: string, options: { build?: string; wheels?: string }): Promise<void> {
  const wish = { build: options.build };
  const [named] = plansFor(cli.settings, layer, wish);
  if (wish.build && !existsSync(named.path)) forgetRefusal(cli.settings, named.name);
  const { name, path, hash, packages } = await ensureLayer(cli, layer, wish);
  const folder = options.wheels && resolve(options.wheels);
  const wheels = folder ? await fetchWheels(cli, await ensurePlan(cli, layer, wish), folder) : undefined;
  const [used, ...others] = plansFor(cli.settings, layer);
  const better = used.onGpu ? undefined : others.find(({ onGpu }) => onGpu)?.build;
  const lines = [
    `${name} is ready, in ${path}.`,
    ...(used.name === name ? [] : [`Trials on this machine take the ${used.build?.name} build: ${used.why}.`]),
    ...(better ? [`To use the GPUs, run \`research layers build ${layer} --build ${better.name}\`.`] : []),
    ...(wheels ? [`Its ${wheels.length} wheels are in ${folder}.`] : []),
  ];
  const versions = table(["Package", "Version"], Object.entries(packages));
  cli.print([{ name, path, hash, packages, wheels }], `${lines.join("\n")}\n\n${versions}`);
}

export async function list(cli: Cli): Promise<void> {
  const { settings } = cli;
  const offered = layerNames(settings).flatMap((layer) =>
    plansFor(settings, layer).map(({ name, build, why, adoption }, index) => ({
      name,
      layer,
      build: build?.name,
      current: index === 0,
      why: adoption ? `adopted from ${adoption.prefix}` : why,
    })),
  );
  const built = builtLayers(settings);
  const layers = [
    ...built.map((one) => ({
      ...one,
      built: true,
      current: false,
      why: purposeOf(one.name),
      ...offered.find(({ name }) => name === one.name),
    })),
    ...offered
      .filter(({ name }) => !built.some((one) => one.name === name))
      .map((one) => ({
        ...one,
        built: false,
        bytes: layerStatus(settings, one.layer, { build: one.build }).downloadBytes,
      })),
  ];
  const rows = layers.map(({ name, built, current, bytes, why }) => [
    name,
    built ? `built${current ? ", in use" : ""}` : current ? "not built" : "passed over",
    `${formatBytes(bytes)}${built ? "" : " to download"}`,
    why,
  ]);
  cli.print(layers, `${table(["Name", "State", "Size", "Note"], rows)}\n\nPython ${describePython(settings)}`);
}

function purposeOf(name: string): string {
  return name.startsWith("overlay-") ? "packages that a method asked for" : "for another lock or Python";
}

export async function rm(cli: Cli, name: string): Promise<void> {
  await removeLayer(cli, name);
  cli.print([{ name, removed: true }], `Removed ${name}.`);
}

export async function lock(cli: Cli, locking: Locking): Promise<void> {
  const { name } = locking;
  const { folder, pins } = await lockLayer(cli, locking);
  const next = `Put a real use of them in accept.py, and their data files under \`remove\` in layer.toml. Then run \`research layers build ${name}\`.`;
  cli.print([{ name, folder, pins }], [`Locked in ${folder}:`, ...pins.map((pin) => `  ${pin}`), next].join("\n"));
}

export async function adopt(cli: Cli, path: string | undefined, undo: boolean): Promise<void> {
  if (undo === (path !== undefined)) {
    throw new BadInput(
      "Give either an environment's folder or --undo.",
      "For example: research layers adopt ~/venvs/lab",
    );
  }
  if (path === undefined) {
    undoAdoption(cli.settings);
    return cli.print([{ name: "base", adopted: false }], "Trials run in the locked layers again.");
  }
  const { prefix, hash, packages, layers, passedOver, editable } = await adoptEnvironment(cli, path);
  const lines = [
    `Trials now run in a copy of the packages of ${prefix} (${hash.slice(0, 8)}), in place of: ${layers.join(", ")}.`,
    ...Object.entries(passedOver).map(([name, why]) => `The ${name} layer will be built on top when needed (${why}).`),
    ...(editable.length > 0 ? [`Trials cannot import what is installed as editable: ${editable.join(", ")}.`] : []),
    "Files in data formats and data folders were left out. Methods can still read data in Python source, and in JSON or text files elsewhere.",
  ];
  const { name } = layerStatus(cli.settings);
  cli.print([{ name, adopted: true, path: prefix, hash, packages, layers, passedOver, editable }], lines.join("\n"));
}
