import { linesOf } from "../machine/command.ts";
import { BadInput, Failure } from "../platform/errors.ts";
import { takenKeys } from "../platform/keys.ts";
import { selfCommand } from "../platform/self.ts";
import type { Lab } from "./lab.ts";

type FlagValue = string | number | boolean | undefined | string[];

/** One of the product's own commands. What a visitor typed goes in `flags` or `operands`, where it stays text. */
export interface Command {
  name: string[];
  flags?: Record<string, FlagValue>;
  operands?: string[];
}

export function argumentsOf({ name, flags = {}, operands = [] }: Command): string[] {
  const options = Object.entries(flags).flatMap(([flag, given]) =>
    [given].flat().flatMap((value) => {
      if (value === undefined || value === false || value === "") return [];
      return value === true ? `--${flag}` : `--${flag}=${value}`;
    }),
  );
  const all = [...name, "--json", ...options, "--", ...operands];
  if (all.some((word) => word.includes("\0") || word.length > 30_000))
    throw new BadInput("A field is too long, or holds a character that cannot be typed.", "Type it again.");
  return all;
}

/**
 * Pages change the home only through the commands, each in a process of its own. So the two cannot differ, and slow work
 * never holds up a page. Gives what the command printed, even if it then exited with 1, and throws its error.
 */
export async function runCommand<T>(
  lab: Lab,
  command: Command,
  { signal = lab.signal, onLine }: { signal?: AbortSignal; onLine?: (line: string) => void } = {},
): Promise<T> {
  const { home, cache } = lab.settings;
  const child = Bun.spawn(selfCommand(argumentsOf(command)), {
    cwd: home,
    env: { ...process.env, ...takenKeys, ...lab.variables, RESEARCH_HOME: home, RESEARCH_CACHE: cache },
    stdio: ["ignore", "pipe", "pipe"],
    signal,
  });
  let lastLine = "";
  const relay = async () => {
    for await (lastLine of linesOf(child.stderr)) onLine?.(lastLine);
  };
  const [text] = await Promise.all([child.stdout.text(), relay(), child.exited]);
  const value = parsed(text);
  if (value === undefined) {
    const cause = `\`research ${command.name.join(" ")}\` ended with ${child.signalCode ?? `status ${child.exitCode}`}. ${lastLine}`;
    throw new Failure(cause.trim(), "Try again, or run it in a terminal.");
  }
  if (child.exitCode !== 0 && value?.error)
    throw new (child.exitCode === 2 ? BadInput : Failure)(value.error, value.remedy ?? "");
  return value as T;
}

function parsed(text: string): { error?: string; remedy?: string } | null | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
