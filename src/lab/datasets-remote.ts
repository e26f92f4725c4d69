import type { z } from "zod";
import type { Context } from "../platform/context.ts";
import { overNetwork, Refused, request, requireSuccess, unreachable } from "../platform/network.ts";
import { retrying } from "../platform/retry.ts";
import type { Origin } from "./datasets-added.ts";
import type { ReadOptions } from "./readers/intake.ts";
import type { Part } from "./readers/parts.ts";

/** Verified files on this machine, and what their service says of them. */
export interface Fetched {
  title: string;
  source: string;
  origin: Origin;
  parts: Part[];
  /** The target, unless the user named one, and the columns to ignore. */
  defaults: ReadOptions;
}

interface Query<T> {
  url: string;
  label: string;
  schema: z.ZodType<T>;
  headers?: Record<string, string>;
}

const ANSWER_MS = 30_000;

/** `next` is the following page's address, on the same server. */
export async function getJson<T>(ctx: Context, query: Query<T>): Promise<{ value: T; next?: string }> {
  const { url, label, schema, headers } = query;
  const attempt = async () => {
    const signal = AbortSignal.any([ctx.signal, AbortSignal.timeout(ANSWER_MS)]);
    const response = await request(url, { headers, signal });
    requireSuccess(response, label, url);
    return { body: await overNetwork(response.json()), link: response.headers.get("link") ?? "" };
  };
  const { body, link } = await retrying(ctx, attempt, (cause) => unreachable(label, url, cause));
  const parsed = schema.safeParse(body);
  if (!parsed.success) throw unreachable(label, url, "its reply does not have the documented form");
  const next = URL.parse(/<([^>]+)>;\s*rel="next"/.exec(link)?.[1] ?? "");
  // A mirror passes on the addresses of the site that it mirrors.
  return { value: parsed.data, next: next ? `${url.split("?")[0]}${next.search}` : undefined };
}

export function unlessRefused(error: unknown): undefined {
  if (error instanceof Refused) return undefined;
  throw error;
}

export function withRemedy(remedy: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof Refused ? new Refused(error.message, remedy) : error;
  };
}
