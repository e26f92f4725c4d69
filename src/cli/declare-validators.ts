import { type Command, Option } from "commander";
import { readingOptions } from "./declare-data.ts";
import { ID, notBlank, repeated, serverOptions, trialOptions, withOptions } from "./options.ts";
import type { Run } from "./program.ts";

const ADD_EXAMPLES = `
A command runs once for each proposed method. $RESEARCH_METHOD names the frozen code (method.py), and $RESEARCH_STUDY a
JSON file with its chosen parameters. Exit status 0 passes, 1 fails, 77 skips, and any other means "could not run".

Examples:
  research validators add handles-gaps --command "python gaps.py" --protocol tabular-classification
  research validators add licence --command 'make check METHOD="$RESEARCH_METHOD"' --unconfined
  research validators add second-site --data site-b.csv --target outcome`;

export function declareValidators(program: Command, run: Run): void {
  const validators = program.command("validators").description("your lab's own tests of a study's frozen method");
  const add = validators
    .command("add")
    .description("register a command, or data that no study has seen")
    .argument("<name>", "what papers and findings call it")
    .addOption(
      new Option("--command <line>", "a Python script and its arguments").argParser(notBlank).conflicts("data"),
    )
    .addOption(repeated("--file <path>", "a text file that the script needs; repeat for several").conflicts("data"))
    .addOption(
      new Option("--unconfined", "run the command in a shell with your rights, outside the sandbox").conflicts([
        "data",
        "file",
      ]),
    )
    .option("--data <path>", "a file or folder on which to test each study's main findings", notBlank)
    .option("--protocol <name>", "only for studies of this protocol (default: all that it fits)")
    .addHelpText("after", ADD_EXAMPLES)
    .action((name, options) => run(async (cli) => (await import("./validators.ts")).add(cli, name, options)));
  const reading = readingOptions().filter(({ long }) => long !== "--protocol");
  withOptions(
    add,
    reading.map((option) => option.conflicts("command")),
  );
  validators
    .command("list")
    .description("list the validators")
    .action(() => run(async (cli) => (await import("./validators.ts")).list(cli)));
  validators
    .command("rm")
    .description("remove a validator, with its data; its findings stay")
    .argument("<name>", "its name in `validators list`")
    .action((name) => run(async (cli) => (await import("./validators.ts")).remove(cli, name)));
  const again = validators
    .command("run")
    .description("run the validators on a finished study")
    .argument("<id>", ID)
    .argument("[name...]", "only these validators")
    .action((id, names) => run(async (cli) => (await import("./validators-run.ts")).runValidators(cli, id, names)));
  withOptions(again, trialOptions(), serverOptions());
}
