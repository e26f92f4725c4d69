import type {
  LlamaContextSequence,
  LlamaGrammarEvaluationState,
  LlamaModel,
  SequenceEvaluateOptions,
  Token,
} from "node-llama-cpp";
import { importNative } from "../platform/native.ts";

/** node-llama-cpp 3.21 takes no grammar in `controlledEvaluate`, and keeps these two to itself. */
interface NativeSampler {
  canBeNextTokenForGrammarEvaluationState(state: unknown, token: Token): boolean;
  acceptGrammarEvaluationStateToken(state: unknown, token: Token): void;
}

export async function startOfGrammar(model: LlamaModel, grammar: string): Promise<LlamaGrammarEvaluationState> {
  const { LlamaGrammarEvaluationState: State } = await importNative("node-llama-cpp");
  return new State({ model, grammar: await model.llama.createGrammar({ grammar }) });
}

/** How far one reply has come in its grammar. */
export class Constraint {
  private constructor(
    private readonly model: LlamaModel,
    private readonly state: LlamaGrammarEvaluationState,
  ) {}

  static async of(model: LlamaModel, grammar: string): Promise<Constraint> {
    return new Constraint(model, await startOfGrammar(model, grammar));
  }

  /** Reads `unseen`, and moves on by a token that it samples under the grammar. */
  async sample(
    sequence: LlamaContextSequence,
    unseen: Token[],
    options: SequenceEvaluateOptions,
  ): Promise<Token | undefined> {
    const constrained = { ...options, grammarEvaluationState: this.state, yieldEogToken: true };
    for await (const token of sequence.evaluate(unseen, constrained)) return token;
    return undefined;
  }

  /** Moves on by a token that was sampled freely, if the grammar allows it. `sample` would have kept the same one. */
  admit(token: Token): boolean {
    const sampler = (this.model.llama as unknown as { _bindings: { AddonSampler: NativeSampler } })._bindings
      .AddonSampler;
    const state = (this.state as unknown as { _state: unknown })._state;
    if (!sampler.canBeNextTokenForGrammarEvaluationState(state, token)) return false;
    if (!this.model.isEogToken(token)) sampler.acceptGrammarEvaluationStateToken(state, token);
    return true;
  }
}
