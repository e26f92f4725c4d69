import { createStudy, type EarlyCall, refuseSecret } from "../engine/create.ts";
import { orderFor } from "../engine/order.ts";
import { preflight } from "../engine/preflight.ts";
import type { Abilities } from "../evidence/question.ts";
import { chooseModel } from "../inference/choose.ts";
import type { Ask } from "../inference/model.ts";
import { openModel } from "../inference/open.ts";
import { findProtocol } from "../lab/protocols.ts";
import { requireWritable } from "../platform/disk.ts";
import { BadInput } from "../platform/errors.ts";
import { serverOf } from "../platform/settings.ts";
import { knownAbilities } from "../scope/abilities.ts";
import { testableTopics } from "../scope/frame.ts";
import { type Mind, NO_MIND, planAgenda, type Wish } from "../stages/agenda/agenda.ts";
import type { Entry } from "../stages/agenda/desk.ts";
import { isFrozen } from "../stages/protocol/keep.ts";
import { mayWriteProtocol, unreadData } from "../stages/protocol/measurable.ts";
import { createBatch } from "../store/batches.ts";
import type { Gate, TopicRequest } from "../store/study-record.ts";
import { conclude } from "./conclude.ts";
import { dryRun, dryRunWithCode } from "./dry-run.ts";
import { givenDatasets } from "./given-data.ts";
import { freezeRepository, givenRepository, requireCoder, usualTopic } from "./given-repository.ts";
import type { Cli } from "./output.ts";
import { deadlineIn, runBatch, runStudy } from "./run-studies.ts";
import { givenSource, reportShortfall, type SourceOptions } from "./wish.ts";

interface StartOptions extends SourceOptions {
  data: string[];
  target?: string;
  protocol?: string;
  repo?: string;
  gate: Gate[];
  seeds?: number;
  detach: boolean;
  dryRun: boolean;
}

type Chosen = Pick<TopicRequest, "topic" | "question" | "proposal" | "followUp" | "fresh">;

export async function start(cli: Cli, options: StartOptions): Promise<number> {
  const { settings } = cli;
  const repository = options.repo === undefined ? undefined : await givenRepository(cli, options.repo);
  const topic = options.topic ?? (repository && usualTopic(repository));
  const { source, inherited = [] } = await givenSource(cli, { ...options, topic });
  await refuseSecret(settings, "The server's address", serverOf(cli.settings) ?? "");
  requireWritable(settings.home);
  let named = options.protocol === undefined ? undefined : findProtocol(settings, options.protocol);
  const choice = await chooseModel(cli);
  const given = await givenDatasets(cli, options, named);
  const datasets = given.length > 0 ? given : inherited;
  const wish: Wish = { source, count: options.count, protocol: named?.name, datasets };
  const known = settings.abilities ?? knownAbilities(settings, choice.identity);
  // Such a protocol has no parts to build a question from, so its study frames the topic itself.
  const meant = source.kind === "follow-up" ? findProtocol(settings, source.study.question.protocol) : named;
  const allCode = repository?.root ?? (meant && isFrozen(meant) ? meant.name : undefined);
  if (allCode !== undefined) {
    if (source.kind !== "topic" || options.count > 1) {
      throw new BadInput(
        `Studies of ${allCode} are made one at a time, from a topic.`,
        `Give --topic with ${repository ? "--repo" : `--protocol ${allCode}`}, and no --count.`,
      );
    }
    requireCoder(choice.name, known, allCode);
    if (options.dryRun) return dryRunWithCode(cli, source.topic, choice, repository ?? allCode);
  }
  const unread = !named && unreadData(settings, datasets);
  const writable = source.kind === "topic" && options.count === 1 && (!known || mayWriteProtocol(known, datasets));
  if (unread && !writable) throw new BadInput(unread.reason, unread.remedy);
  if (options.dryRun) return dryRun(cli, wish);
  if (repository) named = freezeRepository(cli, repository);

  // A model that cannot judge has no say, so what cannot be tested is refused before the large downloads.
  const early =
    known && !known.judge && !allCode ? await entriesFor(cli, wish, { abilities: known, ask: null }) : undefined;
  const protocols = new Set(early?.map(({ question }) => question.protocol));
  const protocol = protocols.size === 1 ? [...protocols][0] : named?.name;
  const model = await preflight(cli, { kind: "topic", datasets, protocol }, { choice });
  const calls: EarlyCall[] = [];
  const { abilities } = model ?? NO_MIND;
  if (allCode) requireCoder(choice.name, abilities, allCode);
  if (unread && !mayWriteProtocol(abilities, datasets)) throw new BadInput(unread.reason, unread.remedy);
  const chosen: Chosen[] =
    allCode && source.kind === "topic" ? [{ topic: source.topic }] : await choose(cli, wish, abilities, early, calls);

  const order = { ...orderFor(settings, model), ...deadlineIn(settings.hours) };
  const shared = { datasets, protocol: named?.name, gates: [...new Set(options.gate)], seeds: options.seeds };
  const ids: string[] = [];
  for (const one of chosen) {
    const request: TopicRequest = { kind: "topic", ...one, ...shared };
    const id = await createStudy(settings, { topic: one.topic, request, calls: calls.splice(0) }, order);
    cli.report({
      label:
        chosen.length > 1
          ? `Study ${ids.length + 1}/${chosen.length}, ${id}: ${one.question?.sentence}`
          : `Study ${id}`,
    });
    ids.push(id);
  }
  const [id] = ids;
  if (id && ids.length === 1) return conclude(cli, id, await runStudy(cli, id, order, options.detach), "list");
  const tickets = ids.map((one) => ({ id: one, order }));
  return runBatch(cli, createBatch(settings.home, ids), tickets, options.detach);
}

/** A single typed topic is framed inside its study. All other questions are chosen before their studies are made. */
async function choose(
  cli: Cli,
  wish: Wish,
  abilities: Abilities,
  early: Entry[] | undefined,
  calls: EarlyCall[],
): Promise<Chosen[]> {
  const plan = (ask: Ask | null) => entriesFor(cli, wish, { abilities, ask });
  const byRule = abilities.judge ? undefined : (early ?? (await plan(null)));
  if (wish.source.kind === "topic" && wish.count === 1) return [{ topic: wish.source.topic }];
  const entries = byRule ?? (await withJudge(cli, calls, plan));
  return entries.map(({ why: _why, ...chosen }) => chosen);
}

async function entriesFor(cli: Cli, wish: Wish, mind: Mind): Promise<Entry[]> {
  const agenda = await planAgenda(cli, wish, mind);
  if (!agenda.testable) throw new BadInput(agenda.reason, testableTopics(agenda));
  if (agenda.entries.length === 0) throw new BadInput(agenda.limit.cause, agenda.limit.remedy);
  reportShortfall(cli, agenda, wish.count);
  return agenda.entries;
}

async function withJudge<T>(cli: Cli, calls: EarlyCall[], work: (ask: Ask) => Promise<T>): Promise<T> {
  cli.report({ label: "Choosing what to study" });
  const model = await openModel(cli);
  try {
    return await work(async (purpose, request) => {
      const { exchanges, ...answer } = await model.ask(request, cli.signal);
      calls.push({ purpose, model: model.info.name, exchanges, answer });
      return answer;
    });
  } finally {
    await model.close();
  }
}
