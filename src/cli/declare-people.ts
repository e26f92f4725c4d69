import { type Command, InvalidArgumentError, Option } from "commander";
import { ID, notBlank, repeated } from "./options.ts";
import type { Run } from "./program.ts";

const REVIEW_EXAMPLES = `
Short and negative papers are not marked down. --template explains every score and mode.

Examples:
  research review ID --by NAME                        answer questions on this terminal
  research review ID --template review.toml           write a form to fill in
  research review ID --by NAME --file review.toml     record it
  research review ID --by NAME --summary "…" --ethics None --reproducibility "…" --used-llm no \\
    --overall 6 --soundness 3 --presentation 3 --contribution 2 --confidence 4 \\
    --weakness "One data set only." --weakness "k is never tuned." --serious --arm knn --audited`;

/** A criticism given by flags, with the flags that followed it. */
export type Flagged = { kind: "weakness" | "fault"; text: string; details: Record<string, string | boolean> };

export function declarePeople(program: Command, run: Run): void {
  declareReview(program, run);
  program
    .command("reviews")
    .description("print a study's reviews, or the lab's scores and how far reviewers agree")
    .argument("[id]", `${ID} (default: the whole lab)`)
    .action((id) => run(async (cli) => (await import("./reviews.ts")).reviews(cli, id)));
  program
    .command("findings")
    .description("list a study's findings, or dismiss one")
    .argument("<id>", ID)
    .addOption(repeated("--dismiss <finding>", "a finding's id, or its first letters; repeat for several"))
    .option("--by <name>", "who dismisses it", notBlank)
    .option("--reason <text>", "why; the paper prints it", notBlank)
    .action((id, options) => run(async (cli) => (await import("./findings.ts")).findings(cli, id, options)));
  program
    .command("release")
    .description("sign a paper off, and write its source for arXiv")
    .argument("<id>", ID)
    .requiredOption("--by <name>", "who signs it off, and takes responsibility for it", notBlank)
    .addOption(
      repeated("--confirm <items>", "what you have checked: facts,citations,artifacts,safety,disclosure; or be asked"),
    )
    .option("--contested", "release it although a trusted machine could not reproduce it", false)
    .action((id, options) => run(async (cli) => (await import("./release.ts")).release(cli, id, options)));
  program
    .command("retract")
    .description("retract a paper for good; its first page says why, and nothing is deleted")
    .argument("<id>", ID)
    .requiredOption("--by <name>", "who retracts it", notBlank)
    .requiredOption("--reason <text>", "why; the paper prints it", notBlank)
    .action((id, options) => run(async (cli) => (await import("./retract.ts")).retract(cli, id, options)));
}

function declareReview(program: Command, run: Run): void {
  const criticisms: Flagged[] = [];
  const criticism = (kind: Flagged["kind"], flags: string, help: string): Option =>
    new Option(flags, help).argParser((text) => criticisms.push({ kind, text, details: {} }));
  const detail = (name: string, flags: string, help: string): Option =>
    new Option(flags, help).argParser((value) => {
      const last = criticisms.at(-1);
      if (!last || name in last.details)
        throw new InvalidArgumentError("Give it once, after the --weakness or --fault that it is about.");
      last.details[name] = value;
      return value;
    });
  program
    .command("review")
    .description("record a person's review of a paper")
    .argument("<id>", ID)
    .option("--by <name>", "the reviewer's name, which the paper prints", notBlank)
    .option("--template [file]", "print a form to fill in, or write it to this file")
    .option("--file <file>", "a filled form, in TOML or JSON", notBlank)
    .optionsGroup("The form, for scripts:")
    .option("--summary <text>", "what the paper asks, does and finds")
    .addOption(repeated("--strength <text>", "repeat for several"))
    .option("--ethics <text>", "any concern, or None")
    .option("--reproducibility <text>", "whether others could get these results")
    .option("--overall <n>", "0, 2, 4, 6, 8 or 10")
    .option("--soundness <n>", "1 to 4")
    .option("--presentation <n>", "1 to 4")
    .option("--contribution <n>", "1 to 4")
    .option("--confidence <n>", "1 to 5")
    .option("--used-llm <yes|no>", "whether a language model helped you")
    .addOption(criticism("weakness", "--weakness <text>", "repeat for several"))
    .addOption(criticism("fault", "--fault <mode=note>", "a fault that the integrity audit found; repeat for several"))
    .option("--audited", "you checked all eight modes, and found no fault but those given")
    .optionsGroup("About the last --weakness or --fault:")
    .addOption(detail("serious", "--serious [yes|no]", "this weakness withholds the paper").preset("yes"))
    .addOption(detail("quote", "--quote <text>", "the passage of the paper or the code"))
    .addOption(detail("arm", "--arm <name>", "the method at fault"))
    .addOption(detail("stage", "--stage <stage>", "where to mend it: ideation, planning, experiment or writing"))
    .addHelpText("after", REVIEW_EXAMPLES)
    .action((id, options) =>
      run(async (cli) => (await import("./review.ts")).review(cli, id, { ...options, criticisms })),
    );
}
