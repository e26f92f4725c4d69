import { Command, Option } from "commander";
import { version } from "../../package.json";
import { declareAudit } from "./declare-audit.ts";
import { declareBundle } from "./declare-bundle.ts";
import { DATA, declareData, TARGET } from "./declare-data.ts";
import { declareExchange } from "./declare-exchange.ts";
import { declareGpus } from "./declare-gpus.ts";
import { declareLayers } from "./declare-layers.ts";
import { declareLibrary } from "./declare-library.ts";
import { declareModels } from "./declare-models.ts";
import { declarePeople } from "./declare-people.ts";
import { declareProtocols } from "./declare-protocols.ts";
import { declareSkills } from "./declare-skills.ts";
import { declareSlurm } from "./declare-slurm.ts";
import { declareUpkeep } from "./declare-upkeep.ts";
import { declareValidators } from "./declare-validators.ts";
import { declareWeb } from "./declare-web.ts";
import {
  commonOptions,
  literatureOption,
  modelOptions,
  notBlank,
  repeated,
  serverOptions,
  trialOptions,
  wholeNumber,
  withOptions,
} from "./options.ts";
import type { Cli } from "./output.ts";

/** Does a command's work. A number that the work returns is the exit status. */
export type Run = (work: (cli: Cli) => Promise<unknown>) => Promise<void>;

const EXAMPLES = `
Examples:
  research start --topic "Which classifiers cope best with noisy labels?"
  research compare --data my.csv --target outcome --method random-forest --baseline linear
  research list
  research verify ID

Studies live in RESEARCH_HOME and downloads in RESEARCH_CACHE.
Exit status: 0 done, 1 failed or a check did not hold, 2 bad usage or input, 130 interrupted.`;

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

const ID = "a study's id, or its first letters";
const DETACH = "queue the study and return at once";
const SEEDS = "run this many seeds, instead of as many as the pilot asks for";

const repoOption = (...conflicts: string[]): Option =>
  new Option("--repo <path>", "study your own code: a folder with a research.toml")
    .argParser(notBlank)
    .conflicts(["data", "target", "protocol", ...conflicts]);

/** Commands import their code only when they run, so that the program starts at once. */
export function buildProgram(run: Run): Command {
  const program = new Command("research")
    .description("Takes a topic to a paper on one workstation: the model proposes, the harness measures.")
    .version(version)
    .addHelpText("after", EXAMPLES)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} });
  withOptions(program, commonOptions());
  declareStudies(program.commandsGroup("Run a study:"), run);
  declareAudit(program, run);
  declareSteering(program.commandsGroup("Watch and steer:"), run);
  declareWeb(program, run);
  declarePeople(program.commandsGroup("Review and release:"), run);
  declareExchange(program.commandsGroup("Other machines:"), run);
  declareBundle(program, run);
  declareModels(program.commandsGroup("Resources:"), run);
  declareData(program, run);
  declareResources(program, run);
  declareInternals(program, run);
  declareSlurm(program, run);
  return program;
}

function declareStudies(program: Command, run: Run): void {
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

function declareSteering(program: Command, run: Run): void {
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

function declareResources(program: Command, run: Run): void {
  declareLayers(program, run);
  declareProtocols(program, run);
  declareSkills(program, run);
  declareLibrary(program, run);
  declareValidators(program, run);
  declareGpus(program, run);
  declareUpkeep(program, run);

  const doctor = program
    .command("doctor")
    .description("check what works on this machine, and say how to mend the rest")
    .action(() => run(async (cli) => (await import("./doctor.ts")).doctor(cli)));
  withOptions(doctor, modelOptions(), trialOptions());
}

function declareInternals(program: Command, run: Run): void {
  const owner = program
    .command("__owner", { hidden: true })
    .action(() => run(async (cli) => (await import("./owner.ts")).own(cli)));
  withOptions(owner, modelOptions(), trialOptions());
}
