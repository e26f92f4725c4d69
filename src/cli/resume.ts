import { isOver, storedEnd } from "../engine/advance.ts";
import type { Ticket } from "../engine/attend.ts";
import { refuseSecret } from "../engine/create.ts";
import { orderFor, resumedSettings } from "../engine/order.ts";
import { preflight } from "../engine/preflight.ts";
import { stateOf } from "../engine/status.ts";
import { hashOf } from "../platform/hash.ts";
import { parseFlags, serverOf } from "../platform/settings.ts";
import { type Batch, readBatch } from "../store/batches.ts";
import { readCourse } from "../store/course.ts";
import { type Order, placeOf } from "../store/queue.ts";
import { findStudy, listStudies, readRecord, workspaceOf } from "../store/studies.ts";
import type { StudyRecord } from "../store/study-record.ts";
import { conclude } from "./conclude.ts";
import type { Cli } from "./output.ts";
import { deadlineIn, runBatch, runStudy } from "./run-studies.ts";

/** With the settings that were given as flags. */
export type ResumeOptions = { detach: boolean } & Record<string, unknown>;

export async function resume(cli: Cli, idOrPrefix: string | undefined, options: ResumeOptions): Promise<number> {
  const { home } = cli.settings;
  const batch = readBatch(home, idOrPrefix ?? "");
  if (batch) return resumeBatch(cli, batch, options);
  const unfinished = idOrPrefix === undefined ? listStudies(home).records.find((one) => !isOver(one)) : undefined;
  const record = unfinished ?? readRecord(home, findStudy(cli.settings, idOrPrefix).id);
  const { id, topic, stage } = record;
  const state = stateOf(home, record);
  if (isOver(record) || state === "waiting") {
    cli.report({ label: `There is nothing to resume: ${id} is ${state}.` });
    return conclude(cli, id, storedEnd(home, id));
  }
  const place = placeOf(home, id);
  if (place && state === "running") {
    cli.report({ label: `${id} is already running, with the settings that it has.` });
    return conclude(
      cli,
      id,
      options.detach ? null : await runStudy(withOwnSettings(cli, id, {}), id, place.order, false),
    );
  }
  cli.report({ label: `Resuming ${id} ("${topic}") in the ${stage} stage. Finished steps are not repeated.` });
  const { approve = false, revise } = place?.order ?? {};
  return runAgain(cli, record, options, { approve, revise, settled: approve && stage === "review" });
}

async function resumeBatch(cli: Cli, batch: Batch, options: ResumeOptions): Promise<number> {
  const { home } = cli.settings;
  const stopped = listStudies(home)
    .records.filter(
      (record) => batch.studies.includes(record.id) && ["stopped", "queued"].includes(stateOf(home, record)),
    )
    .sort((a, b) => batch.studies.indexOf(a.id) - batch.studies.indexOf(b.id));
  cli.report({ label: `Resuming ${stopped.length} of the ${batch.studies.length} studies of ${batch.id}.` });
  const tickets: Ticket[] = [];
  const checked = new Map<string, Promise<Order>>();
  for (const record of stopped) {
    const { kind, protocol, datasets } = record.request;
    const { settings } = readCourse(workspaceOf(home, record.id));
    const needs = hashOf([kind, protocol, datasets, record.model, { ...settings, hours: undefined }]);
    const order = checked.get(needs) ?? orderAgain(cli, record, options, {});
    checked.set(needs, order);
    const { approve = false, revise } = placeOf(home, record.id)?.order ?? {};
    tickets.push({ id: record.id, order: { ...(await order), approve, seen: hashOf(record), revise } });
  }
  return runBatch(stopped[0] ? withOwnSettings(cli, stopped[0].id, options) : cli, batch, tickets, options.detach);
}

type Reason = Partial<Pick<Order, "approve" | "revise">> & { settled?: boolean };

export async function runAgain(cli: Cli, record: StudyRecord, options: ResumeOptions, reason: Reason): Promise<number> {
  const order = await orderAgain(cli, record, options, reason);
  return conclude(
    cli,
    record.id,
    await runStudy(withOwnSettings(cli, record.id, options), record.id, order, options.detach),
  );
}

async function orderAgain(
  typed: Cli,
  record: StudyRecord,
  options: ResumeOptions,
  { approve = false, revise, settled }: Reason,
): Promise<Order> {
  const cli = withOwnSettings(typed, record.id, options);
  await refuseSecret(cli.settings, "The server's address", serverOf(cli.settings) ?? "");
  // An approved paper is only committed, so a server that has gone away must not hold it up.
  const model = settled ? record.model : await preflight(cli, record.request, { earlier: record.model });
  if (model?.name !== record.model?.name) {
    cli.report({ label: `${model?.name} takes over from ${record.model?.name}, whose answers are kept.` });
  }
  const seen = hashOf(record);
  return { ...orderFor(cli.settings, model, approve), seen, revise, ...deadlineIn(parseFlags(options).hours) };
}

function withOwnSettings(cli: Cli, id: string, options: Record<string, unknown>): Cli {
  const stored = readCourse(workspaceOf(cli.settings.home, id)).settings;
  return { ...cli, settings: resumedSettings(cli.settings, stored, parseFlags(options)) };
}
