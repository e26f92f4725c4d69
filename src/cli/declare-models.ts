import type { Command } from "commander";
import { MODEL_HELP, modelOptions, trialOptions, withOptions } from "./options.ts";
import type { Run } from "./program.ts";

export function declareModels(program: Command, run: Run): void {
  const models = program.command("models").description("download, list, remove and check language models");
  const pull = models
    .command("pull")
    .description("download a model, and convert it if need be")
    .argument("[model]", MODEL_HELP)
    .option("--trainable", "fetch Hugging Face weights that a method can train (default: SmolLM2-135M-Instruct)")
    .action((model, { trainable }) =>
      run(async (cli) => (await import("./models.ts"))[trainable ? "pullTrainable" : "pull"](cli, model)),
    );
  withOptions(pull, modelOptions());
  models
    .command("list")
    .description("list the catalogue and what is downloaded")
    .action(() => run(async (cli) => (await import("./models.ts")).list(cli)));
  models
    .command("rm")
    .description("remove a downloaded model")
    .argument("<model>", "its name in `models list`")
    .option("--trainable", "remove its trainable weights")
    .action((model, { trainable }) => run(async (cli) => (await import("./models.ts")).rm(cli, model, trainable)));
  const check = models
    .command("check")
    .description("measure whether a model can be trusted to code and to judge")
    .argument("[model]", MODEL_HELP)
    .action((model) => run(async (cli) => (await import("./models-check.ts")).check(cli, model)));
  withOptions(check, modelOptions(), trialOptions());
}
