import { existsSync } from "node:fs";
import { join } from "node:path";
import { checkModels } from "../../src/engine/check-models.ts";
import { createStudy } from "../../src/engine/create.ts";
import { orderFor } from "../../src/engine/order.ts";
import { Dataset } from "../../src/evidence/dataset.ts";
import { resolveDataset } from "../../src/lab/datasets.ts";
import type { Context } from "../../src/platform/context.ts";
import { readCourse } from "../../src/store/course.ts";
import { enqueue } from "../../src/store/queue.ts";
import { readRecord, workspaceOf } from "../../src/store/studies.ts";
import { serveFakeApi } from "../../test/support/fake-api.ts";

/** They take turns, so that any five studies in a row are the same work. */
const TOPICS = [
  "Does feature scaling matter for nearest neighbours?",
  "Does naive Bayes beat a decision tree?",
  "Does logistic regression beat linear discriminant analysis?",
  "Does PCA help naive Bayes?",
  "Does a decision tree beat logistic regression?",
];
const DATASET = "german-credit";

export interface ScriptedStudies extends Disposable {
  /** Queues the study with this number, as `start --detach` does, and gives its id. */
  submit(number: number): Promise<string>;
  /** Throws unless it has finished with a PDF. */
  requirePaper(id: string): void;
}

/** Whole studies in which only the language model is scripted. It is trusted with nothing, and writes the prose. */
export async function scriptedStudies(home: Context): Promise<ScriptedStudies> {
  const api = serveFakeApi(({ begin }) => `${begin ?? "Such methods"} are often used on small tables.`);
  const model = { apiUrl: api.url, apiModel: "fake", abilities: { code: false, judge: false } };
  const ctx = { ...home, settings: { ...home.settings, ...model } };
  const { settings } = ctx;
  const datasets = [Dataset.parse(await resolveDataset(ctx, DATASET))];
  const order = orderFor(settings, await checkModels(ctx));
  return {
    async submit(number) {
      const topic = TOPICS[number % TOPICS.length] ?? "";
      const request = { kind: "topic" as const, topic, datasets, gates: [], seeds: 2 };
      const id = await createStudy(settings, { topic, request }, order);
      enqueue(settings.home, id, order);
      return id;
    },
    requirePaper(id) {
      const workspace = workspaceOf(settings.home, id);
      if (readRecord(settings.home, id).state === "finished" && existsSync(join(workspace, "paper/paper.pdf"))) return;
      throw new Error(`The study ${id} gave no paper: ${readCourse(workspace).ending?.cause}`);
    },
    [Symbol.dispose]: api.stop,
  };
}
