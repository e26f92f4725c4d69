import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageName } from "../../src/machine/wheels.ts";
import { sha256 } from "../../src/platform/hash.ts";
import { temporaryFolder } from "./context.ts";

export interface Mirror extends AsyncDisposable {
  /** The index holds its password. */
  index: string;
  channel: string;
  /** A PEM file of the authority that signed its certificate. */
  authority: string;
  requests: string[];
}

/** A lab's mirror on loopback, with its own certificate: a PEP 503 index of a folder of wheels, and conda packages by name. */
export function serveMirror(wheels: string, conda: Map<string, string> = new Map()): Mirror {
  const { authority, ...tls } = certificates();
  const requests: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    tls,
    fetch(request) {
      const path = decodeURIComponent(new URL(request.url).pathname);
      requests.push(path);
      const [, kind, name = "", filename = ""] = path.split("/");
      const archive = kind === "conda-forge" && name === "linux-64" ? conda.get(filename) : undefined;
      if (archive) return new Response(Bun.file(archive));
      if (kind === "conda-forge") return new Response("", { status: 404 });
      if (request.headers.get("authorization") !== `Basic ${btoa("lab:secret")}`)
        return new Response("", { status: 401 });
      if (kind === "files") return new Response(Bun.file(join(wheels, name)));
      const links = readdirSync(wheels)
        .filter((file) => packageName(file.split("-")[0] ?? "") === name)
        .map((file) => `<a href="../../files/${file}#sha256=${sha256(readFileSync(join(wheels, file)))}">${file}</a>`);
      return new Response(links.join("\n"), {
        status: links.length ? 200 : 404,
        headers: { "content-type": "text/html" },
      });
    },
  });
  return {
    index: `https://lab:secret@127.0.0.1:${server.port}/simple`,
    channel: `https://127.0.0.1:${server.port}/conda-forge`,
    authority,
    requests,
    [Symbol.asyncDispose]: () => server.stop(true),
  };
}

function certificates(): { authority: string; cert: string; key: string } {
  const cwd = temporaryFolder();
  const request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
  const leaf = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
  for (const rest of [
    "-subj /CN=Lab -keyout lab.key -out lab.pem",
    `-subj /CN=mirror -keyout key.pem -out cert.pem -CA lab.pem -CAkey lab.key ${leaf}`,
  ]) {
    const { success, stderr } = Bun.spawnSync(`${request} ${rest}`.split(" "), { cwd });
    if (!success) throw new Error(stderr.toString());
  }
  const read = (name: string): string => readFileSync(join(cwd, name), "utf8");
  return { authority: join(cwd, "lab.pem"), cert: read("cert.pem"), key: read("key.pem") };
}
