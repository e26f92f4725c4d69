import type { Command } from "commander";
import type { Run } from "./program.ts";

export function declareSlurm(program: Command, run: Run): void {
  program
    .command("__slurm-task", { hidden: true })
    .argument("<order>")
    .argument("<task>")
    .action((order, task) => run(async (cli) => (await import("../lab/slurm/task.ts")).serveTask(cli, order, task)));
}
