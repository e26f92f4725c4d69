import { chmodSync, existsSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";

const MARK = " # from a bundle; the next one may change it";

export type Recorded = Record<string, string | boolean>;

export const configPath = (home: string): string => join(home, "config.toml");

/** The settings in `config.toml` that a person wrote. */
export function ownSettings(home: string): Record<string, unknown> {
  const lines = linesOf(home).filter((line) => !line.endsWith(MARK));
  return Bun.TOML.parse(lines.join("\n")) as Record<string, unknown>;
}

export function wasRecorded(home: string, key: string): boolean {
  return linesOf(home).some((line) => isRecordOf(key, line));
}

/** Writes those that no person has set, and gives them. A later bundle may replace only the `replaceable` ones. */
export function recordSettings(home: string, lasting: Recorded, replaceable: Recorded): Recorded {
  const own = ownSettings(home);
  const entries = Object.entries({ ...lasting, ...replaceable }).filter(([key]) => !(key in own));
  if (entries.length === 0) return {};
  const added = entries.map(([key, value]) => stringify({ [key]: value }).trim() + (key in lasting ? "" : MARK));
  const rest = linesOf(home).filter((line) => !entries.some(([key]) => isRecordOf(key, line)));
  // They go first, because a key after a table's heading would belong to that table.
  replace(configPath(home), [...added, ...rest].join("\n"));
  return Object.fromEntries(entries);
}

const isRecordOf = (key: string, line: string): boolean => line.startsWith(`${key} = `) && line.endsWith(MARK);

function linesOf(home: string): string[] {
  return existsSync(configPath(home)) ? new TextDecoder().decode(readFileSync(configPath(home))).split("\n") : [""];
}

/** The file may hold keys, so it keeps its permissions, and it may be a link. */
function replace(link: string, text: string): void {
  const path = existsSync(link) ? realpathSync(link) : link;
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  const draft = `${path}.${process.pid}.part`;
  writeFileSync(draft, text, { mode, flush: true });
  if (mode !== undefined) chmodSync(draft, mode);
  renameSync(draft, path);
}
