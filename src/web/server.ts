import type { Context } from "../platform/context.ts";
import { BadInput } from "../platform/errors.ts";
import { codeOf } from "../platform/system-errors.ts";
import { createApp } from "./app.tsx";
import { isLoopback } from "./guards/site.ts";
import { UPLOAD_BYTES } from "./guards/size.ts";
import { Tasks } from "./tasks.ts";

const USUAL_PORT = 8470;
const SPARE_PORTS = 20;

export interface Address {
  host: string;
  /** Absent: the usual one, or the next that is free. 0: any. */
  port?: number;
  allowHost: string[];
}

/** Serves until `ctx` is aborted. `closed` also waits for the commands that it ran. */
export function startServer(
  ctx: Context,
  address: Address,
  variables: Record<string, string> = {},
): { url: string; closed: Promise<void> } {
  const { host, allowHost } = address;
  if (!isLoopback(host) && allowHost.length === 0) {
    throw new BadInput(
      `Other machines could reach ${host}, so the names that they will use must be listed.`,
      "Add --allow-host NAME for each. Or stay on loopback, and connect with `ssh -L`, which also encrypts.",
    );
  }
  const odd = allowHost.find((name) => !/^(\[[\da-f:.]+\]|[\w.-]+)$/i.test(name));
  if (odd !== undefined)
    throw new BadInput(`--allow-host cannot be "${odd}".`, "Give a name or an address, with no port and no wildcard.");
  const { settings, signal, report } = ctx;
  const tasks = new Tasks(signal);
  const server = listen(address, createApp({ settings, signal, report, variables, tasks }, allowHost).fetch);
  const closed = new Promise((wake) => signal.addEventListener("abort", wake)).then(async () => {
    await Promise.all([server.stop(true), tasks.settled()]);
  });
  const name = isLoopback(host) ? host.replace(/^::1$/, "[::1]") : allowHost[0];
  return { url: `http://${name}:${server.port}`, closed };
}

function listen(
  { host, port }: Address,
  fetch: (request: Request) => Response | Promise<Response>,
): Bun.Server<undefined> {
  for (let tried = 0; ; tried++) {
    const wanted = port ?? USUAL_PORT + tried;
    try {
      // Above the stated limit, so that an upload that is too large gets a page that says so.
      return Bun.serve({
        hostname: host,
        port: wanted,
        fetch,
        idleTimeout: 255,
        maxRequestBodySize: 100 * UPLOAD_BYTES,
        development: false,
        reusePort: false,
      });
    } catch (cause) {
      const taken = codeOf(cause) === "EADDRINUSE";
      if (taken && port === undefined && tried < SPARE_PORTS) continue;
      const message = `Nothing can be served on port ${wanted} of ${host}: ${taken ? "it is taken, or the address is not this machine's" : codeOf(cause)}.`;
      throw new BadInput(message, "Give another --port or --host.", { cause });
    }
  }
}
