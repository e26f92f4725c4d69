import { afterAll, describe, expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { selfCommand } from "../../src/platform/self.ts";
import { temporaryFolder } from "../support/context.ts";
import { runProcess } from "../support/process.ts";
import { available, everyMirror, ROOT, withEtc, writeFiles } from "./support.ts";

const asked: string[] = [];
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch({ url }) {
    asked.push(new URL(url).pathname);
    return url.endsWith("/v1/models") ? Response.json({ data: [{ id: "lab" }] }) : new Response("", { status: 404 });
  },
});
afterAll(() => server.stop(true));

const HOSTS = { hosts: "127.0.0.1 localhost lab-server\n" };
const LOCKED = { ...HOSTS, "research/offline": "" };
const BY_ADMINISTRATOR = "The administrator has locked this machine offline (/etc/research/offline).";

/** As a user with an empty cache, who asks for the network in every way. */
async function research(etc: Record<string, string>, args: string[]) {
  asked.length = 0;
  const env = {
    ...everyMirror(server.url.origin),
    RESEARCH_HOME: writeFiles(temporaryFolder(), { "config.toml": "offline = false\n" }),
    RESEARCH_CACHE: temporaryFolder(),
    HF_HOME: temporaryFolder(),
    RESEARCH_OFFLINE: "false",
  };
  const { status, stdout } = await runProcess([...withEtc(etc), ...selfCommand([...args, "--json"])], { env });
  return { status, said: JSON.parse(stdout) };
}

const script = (code: string) => [process.execPath, "-e", code];

describe.skipIf(!available("mount namespaces", [...withEtc({}), "true"]))("the offline lock", () => {
  test.each([
    ["models pull lab/model", "Give --model the path of a GGUF file."],
    ["data pull openml:7", "Copy its files here and use `research data add`."],
    ["data pull phoneme", "Bring what is missing from another machine with `research bundle import`."],
    ["library fetch trees", "Export references elsewhere and use `research library add`."],
    ["layers build", "RESEARCH_"],
  ])("refuses %s, with advice that can be taken", async (command, advice) => {
    const { status, said } = await research(LOCKED, command.split(" "));
    expect(status).not.toBe(0);
    expect(asked).toEqual([]);
    expect(said.remedy).toStartWith(BY_ADMINISTRATOR);
    expect(said.remedy).toContain(advice);
    expect(`${said.error} ${said.remedy}`).not.toMatch(/--offline|RESEARCH_OFFLINE|with (a|the) network/);
  });

  test("without it the server is asked, and --offline keeps its own advice", async () => {
    await research(HOSTS, ["data", "pull", "openml:7"]);
    expect(asked).toEqual(["/api/v1/json/data/7"]);
    const { said } = await research(HOSTS, ["data", "pull", "openml:7", "--offline"]);
    expect(said.remedy).toStartWith("Run without --offline");
  });

  test("a model server is allowed on loopback only", async () => {
    const model = async (host: string) => {
      const { said } = await research(LOCKED, ["doctor", "--api-url", `http://${host}:${server.port}/v1`]);
      return said.checks.find(({ name }: { name: string }) => name === "model");
    };
    expect(await model("lab-server")).toMatchObject({ ok: false, detail: expect.stringContaining(BY_ADMINISTRATOR) });
    expect(asked).toEqual([]);
    expect(await model("127.0.0.1")).toMatchObject({ ok: true });
  });

  test("it stops a download whose settings were read before it was set", async () => {
    asked.length = 0;
    const file = { url: server.url.href, path: join(temporaryFolder(), "file"), label: "a file" };
    const code = `const { download } = await import("${ROOT}/src/platform/download.ts");
      const ctx = { settings: { offline: false }, report() {}, signal: new AbortController().signal };
      await download(ctx, ${JSON.stringify(file)}).catch(({ message }) => console.log(message));`;
    const { stdout } = await runProcess([...withEtc(LOCKED), ...script(code)]);
    expect(stdout).toContain("Offline mode forbids connecting");
    expect(asked).toEqual([]);
  });

  test("it holds in a folder that the user cannot look into", async () => {
    const etc = temporaryFolder();
    const machine = withEtc(LOCKED, etc);
    const powerless = ["setpriv", "--bounding-set", "-all", "--inh-caps", "-all"];
    const code = `console.log(require("fs").existsSync("/etc/research/offline"), require("${ROOT}/src/platform/policy.ts").lockedOffline())`;
    chmodSync(join(etc, "research"), 0);
    const { stdout } = await runProcess([...machine, ...powerless, ...script(code)]);
    chmodSync(join(etc, "research"), 0o755);
    expect(stdout).toBe("false true\n");
  });
});
