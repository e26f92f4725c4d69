import { basename } from "node:path";
import { createStudy } from "../engine/create.ts";
import { orderFor, withoutModel } from "../engine/order.ts";
import { preflight } from "../engine/preflight.ts";
import { findNamed } from "../evidence/recipe-names.ts";
import { listed } from "../evidence/words.ts";
import type { Protocol } from "../lab/protocol.ts";
import { findProtocol, protocolForTask } from "../lab/protocols.ts";
import { requireWritable } from "../platform/disk.ts";
import { BadInput } from "../platform/errors.ts";
import { lentMethods, requireProtocol } from "../stages/memory/named.ts";
import type { GivenMethod, StudyRequest } from "../store/study-record.ts";
import { conclude } from "./conclude.ts";
import { givenDatasets } from "./given-data.ts";
import { checkDistinct, checkFiles, givenChange, givenMethod, UNCHANGED } from "./given-methods.ts";
import { freezeRepository, givenRepository } from "./given-repository.ts";
import type { Cli } from "./output.ts";
import { deadlineIn, runStudy } from "./run-studies.ts";

interface CompareOptions {
  data: string[];
  target?: string;
  protocol?: string;
  repo?: string;
  method: string;
  baseline: string[];
  seeds?: number;
  metric?: string;
  condition?: string;
}

export async function compare(cli: Cli, options: CompareOptions): Promise<number> {
  const { settings } = cli;
  if (options.baseline.length === 0 && options.repo === undefined) {
    throw new BadInput("There is no --baseline.", "Name a method to compare with, such as --baseline linear.");
  }
  requireWritable(settings.home);
  const repository = options.repo === undefined ? undefined : await givenRepository(cli, options.repo);
  const lent = await lentMethods(settings, [options.method, ...options.baseline]);
  const read = async (typed: string): Promise<GivenMethod> =>
    lent.get(typed)?.method ?? (repository ? givenChange(cli, repository, typed) : givenMethod(cli, typed));
  const wanted = options.protocol ?? [...lent.values()][0]?.protocol;
  const chosen = wanted === undefined ? undefined : findProtocol(settings, wanted);
  const method = await read(options.method);
  const baselines = await Promise.all((options.baseline.length > 0 ? options.baseline : [UNCHANGED]).map(read));
  const named = repository ? freezeRepository(cli, repository) : chosen;
  if (named) requireProtocol(lent, named.name);
  const datasets = await givenDatasets(cli, options, named);
  const protocol = named ?? protocolForTask(settings, datasets[0]?.task ?? "classification");
  checkDistinct([method, ...baselines], protocol);
  const request: StudyRequest = {
    kind: "compare",
    protocol: protocol.name,
    datasets,
    method,
    baselines,
    metric: knownName(protocol, "metric", options.metric),
    condition: knownName(protocol, "condition", options.condition),
    gates: [],
    seeds: options.seeds,
  };
  await preflight(cli, request);
  await checkFiles(cli, [method, ...baselines], protocol);

  const topic = `${shortName(method)} against ${listed(baselines.map(shortName))}`;
  const order = orderFor(protocol.subject === "proxy" ? settings : withoutModel(settings), null);
  const id = await createStudy(settings, { topic, request }, order);
  cli.report({ label: `Study ${id}` });
  return conclude(cli, id, await runStudy(cli, id, { ...order, ...deadlineIn(cli.settings.hours) }, false));
}

function shortName(method: GivenMethod): string {
  return "file" in method ? basename(method.file) : method.recipe;
}

function knownName(protocol: Protocol, kind: "metric" | "condition", typed: string | undefined): string | undefined {
  if (typed === undefined) return undefined;
  const known: { name: string; label: string; aliases: string[] }[] = protocol[`${kind}s`];
  const found = findNamed(typed, known);
  if (found) return found.name;
  const names = known.map(({ name }) => name).join(", ");
  throw new BadInput(`${protocol.name} has no ${kind} "${typed}".`, `Choose one of: ${names}.`);
}
