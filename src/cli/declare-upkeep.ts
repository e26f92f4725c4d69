import type { Command } from "commander";
import { wholeNumber } from "./options.ts";
import type { Run } from "./program.ts";

export function declareUpkeep(program: Command, run: Run): void {
  program
    .command("gc")
    .description("free disk space in the home and the cache; no study, model or data set is removed")
    .option("--dry-run", "list what would go, and remove nothing", false)
    .option("--all", "also remove old layers, overlays and unpacked archives, which only a download brings back", false)
    .option("--days <n>", "keep what was used within this many days; 0 means an hour", wholeNumber(0), 7)
    .action((options) => run(async (cli) => (await import("./gc.ts")).gc(cli, options)));
}
