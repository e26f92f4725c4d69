import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findStudy, listStudies, workspaceOf } from "../../src/store/studies.ts";
import { newStudyId } from "../../src/store/study-id.ts";
import { newStudy } from "../engine/script.ts";
import { testContext } from "../support/context.ts";

test.each([
  ["Which classifiers cope best with noisy labels?", /^classifiers-cope-noisy-\w{4}$/],
  ["../Naïve $(Bayes)", /^naive-bayes-\w{4}$/],
  ["决策树", /^study-\w{4}$/],
])("the id of %p is short and safe in a path", (topic, shape) => {
  expect(newStudyId(topic)).toMatch(shape);
});

test("a study is found by the start or the end of its id, and the latest by none", async () => {
  const ctx = testContext();
  expect(() => findStudy(ctx.settings)).toThrow("There are no studies");
  const [tall, short] = [await newStudy(ctx, "trees tall"), await newStudy(ctx, "trees short")];
  expect(findStudy(ctx.settings, "trees-t").id).toBe(tall);
  expect(findStudy(ctx.settings, tall.slice(-4)).id).toBe(tall);
  expect(findStudy(ctx.settings).id).toBe(short);
  expect(() => findStudy(ctx.settings, "trees")).toThrow("matches several");
  for (const typed of ["", "..", "%"]) expect(() => findStudy(ctx.settings, typed)).toThrow("No study");
});

test("a newer database is refused", () => {
  const { home } = testContext().settings;
  const newer = new Database(join(home, "research.db"));
  newer.run("PRAGMA user_version = 999");
  newer.close();
  expect(() => listStudies(home)).toThrow("newer version");
});

test("the index follows the folders, and one damaged study hides no other", async () => {
  const ctx = testContext();
  const { home } = ctx.settings;
  const [kept, removed, damaged] = [await newStudy(ctx), await newStudy(ctx), await newStudy(ctx)];
  expect(listStudies(home).records).toHaveLength(3);
  rmSync(workspaceOf(home, removed), { recursive: true });
  await Bun.sleep(20);
  writeFileSync(join(workspaceOf(home, damaged), "study.json"), "{");
  const { records, unreadable } = listStudies(home);
  expect(records.map(({ id }) => id)).toEqual([kept]);
  expect(unreadable.map(({ message }) => message)).toEqual([expect.stringContaining(`${damaged}/study.json`)]);
});
