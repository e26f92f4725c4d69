import OpenAI, { APIError } from "openai";
import { z } from "zod";
import type { Context } from "../platform/context.ts";
import { BadInput, Failure, messageOf } from "../platform/errors.ts";
import { hashOf } from "../platform/hash.ts";
import { retrying, Transient } from "../platform/retry.ts";
import type { Settings } from "../platform/settings.ts";
import { checkedUrl, isLoopback, SHORTEST_SECRET, withoutKey } from "./api-access.ts";
import { ListedModel } from "./api-listing.ts";
import { wholeReply } from "./api-stream.ts";
import type { OnText } from "./backend.ts";
import type { ModelInfo } from "./model.ts";

/** A large model on a CPU, or a queue in front of it, can take this long. */
const REPLY_MS = 60 * 60 * 1000;
const LISTING_MS = 30_000;
const QUOTED_CHARACTERS = 400;

export interface Payload {
  type: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** The server answered with an error status. */
export class Rejection extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers?: Headers,
  ) {
    super(message);
  }
}

/** An OpenAI-compatible server. Nothing is sent to it but the request and `RESEARCH_API_KEY`. */
export class ApiServer {
  /** Without a password or query, so safe to print. */
  readonly address: string;
  /** It is not on this machine. */
  readonly remote: boolean;
  private readonly client: OpenAI;
  private readonly query: string;
  private readonly fetch: (input: string | URL | Request, init?: RequestInit, type?: string) => Promise<Response>;

  /** Undefined when the settings name a local model. */
  static from(settings: Settings): ApiServer | undefined {
    const url = checkedUrl(settings);
    return url && new ApiServer(url, settings.apiKey);
  }

  private constructor(
    url: URL,
    private readonly key: string | undefined,
  ) {
    this.address = url.origin + (url.pathname.replace(/(\/chat\/completions)?\/*$/, "") || "/v1");
    // The package adds headers from OPENAI_* variables, which are meant for another server.
    const headers = key ? { authorization: `Bearer ${key}` } : undefined;
    this.remote = !isLoopback(url);
    const route = this.remote ? {} : { proxy: false as const };
    this.query = url.search;
    this.fetch = (input, init, type = "application/json") => {
      const own = { ...headers, "content-type": type };
      return fetch(input, { ...init, ...route, headers: own, redirect: "manual", timeout: REPLY_MS });
    };
    this.client = new OpenAI({
      baseURL: this.address,
      apiKey: "unused",
      defaultQuery: Object.fromEntries(url.searchParams),
      maxRetries: 0,
      logLevel: "off",
      timeout: REPLY_MS,
      fetch: (input, init) => this.fetch(input, init),
    });
  }

  infoOf(name: string): ModelInfo {
    return { name, identity: `api-${hashOf([this.address, name]).slice(0, 16)}`, backend: "api" };
  }

  /** Empty when the server answers, but keeps no list. */
  async listModels(ctx: Context): Promise<ListedModel[]> {
    const list = async () => {
      try {
        const body = await this.send(this.client.get("/models", { signal: ctx.signal, timeout: LISTING_MS }));
        return z.object({ data: z.array(ListedModel) }).safeParse(body).data?.data ?? [];
      } catch (error) {
        if (!(error instanceof Rejection)) throw error;
        if (error.status === 401) throw this.explain(error);
        return [];
      }
    };
    return retrying(ctx, list, (cause) => this.unavailable(cause));
  }

  chat(request: OpenAI.ChatCompletionCreateParams, signal: AbortSignal, onText?: OnText): Promise<unknown> {
    const reply = this.client.chat.completions.create(request, { signal });
    if (!request.stream) return this.send<unknown>(reply);
    return this.send(
      reply.asResponse().then((response) => wholeReply(this.client, response, (soFar) => onText?.(soFar))),
    );
  }

  /** Any request below the base address. The key is taken out of the reply, as it is out of an error. */
  async post(path: string, { type, bytes }: Payload, signal: AbortSignal): Promise<Payload> {
    const exchange = async () => {
      const response = await this.fetch(
        `${this.address}/${path}${this.query}`,
        { method: "POST", body: bytes, signal },
        type,
      );
      return { response, received: Buffer.from(await response.arrayBuffer()) };
    };
    const { response, received } = await this.send(exchange());
    if (!response.ok)
      throw new Rejection(response.status, this.quote(errorText(received.toString())), response.headers);
    const shown = Buffer.from(withoutKey(received.toString("latin1"), this.key, SHORTEST_SECRET), "latin1");
    return { type: this.quote(response.headers.get("content-type") ?? "application/octet-stream"), bytes: shown };
  }

  unavailable(cause: string): Failure {
    return new Failure(
      `The model server at ${this.address} gave no answer: ${cause}.`,
      "Check that it is running and that --api-url is right. A stopped study goes on with `research resume`.",
    );
  }

  explain({ status, message }: Rejection): Failure {
    const cause = `The model server at ${this.address} answered HTTP ${status}: ${message}`;
    if (status === 401 || status === 403) return new Failure(cause, "Set RESEARCH_API_KEY to a key that it accepts.");
    if (status !== 404 && status >= 400) return new Failure(cause, "The server's own log may say more.");
    return new BadInput(cause, "Check --api-model, and --api-url, which usually ends in /v1.");
  }

  /** A server may echo the key that it was sent. */
  quote(text: string): string {
    return withoutKey(text, this.key, 1)
      .replace(/[\s\p{Cc}]+/gu, " ")
      .slice(0, QUOTED_CHARACTERS);
  }

  /** For a model's own words, which a placeholder such as "anything" must not be cut from. */
  replyWithoutKey(text: string): string {
    return withoutKey(text, this.key, /^[a-z]+$/i.test(this.key ?? "") ? 2 * SHORTEST_SECRET : SHORTEST_SECRET);
  }

  private async send<T>(request: Promise<T>): Promise<T> {
    try {
      return await request;
    } catch (error) {
      if (error instanceof APIError && error.status) {
        throw new Rejection(error.status, this.quote(error.message.replace(/^\d+ /, "")), error.headers);
      }
      const cause = messageOf(error instanceof Error ? (error.cause ?? error) : error);
      throw new Transient(`the connection failed (${this.quote(cause.replace(/\. .*|\.$/s, ""))})`);
    }
  }
}

function errorText(body: string): string {
  try {
    return z.object({ error: z.object({ message: z.string() }) }).parse(JSON.parse(body)).error.message;
  } catch {
    return body;
  }
}
