import { type Command, Option } from "commander";
import {
  DETACH,
  ID,
  literatureOption,
  modelOptions,
  notBlank,
  trialOptions,
  wholeNumber,
  withOptions,
} from "./options.ts";
import type { Run } from "./program.ts";

export function declareSteering(program: Command, run: Run): void {
  program
    .command("list")
    .description("list the studies in this home, with what they cost")
    .action(() => run(async (cli) => (await import("./list.ts")).list(cli)));
  program
    .command("digest")
    .description("say what a batch found, what failed, and what to try next")
    .argument("[batch]", "its id (default: the latest)")
    .option("--since <hours>", "take all studies that were started this recently instead", wholeNumber(1))
    .action((batch, options) => run(async (cli) => (await import("./digest.ts")).digest(cli, batch, options)));
  program
    .command("show")
    .description("show a study's state, verdict, paper and open questions")
    .argument("[id]", `${ID} (default: the latest)`)
    .action((id) => run(async (cli) => (await import("./show.ts")).show(cli, id)));
  program
    .command("logs")
    .description("print what a study has done")
    .argument("<id>", ID)
    .option("-f, --follow", "keep printing while it runs", false)
    .action((id, options) => run(async (cli) => (await import("./logs.ts")).logs(cli, id, options)));
  program
    .command("stop")
    .description("stop a study or a batch; it can be resumed")
    .argument("<id>", `${ID}; or a batch's id`)
    .action((id) => run(async (cli) => (await import("./stop.ts")).stop(cli, id)));

  const resume = program
    .command("resume")
    .description("continue a study or a batch from where it stopped")
    .argument("[id]", `${ID}; or a batch's id (default: the latest)`)
    .option("--detach", DETACH, false)
    .action((id, options) => run(async (cli) => (await import("./resume.ts")).resume(cli, id, options)));
  withOptions(resume, modelOptions(), trialOptions(), [literatureOption()]);

  const approve = program
    .command("approve")
    .description("let a study that waits at a gate go on")
    .argument("<id>", ID)
    .option("--detach", DETACH, false)
    .action((id, options) => run(async (cli) => (await import("./approve.ts")).approve(cli, id, options)));
  withOptions(approve, modelOptions(), trialOptions());

  const revise = program
    .command("revise")
    .description("answer the reviews in a new version, or send a waiting study back with a comment")
    .argument("<id>", ID)
    .option("--comment <text>", "what should change", notBlank)
    .addOption(
      new Option("--stage <stage>", "where the comment goes (default: the stage before the gate, or writing)").choices([
        "ideation",
        "planning",
        "experiment",
        "writing",
      ]),
    )
    .option("--arm <name>", "the arm whose free code the comment is about", notBlank)
    .option("--detach", DETACH, false)
    .action((id, options) => run(async (cli) => (await import("./revise.ts")).revise(cli, id, options)));
  withOptions(revise, modelOptions(), trialOptions());

  program
    .command("work")
    .description("run the queue as a service, waiting for studies until it is stopped")
    .action(() => run(async (cli) => (await import("./owner.ts")).work(cli)));
}
