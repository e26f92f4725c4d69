import type { Message, ModelInfo } from "./model.ts";

/** One attempt at a request. */
export interface Call {
  messages: Message[];
  /** Absent for plain text. */
  json?: { schema: Record<string, unknown>; grammar: string };
  maxTokens: number;
  begin?: string;
  paragraph: boolean;
  temperature?: number;
  seed: number;
}

export interface Completion {
  /** As they were sent, after any cutting. */
  messages: Message[];
  text: string;
  /** The reply reached its limit before its end. */
  cutOff: boolean;
  promptTokens: number;
  completionTokens: number;
}

/** Takes all of a reply so far. */
export type OnText = (soFar: string) => void;

export interface Backend {
  readonly info: ModelInfo;
  complete(call: Call, signal: AbortSignal, onText?: OnText): Promise<Completion>;
  contextSize(signal: AbortSignal): Promise<number>;
  close(): Promise<void>;
}
