import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { runProcess } from "../support/process.ts";
import { writeRandomGguf } from "../support/random-gguf.ts";
import { ELSEWHERE, Gap, missingTools } from "./gap.ts";

const executable = resolve(process.env.SMOKE_EXECUTABLE ?? join(import.meta.dir, "../../dist/research"));
setDefaultTimeout(600_000);

const TOPIC = "Does feature scaling help nearest neighbours?";

if (missingTools.length > 0) console.warn(`SKIPPED: the air gap, which needs ${missingTools.join(", ")}.`);

// The tests are the steps of one journey, in order.
describe.skipIf(missingTools.length > 0)("across an air gap", () => {
  const gap = new Gap();

  async function inGap(...argv: string[]) {
    const traced = await gap.run(argv);
    expect(traced.status, `${traced.stdout}\n${traced.stderr}`).toBe(0);
    expect(traced.outgoing).toEqual([]);
    return traced;
  }
  const json = async (...args: string[]) => JSON.parse((await inGap("./research", ...args, "--json")).stdout);

  test("the executable bundles itself, with the test model", async () => {
    const file = join(gap.folder, "lab.tar");
    const { status, stdout, stderr } = await runProcess([
      executable,
      "bundle",
      "create",
      file,
      "--model",
      "smollm2-360m",
    ]);
    expect(status, `${stdout}\n${stderr}`).toBe(0);
  });

  test("the other machine has only loopback, and no Bun, Python, git or checkout", async () => {
    const { stdout } = await inGap("sh", "-c", "echo /*; echo /usr/bin/*; echo /usr/lib/*; cat /proc/net/dev");
    const [root, programs, libraries, , , ...interfaces] = stdout.trim().split("\n");
    expect(root).toBe("/bin /dev /etc /lab /lib /lib64 /proc /sys /tmp /usr");
    expect(programs).toBe("/usr/bin/bwrap /usr/bin/cat /usr/bin/env /usr/bin/sh /usr/bin/tar");
    expect(libraries).not.toContain("python");
    expect(interfaces.filter((line) => /^\s*lo:/.test(line))).toHaveLength(1);
    expect((await inGap("cat", "/proc/net/route")).stdout.trim().split("\n").slice(1)).toEqual([]);
    expect(readdirSync(join(gap.folder, "user"))).toEqual([]);
  });

  test("tar takes the executable out, and that imports the bundle", async () => {
    await inGap("tar", "-xf", "lab.tar", "research");
    const { stdout, programs } = await inGap("sh", "-c", "cat lab.tar | ./research bundle import - --json");
    expect(JSON.parse(stdout)).toMatchObject({ outcome: "installed", settings: { offline: true }, warnings: [] });
    expect(programs).toContain("/usr/bin/bwrap");
    expect(await json("bundle", "import", "lab.tar")).toMatchObject({ outcome: "unchanged" });
    expect(await json("doctor")).toMatchObject({ ok: true });
  });

  // With the test model, the battery would take longer than the study.
  test("a model takes the battery, with no outgoing call", async () => {
    await writeRandomGguf(join(gap.folder, "random.gguf"));
    expect(await json("models", "check", "random.gguf")).toMatchObject({ abilities: { code: false, judge: false } });
  });

  test("a topic becomes a PDF that verifies, with no outgoing call", async () => {
    const options = ["--topic", TOPIC, "--data", "phoneme", "--abilities", "none", "--json"];
    const { stdout, programs } = await inGap("./research", "start", ...options);
    const [study] = JSON.parse(stdout);
    expect(study).toMatchObject({ state: "finished", standing: "draft" });
    expect(study.tokens).toBeGreaterThan(0);
    expect(programs.filter((path) => path.includes("/.cache/research/python/"))).not.toEqual([]);
    expect(readFileSync(study.pdf.replace("/lab", gap.folder), "latin1")).toStartWith("%PDF-");
    expect(await json("verify", study.id)).toMatchObject({ ok: true, problems: [] });
  });

  test.each([
    ["a connection", `http://${ELSEWHERE}:8080/simple`, "htons(8080)"],
    ["a DNS query", "http://index.invalid/simple", "htons(53)"],
  ])("the trace shows %s when one is asked for", async (_what, PIP_INDEX_URL, port) => {
    const { status, outgoing } = await gap.run(["./research", "data", "pull", "phoneme"], {
      RESEARCH_CACHE: "/tmp/empty",
      PIP_INDEX_URL,
      RESEARCH_OFFLINE: "false",
    });
    expect(status).toBe(1);
    expect(outgoing.filter((call) => call.includes(port) && call.includes(ELSEWHERE))).not.toEqual([]);
  });
});
