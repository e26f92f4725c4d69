import type { LlamaModel, Token } from "node-llama-cpp";
import { ChatTemplate } from "./chat-template.ts";
import type { Message } from "./model.ts";

/** Turns messages into llama.cpp's tokens by the model's own chat template. */
export class ChatFormat {
  readonly hasTemplate: boolean;
  private readonly template: ChatTemplate;

  constructor(private readonly model: LlamaModel) {
    const own = model.fileInfo.metadata.tokenizer.chat_template;
    this.hasTemplate = Boolean(own);
    this.template = new ChatTemplate(own, { bos: model.tokens.bosString ?? "", eos: model.tokens.eosString ?? "" });
  }

  /** `begin` is the start of the assistant's turn. */
  tokens(messages: Message[], begin: string): Token[] {
    let tokens: Token[] = [];
    const add = (text: string, special: boolean) => {
      tokens = tokens.concat(this.model.tokenize(text, special, tokens.length > 0 ? "trimLeadingSpace" : undefined));
    };
    for (const { frame, said } of this.template.stretches(messages, begin)) {
      add(frame, true);
      add(said, false);
    }
    const { bos, shouldPrependBosToken } = this.model.tokens;
    return shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens;
  }
}
