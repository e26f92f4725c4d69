import { DataUploadPage } from "../../../views/resources/data-upload.tsx";
import { datasetUrl } from "../../../views/resources/dataset.tsx";
import { addedNames, type Described } from "../../lab/datasets-added.ts";
import { BadInput } from "../../platform/errors.ts";
import { runCommand } from "../commands.ts";
import type { Lab, Visit } from "../lab.ts";
import { type App, action, Fields, page } from "../pages.tsx";
import type { Task } from "../tasks.ts";
import { protocolsOf } from "./protocols.tsx";
import { requireFiles, UPLOAD_LIMITS, withUploads } from "./uploads.ts";

const SINGLE = ["name", "target", "protocol", "sheet", "decimal"] as const;
/** One to a line. */
const REPEATED = ["drop", "categories", "text", "missing"] as const;
const FIELDS = [...SINGLE, ...REPEATED, "no-header", "replace"] as const;

export interface DataForm {
  typed: Record<(typeof FIELDS)[number], string>;
  protocols: { name: string; label: string }[];
  /** The most that can be sent. */
  bytes: number;
}

export function dataUploadRoutes(app: App): void {
  page(app, "/data/upload", dataForm, (form) => <DataUploadPage {...form} />);
  action(app, "/data/upload", (c, fields) => uploadData(c.var.lab, fields));
}

function typedIn(fields: Fields): DataForm["typed"] {
  return Object.fromEntries(FIELDS.map((name) => [name, fields.text(name).trim()])) as DataForm["typed"];
}

function dataForm(c: Visit): DataForm {
  return {
    typed: typedIn(new Fields([...new URL(c.req.url).searchParams])),
    protocols: protocolsOf(c.var.lab).map(({ name, label }) => ({ name, label })),
    bytes: UPLOAD_LIMITS.bytes,
  };
}

function uploadData(lab: Lab, fields: Fields): Task {
  const [files, typed] = [fields.files("file"), typedIn(fields)];
  requireFiles(files, 1);
  const flags = Object.fromEntries([
    ...SINGLE.map((name) => [name, typed[name]]),
    ...REPEATED.map((name) => [name, typed[name].split("\n").map((line) => line.trim())]),
    ["no-header", typed["no-header"] !== ""],
  ]);
  const work = withUploads(files, async (uploads, progress) => {
    // The command replaces whatever has the name that it is given, and here that may be a colleague's.
    if (!typed.replace && addedNames(lab.settings.home).includes(typed.name))
      throw new BadInput(`There is a data set called ${typed.name} already.`, "Give another name, or tick “Replace”.");
    const command = { name: ["data", "add"], flags, operands: uploads.map(({ path }) => path) };
    const value = await runCommand<Described>(lab, command, progress);
    return { url: datasetUrl({ name: value.name, protocol: null }), value };
  });
  const back = `/data/upload?${new URLSearchParams(Object.entries(typed).filter(([, value]) => value))}`;
  return lab.tasks.start("Adding a data set", back, work);
}
