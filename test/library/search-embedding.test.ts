import { expect, test } from "bun:test";
import { copyFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { getPriority } from "node:os";
import { join } from "node:path";
import { openEmbedder } from "../../src/inference/embedder.ts";
import { removeWorks } from "../../src/library/remove.ts";
import {
  BATCH,
  embeddingStatus,
  embedInBackground,
  embedLibrary,
  lockPath,
} from "../../src/library/search/embedding.ts";
import { textOf, VectorStore, vectorFolder, workIds } from "../../src/library/search/vector-store.ts";
import { readStarter } from "../../src/library/starter.ts";
import { Interrupted } from "../../src/platform/errors.ts";
import { sha256 } from "../../src/platform/hash.ts";
import { tryLock } from "../../src/platform/lock.ts";
import { cleanUp, failureOf, procFile, until, workersOf } from "../inference/support.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { fillers, sampleLibrary, withEmbedder } from "./search-support.ts";

type Lab = ReturnType<typeof sampleLibrary>;

const { setEnv } = cleanUp();
const cars = { key: "cars", title: "Repairing car engines" };
const status = ({ ctx, library }: Lab) => embeddingStatus(ctx, library);
const embed = ({ ctx, library }: Lab) => embedLibrary(ctx, library);
const progress = ({ ctx }: Lab) => ctx.reports.splice(0).flatMap(({ count }) => count?.done ?? []);

function storeFiles({ ctx }: Lab): string[] {
  const folder = vectorFolder(ctx.settings);
  return readdirSync(folder).flatMap((name) => (name.endsWith(".db") ? [join(folder, name)] : []));
}

withEmbedder("an interrupted run keeps its batches, and the next follows additions and removals", async () => {
  await using lab = sampleLibrary();
  await lab.add(...fillers(BATCH + 10));
  const stopping = new AbortController();
  const report = ({ label }: { label: string }) =>
    void (label.startsWith("Embedding") && stopping.abort(new Interrupted()));
  expect(await failureOf(embedLibrary({ ...lab.ctx, report, signal: stopping.signal }, lab.library))).toBeInstanceOf(
    Interrupted,
  );
  expect(status(lab)).toEqual({ embedded: BATCH, total: BATCH + 10, running: false });
  removeWorks(lab.library, ["filler0", "filler1"]);
  await lab.add(cars);
  await embed(lab);
  expect(progress(lab)).toEqual([BATCH + 9]);
  using store = VectorStore.open(lab.ctx.settings, lab.library);
  expect(store?.ids()).toEqual(workIds(lab.library));
});

withEmbedder("the cache keeps a shipped text's vector and no other, and changes no vector", async () => {
  const shared = testContext();
  await (await openEmbedder(shared)).close();
  const cache = temporaryFolder();
  const filter = (path: string) => !/vectors-v1|\.(lock|part)$/.test(path);
  cpSync(join(shared.settings.cache, "embedder"), join(cache, "embedder"), { recursive: true, filter });
  const kept = join(cache, "embedder", readdirSync(join(cache, "embedder"))[0] ?? "", "vectors-v1");
  const shipped = readStarter().works.slice(0, 1);
  async function inNewHome() {
    await using lab = sampleLibrary({ cache });
    await lab.add(cars, ...shipped.map(({ title, summary }) => ({ key: "shipped", title, abstract: summary })));
    await embed(lab);
    using store = VectorStore.open(lab.ctx.settings, lab.library);
    return [...(store?.vectorsOf(workIds(lab.library)).values() ?? [])];
  }
  const first = await inNewHome();
  expect(first).toHaveLength(2);
  expect(readdirSync(kept)).toEqual(shipped.map(textOf).map(sha256));
  expect(await inNewHome()).toEqual(first);
  // A file in its place stops root too.
  rmSync(kept, { recursive: true });
  writeFileSync(kept, "");
  expect(await inNewHome()).toEqual(first);
});

withEmbedder("a second writer waits for the first", async () => {
  await using lab = sampleLibrary();
  await lab.add(cars);
  const lock = tryLock(lockPath(lab.ctx.settings));
  const waiting = embed(lab);
  await until(() => lab.ctx.reports.length > 1);
  expect(status(lab)).toEqual({ embedded: 0, total: 1, running: true });
  lock?.release();
  await waiting;
  expect(status(lab)).toEqual({ embedded: 1, total: 1, running: false });
});

withEmbedder("the background process is polite, survives a kill, and ends by itself", async () => {
  await using lab = sampleLibrary();
  await lab.add(cars);
  await embed(lab);
  await lab.add(...fillers(3 * BATCH));
  const start = () => {
    expect(embedInBackground(lab.ctx)).toBe(true);
    return workersOf(process.pid, "library").find((pid) =>
      procFile(pid, "cmdline").includes(lab.ctx.settings.home),
    ) as number;
  };
  const first = start();
  await until(() => status(lab).embedded > 1);
  const [worker] = workersOf(first, "embed");
  expect([getPriority(first), getPriority(worker)]).toEqual([19, 19]);
  process.kill(first, "SIGKILL");
  await until(() => !procFile(first, "cmdline") && !procFile(worker as number, "cmdline"));
  expect(status(lab).embedded % BATCH).toBe(1);
  expect(await lab.keys("automobile maintenance")).toEqual(["cars"]);
  const second = start();
  await until(() => !procFile(second, "cmdline"));
  expect(status(lab)).toEqual({ embedded: 3 * BATCH + 1, total: 3 * BATCH + 1, running: false });
  expect(embedInBackground(lab.ctx)).toBe(false);
});

test("offline and with no model, nothing is started, and embedding fails with a remedy", async () => {
  await using lab = sampleLibrary({ cache: temporaryFolder(), offline: true });
  await lab.add(cars);
  expect(embedInBackground(lab.ctx)).toBe(false);
  expect((await failureOf(embed(lab))).message).toContain("embedding model");
});

test("a failure in the background is told by the status", async () => {
  const hub = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("No", { status: 403 }) });
  try {
    setEnv("HF_ENDPOINT", hub.url.origin);
    setEnv("HF_HUB_CACHE", temporaryFolder());
    setEnv("HF_HUB_OFFLINE", undefined);
    await using lab = sampleLibrary({ cache: temporaryFolder(), offline: false });
    await lab.add(cars);
    embedInBackground(lab.ctx);
    await until(() => status(lab).failure);
    expect(status(lab).failure).toContain("403");
  } finally {
    await hub.stop(true);
  }
});

