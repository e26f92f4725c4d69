import { type Command, InvalidArgumentError } from "commander";
import { literatureOption, modelOptions, notBlank, repeated, trialOptions, withOptions } from "./options.ts";
import type { Run } from "./program.ts";

function port(value: string): number {
  if (/^\d{1,5}$/.test(value) && Number(value) < 65_536) return Number(value);
  throw new InvalidArgumentError("Give a number up to 65535, or 0 for any that is free.");
}

export function declareWeb(program: Command, run: Run): void {
  const serve = program
    .command("serve")
    .description("watch, start and review studies in a browser")
    .option("--port <n>", "the port (default: 8470, or the next that is free)", port)
    .option("--host <address>", "listen on this address", notBlank, "127.0.0.1")
    .addOption(repeated("--allow-host <name>", "a name that other machines reach it by; repeat for several"))
    .action((_options, command) =>
      run(async (cli) => (await import("./serve.ts")).serve(cli, command.optsWithGlobals())),
    );
  withOptions(serve, modelOptions(), trialOptions(), [literatureOption()]);

  program
    .command("site")
    .description("write all studies, failures included, as static pages that the lab can publish")
    .argument("<folder>", "a new or empty folder, or an earlier export to replace", notBlank)
    .option("--passages", "also publish the library's passages that back each citation")
    .action((folder, options) => run(async (cli) => (await import("./site.ts")).site(cli, folder, options)));

  const tokens = program.command("tokens").description("give people their own way into the web pages");
  tokens
    .command("add")
    .description("make a person's token, or replace it; their reviews carry this name")
    .argument("<name>", "the person's name, as papers should print it")
    .action((name) => run(async (cli) => (await import("./tokens.ts")).add(cli, name)));
  tokens
    .command("list")
    .description("list who has a token")
    .action(() => run(async (cli) => (await import("./tokens.ts")).list(cli)));
  tokens
    .command("rm")
    .description("revoke a person's token, and sign them out")
    .argument("<name>", "the person's name")
    .action((name) => run(async (cli) => (await import("./tokens.ts")).rm(cli, name)));
  tokens
    .command("renew")
    .description("replace the token that `serve` prints")
    .action(() => run(async (cli) => (await import("./tokens.ts")).renew(cli)));
}
