import { StartPage } from "../../../views/start.tsx";
import { listPulled } from "../../inference/pulled.ts";
import { addedNames } from "../../lab/datasets-added.ts";
import { BadInput } from "../../platform/errors.ts";
import { listBatches } from "../../store/batches.ts";
import { runCommand } from "../commands.ts";
import type { Lab, Visit } from "../lab.ts";
import { type App, action, Fields, page } from "../pages.tsx";
import { protocolsOf } from "../resources/protocols.tsx";
import type { Task } from "../tasks.ts";

export type Wanted = Record<"topic" | "follow-up" | "protocol" | "model" | "count" | "hours" | "seeds", string> &
  Record<"data" | "gate", string[]>;

export interface StartForm {
  wanted: Wanted;
  protocols: { name: string; label: string }[];
  /** By the protocol's label, the lab's own first. */
  datasets: { group: string; names: string[] }[];
  models: string[];
  /** What a study gets if no model is chosen. */
  usualModel: string | null;
}

interface Reading {
  testable: boolean;
  reason?: string;
  suggestions?: string[];
  question: string | null;
  protocol: string | null;
  metric: string | null;
  arms: string[];
  conditions: string[];
}

export function startRoutes(app: App): void {
  const load = (c: Visit) => startForm(c.var.lab, wantedIn(new Fields([...new URL(c.req.url).searchParams])));
  page(app, "/start", load, (form) => <StartPage {...form} />);
  action(app, "/start", (c, fields) => start(c.var.lab, wantedIn(fields), fields.text("dry-run") !== ""));
}

function wantedIn(fields: Fields): Wanted {
  const text = (name: string) => fields.text(name).trim();
  return {
    topic: text("topic"),
    "follow-up": text("follow-up"),
    protocol: text("protocol"),
    model: text("model"),
    count: text("count"),
    hours: text("hours"),
    seeds: text("seeds"),
    data: fields.all("data").filter(Boolean),
    gate: fields.all("gate"),
  };
}

function startForm(lab: Lab, wanted: Wanted): StartForm {
  const { settings } = lab;
  const protocols = protocolsOf(lab);
  const datasets = [
    { group: "Your data", names: addedNames(settings.home) },
    ...protocols.map(({ label, builtIns }) => ({ group: label, names: builtIns.map(({ name }) => name) })),
  ];
  return {
    wanted,
    protocols: protocols.map(({ name, label }) => ({ name, label })),
    datasets: datasets.filter(({ names }) => names.length > 0),
    models: listPulled(settings).map(({ name }) => name),
    usualModel: settings.apiUrl ? (settings.apiModel ?? "the server's model") : (settings.model ?? null),
  };
}

function start(lab: Lab, wanted: Wanted, dryRun: boolean): Task {
  // The command also takes paths, and a visitor must not read the machine's files through it.
  const offered = startForm(lab, wanted);
  requireOffered(
    "data set",
    wanted.data,
    offered.datasets.flatMap(({ names }) => names),
  );
  requireOffered("model", [wanted.model], offered.models);
  requireOffered(
    "protocol",
    [wanted.protocol],
    offered.protocols.map(({ name }) => name),
  );
  const typed = Object.entries(wanted).flatMap(([name, given]) =>
    [given].flat().flatMap((value) => (value ? [[name, value] as [string, string]] : [])),
  );
  const back = `/start?${new URLSearchParams(typed)}`;
  const command = { name: ["start"], flags: { ...wanted, detach: !dryRun, "dry-run": dryRun } };
  if (dryRun) {
    return lab.tasks.start("Reading the topic", back, async (progress) => {
      const value = await runCommand<Reading | Reading[]>(lab, command, progress);
      return { url: back, summary: [value].flat().flatMap(describe), value };
    });
  }
  return lab.tasks.start(wanted.topic ? `Starting “${wanted.topic}”` : "Starting a study", back, async (progress) => {
    const value = await runCommand<{ id: string }[]>(lab, command, progress);
    const id = value[0]?.id ?? "";
    const batch =
      value.length > 1 ? listBatches(lab.settings.home).find(({ studies }) => studies.includes(id)) : undefined;
    return { url: batch ? `/batches/${batch.id}` : `/studies/${id}`, value };
  });
}

function requireOffered(what: string, names: string[], offered: string[]): void {
  const unknown = names.find((name) => name !== "" && !offered.includes(name));
  if (unknown !== undefined)
    throw new BadInput(`There is no ${what} called "${unknown}" here.`, "Choose one from the form's list.");
}

function describe({
  testable,
  reason = "",
  suggestions = [],
  question,
  protocol,
  metric,
  arms,
  conditions,
}: Reading): string[] {
  if (!testable) return [reason, ...suggestions.map((topic) => `It could test: ${topic}`)];
  const setting = `Protocol: ${protocol}. Metric: ${metric}.${conditions.length > 0 ? ` Condition: ${conditions.join(", ")}.` : ""}`;
  return question ? [question, setting, ...arms] : ["The model would write a new protocol for this topic."];
}
