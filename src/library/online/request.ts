import { z } from "zod";
import { version } from "../../../package.json";
import type { Context } from "../../platform/context.ts";
import { Failure, messageOf } from "../../platform/errors.ts";
import { overNetwork, request, Unreachable } from "../../platform/network.ts";
import { isTransientStatus, retrying, Transient } from "../../platform/retry.ts";
import { oneLine } from "../formats/text.ts";
import { paced } from "./pace.ts";
import type { Results, Search, Service } from "./service.ts";

const MAX_MEGABYTES = 30;
const CHECK_ADDRESS = "Check its address in the settings, and any proxy.";

interface Answer {
  response: Response;
  body: string;
}

/** One page of results, or a `Failure` once the retries are used up. */
export function fetchPage(ctx: Context, service: Service, search: Search, timeoutSeconds: number): Promise<Results> {
  const { url, headers } = service.request(ctx.settings, search);
  const safe = (message: string) => withoutKeys(ctx, message).slice(0, 300);
  let limited = false;

  const attempt = async (): Promise<Results> => {
    const send = () => get(url, headers, ctx.signal, timeoutSeconds);
    limited = false;
    const { response, body } = await paced(url.origin + url.pathname, service.pauseMs, ctx.signal, send).catch(
      (error) => {
        throw error instanceof Transient ? new Transient(safe(error.message)) : error;
      },
    );
    const { status } = response;
    if (response.ok) return parse(service, body, search, safe);
    const cause = safe(`it answered HTTP ${status}${complaintIn(service, body)}`);
    limited = status === 429 || status === service.slowDown;
    if (limited || isTransientStatus(status)) throw new Transient(cause, response.headers);
    const badKey = service.keyVariable && (status === 401 || status === 403);
    const remedy = badKey ? `Check ${service.keyVariable}.` : status === 400 ? "Try other words." : CHECK_ADDRESS;
    throw new Failure(`The search failed: ${cause}.`, remedy);
  };

  const report: Context["report"] = ({ label }) => ctx.report({ label: `${service.name}: ${label}` });
  return retrying({ signal: ctx.signal, report }, attempt, (cause) => {
    const withKey = service.keyVariable ? `, or set ${service.keyVariable} to a key with a higher limit` : "";
    const remedy = limited ? `Try again later${withKey}.` : "Check the network (and HTTPS_PROXY), or try again later.";
    return new Unreachable(`The search failed: ${cause}.`, remedy);
  });
}

async function get(url: URL, headers: object | undefined, stop: AbortSignal, seconds: number): Promise<Answer> {
  const connection = new AbortController();
  const timer = setTimeout(() => connection.abort(new Error(`no whole answer in ${seconds} s`)), seconds * 1000);
  try {
    const response = await request(url, {
      headers: { "user-agent": `research/${version}`, ...headers },
      // A redirect would carry the key to an address that nobody chose.
      redirect: "manual",
      signal: AbortSignal.any([stop, connection.signal]),
    });
    return { response, body: await textOf(response) };
  } finally {
    clearTimeout(timer);
    connection.abort();
  }
}

async function textOf(response: Response): Promise<string> {
  const reader = response.body?.getReader();
  const chunks: Uint8Array[] = [];
  for (let bytes = 0; bytes <= MAX_MEGABYTES * 1e6; bytes += chunks.at(-1)?.length ?? 0) {
    const chunk = reader && (await overNetwork(reader.read())).value;
    if (!chunk) return Buffer.concat(chunks).toString();
    chunks.push(chunk);
  }
  throw new Failure(`Its answer has over ${MAX_MEGABYTES} MB.`, CHECK_ADDRESS);
}

function parse(service: Service, body: string, search: Search, safe: (message: string) => string): Results {
  try {
    return service.parse(body, search);
  } catch (error) {
    if (error instanceof Transient) throw error;
    const cause = error instanceof z.ZodError ? "fields are missing" : messageOf(error);
    throw new Failure(`Its answer is not a list of results (${safe(cause)}).`, CHECK_ADDRESS);
  }
}

function complaintIn(service: Service, body: string): string {
  try {
    const complaint = service.complaint(body);
    return complaint ? ` (${complaint})` : "";
  } catch {
    // A proxy's error page explains nothing that the status does not.
    return "";
  }
}

/** A server or the runtime may quote the request. */
function withoutKeys({ settings }: Context, message: string): string {
  const keys = [settings.openalexKey, settings.semanticScholarKey].flatMap((key) =>
    key ? [key, encodeURIComponent(key)] : [],
  );
  return oneLine(keys.reduce((text, key) => text.replaceAll(key, "[key]"), message));
}
