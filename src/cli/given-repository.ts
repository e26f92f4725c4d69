import { existsSync, realpathSync } from "node:fs";
import { resolve, sep } from "node:path";
import type { Abilities } from "../evidence/question.ts";
import { listed } from "../evidence/words.ts";
import type { Protocol } from "../lab/protocol.ts";
import { install } from "../lab/protocol-frozen.ts";
import { findProtocol } from "../lab/protocols.ts";
import { type Repository, readRepository } from "../lab/repository.ts";
import { repositoryProtocol } from "../lab/repository-protocol.ts";
import { BadInput } from "../platform/errors.ts";
import type { Cli } from "./output.ts";

const LEFT_OUT_SHOWN = 10;

export async function givenRepository(cli: Cli, path: string): Promise<Repository> {
  const real = (folder: string): string => (existsSync(folder) ? realpathSync(folder) : resolve(folder)) + sep;
  const { home } = cli.settings;
  if (real(home).startsWith(real(path)) && !real(home).slice(real(path).length).startsWith(".")) {
    throw new BadInput(
      `The home, ${home}, lies inside ${path}, so studies would become part of the code under study.`,
      "Set RESEARCH_HOME to a folder outside the repository.",
    );
  }
  const repository = await readRepository(cli.settings, path);
  const { leftOut, manifest } = repository;
  const more = leftOut.length > LEFT_OUT_SHOWN ? [`${leftOut.length - LEFT_OUT_SHOWN} more`] : [];
  if (leftOut.length > 0) {
    cli.report({ label: `Left out of the copy: ${listed([...leftOut.slice(0, LEFT_OUT_SHOWN), ...more])}.` });
  }
  if (!manifest.items) {
    cli.report({
      label: `Warning: research.toml has no [items], so the command gives one number. Differences are reported with no interval, and the verdict is "inconclusive".`,
    });
  }
  return repository;
}

/** The same files give the same protocol, so nothing is stored twice. */
export function freezeRepository({ settings }: Cli, repository: Repository): Protocol {
  const { name, files } = repositoryProtocol(repository);
  install(settings.home, name, files);
  return findProtocol(settings, name);
}

/** What `--repo` studies when no topic is given. */
export function usualTopic({ manifest: { metrics }, label }: Repository): string {
  return `Can one change to the editable code improve ${metrics[0].label ?? metrics[0].name.replaceAll("-", " ")} in ${label}?`;
}

export function requireCoder(model: string, abilities: Abilities | undefined, what: string): void {
  if (!abilities || abilities.code) return;
  throw new BadInput(
    `A study of ${what} needs a model that can code, and ${model} does not have that ability.`,
    "Choose a stronger one with --model or --api-url, or make the change yourself and run `research compare`.",
  );
}
