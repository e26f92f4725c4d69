import type { ControlledEvaluateInputItem, LlamaContextSequence, SequenceEvaluateOptions, Token } from "node-llama-cpp";
import type { Constraint } from "./constraint.ts";

/**
 * The size of a draft by the length of the match. On a CPU, a pass over four tokens costs about two over one, and hardly
 * more than one over three. A match of two tokens is wrong too often to pay for that.
 */
const DRAFT_SIZES = [0, 0, 0, 3, 3, 7, 7, 7, 11];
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
  constraint?: Constraint;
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
  const { after, draftUpTo, constraint } = sampling;
  const reply: Token[] = [];
  let refused = false;
  for (;;) {
    const known = prompt.concat(reply);
    // Wrong guesses go. The last known token is read again if it was read before, since sampling needs its logits.
    const [start, end] = [known.length - 1, sequence.nextTokenIndex];
    if (start < end) await sequence.eraseContextTokenRanges([{ start, end }]);
    const unseen = known.slice(sequence.nextTokenIndex);
    const draft: Token[] = refused ? [] : draftAfter(known).slice(0, Math.max(0, draftUpTo - reply.length));
    const strictly: Constraint | undefined = draft.length === 0 ? constraint : undefined;
    const sampled = strictly
      ? [await strictly.sample(sequence, unseen, after(reply))]
      : await sampleAlong(sequence, unseen, draft, (count) => after(reply.concat(draft.slice(0, count))));
    for (const token of sampled) {
      if (token === undefined) throw new Error("No token could be sampled.");
      refused = !strictly && constraint?.admit(token) === false;
      if (refused) break;
      if (sequence.model.isEogToken(token)) return;
      reply.push(token);
      yield token;
    }
  }
}

/** In one pass, and under no grammar: as much of the draft as the model would have written, and one token more. */
async function sampleAlong(
  sequence: LlamaContextSequence,
  unseen: Token[],
  draft: Token[],
  optionsAfter: (count: number) => ReturnType<Sampling["after"]>,
): Promise<(Token | undefined)[]> {
  const read = unseen.slice(0, -1);
  const asking = [...unseen.slice(-1), ...draft].map(
    (token, count): ControlledEvaluateInputItem => [
      token,
      { generateNext: { token: true, options: optionsAfter(count) } },
    ],
  );
  const outputs = await sequence.controlledEvaluate([...read, ...asking]);
  const sampled = asking.map((_, index) => outputs[read.length + index]?.next.token ?? undefined);
  return sampled.slice(0, sampled.findIndex((token, index) => index === draft.length || token !== draft[index]) + 1);
}
