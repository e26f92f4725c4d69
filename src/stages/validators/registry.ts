import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { Dataset } from "../../evidence/dataset.ts";
import { Name } from "../../evidence/part.ts";
import { ownTablePath } from "../../lab/datasets-added.ts";
import { type Protocol, reads } from "../../lab/protocol.ts";
import { BadInput, Failure } from "../../platform/errors.ts";
import { prettyJson, writeAtomic } from "../../platform/files.ts";
import { readStored } from "../../store/stored.ts";

const Common = z.object({ version: z.literal(1), name: Name, protocol: z.string().optional() });

/** `validators/NAME/validator.json` in the home. */
export const Validator = z.discriminatedUnion("kind", [
  /** A Python script for the sandbox. `argv` starts with one of `files`, which are copies by base name. */
  Common.extend({
    kind: z.literal("script"),
    command: z.string(),
    argv: z.array(z.string()).min(1),
    files: z.record(z.string(), z.string()),
  }),
  /** A shell line, run in `folder` with the user's rights. */
  Common.extend({ kind: z.literal("shell"), command: z.string(), folder: z.string() }),
  Common.extend({ kind: z.literal("data"), dataset: Dataset.omit({ path: true }) }),
]);
export type Validator = z.infer<typeof Validator>;
export type ValidatorOf<Kind> = Extract<Validator, { kind: Kind }>;

const FILE = "validator.json";
const LONGEST_NAME = 40;

export function isValidatorName(name: string): boolean {
  return Name.safeParse(name).success && name.length <= LONGEST_NAME;
}

export function validatorFolder(home: string, name: string): string {
  return join(home, "validators", name);
}

export function validatorNames(home: string): string[] {
  const root = validatorFolder(home, "");
  const names = existsSync(root) ? readdirSync(root) : [];
  return names.filter((name) => isValidatorName(name) && existsSync(join(root, name, FILE))).sort();
}

export function readValidator(home: string, name: string): Validator {
  const remedy = `Run \`research validators rm ${name}\`, and add it again.`;
  const path = join(validatorFolder(home, name), FILE);
  const validator = isValidatorName(name) ? readStored(path, Validator, remedy) : undefined;
  if (validator) return { ...validator, name };
  throw unknown(name);
}

export function listValidators(home: string): Validator[] {
  return validatorNames(home).map((name) => readValidator(home, name));
}

export function writeValidator(home: string, validator: Validator): void {
  writeAtomic(join(validatorFolder(home, validator.name), FILE), prettyJson(Validator.parse(validator)));
}

export function removeValidator(home: string, name: string): void {
  if (!validatorNames(home).includes(name)) throw unknown(name);
  rmSync(validatorFolder(home, name), { recursive: true });
}

function unknown(name: string): BadInput {
  return new BadInput(`There is no validator called ${JSON.stringify(name)}.`, "Run `research validators list`.");
}

/** It lies in the validator's own folder, where nothing that lists or picks data looks. */
export function heldBackData(home: string, { name, dataset }: ValidatorOf<"data">): Dataset {
  return { ...dataset, path: ownTablePath(validatorFolder(home, name), dataset.hash) };
}

export function fits(validator: Validator, protocol: Protocol): boolean {
  if (validator.protocol !== undefined && validator.protocol !== protocol.name) return false;
  return validator.kind !== "data" || reads(protocol, validator.dataset.task);
}

/** They run at the very end of a study, so what they need is looked for at its start. */
export function requireValidators(home: string, protocols: Protocol[]): void {
  for (const validator of listValidators(home).filter((one) => protocols.some((protocol) => fits(one, protocol)))) {
    if (validator.kind === "script") continue;
    const path = validator.kind === "data" ? heldBackData(home, validator).path : validator.folder;
    if (existsSync(path)) continue;
    throw new Failure(
      `The validator ${validator.name} needs ${path}, which is gone.`,
      `Put it back, or run \`research validators rm ${validator.name}\`.`,
    );
  }
}
