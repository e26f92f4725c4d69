import type { Command } from "commander";
import { ID, notBlank, serverOptions, trialOptions, withOptions } from "./options.ts";
import type { Run } from "./program.ts";

const EXAMPLES = `
Examples:
  research export ID --output study.zip               in the home that made it
  research reproduce study.zip --output result.json   on another machine
  research import result.json                         back in the first home
  research keys trust result.json --name "Other lab" --by NAME`;

export function declareExchange(program: Command, run: Run): void {
  program
    .command("export")
    .description("pack a study with its data, as an RO-Crate that another machine can verify and reproduce")
    .argument("<id>", ID)
    .option("-o, --output <file>", "the zip to write (default: ID.crate.zip, here)", notBlank)
    .option("--no-data", "leave out the data sets, for data that may not travel")
    .option("--by <name>", "who answers for the study", notBlank)
    .option("--license <name|url>", "the terms on which others may use it", notBlank)
    .addHelpText("after", EXAMPLES)
    .action((id, options) => run(async (cli) => (await import("./export.ts")).exportCrate(cli, id, options)));

  const reproduce = program
    .command("reproduce")
    .description("run a study's sealed trials again, and sign the outcome")
    .argument("<id|path>", "a study's id, its folder, or a crate")
    .option("-o, --output <file>", "the attestation to write (default: ID.attestation.json, here)", notBlank)
    .addHelpText("after", EXAMPLES)
    .action((study, options) => run(async (cli) => (await import("./reproduce.ts")).reproduce(cli, study, options)));
  const limits = trialOptions().filter(({ long }) => long !== "--hours");
  withOptions(reproduce, limits, serverOptions());

  program
    .command("import")
    .description("take in a crate, or another machine's attestation")
    .argument("<file>", "what `export` or `reproduce` wrote")
    .addHelpText("after", EXAMPLES)
    .action((file) => run(async (cli) => (await import("./import.ts")).importFile(cli, file)));

  declareKeys(program.command("keys").description("this home's signing key, and the keys that it trusts"), run);
}

function declareKeys(keys: Command, run: Run): void {
  keys
    .command("show")
    .description("print the fingerprint of this home's key, for others to trust")
    .action(() => run(async (cli) => (await import("./keys.ts")).show(cli)));
  keys
    .command("list")
    .description("list the keys that are trusted")
    .action(() => run(async (cli) => (await import("./keys.ts")).list(cli)));
  keys
    .command("trust")
    .description("let a key's attestations make studies replicated or contested")
    .argument("<fingerprint|file>", "a whole fingerprint, or an attestation that the key signed")
    .requiredOption("--name <name>", "whose key it is; papers print this", notBlank)
    .requiredOption("--by <name>", "who checked the fingerprint with its owner", notBlank)
    .action((key, options) => run(async (cli) => (await import("./keys.ts")).trust(cli, key, options)));
  keys
    .command("untrust")
    .description("stop counting a key's attestations; they are kept")
    .argument("<name|fingerprint>", "its name, or the first letters of its fingerprint")
    .action((key) => run(async (cli) => (await import("./keys.ts")).untrust(cli, key)));
}
