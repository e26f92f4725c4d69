import type { z } from "zod";

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface Request<T> {
  /** Stable text first. If they do not fit the context, the longest is cut in its middle, and says so. */
  messages: Message[];
  /** A string schema asks for plain text. Any other asks for JSON, under a grammar where the backend has one. */
  schema: z.ZodType<T>;
  maxTokens: number;
  /** For plain text: the words that the reply starts with. The value includes them. */
  begin?: string;
  /** For plain text: end at the first blank line. Reaching `maxTokens` is then no error, and the caller trims. */
  paragraph?: boolean;
  temperature?: number;
  seed?: number;
}

/** One round trip, as the transcript keeps it. */
export interface Exchange {
  messages: Message[];
  text: string;
  promptTokens: number;
  completionTokens: number;
  seconds: number;
  /** Why the reply was not accepted. */
  problem?: string;
  /** Absent when the model that was asked answered. */
  standIn?: StandIn;
}

/** The server's model that answered in place of a local one. */
export interface StandIn {
  model: string;
  /** The server is not on this machine. */
  remote: boolean;
  /** How the local model failed. */
  cause: string;
}

export type Answer<T> = { ok: true; value: T } | { ok: false; problem: string };
export type Reply<T> = Answer<T> & { exchanges: Exchange[] };

export interface ModelInfo {
  name: string;
  /** The same for the same weights, or the same server and model. Safe as a file name. */
  identity: string;
  backend: "llama.cpp" | "onnx" | "api";
}

/** Is given all of a reply so far, again and again, and who is writing it. Each new try begins afresh. It must not throw. */
export type Watcher = (text: string, model: string) => void;

export interface Model {
  readonly info: ModelInfo;
  /**
   * Always validates, and asks again with the error a bounded number of times. A model that keeps answering badly
   * gives `ok: false`; one that cannot be reached throws a `Failure`.
   */
  ask<T>(request: Request<T>, signal: AbortSignal, watch?: Watcher): Promise<Reply<T>>;
  /** How many tokens a prompt and its reply may hold. A local model is loaded to find out. */
  context(signal: AbortSignal): Promise<number>;
  /** Frees its memory. The next `ask` loads it again. */
  close(): Promise<void>;
}

/** A model bound to a transcript and a signal. `purpose` names the call in the transcript. */
export type Ask = <T>(purpose: string, request: Request<T>) => Promise<Answer<T>>;

export interface Embedder {
  /** Unit vectors. */
  embed(texts: string[]): Promise<Float32Array[]>;
  close(): Promise<void>;
}
