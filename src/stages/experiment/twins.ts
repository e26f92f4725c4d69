import type { Contract } from "../../evidence/contract.ts";
import { primaryContrasts } from "../../evidence/grid.ts";

const STRING_OR_COMMENT = /("""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|#[^\n]*/g;
const DOCSTRING = /^[ \t]*("""[\s\S]*?"""|'''[\s\S]*?''')[ \t]*$/gm;
const TERM = String.raw`(?:[\w.]*seed|\d+)`;
const SEED = `${TERM}(?:[-+*%^]+${TERM})*`;
const ASSIGNED = new RegExp(String.raw`\b(\w*seed|random_state)=${SEED}(?=[,)]|$)`, "gim");
const PASSED = new RegExp(String.raw`(default_rng|RandomState|Random|seed)\(${SEED}\)`, "gi");

export function withoutComments(source: string): string {
  return source.replace(STRING_OR_COMMENT, (_match, text?: string) => text ?? "").replace(DOCSTRING, "");
}

function withoutSeeds(source: string): string {
  const lines = withoutComments(source)
    .split("\n")
    .map((line) => line.trimEnd().replace(/(?<=\S)\s+/g, ""));
  return lines.filter(Boolean).join("\n").replace(ASSIGNED, "$1=seed").replace(PASSED, "$1(seed)");
}

/** The same code, apart from comments, spacing, and the usual ways of setting a seed. Renaming hides a twin. */
export function areTwins(one: string, other: string): boolean {
  return withoutSeeds(one) === withoutSeeds(other);
}

/** The pairs of arms that a primary contrast would tell apart by chance alone. */
export function twinsIn(contract: Contract, sources: Record<string, string>): [string, string][] {
  const pairs = primaryContrasts(contract).map(({ a, b }): [string, string] => [a.arm, b.arm]);
  const distinct = [...new Map(pairs.map((pair) => [pair.join(), pair])).values()];
  return distinct.filter(([a, b]) => a !== b && areTwins(sources[a] ?? "", sources[b] ?? ""));
}
