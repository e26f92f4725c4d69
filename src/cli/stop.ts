import { stopStudy } from "../engine/owner.ts";
import { type Batch, readBatch } from "../store/batches.ts";
import { placeOf } from "../store/queue.ts";
import { findStudy, listStudies, readRecord } from "../store/studies.ts";
import type { Cli } from "./output.ts";
import { viewOf } from "./study-view.ts";

export async function stop(cli: Cli, idOrPrefix: string): Promise<void> {
  const { home } = cli.settings;
  const batch = readBatch(home, idOrPrefix);
  if (batch) return stopBatch(cli, batch);
  const { id } = findStudy(cli.settings, idOrPrefix);
  const active = placeOf(home, id) !== undefined;
  if (active) await stopStudy(home, id, cli.signal);
  const view = viewOf(home, readRecord(home, id));
  const stopped = `Stopped ${id}. \`research resume ${id}\` goes on from here.`;
  cli.print(view, active && view.state === "stopped" ? stopped : `${id} is not running: its state is ${view.state}.`);
}

async function stopBatch(cli: Cli, { id, studies }: Batch): Promise<void> {
  const { home } = cli.settings;
  const active = studies.filter((study) => placeOf(home, study));
  await Promise.all(active.map((study) => stopStudy(home, study, cli.signal)));
  const views = listStudies(home).records.flatMap((record) =>
    studies.includes(record.id) ? viewOf(home, record) : [],
  );
  cli.print(
    views,
    `Stopped ${active.length} of the ${studies.length} studies. \`research resume ${id}\` goes on from here.`,
  );
}
