import { Failure, messageOf } from "./errors.ts";
import { lockedOffline } from "./policy.ts";
import { isTransientStatus, Transient } from "./retry.ts";
import { codeOf } from "./system-errors.ts";

/** The server answered, and will not give the file. */
export class Refused extends Failure {}

/** The server cannot be reached, or offline mode forbids trying. */
export class Unreachable extends Failure {}

const PROXY_WANTS_PASSWORD = 407;
const UNTRUSTED = /^(UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)|(DEPTH_ZERO_)?SELF_SIGNED|CERT_|ERR_TLS_CERT_)/;

/** `fetch`, with its faults marked. It also obeys an offline lock that was set after this process read its settings. */
export async function request(url: string | URL, init: RequestInit): Promise<Response> {
  if (lockedOffline()) {
    throw new Unreachable(`Offline mode forbids connecting to ${new URL(url).host}.`, "Run it with the network.");
  }
  return overNetwork(fetch(url, init));
}

/** Marks a fault of the network as one that may pass. An untrusted certificate or a wrong password will not. */
export async function overNetwork<T>(step: Promise<T>): Promise<T> {
  try {
    return await step;
  } catch (error) {
    if ((error as { status?: number }).status === PROXY_WANTS_PASSWORD) throw proxyRefusal();
    const cause = messageOf(error).replace(/\. .*|\.$/s, "");
    const code = codeOf(error) ?? "";
    if (!UNTRUSTED.test(code)) throw new Transient(`the connection failed (${cause})`);
    // The runtime's message can quote the whole address, and so a key.
    const host = URL.parse((error as { path?: string }).path ?? "")?.host ?? "the server";
    throw new Unreachable(
      `The certificate of ${host} is not trusted (${code}).`,
      "If a mirror or proxy has its own certificate authority, set SSL_CERT_FILE to a PEM file that holds it. Else check the address and this machine's clock.",
    );
  }
}

function proxyRefusal(): Unreachable {
  return new Unreachable(
    "The proxy wants a user name and a password that it knows (HTTP 407).",
    "Write HTTPS_PROXY and HTTP_PROXY like http://USER:PASSWORD@HOST:PORT, or name the server in NO_PROXY.",
  );
}

export function unreachable(label: string, url: string, cause: string): Unreachable {
  return new Unreachable(
    `Could not download ${label} from ${new URL(url).host}: ${cause}.`,
    "Check the network connection (and HTTPS_PROXY, if you need one), then run the command again. What has arrived is kept.",
  );
}

/** Throws `Transient` or `Refused` for a reply that is not a success. */
export function requireSuccess(response: Response, label: string, url: string): void {
  if (response.ok) return;
  const { status, headers } = response;
  if (status === PROXY_WANTS_PASSWORD) throw proxyRefusal();
  if (isTransientStatus(status)) throw new Transient(`the server answered HTTP ${status}`, headers);
  throw new Refused(
    `${new URL(url).host} refused ${label} (HTTP ${status}).`,
    "Check the name, and that this machine is allowed to fetch it.",
  );
}
