import { type Command, InvalidArgumentError, Option } from "commander";
import { OMISSIONS } from "../bundle/omissions.ts";
import { repeated, sandboxOption } from "./options.ts";
import type { Run } from "./program.ts";

const EXAMPLES = `
On the machine with a network:
  research bundle create lab.tar --for doctor.json --protocol image-classification
On the machine without:
  tar -xf lab.tar research
  ./research bundle import lab.tar`;

/** Its value is a list, so it must not pass for the setting of the same name. */
function listOf(key: string, option: Option): Option {
  return Object.assign(option, { attributeName: () => key });
}

function fingerprint(value: string): string {
  if (/^[0-9a-f]{16,64}$/i.test(value)) return value.toLowerCase();
  throw new InvalidArgumentError("Give at least the first 16 characters of what `bundle create` printed.");
}

export function declareBundle(program: Command, run: Run): void {
  const bundle = program
    .command("bundle")
    .description("carry the program and all that it needs to a machine with no network")
    .addHelpText("after", EXAMPLES);
  bundle
    .command("create")
    .description("write a tar of the executable, models, layers, wheels, library, data and skills")
    .argument("<file>", "the tar to write")
    .option("--for <doctor.json>", "fit the machine that printed this with `doctor --json` (default: this one)")
    .addOption(listOf("models", repeated("--model <model>", "instead of the best that fits; repeat for several")))
    .addOption(listOf("protocols", repeated("--protocol <name>", "add what it needs; repeat for several, or give all")))
    .addOption(listOf("layers", repeated("--layer <name>", "add this layer; repeat for several")))
    .option("--subject-model <model>", "the language model that LLM protocols study")
    .option("--wheelhouse <folder>", "add these wheels, for packages that methods may ask for")
    .option("--all-wheels", "add the wheels of every layer, and not only of base", false)
    .addOption(repeated("--without <part>", `leave out ${OMISSIONS.join(", ")}; repeat for several`, [...OMISSIONS]))
    .option("--executable <path>", "the executable to carry (default: this one, or dist/research in a checkout)")
    .option("--dry-run", "show the parts and their sizes, and fetch nothing", false)
    .addOption(sandboxOption())
    .action((file, options) => run(async (cli) => (await import("./bundle-create.ts")).create(cli, file, options)));
  bundle
    .command("import")
    .description("check a bundle and install it, or refuse it whole")
    .argument("<file>", "the tar, or - for a pipe")
    .option("--keep-online", "do not write `offline = true` into config.toml", false)
    .addOption(new Option("--expect <fingerprint>", "refuse any other bundle than this one").argParser(fingerprint))
    .option("--check", "check every file, and install nothing", false)
    .option("--again", "merge it even if this home has imported it before", false)
    .addOption(sandboxOption())
    .action((file, options) => run(async (cli) => (await import("./bundle-import.ts")).take(cli, file, options)));
  bundle.command("__program", { hidden: true }).action(() =>
    run(async (cli) => {
      const described = (await import("../bundle/executable.ts")).thisProgram();
      cli.print(described, described.version);
    }),
  );
}
