import { attend, attendAll, detach, detachAll, type Ticket } from "../engine/attend.ts";
import { digestOf } from "../engine/digest.ts";
import { digestPage } from "../engine/digest-page.ts";
import { engine } from "../engine/product.ts";
import type { Batch } from "../store/batches.ts";
import type { Ended } from "../store/events.ts";
import type { Order } from "../store/queue.ts";
import { readRecord } from "../store/studies.ts";
import { exitStatusOf } from "./conclude.ts";
import { type Cli, oneLine } from "./output.ts";
import { viewOf, withEnding } from "./study-view.ts";

/** Beyond it, a deadline would not be a valid date. */
const FOR_EVER = 1e6;

/** Null when the study was left to run in the background. */
export async function runStudy(cli: Cli, id: string, order: Order, detached: boolean): Promise<Ended | null> {
  if (!detached) return attend(cli, engine, id, order);
  await detach(cli, engine, id, order);
  cli.report({ label: `It runs in the background. Watch it with \`research logs -f ${id}\`.` });
  return null;
}

/** Gives the highest exit status of the studies. */
export async function runBatch(cli: Cli, batch: Batch, tickets: Ticket[], detached: boolean): Promise<number> {
  const inBatch = tickets.map(({ id, order }) => ({ id, order: { ...order, batch: batch.id } }));
  if (!detached)
    return concludeBatch(
      cli,
      batch,
      tickets.map(({ id }) => id),
      await attendAll(cli, engine, inBatch),
    );
  await detachAll(cli, engine, inBatch);
  const views = tickets.map(({ id }) => viewOf(cli.settings.home, readRecord(cli.settings.home, id)));
  cli.print(
    views,
    `${batch.id} runs in the background. Watch it with \`research list\`, and read \`research digest\` when it ends.`,
  );
  return 0;
}

/** Prints the studies that ran as one list under --json, and otherwise the whole batch's digest. */
export async function concludeBatch(cli: Cli, batch: Batch, ids: string[], ends: Ended[]): Promise<number> {
  const { home } = cli.settings;
  const ran = ids.map((id, index) => ({ record: readRecord(home, id), ended: ends[index] ?? null }));
  const views = ran.map(({ record, ended }) => withEnding(viewOf(home, record), ended?.ending ?? null));
  cli.print(views, cli.json ? "" : digestPage(await digestOf(cli, batch.studies, batch.id), oneLine));
  if (views.some(({ state }) => state === "stopped"))
    cli.report({ label: `Nothing is lost: \`research resume ${batch.id}\` goes on with all that stopped.` });
  return Math.max(0, ...ran.map(({ record, ended }) => exitStatusOf(record, ended)));
}

/** Only a command that is given --hours sets a deadline. A study that is resumed without it has none. */
export function deadlineIn(hours: number | undefined): Pick<Order, "deadline"> {
  return hours === undefined || hours > FOR_EVER
    ? {}
    : { deadline: new Date(Date.now() + hours * 3_600_000).toISOString() };
}
