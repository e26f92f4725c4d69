import type { Token, TokenPredictor } from "node-llama-cpp";

/** The size of a draft by the length of the match. A wrong token costs about a quarter of a step on a CPU. */
const DRAFT_SIZES = [0, 1, 3, 3, 7];
const LONGEST_MATCH = DRAFT_SIZES.length - 1;

/** What followed the longest earlier occurrence of the last tokens, and the latest of equals. */
export function draftAfter<T>(tokens: T[]): T[] {
  const last = tokens.length - 1;
  let best = { length: 0, end: 0 };
  for (let end = last - 1; end >= 0 && best.length < LONGEST_MATCH; end--) {
    let length = 0;
    while (length < LONGEST_MATCH && length <= end && tokens[end - length] === tokens[last - length]) length++;
    if (length > best.length) best = { length, end };
  }
  return tokens.slice(best.end + 1, best.end + 1 + (DRAFT_SIZES[best.length] ?? 0));
}

/**
 * Prompt-lookup decoding. Replies often repeat their notes or their code, and one pass checks several guessed tokens.
 * Every token is still sampled from the model. node-llama-cpp's own predictor does not tell a penalty what it has drafted.
 */
export class Lookup implements TokenPredictor {
  private prompt: Token[] = [];
  private reply: Token[] = [];
  private room = 0;
  private draft: Token[] = [];
  private sampled = 0;

  /** `reply` grows as tokens are accepted. No draft takes it beyond `room`. */
  follow(prompt: Token[], reply: Token[], room: number): void {
    Object.assign(this, { prompt, reply, room, draft: [], sampled: 0 });
  }

  predictTokens(): Token[] {
    this.sampled = 0;
    this.draft = draftAfter(this.prompt.concat(this.reply)).slice(0, this.room - this.reply.length);
    return this.draft;
  }

  /** The reply before the next position that is sampled. It is asked once for each, in order. */
  soFar(): Token[] {
    return this.reply.concat(this.draft.slice(0, this.sampled++));
  }

  reset(): void {}
  pushTokens(): void {}
  stop(): void {}
  updateInputTokens(): void {}
  dispose(): void {}
  [Symbol.dispose](): void {}
}
