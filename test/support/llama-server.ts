import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { withLock } from "../../src/platform/lock.ts";
import { testContext } from "./context.ts";

const PACKAGE = "llama.cpp=9222=cpu_mkl_h261e0c4_0";

const { settings, signal } = testContext();
const prefix = join(settings.cache, "test-sources", PACKAGE.replaceAll("=", "-"));
const installed = join(prefix, "installed");

export function hasLlamaServer(): boolean {
  if (existsSync(installed) || (Bun.which("micromamba") && !settings.offline)) return true;
  console.warn(
    `SKIPPED: the tests against a real llama-server, which need micromamba and a network to install ${PACKAGE}.`,
  );
  return false;
}

async function install(): Promise<void> {
  if (existsSync(installed)) return;
  rmSync(prefix, { recursive: true, force: true });
  const argv = ["micromamba", "create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", PACKAGE];
  const child = Bun.spawn(argv, { stdio: ["ignore", "ignore", "pipe"] });
  const [status, errors] = await Promise.all([child.exited, child.stderr.text()]);
  if (status !== 0) throw new Error(`micromamba could not install ${PACKAGE}: ${errors}`);
  writeFileSync(installed, "");
}

/** conda-forge's llama-server on a free port of loopback, once it has loaded the model. */
export async function serveLlama(
  model: string,
  options: string[],
  threads = 1,
): Promise<{ url: string; stop(): Promise<void> }> {
  mkdirSync(dirname(prefix), { recursive: true });
  await withLock(`${prefix}.lock`, signal, install);
  const argv = [
    join(prefix, "bin/llama-server"),
    "-m",
    model,
    "--host",
    "127.0.0.1",
    "--port",
    "0",
    "-t",
    `${threads}`,
  ];
  const child = Bun.spawn([...argv, ...options], {
    env: { MKL_NUM_THREADS: `${threads}` },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  const read = async () => {
    let log = "";
    for await (const chunk of child.stderr) {
      log = log.slice(-4000) + Buffer.from(chunk).toString();
      const origin = /server is listening on (\S+)\s/.exec(log)?.[1];
      if (origin) resolve(origin);
    }
    reject(new Error(`llama-server ended: ${log}`));
  };
  void read();
  const stop = async () => {
    child.kill("SIGKILL");
    await child.exited;
  };
  return { url: `${await promise}/v1`, stop };
}
