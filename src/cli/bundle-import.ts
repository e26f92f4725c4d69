import { createReadStream, statSync } from "node:fs";
import type { Readable } from "node:stream";
import { configPath } from "../bundle/config.ts";
import { type Imported, type ImportOptions, importBundle } from "../bundle/import.ts";
import { CHUNK_BYTES } from "../bundle/meter.ts";
import { embedInBackground } from "../library/search/embedding.ts";
import { BadInput } from "../platform/errors.ts";
import { formatBytes } from "../platform/units.ts";
import { resumable } from "./library.ts";
import { type Cli, table } from "./output.ts";

const STATUS = { installed: "installed", present: "was here", kept: "yours kept" };

export async function take(cli: Cli, file: string, options: ImportOptions): Promise<void> {
  const imported = await resumable(() => importBundle(cli, open(file), options));
  if (imported.parts.some(({ kind, status }) => kind === "library" && status === "installed")) {
    const started = embedInBackground({ settings: { ...cli.settings, offline: true } });
    if (started) cli.report({ label: "Embedding goes on in the background; `research library status` follows it." });
  }
  cli.print(imported, describe(cli, imported));
}

function open(file: string): Readable {
  const remedy = "Give the path of the tar that `research bundle create` wrote, or pipe it in and give -.";
  if (file === "-") {
    if (process.stdin.isTTY) throw new BadInput("Nothing is piped in.", remedy);
    return createReadStream("", { fd: 0, highWaterMark: CHUNK_BYTES });
  }
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found || found.isDirectory()) throw new BadInput(`${file} ${found ? "is a folder" : "does not exist"}.`, remedy);
  return createReadStream(file, { highWaterMark: CHUNK_BYTES });
}

function describe({ settings: { home } }: Cli, { outcome, fingerprint, parts, settings, warnings }: Imported): string {
  if (outcome === "unchanged") {
    return "This home has imported that bundle, so nothing was changed. --again merges it once more, and --check reads it all.";
  }
  const rows = parts.map(({ kind, name, bytes, status }) => [
    kind,
    name,
    formatBytes(bytes),
    status ? STATUS[status] : "intact",
  ]);
  const lines = Object.entries(settings).map(([key, value]) => `  ${key} = ${JSON.stringify(value)}`);
  const paragraphs = [
    table(["Part", "Name", "Size", "State"], rows),
    parts.flatMap(({ kind, name, note }) => (note ? [`${kind} (${name}): ${note}`] : [])).join("\n"),
    lines.length > 0 && `Written into ${configPath(home)}:\n${lines.join("\n")}`,
    settings.offline && "No command uses the network until you take `offline` out of that file.",
    warnings.map((warning) => `Warning: ${warning}`).join("\n"),
    `${outcome === "checked" ? "The bundle is intact. Nothing was installed." : "The bundle is installed."}\nFingerprint: ${fingerprint}`,
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}
