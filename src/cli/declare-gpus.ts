import type { Command } from "commander";
import { modelOptions, sandboxOption } from "./options.ts";
import type { Run } from "./program.ts";

export function declareGpus(program: Command, run: Run): void {
  const gpus = program.command("gpus").description("show who holds the GPUs and cores, or check that the GPUs work");
  gpus
    .command("list", { isDefault: true })
    .description("list the GPUs, and the models and trials that hold or wait for one")
    .action(() => run(async (cli) => (await import("./gpus.ts")).list(cli)));
  const check = gpus
    .command("check")
    .description("run a model and trials on the GPUs, and say which step fails; it fills their memory")
    .option("--layer <name>", "a layer with PyTorch", "torch")
    .addOption(sandboxOption())
    .action(({ layer }) => run(async (cli) => (await import("./gpus.ts")).check(cli, layer)));
  for (const option of modelOptions()) if (option.long === "--model") check.addOption(option);
}
