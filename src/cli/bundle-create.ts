import { basename } from "node:path";
import { quote } from "shell-quote";
import { createBundle, type Request } from "../bundle/create.ts";
import { formatBytes } from "../platform/units.ts";
import { resumable } from "./library.ts";
import { type Cli, table } from "./output.ts";

export async function create(cli: Cli, file: string, request: Request): Promise<void> {
  const created = await resumable(() => createBundle(cli, file, request));
  const { path, fingerprint, bytes, parts, protocols, uncovered, warnings } = created;
  const rows = parts.map((part) => [
    part.kind,
    part.name,
    part.estimated ? `about ${formatBytes(part.bytes)}, to be fetched` : formatBytes(part.bytes),
  ]);
  const name = quote([basename(path)]);
  const steps = request.without.includes("executable")
    ? `  research bundle import ${name}`
    : `  tar -xf ${name} research\n  ./research bundle import ${name}`;
  const paragraphs = [
    table(["Part", "Name", "Size"], rows),
    `Protocols: ${protocols.join(", ")}.${uncovered.length > 0 ? `\nOnly with --protocol: ${uncovered.join(", ")}.` : ""}`,
    warnings.map((warning) => `Warning: ${warning}`).join("\n"),
    fingerprint
      ? `Wrote ${path} (${formatBytes(bytes)}).\nFingerprint: ${fingerprint}\nOn the other machine:\n${steps}`
      : `The bundle would take about ${formatBytes(bytes)}. Nothing was fetched or written.`,
  ];
  cli.print(created, paragraphs.filter(Boolean).join("\n\n"));
}
