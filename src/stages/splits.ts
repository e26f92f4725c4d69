import type { Dataset } from "../evidence/dataset.ts";
import type { Condition } from "../evidence/measures.ts";
import type { Executor, Setting, Split } from "../lab/executor.ts";
import type { Protocol } from "../lab/protocol.ts";
import { hashOf } from "../platform/hash.ts";
import { settingOf } from "./experiment/trials.ts";
import type { Study } from "./study.ts";

/** A split follows from the protocol's code and the data's content, and ideation, planning and sizing each ask for it. */
const known = new WeakMap<Executor, Map<string, Split>>();

async function split(study: Study, protocol: Protocol, setting: Setting & { overlap?: boolean }): Promise<Split> {
  const executor = await study.executor(protocol);
  const splits = known.get(executor) ?? new Map<string, Split>();
  known.set(executor, splits);
  const key = hashOf([protocol.hash, setting]);
  const found = splits.get(key) ?? (await executor.split(setting, study.signal));
  splits.set(key, found);
  return found;
}

/** Under no condition, with the share of sealed items that have near copies. */
export function wholeSplit(study: Study, protocol: Protocol, dataset: Dataset): Promise<Split> {
  return split(study, protocol, { ...settingOf(protocol, dataset, null, "none"), overlap: true });
}

export function splitAt(
  study: Study,
  protocol: Protocol,
  dataset: Dataset,
  condition: Condition | null,
  level: string,
): Promise<Split> {
  return split(study, protocol, settingOf(protocol, dataset, condition, level));
}
