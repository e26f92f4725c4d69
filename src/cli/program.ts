import { Command } from "commander";
import { version } from "../../package.json";
import { declareAudit } from "./declare-audit.ts";
import { declareBundle } from "./declare-bundle.ts";
import { declareData } from "./declare-data.ts";
import { declareExchange } from "./declare-exchange.ts";
import { declareGpus } from "./declare-gpus.ts";
import { declareLayers } from "./declare-layers.ts";
import { declareLibrary } from "./declare-library.ts";
import { declareModels } from "./declare-models.ts";
import { declarePeople } from "./declare-people.ts";
import { declareProtocols } from "./declare-protocols.ts";
import { declareSkills } from "./declare-skills.ts";
import { declareSlurm } from "./declare-slurm.ts";
import { declareSteering } from "./declare-steering.ts";
import { declareStudies } from "./declare-studies.ts";
import { declareUpkeep } from "./declare-upkeep.ts";
import { declareValidators } from "./declare-validators.ts";
import { declareWeb } from "./declare-web.ts";
import { commonOptions, modelOptions, trialOptions, withOptions } from "./options.ts";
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