withEmbedder("damaged vectors leave keyword search working, and are made again", async () => {
  await using lab = sampleLibrary();
  await lab.add(cars);
  await embed(lab);
  const [file = ""] = storeFiles(lab);
  for (const from of [0, 2 * 4096]) {
    writeFileSync(file, readFileSync(file).fill(7, from, from + 4096));
    expect(await lab.keys("engine")).toEqual(["cars"]);
    expect(status(lab).embedded).toBe(0);
    await embed(lab);
    expect(await lab.keys("automobile maintenance")).toEqual(["cars"]);
  }
});

withEmbedder("vectors are not used for another library, nor for one that gave their ids to other works", async () => {
  await using lab = sampleLibrary();
  const [path, backup] = [lab.library.db.filename, join(temporaryFolder(), "backup.db")];
  copyFileSync(path, backup);
  await lab.add(cars);
  await embed(lab);
  copyFileSync(backup, path);
  expect(workIds(lab.library)).toEqual([]);
  await lab.add({ key: "bread", title: "Baking bread" });
  expect(await lab.keys("automobile maintenance")).toEqual([]);
  await embed(lab);
  expect(status(lab).embedded).toBe(1);
  lab.library.db.run("UPDATE meta SET value = 'another' WHERE name = 'identity'");
  expect(status(lab).embedded).toBe(0);
  await embed(lab);
  expect(storeFiles(lab)).toHaveLength(1);
});
