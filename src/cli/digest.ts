import { digestOf } from "../engine/digest.ts";
import { digestPage } from "../engine/digest-page.ts";
import { BadInput } from "../platform/errors.ts";
import { type Batch, listBatches } from "../store/batches.ts";
import { listStudies } from "../store/studies.ts";
import { type Cli, oneLine } from "./output.ts";

const A_DAY = 24;

export async function digest(cli: Cli, name: string | undefined, { since }: { since?: number }): Promise<void> {
  const { home } = cli.settings;
  if (name !== undefined && since !== undefined)
    throw new BadInput("A batch and --since exclude each other.", "Give one of them.");
  const batch = since === undefined ? batchNamed(home, name) : undefined;
  const from = Date.now() - (since ?? A_DAY) * 3_600_000;
  const recent = () => listStudies(home).records.filter(({ created }) => Date.parse(created) >= from);
  const ids =
    batch?.studies ??
    recent()
      .map(({ id }) => id)
      .reverse();
  const found = await digestOf(cli, ids, batch?.id ?? null);
  const none = `No study was started in the last ${since ?? A_DAY} hours. \`research list\` shows them all.`;
  cli.print(found, ids.length > 0 ? digestPage(found, oneLine) : none);
}

function batchNamed(home: string, name: string | undefined): Batch | undefined {
  const batches = listBatches(home);
  if (name === undefined) return batches[0];
  const batch = batches.find(({ id }) => id === name || id.endsWith(`-${name}`));
  if (batch) return batch;
  const known = batches.slice(0, 5).map(({ id }) => id);
  const remedy = known.length > 0 ? `The latest are ${known.join(", ")}.` : "`research start --count N` starts one.";
  throw new BadInput(`There is no batch called "${name}".`, remedy);
}
