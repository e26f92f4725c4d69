import { expect } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { obtainModel } from "../../src/inference/choose.ts";
import { embedderDownloadBytes } from "../../src/inference/embedder.ts";
import { findPulled } from "../../src/inference/pulled.ts";
import { ensureLayer, layerStatus } from "../../src/machine/layers.ts";
import { selfCommand } from "../../src/platform/self.ts";
import { needsDownloads, temporaryFolder, testContext } from "../support/context.ts";
import { runProcess } from "../support/process.ts";
import { ALONE, available, everyMirror, writeFiles } from "./support.ts";

const MODEL = "smollm2-135m";
const canTrace = available("strace in a network namespace", [...ALONE, "strace", "-o", "/dev/null", "true"]);
const warm = needsDownloads(
  "a model, the embedder and the base layer",
  (settings) => layerStatus(settings).built && embedderDownloadBytes(settings) === 0 && !!findPulled(settings, MODEL),
);

/** The calls with which the command or any child of it tried to reach an IP address. */
async function traced(args: string[], env: Record<string, string>): Promise<{ status: number; calls: string[] }> {
  const log = join(temporaryFolder(), "trace");
  const strace = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o", log];
  const { status, stderr } = await runProcess([...ALONE, ...strace, ...selfCommand(args)], {
    env: { ...everyMirror("http://127.0.0.1:8000"), ...env },
  });
  if (status !== 0 && !stderr.includes("127.0.0.1:8000")) console.error(stderr);
  const lines = readFileSync(log, "utf8").split("\n");
  return { status, calls: lines.filter((line) => /sa_family=AF_INET/.test(line)) };
}

if (canTrace) {
  warm("with a warm cache and without --offline, everyday commands try no connection", async () => {
    const ctx = testContext({ model: MODEL });
    const env = { RESEARCH_HOME: ctx.settings.home, RESEARCH_MODEL: MODEL };
    const rows = Array.from(
      { length: 400 },
      (_, row) => `${row % 17},${(row * 7) % 31},${"ab"[+((row % 17) + (row % 11) > 13)]}\n`,
    );
    const data = join(writeFiles(temporaryFolder(), { "my.csv": `x,z,y\n${rows.join("")}` }), "my.csv");
    await obtainModel(ctx);
    await ensureLayer(ctx);
    expect(await runProcess(selfCommand(["library", "embed"]), { env })).toMatchObject({ status: 0 });

    for (const args of [
      ["compare", "--data", data, "--method", "dummy", "--baseline", "linear", "--seeds", "2"],
      ["list"],
      ["show"],
      ["verify", "dummy"],
      ["doctor"],
      ["library", "search", "label noise"],
      ["data", "list"],
      ["models", "list"],
      ["layers", "list"],
      ["start", "--dry-run", "--topic", "Does feature scaling help nearest neighbours?"],
    ]) {
      expect({ args, ...(await traced(args, env)) }).toEqual({ args, status: 0, calls: [] });
    }

    const asking = await traced(["data", "pull", "phoneme"], { ...env, RESEARCH_CACHE: temporaryFolder() });
    expect(asking.calls).toContainEqual(expect.stringContaining("htons(8000)"));
  });
}
