import { type Command, InvalidArgumentError, Option } from "commander";
import { OTHER_ROLES } from "../platform/roles.ts";
import { SOURCES } from "../platform/sources.ts";

export const ID = "a study's id, or its first letters";
export const DETACH = "queue the study and return at once";

const setting = (flags: string, help: string): Option => new Option(flags, help).helpGroup("Settings:");

/** Flags that every command takes. */
export const commonOptions = (): Option[] => [
  new Option("--json", "print one JSON value on stdout"),
  setting("--offline", "forbid all network use"),
];

export const serverOptions = (): Option[] => [
  setting("--api-url <url>", "use this OpenAI-compatible server; its key goes in RESEARCH_API_KEY"),
  setting("--api-model <name>", "the model to ask that server for"),
  setting("--api-context <tokens>", "that model's context size, if the server does not say"),
];

export const MODEL_HELP =
  "a catalogue name, owner/repo[:quant], a GGUF file or an ONNX folder (default: the best that fits)";

export const modelOptions = (): Option[] => [
  setting("--model <model>", MODEL_HELP),
  ...serverOptions(),
  setting("--fallback-model <name>", "the server's model that answers when a local one fails, or none"),
  setting("--role <role=model>", `another model for one of ${OTHER_ROLES.join(", ")}; may be repeated`).argParser(
    (value: string, earlier: string[] = []) => [...earlier, value],
  ),
  setting("--abilities <list>", "override what `models check` measured: code, judge, code,judge or none"),
];

export const sandboxOption = (): Option =>
  setting("--sandbox <kind>", "auto, bubblewrap, landlock or none (default: auto)");

export const literatureOption = (): Option =>
  setting("--literature <list>", `let ideation search online: any of ${SOURCES.join(",")} (default: none)`);

export const trialOptions = (): Option[] => [
  sandboxOption(),
  setting("--executor <kind>", "where trials run: local or slurm"),
  setting("--slurm-partition <name>", "the partition that trials are sent to"),
  setting("--slurm-account <name>", "the account that they are charged to"),
  setting("--slurm-gpus <[type:]n>", "the GPUs of one trial on Slurm (default: what its protocol wants)"),
  setting("--slurm-jobs <n>", "the most trials of a study in Slurm's queue at once"),
  setting("--parallel <n>", "studies that advance at once (default: 3)"),
  setting("--cores <n>", "threads for the model, and trials side by side (default: all)"),
  setting("--trial-seconds <n>", "time limit of one trial (default: 300)"),
  setting("--trial-memory-mb <n>", "memory limit of one trial (default: 4096)"),
  setting("--trial-gpu-mb <n>", "the GPU memory that one trial is expected to need"),
  setting("--trial-tokens <n>", "tokens that one trial may use through the model proxy (default: 2000000)"),
  setting("--hours <h>", "fit the studies into this time, and stop what is left at its end"),
  setting("--study-tokens <n>", "stop a study whose model calls have used this many tokens"),
  setting("--study-hours <h>", "stop a study that has run this long"),
  setting("--study-disk-mb <n>", "stop a study that has filled this much of the disk"),
  setting("--subject-model <model>", "the language model that LLM protocols study"),
  setting("--wheelhouse <folder>", "wheels to install packages from"),
];

/** An option that may be given several times. Its value is always a list. */
export function repeated(flags: string, help: string, choices?: string[]): Option {
  return new Option(flags, help).default([], "none").argParser((value: string, earlier: string[]) => {
    if (choices && !choices.includes(value)) throw new InvalidArgumentError(`Choose from ${choices.join(", ")}.`);
    return [...earlier, value];
  });
}

export function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    if (/^\d{1,9}$/.test(value) && Number(value) >= least) return Number(value);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}

export function notBlank(value: string): string {
  if (!value.trim()) throw new InvalidArgumentError("It must not be empty.");
  return value;
}

export function withOptions(command: Command, ...groups: Option[][]): void {
  for (const option of groups.flat()) command.addOption(option);
}
