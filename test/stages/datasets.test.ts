import { expect, test } from "bun:test";
import type { Dataset } from "../../src/evidence/dataset.ts";
import type { Executor } from "../../src/lab/executor.ts";
import { chooseDatasets } from "../../src/stages/datasets.ts";
import type { Study } from "../../src/stages/study.ts";
import { testContext } from "../support/context.ts";

const question = { protocol: "tabular-classification", condition: "imbalance" };
const datasetOf = (name: string, hash = name) => ({ name, hash, path: `/${name}`, rows: 100, columns: 2 }) as Dataset;

/** Its executor answers for the first data set last. */
function studyOf(datasets: Dataset[]) {
  const asked: string[] = [];
  const executor: Pick<Executor, "slots" | "split"> = {
    slots: 2,
    async split({ dataset, condition }) {
      asked.push(`${dataset.hash} ${condition?.level}`);
      if (dataset.hash === datasets[0]?.hash) await Bun.sleep(2);
      return { developmentRows: 70, sealedRows: 30, sealedHash: `sealed ${dataset.hash}`, unfit: null };
    },
  };
  const study = { ...testContext(), record: { request: { datasets } }, executor: async () => executor };
  return { study: study as unknown as Study, asked };
}

test("data sets keep their order, whichever is split first", async () => {
  const { study } = studyOf(["a", "b", "c"].map((name) => datasetOf(name)));
  const { datasets } = await chooseDatasets.run(study, question);
  expect(datasets.map(({ name, sealedHash }) => `${name}: ${sealedHash}`)).toEqual([
    "a: sealed a",
    "b: sealed b",
    "c: sealed c",
  ]);
});

test("a study splits the same data at the same level once, and other content anew", async () => {
  const datasets = [datasetOf("a"), datasetOf("b")];
  const { study, asked } = studyOf(datasets);
  const first = await chooseDatasets.run(study, question);
  const once = asked.splice(0);
  expect(await chooseDatasets.run(study, question)).toEqual(first);
  expect(asked).toEqual([]);
  datasets[1] = datasetOf("b", "changed");
  await chooseDatasets.run(study, question);
  expect(asked).toEqual(once.filter((one) => one.startsWith("b ")).map((one) => one.replace("b", "changed")));
  expect(asked).toContain("changed 5pct");
});
