import { type Command, Option } from "commander";
import { DATA, TARGET } from "./declare-data.ts";
import {
  DETACH,
  literatureOption,
  modelOptions,
  notBlank,
  repeated,
  serverOptions,
  trialOptions,
  wholeNumber,
  withOptions,
} from "./options.ts";
import type { Run } from "./program.ts";

const START_EXAMPLES = `
Examples:
  research start --topic "feature scaling and nearest neighbours" --dry-run
  research start --topic "Does bagging help trees?" --data my.csv --target outcome --gate plan
  research start --topic "Does feature selection help?" --count 5
  research start --count 20 --hours 8 --detach
  research start --proposal idea.md
  research start --follow-up ID
  research start --repo ~/spam-filter --topic "Do word pairs help?"
  research start --topic "…" --api-url http://localhost:8080/v1 --api-model NAME --detach`;

const COMPARE_EXAMPLES = `
A method is a learner's name, a recipe, a Python file with \`def build(seed: int, **params)\`,
or study:ID for the method that a reviewed study proposed.

Examples:
  research compare --data my.csv --target outcome --method mine.py --baseline linear --baseline knn
  research compare --data my.csv --target outcome --method "bagging(base=tree(max_depth=3))" --baseline tree
  research compare --repo ~/spam-filter --method changed/model.py`;

const SEEDS = "run this many seeds, instead of as many as the pilot asks for";

const repoOption = (...conflicts: string[]): Option =>
  new Option("--repo <path>", "study your own code: a folder with a research.toml")
    .argParser(notBlank)
    .conflicts(["data", "target", "protocol", ...conflicts]);

export function declareStudies(program: Command, run: Run): void {
  const start = program
    .command("start")
    .description("take a topic to a paper")
    .option("--topic <text>", "what to study, in your own words (default: the next seed direction)", notBlank)
    .addOption(
      new Option("--proposal <file>", "start from your own idea, in Markdown or plain text")
        .argParser(notBlank)
        .conflicts(["topic", "followUp"]),
    )
    .addOption(
      new Option("--follow-up <id>", "take up a question that an earlier study left open")
        .argParser(notBlank)
        .conflicts(["topic", "protocol"]),
    )
    .option("--count <n>", "make this many studies, each with another hypothesis", wholeNumber(1), 1)
    .addOption(repeated("--data <name|file>", `${DATA}; repeat for several`))
    .option("--target <column>", TARGET)
    .option("--protocol <name>", "use this protocol instead of matching one to the topic")
    .addOption(repoOption("proposal", "followUp"))
    .addOption(
      repeated("--gate <gate>", "wait for `approve` at proposal, plan or paper", ["proposal", "plan", "paper"]),
    )
    .option("--seeds <n>", SEEDS, wholeNumber(2))
    .option("--detach", DETACH, false)
    .option("--dry-run", "show the questions, and what would be downloaded and run", false)
    .addHelpText("after", START_EXAMPLES)
    .action((options) => run(async (cli) => (await import("./start.ts")).start(cli, options)));
  withOptions(start, modelOptions(), trialOptions(), [literatureOption()]);

  const compare = program
    .command("compare")
    .description("measure your own method against baselines, with no model")
    .addOption(repeated("--data <name|file>", `${DATA}; repeat for several`))
    .option("--target <column>", TARGET)
    .option("--protocol <name>", "the protocol (default: the one that fits the data)")
    .addOption(repoOption("condition"))
    .requiredOption("--method <method>", "the method under test; with --repo, a changed file or folder", notBlank)
    .addOption(repeated("--baseline <method>", "a method to compare it with; repeat for several. Optional with --repo"))
    .option("--seeds <n>", SEEDS, wholeNumber(2))
    .option("--metric <name>", "the primary metric (default: the protocol's)")
    .option("--condition <name>", "compare under a condition, such as label-noise")
    .addHelpText("after", COMPARE_EXAMPLES)
    .action((options) => run(async (cli) => (await import("./compare.ts")).compare(cli, options)));
  withOptions(compare, trialOptions(), serverOptions());

  program
    .command("verify")
    .description("check a study's files, facts and citations against its ledger")
    .argument("<id|path>", "a study's id, its folder, or a crate")
    .action((study) => run(async (cli) => (await import("./verify.ts")).verify(cli, study)));
}
