import { EXECUTABLE_FILE, type Manifest } from "./manifest.ts";
import { type Source, UNKNOWN } from "./source.ts";

export const LICENCES_FILE = "LICENCES.txt";

export function readme({ program, protocols, created }: Omit<Manifest, "parts">, hasExecutable: boolean): string {
  const command = hasExecutable ? `./${EXECUTABLE_FILE}` : EXECUTABLE_FILE;
  const steps = [
    ...(hasExecutable ? [`tar -xf FILE ${EXECUTABLE_FILE}`] : []),
    `${command} bundle import FILE`,
    `${command} start --topic "Does bagging help trees?"`,
  ];
  return [
    `A bundle of research ${program.version}, made on ${created.slice(0, 10)}, for: ${protocols.join(", ")}.`,
    "To use it, with FILE as this archive:",
    steps.map((step) => `  ${step}`).join("\n"),
    `manifest.json lists every file with its SHA-256, and ${LICENCES_FILE} the licences.\n`,
  ].join("\n\n");
}

export function licenceList(sources: Source[]): string {
  const sections = sources
    .filter(({ licences }) => licences.length > 0)
    .map(({ kind, name, root, licences }) => {
      const lines = licences.map((one) => `  ${one.name}: ${one.licence}`.replace(/\p{Cc}+/gu, " "));
      return [`${kind}: ${name}${root && ` (${root})`}`, ...lines].join("\n");
    });
  const head = `Licences, as each package or catalogue states them. "${UNKNOWN}" means that none was stated where research
looks; it does not mean that there is none. The full texts that Python packages ship are in their .dist-info folders.`;
  return `${[head, ...sections].join("\n\n")}\n`;
}
