import { join } from "node:path";
import { DataPage } from "../../../views/resources/data.tsx";
import { DatasetPage, datasetUrl } from "../../../views/resources/dataset.tsx";
import type { BuiltIn } from "../../lab/builtin-catalogue.ts";
import { addedDataset, addedNames, type Described } from "../../lab/datasets-added.ts";
import { reads } from "../../lab/protocol.ts";
import { Failure } from "../../platform/errors.ts";
import { runCommand } from "../commands.ts";
import type { Lab, Visit } from "../lab.ts";
import { type App, action, page } from "../pages.tsx";
import { notFound } from "../refusal.ts";
import { type Later, later } from "./later.ts";
import { protocolsOf } from "./protocols.tsx";
import { changedAt, namesIn } from "./stamps.ts";

const MOST_COLUMNS = 500;

export interface DataEntry
  extends Pick<Described, "name" | "task" | "target" | "rows" | "columns" | "classes" | "source" | "warnings"> {
  /** The one that it is built into. Null for the lab's own. */
  protocol: string | null;
  description: string;
  notes: string[];
}

export interface DataList {
  own: DataEntry[];
  builtIn: DataEntry[];
  unreadable: { error: string; remedy: string }[];
}

/** As `data show` gives it. Which of these it has depends on the kind of data. */
export interface Content {
  features?: { name: string; type: string; missing: number; values: string }[];
  examples?: Record<string, string>[];
  shape?: number[];
  start?: string;
  specification?: Record<string, unknown>;
}

export interface DatasetView extends DataEntry {
  /** The protocols that can read it. */
  readers: string[];
  /** Null for built-in data that has not been prepared on this machine. */
  content: Later<Content> | null;
}

export function dataRoutes(app: App): void {
  page(app, "/data", dataList, (list) => <DataPage {...list} />);
  page(app, "/data/sets/:name", datasetView, (view) => <DatasetPage {...view} />);
  action(app, "/data/sets/:name/pull", (c, fields) => {
    const { lab } = c.var;
    const entry = builtInNamed(lab, c.req.param("name") ?? "", fields.text("protocol"));
    const url = datasetUrl(entry);
    const command = { name: ["data", "pull"], flags: { protocol: entry.protocol ?? "" }, operands: [entry.name] };
    return lab.tasks.start(`Preparing ${entry.name}`, url, async (progress) => ({
      url,
      value: await runCommand(lab, command, progress),
    }));
  });
}

function dataList({ var: { lab } }: Visit): DataList {
  const { home } = lab.settings;
  const list: DataList = { own: [], builtIn: builtIns(lab), unreadable: [] };
  for (const name of addedNames(home)) {
    try {
      const dataset = addedDataset(home, name);
      if (dataset) list.own.push(ownEntry(dataset));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      list.unreadable.push({ error: error.message, remedy: error.remedy });
    }
  }
  return list;
}

function factsOf({ name, task, target, rows, columns, classes, source }: Described | BuiltIn) {
  return { name, task, target, rows, columns, classes, source };
}

function ownEntry(dataset: Described): DataEntry {
  const { warnings } = dataset;
  const notes = dataset.notes.filter((note) => !warnings.some((warning) => warning.note === note));
  return { ...factsOf(dataset), protocol: null, description: "", notes, warnings };
}

function builtIns(lab: Lab): DataEntry[] {
  return protocolsOf(lab).flatMap(({ name: protocol, builtIns }) =>
    builtIns.map((one) => ({ ...factsOf(one), protocol, description: one.description, notes: [], warnings: [] })),
  );
}

/** Several protocols may each have one of that name. */
function builtInNamed(lab: Lab, name: string, protocol: string | undefined): DataEntry {
  const entry = builtIns(lab).find((one) => one.name === name && (!protocol || one.protocol === protocol));
  if (!entry) throw notFound("There is no such data set.");
  return entry;
}

async function datasetView(c: Visit): Promise<DatasetView> {
  const { lab } = c.var;
  const [name, protocol] = [c.req.param("name") ?? "", c.req.query("protocol")];
  const own = protocol ? undefined : addedDataset(lab.settings.home, name);
  const entry = own ? ownEntry(own) : builtInNamed(lab, name, protocol);
  const readers = protocolsOf(lab).flatMap((one) => (reads(one, entry.task) ? one.name : []));
  const stamp = own ? [own.hash, changedAt(own.path)] : preparedFiles(lab, name);
  if (stamp.length === 0) return { ...entry, readers, content: null };
  const command = {
    name: ["data", "show"],
    flags: { protocol: entry.protocol ?? "", offline: true },
    operands: [name],
  };
  const { value, ...rest } = await later<Content>(c, { command, stamp, seconds: () => Number.POSITIVE_INFINITY });
  return { ...entry, readers, content: { ...rest, value: value && contentOf(value) } };
}

function preparedFiles({ settings }: Lab, name: string): string[] {
  const files = namesIn(join(settings.cache, "datasets"));
  return files.filter((file) => /^(.+)-[\da-f]{16}\.json\.sha256$/.exec(file)?.[1] === name);
}

function contentOf({ features, examples, shape, start, specification }: Content): Content {
  return { features: features?.slice(0, MOST_COLUMNS), examples, shape, start, specification };
}
