import type { ListedModel } from "./api-listing.ts";
import type { Rejection } from "./api-server.ts";

/** llama-server cannot make a grammar with a count much larger, and then decodes with none, without a word. */
const LARGEST_COUNT = 999;

export function isLlamaServer(listed: ListedModel | undefined): boolean {
  return listed?.owned_by === "llamacpp";
}

/** What is left out is still in the prompt, and is checked afterwards. */
export function withoutLargeCounts(schema: Record<string, unknown>): Record<string, unknown> {
  return JSON.parse(JSON.stringify(schema), (key, value) =>
    /^(min|max)(Length|Items)$/.test(key) && value > LARGEST_COUNT ? undefined : value,
  );
}

/** The server's fault in name only: its model wrote something malformed, and would again with the same seed. */
export function isUnreadableReply({ status, message }: Rejection): boolean {
  return status === 500 && message.startsWith("Failed to parse input at pos");
}
