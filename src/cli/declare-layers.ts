import type { Command } from "commander";
import { sandboxOption } from "./options.ts";
import type { Run } from "./program.ts";

export function declareLayers(program: Command, run: Run): void {
  const layers = program.command("layers").description("build, list and remove the Python environments of trials");
  layers
    .command("build")
    .description("build a layer, and those that it extends")
    .argument("[name]", "base, torch, vllm, llm, gymnasium or your own", "base")
    .option("--build <name>", "this build, such as cpu or cuda12, and not the one that fits this machine")
    .option("--wheels <folder>", "also put its wheels in this folder, as a wheelhouse for a machine with no network")
    .addOption(sandboxOption())
    .action((name, options) => run(async (cli) => (await import("./layers.ts")).build(cli, name, options)));
  layers
    .command("lock")
    .description("lock the packages of a layer of your own, and create the layer if it is new")
    .argument("<name>", "its folder in env-layers/ in the home")
    .argument("[requirements...]", "packages to add to its requirements.in")
    .option("--extends <layer>", "the layer below a new one (default: base)")
    .action((name, requirements, options) =>
      run(async (cli) => (await import("./layers.ts")).lock(cli, { name, requirements, extends: options.extends })),
    );
  layers
    .command("adopt")
    .description("run this home's trials in an existing virtual or conda environment")
    .argument("[path]", "the environment's folder")
    .option("--undo", "go back to the locked layers", false)
    .addOption(sandboxOption())
    .action((path, { undo }) => run(async (cli) => (await import("./layers.ts")).adopt(cli, path, undo)));
  layers
    .command("list")
    .description("list the layers, and the builds that this machine would get")
    .action(() => run(async (cli) => (await import("./layers.ts")).list(cli)));
  layers
    .command("rm")
    .description("remove a built layer")
    .argument("<name>", "its name in `layers list`")
    .action((name) => run(async (cli) => (await import("./layers.ts")).rm(cli, name)));
}
