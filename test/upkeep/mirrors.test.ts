import { afterAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { zipSync } from "fflate";
import { sha256 } from "../../src/platform/hash.ts";
import { selfCommand } from "../../src/platform/self.ts";
import { temporaryFolder } from "../support/context.ts";
import { serveFakeHub } from "../support/fake-hub.ts";
import { samplePapers, serveLiterature } from "../support/fake-literature.ts";
import { runProcess } from "../support/process.ts";
import { writeRandomGguf } from "../support/random-gguf.ts";
import { available, everyMirror, writeFiles } from "./support.ts";

const folder = temporaryFolder();
const at = (name: string) => join(folder, name);

function certify(name: string, ...options: string[]): void {
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", at(`${name}.key`)];
  const made = Bun.spawnSync(["openssl", "req", "-x509", ...key, "-subj", `/CN=${name}`, "-out", at(name), ...options]);
  if (!made.success) throw new Error(made.stderr.toString());
}

const rows = Array.from({ length: 200 }, (_, row) => `${row}.5,${"ab"[row % 2]}\n`).join("");
const arff = `@relation lab\n@attribute x numeric\n@attribute y {a,b}\n@data\n${rows}`;
const csv = `x,y\n${rows}`;
const wheel = zipSync({ "lab/table.csv": Buffer.from(csv) });
const SHA = "c".repeat(40);
const about = { name: "lab", version: 1, format: "ARFF", file_id: 70, md5_checksum: Bun.MD5.hash(arff, "hex") };
const oid = Bun.SHA1.hash(`blob ${csv.length}\0${csv}`, "hex");
const FILES: Record<string, string | Uint8Array> = {
  "/api/v1/json/data/7": JSON.stringify({ data_set_description: about }),
  "/data/v1/download/70": arff,
  "/api/datasets/lab/table": JSON.stringify({ sha: SHA }),
  [`/api/datasets/lab/table/tree/${SHA}`]: JSON.stringify([{ type: "file", path: "train.csv", size: csv.length, oid }]),
  [`/datasets/lab/table/resolve/${SHA}/train.csv`]: csv,
  "/lab-data/": '<a href="lab-1.whl">lab-1.whl</a>',
  "/lab-data/lab-1.whl": wheel,
};

/** A built-in data set, which comes from a package. */
const DATASETS = `version = 1
    archives = [{ project = "lab-data", filename = "lab-1.whl", sha256 = "${sha256(wheel)}", bytes = ${wheel.length} }]
    datasets = [{ name = "lab-table", description = "", source = "", project = "lab-data", files = ["lab/table.csv"], header = true, target = "y", rows = 200, columns = 1, classes = 2 }]`;

describe.skipIf(!available("openssl", ["openssl", "version"]))("a mirror with its own authority", async () => {
  certify("ca");
  certify("mirror", "-CA", at("ca"), "-CAkey", at("ca.key"), "-addext", "subjectAltName=IP:127.0.0.1");
  await writeRandomGguf(at("model.gguf"));
  const hub = serveFakeHub({ "lab/model": { "model-Q8_0.gguf": readFileSync(at("model.gguf")) } });
  const literature = serveLiterature(samplePapers(2));

  /** Everything lies below /mirror, as in a repository manager. */
  const mirror = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    tls: { key: Bun.file(at("mirror.key")), cert: Bun.file(at("mirror")) },
    fetch(request) {
      const { pathname, search } = new URL(request.url);
      if (!pathname.startsWith("/mirror/")) return new Response("", { status: 404 });
      const path = pathname.slice("/mirror".length);
      if (path in FILES) return new Response(FILES[path]);
      return fetch(`${path === "/works" ? literature.settings.openalexUrl : hub.url}${path}${search}`, {
        proxy: false,
      });
    },
  });
  const address = `127.0.0.1:${mirror.port}`;

  const tunnels: string[] = [];
  const proxy = createServer().on("connect", ({ url = "", headers }, client) => {
    client.on("error", () => client.destroy());
    if (headers["proxy-authorization"] !== `Basic ${btoa("me:p@ss")}`) {
      return void client.end("HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n");
    }
    tunnels.push(url);
    const onward = connect(mirror.port ?? 0, "127.0.0.1", () => {
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      client.pipe(onward).pipe(client);
    });
    onward.on("error", () => client.destroy());
  });
  await new Promise<void>((listening) => proxy.listen(0, "127.0.0.1", listening));
  const proxyAt = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const PROXIED = { HTTPS_PROXY: `http://me:p%40ss@${proxyAt}` };
  afterAll(() => {
    hub.stop();
    literature[Symbol.dispose]();
    mirror.stop(true);
    proxy.close();
  });

  const home = temporaryFolder();
  await runProcess(selfCommand(["protocols", "new", "lab"]), { env: { RESEARCH_HOME: home } });
  const manifest = readFileSync(join(home, "protocols/lab/protocol.toml"), "utf8");
  writeFiles(join(home, "protocols/lab"), {
    "protocol.toml": manifest.replace('task = "lab"', 'task = "classification"'),
    "datasets.toml": DATASETS,
  });

  async function research(command: string, env: Record<string, string> = {}) {
    tunnels.length = 0;
    const folders = { RESEARCH_HOME: home, RESEARCH_CACHE: temporaryFolder(), HF_HOME: temporaryFolder() };
    const { status, stdout } = await runProcess(selfCommand([...command.split(" "), "--json"]), {
      env: { ...everyMirror(`https://${address}/mirror/`), ...folders, SSL_CERT_FILE: at("ca"), ...env },
    });
    return { status, said: JSON.parse(stdout) };
  }

  test.each([
    ["models pull lab/model", [{ name: "lab/model" }]],
    ["data pull hf:lab/table", { rows: 200 }],
    ["data pull openml:7", { rows: 200 }],
    ["data pull lab-table", { rows: 200 }],
    ["library fetch trees --source openalex --no-embed", { added: 2 }],
  ])("serves %s, through a proxy that wants a password", async (command, said) => {
    expect(await research(command, PROXIED)).toMatchObject({ status: 0, said });
    expect(new Set(tunnels)).toEqual(new Set([address]));
  });

  test("NO_PROXY goes round the proxy", async () => {
    expect(await research("data pull openml:7", { ...PROXIED, NO_PROXY: "127.0.0.1" })).toMatchObject({ status: 0 });
    expect(tunnels).toEqual([]);
  });

  test("a missing password and an unknown authority are named, with what mends them", async () => {
    const unknown = await research("models pull lab/model", { SSL_CERT_FILE: "" });
    expect(unknown.said.error).toContain(`The certificate of ${address} is not trusted`);
    expect(unknown.said.remedy).toContain("SSL_CERT_FILE");
    const refused = await research("data pull openml:7", { HTTPS_PROXY: `http://${proxyAt}` });
    expect(refused.said.remedy).toContain("USER:PASSWORD");
  });
});
