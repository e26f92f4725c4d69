import { stopStudy } from "../engine/owner.ts";
import { cancelJobsOf } from "../lab/slurm/cancel.ts";
import { type Batch, readBatch } from "../store/batches.ts";
import { placeOf } from "../store/queue.ts";
import { findStudy, listStudies, readRecord } from "../store/studies.ts";
import type { Cli } from "./output.ts";
import { counted } from "./study-files.ts";
import { viewOf } from "./study-view.ts";

export async function stop(cli: Cli, idOrPrefix: string): Promise<void> {
  const { home } = cli.settings;
  const batch = readBatch(home, idOrPrefix);
  if (batch) return stopBatch(cli, batch);
  const { id } = findStudy(cli.settings, idOrPrefix);
  const active = placeOf(home, id) !== undefined;
  if (active) await stopStudy(home, id, cli.signal);
  const jobs = await cancelJobsOf(cli.settings, id);
  if (jobs > 0) cli.report({ label: `Cancelled ${counted(jobs, "task")} that it had left on Slurm.` });
  const view = viewOf(home, readRecord(home, id));
  const stopped = `Stopped ${id}. \`research resume ${id}\` goes on from here.`;
  cli.print(view, active && view.state === "stopped" ? stopped : `${id} is not running: its state is ${view.state}.`);
}

async function stopBatch(cli: Cli, { id, studies }: Batch): Promise<void> {
  const { home } = cli.settings;
  const active = studies.filter((study) => placeOf(home, study));
  await Promise.all(active.map((study) => stopStudy(home, study, cli.signal)));
  for (const study of studies) await cancelJobsOf(cli.settings, study);
  const views = listStudies(home).records.flatMap((record) =>
    studies.includes(record.id) ? viewOf(home, record) : [],
  );
  cli.print(
    views,
    `Stopped ${active.length} of the ${studies.length} studies. \`research resume ${id}\` goes on from here.`,
  );
}
