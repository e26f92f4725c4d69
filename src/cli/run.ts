import { type Command, CommanderError } from "commander";
import { BadInput } from "../platform/errors.ts";
import { buildProgram } from "./program.ts";
import { Terminal } from "./terminal.ts";

/** Runs one command line, and exits with its status. */
export function runCommandLine(args: string[]): Promise<never> {
  const terminal = new Terminal(args.includes("--json"));
  return terminal.finish(dispatch(args, terminal));
}

async function dispatch(args: string[], terminal: Terminal): Promise<number> {
  let status = 0;
  const program = buildProgram(async (work) => {
    const { requireSupportedPlatform } = await import("../platform/host.ts");
    const { loadSettings, parseFlags } = await import("../platform/settings.ts");
    if (typed.name() !== "doctor") requireSupportedPlatform();
    const cli = terminal.cli(loadSettings(parseFlags(typed.optsWithGlobals())));
    (await import("../store/notices.ts")).onNotice((label) => cli.report({ label }));
    if (typed.name() !== "doctor") await (await import("../store/amending.ts")).finishAmendments(cli);
    const result = await work(cli);
    if (typeof result === "number") status = result;
  });
  let typed = program;
  for (const parent of [program, ...program.commands]) {
    parent.hook("preSubcommand", (_parent, command) => {
      typed = command;
    });
  }
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw usageError(error, typed);
  }
  return status;
}

function usageError(error: CommanderError, command: Command): BadInput {
  const sentence = causeOf(error, command)
    .replace(/^./, (letter) => letter.toUpperCase())
    .replace(/\n\((.*)\)$/, ". $1")
    .replace(/(?<![.?])$/, ".");
  return new BadInput(sentence, `Run \`${fullName(command)} --help\` to see what it takes.`);
}

function causeOf(error: CommanderError, command: Command): string {
  if (error.code === "commander.help") return "a command is missing";
  // Commander looks for missing options first, but a misspelt one is the better clue.
  const unknown = command.args.find((word) => word.startsWith("-"));
  if (unknown && error.code === "commander.missingMandatoryOptionValue") return `unknown option '${unknown}'`;
  return error.message.replace(/^error: /, "");
}

function fullName(command: Command): string {
  return command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();
}
