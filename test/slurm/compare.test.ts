import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { Trial } from "../../src/evidence/trial.ts";
import { Spool } from "../../src/lab/slurm/spool.ts";
import { layerStatus } from "../../src/machine/layers.ts";
import { selfCommand } from "../../src/platform/self.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { fileOf } from "../support/data-files.ts";
import { runProcess, userEnvironment } from "../support/process.ts";
import { uniform } from "../support/trials.ts";
import { Cluster, canStartCluster, until } from "./cluster.ts";

/** Each run of it prints something that no other run does. */
const METHOD = `import time
from sklearn.tree import DecisionTreeClassifier
def build(seed, **params):
    print(time.time_ns())
    time.sleep(0.5)
    return DecisionTreeClassifier(max_depth=3, max_features=1, random_state=seed)
`;

function comparison(): string[] {
  const rows = Array.from({ length: 500 }, (_, id) => {
    const [x, y] = [uniform("x", id), uniform("y", id)];
    return `${x},${y},${x + y + uniform("noise", id) > 1.5 ? "yes" : "no"}`;
  });
  const data = ["--data", fileOf("points.csv", ["x,y,label", ...rows].join("\n")), "--target", "label"];
  return ["compare", ...data, "--method", fileOf("mine.py", METHOD), "--baseline", "linear", "--seeds", "4", "--json"];
}

function trialsIn(study: string): Trial[] {
  const lines = readFileSync(join(study, "experiment/ledger.jsonl"), "utf8").trim().split("\n");
  const events = lines.map((line) => JSON.parse(line));
  return events.flatMap((line) => Trial.safeParse(line.event.trial).data ?? []);
}

/** All but the timings, which no two runs share. */
function factsOf(study: string): unknown {
  const read = (file: string) => JSON.parse(readFileSync(join(study, "experiment", file), "utf8"));
  const { cost: _, ...results } = read("results.json");
  const trials = trialsIn(study).map((trial) => ({ ...trial, outcome: { ...trial.outcome, cost: null } }));
  return { results, environment: read("environment.json"), trials: trials.sort((a, b) => a.key.localeCompare(b.key)) };
}

const { settings } = testContext();
describe.skipIf(!canStartCluster() || (settings.offline && !layerStatus(settings).built))("compare on Slurm", () => {
  let cluster: Cluster;
  beforeAll(() => {
    cluster = new Cluster();
    return cluster.start();
  });
  afterAll(() => cluster.stop());

  test("gives the facts of a local run, through a kill and a stop, and repeats no finished trial", async () => {
    const home = temporaryFolder();
    const env = { RESEARCH_HOME: home, SLURM_CONF: cluster.conf };
    const research = (...args: string[]) => runProcess(selfCommand(args), { env });
    const args = comparison();
    const locally = runProcess(selfCommand([...args, "--cores", "1"]));

    const onSlurm = [...args, "--executor", "slurm", "--slurm-jobs", "3"];
    const owner = Bun.spawn(selfCommand(onSlurm), { env: userEnvironment(env), stdio: ["ignore", "ignore", "pipe"] });
    const id = await until("the first trials", async () => {
      if (owner.exitCode !== null) throw new Error(await owner.stderr.text());
      const names = existsSync(join(home, "slurm")) ? readdirSync(join(home, "slurm")) : [];
      return names.find((name) => name.startsWith("mine-") && Spool.of(home, name).claims().length > 0);
    });
    const [study, spool] = [join(home, "studies", id), Spool.of(home, id)];
    owner.kill("SIGKILL");
    await owner.exited;
    await until("the tasks to finish their trials", () => spool.list("waiting").length + spool.claims().length === 0);
    const logs = spool.list("done").flatMap((key) => spool.read("done", key, z.object({ log: z.string() }))?.log || []);
    expect(logs.length).toBeGreaterThan(0);
    const tasks = cluster.queue("%i", `--name=${spool.jobName}`);
    const recorded = trialsIn(study).length;

    const resumed = research("resume", "--json");
    const unasked = spool.list("done");
    await until("a further trial", () => spool.list("done").some((key) => !unasked.includes(key)));
    expect(cluster.queue()).toEqual(expect.arrayContaining(tasks));
    expect((await research("stop", id)).status).toBe(0);
    expect((await resumed).stderr).toContain(`Found this study's Slurm jobs again: ${tasks[0]?.split("_")[0]}`);
    expect(cluster.queue("%i", "--states=pending,running")).toEqual([]);
    expect(trialsIn(study).length).toBeGreaterThan(recorded);

    const finished = await research("resume", "--json");
    expect(finished).toMatchObject({ status: 0 });
    const folder = join(study, "experiment/logs/mine");
    expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"))).toEqual(
      expect.arrayContaining(logs),
    );
    expect(existsSync(spool.folder)).toBe(false);
    expect(JSON.parse((await research("verify", id, "--json")).stdout)).toMatchObject({ ok: true, problems: [] });

    const local = await locally;
    expect(local).toMatchObject({ status: 0 });
    expect(
      trialsIn(study).filter(({ phase, outcome }) => phase === "sealed" && outcome.status === "ok").length,
    ).toBeGreaterThanOrEqual(8);
    expect(factsOf(study)).toEqual(factsOf(JSON.parse(local.stdout).path));
  });
});
