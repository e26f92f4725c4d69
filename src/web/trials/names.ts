import type { Arm, Contract } from "../../evidence/contract.ts";
import { levelNames } from "../../evidence/grid.ts";
import { withoutArticle } from "../../evidence/words.ts";
import { BadInput } from "../../platform/errors.ts";
import { contractOf } from "../ledger.ts";
import type { OpenStudy } from "../workspace.ts";
import type { Index } from "./selection.ts";

export interface Named {
  name: string;
  label: string;
}

/** The contract's, in its order, and then any others that trials have. */
export interface Names {
  arms: (Named & { role: Arm["role"] | Arm["shownAs"] | null })[];
  datasets: string[];
  levels: Named[];
}

/** Trials can be shown without a contract, so a damaged one is only noted. */
export function planOf(study: OpenStudy): { contract?: Contract; problem?: { error: string; remedy: string } } {
  try {
    return { contract: contractOf(study) };
  } catch (error) {
    if (error instanceof BadInput) return { problem: { error: error.message, remedy: error.remedy } };
    throw error;
  }
}

export function namesOf({ seen, freeze }: Index, contract: Contract | undefined): Names {
  const merged = (first: string[] | undefined, rest: string[]) => [...new Set([...(first ?? []), ...rest])];
  const arms = new Map(contract?.arms.map((arm) => [arm.name, arm]));
  return {
    arms: merged([...arms.keys()], seen.arm).map((name) => {
      const arm = arms.get(name);
      return { name, label: withoutArticle(arm?.label ?? name), role: arm?.shownAs ?? arm?.role ?? null };
    }),
    datasets: merged(freeze?.sizing.datasets ?? contract?.datasets.map(({ name }) => name), seen.dataset),
    levels: merged(contract && levelNames(contract), seen.level).map((name) => ({
      name,
      label: contract?.condition?.levels.find((level) => level.name === name)?.short ?? name,
    })),
  };
}
