import { z } from "zod";
import { DatasetRef } from "../evidence/contract.ts";
import type { Dataset } from "../evidence/dataset.ts";
import type { Condition } from "../evidence/measures.ts";
import type { Question } from "../evidence/question.ts";
import { inWords } from "../evidence/words.ts";
import { builtInDatasets } from "../lab/datasets.ts";
import type { Protocol } from "../lab/protocol.ts";
import { findProtocol } from "../lab/protocols.ts";
import { sideBySide } from "../platform/side-by-side.ts";
import { splitAt, wholeSplit } from "./splits.ts";
import type { Step, Study } from "./study.ts";
import { Unworkable } from "./unworkable.ts";

export const DataChoice = z.object({
  datasets: z.array(DatasetRef).min(1),
  reserve: z.array(DatasetRef),
  rule: z.string(),
  maxRows: z.number().int(),
});
export type DataChoice = z.infer<typeof DataChoice>;

export async function availableDatasets(study: Study, protocol: Protocol): Promise<Dataset[]> {
  const given = study.record.request.datasets;
  return given.length > 0 ? given : builtInDatasets(study, protocol);
}

export function conditionOf(protocol: Protocol, question: Pick<Question, "condition" | "level">): Condition | null {
  const condition = protocol.conditions.find(({ name }) => name === question.condition);
  const asked = condition?.levels.find(({ name }) => name === question.level);
  return condition ? { ...condition, primary: asked?.name ?? condition.primary } : null;
}

/** The rule is fixed, and looks at no score. */
export const chooseDatasets: Step<Pick<Question, "protocol" | "condition">, DataChoice> = {
  name: "datasets",
  title: "Choosing data sets",
  output: DataChoice,
  async run(study, question) {
    const protocol = findProtocol(study.settings, question.protocol);
    const own = study.record.request.datasets.length > 0;
    const available = await availableDatasets(study, protocol);
    const { slots } = await study.executor(protocol);
    const splits = await sideBySide(available, slots, async (dataset) => ({
      dataset,
      ...(await splitAtEveryLevel(study, protocol, dataset, conditionOf(protocol, question))),
    }));
    const fit: DatasetRef[] = [];
    for (const { dataset, unfit, ...split } of splits) {
      if (unfit && own) throw new Unworkable(`${dataset.name} cannot be studied: ${unfit}`, "Give a larger data set.");
      const { name, hash, source, rows, columns, classes, noGiveaway } = dataset;
      const shipped = dataset.builtIn && !protocol.evaluator;
      if (!unfit) fit.push({ name, hash, source, rows, features: columns, classes, ...split, shipped, noGiveaway });
    }
    if (fit.length === 0)
      throw new Unworkable("No built-in data set fits this question.", "Give your own with --data.");
    const { budget, wording } = protocol;
    const maxRows = available.every(({ builtIn }) => builtIn) ? budget.maxRows : budget.maxOwnRows;
    if (own) return { datasets: fit, reserve: [], rule: "The user chose the data.", maxRows };
    return {
      datasets: fit.slice(0, budget.datasets),
      reserve: fit.slice(budget.datasets),
      rule:
        fit.length > budget.datasets
          ? `The data ${budget.datasets > 1 ? `sets were chosen by a fixed rule: the first ${inWords(budget.datasets)} on the protocol's list that have` : "set was chosen by a fixed rule: the first on the protocol's list that has"} enough ${wording.items} for the design.`
          : "The study took every data set of the protocol's that fits the design.",
      maxRows,
    };
  },
};

async function splitAtEveryLevel(study: Study, protocol: Protocol, dataset: Dataset, condition: Condition | null) {
  const whole = await wholeSplit(study, protocol, dataset);
  let { unfit } = whole;
  for (const { name } of condition?.levels ?? []) {
    unfit ??= (await splitAt(study, protocol, dataset, condition, name)).unfit;
  }
  return { ...whole, unfit };
}
