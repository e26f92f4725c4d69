import type { Command } from "commander";
import { buildProgram } from "../../src/cli/program.ts";

export const PROGRAM = buildProgram(async () => {});

export const flagsIn = (code: string): string[] => code.match(/(?<![\w-])--[a-z][a-z-]*/g) ?? [];
export const flagsOf = (command: Command): string[] => command.options.flatMap(({ long }) => long ?? []);
export const nameOf = (command: Command): string =>
  command.parent?.parent ? `${command.parent.name()} ${command.name()}` : command.name();

/** Every command that a user can run. */
export function commandsUnder(parent: Command): Command[] {
  const shown = parent.commands.filter((command) => !command.name().startsWith("__"));
  return shown.length === 0 ? [parent] : shown.flatMap(commandsUnder);
}

/**
 * The command that a piece of code runs, and what in it does not exist. It may start with the command's own name,
 * as `data add` does. Undefined for other code.
 */
export function usageIn(code: string): { command: Command; faults: string[] } | undefined {
  const unquoted = code.replace(/"[^"]*"|'[^']*'/g, "TEXT").trim();
  const typed = /(?:^|[|;&] |sudo -u research )(?:\S*\/)?research (.*)/.exec(unquoted)?.[1];
  const line = (typed ?? unquoted).replace(/ [|;&].*/, "");
  const faults: string[] = [];
  let command = PROGRAM;
  for (const word of line.split(/\s+/)) {
    if (commandsUnder(command)[0] === command || !/^[a-z][a-z-]*$/.test(word)) break;
    const next = command.commands.find((one) => one.name() === word);
    if (!next && command === PROGRAM && typed === undefined) return undefined;
    if (!next) return { command, faults: [`${nameOf(command)} has no command ${word}`] };
    command = next;
  }
  if (command === PROGRAM) return undefined;
  const known = ["--help", ...flagsOf(PROGRAM), ...commandsUnder(command).flatMap(flagsOf)];
  for (const flag of flagsIn(line)) if (!known.includes(flag)) faults.push(`${nameOf(command)} has no flag ${flag}`);
  return { command, faults };
}
