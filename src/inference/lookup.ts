import type { ControlledEvaluateInputItem, LlamaContextSequence, SequenceEvaluateOptions, Token } from "node-llama-cpp";

/** The size of a draft by the length of the match. On a CPU, a pass over two tokens costs nearly as much as one over four. */
const DRAFT_SIZES = [0, 0, 3, 3, 7, 7, 11];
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

export interface Sampling {
  /** How to sample the token that follows this much of the reply. */
  after(reply: Token[]): Pick<SequenceEvaluateOptions, "temperature" | "seed" | "repeatPenalty">;
  /** No draft takes the reply beyond this many tokens. With 0 there are none. */
  draftUpTo: number;
}

/**
 * Prompt-lookup decoding: replies often repeat their notes, and one pass checks several guessed tokens. Every token is
 * still sampled from the model. The sequence holds a beginning of the prompt.
 * node-llama-cpp 3.21 has predictors of its own, but accepts only the first token of each draft.
 */
export async function* withLookup(
  sequence: LlamaContextSequence,
  prompt: Token[],
  sampling: Sampling,
): AsyncGenerator<Token> {
  const reply: Token[] = [];
  for (;;) {
    const known = prompt.concat(reply);
    const draft = draftAfter(known).slice(0, Math.max(0, sampling.draftUpTo - reply.length));
    const asking = [...known.slice(-1), ...draft].map((token, index): ControlledEvaluateInputItem => {
      const options = sampling.after(reply.concat(draft.slice(0, index)));
      return [token, { generateNext: { token: true, options } }];
    });
    const unseen = known.slice(sequence.nextTokenIndex, -1);
    const sampled = (await sequence.controlledEvaluate([...unseen, ...asking])).slice(unseen.length);
    const wrong = draft.findIndex((token, index) => token !== sampled[index]?.next.token);
    const right = wrong < 0 ? draft.length : wrong;
    if (wrong >= 0)
      await sequence.eraseContextTokenRanges([{ start: known.length + right, end: sequence.nextTokenIndex }]);
    for (const one of sampled.slice(0, right + 1)) {
      const token = one?.next.token;
      if (token === null || token === undefined) throw new Error("No token could be sampled.");
      if (sequence.model.isEogToken(token)) return;
      reply.push(token);
      yield token;
    }
  }
}
