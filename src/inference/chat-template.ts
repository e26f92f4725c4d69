import { Template } from "@huggingface/jinja";
import { withoutSystem } from "./messages.ts";
import type { Message } from "./model.ts";

/** For a model that names no template of its own. */
const PLAIN_TEMPLATE =
  "{% for message in messages %}{{ message.role }}: {{ message.content }}\n\n{% endfor %}assistant:";
/** Stands for a message in the rendered template, so that the two can be tokenised by different rules. */
const SLOT = /( *)\uE000(\d+)\uE001/;

/** The template's own text, which alone may become special tokens, and what was said after it. */
export interface Stretch {
  frame: string;
  said: string;
}

/** A model's chat template, with thinking off. */
export class ChatTemplate {
  private readonly source: string;
  private readonly template: Template;

  constructor(
    own: string | undefined,
    private readonly marks: { bos: string; eos: string },
  ) {
    this.source = own || PLAIN_TEMPLATE;
    this.template = new Template(this.source);
  }

  /** `begin` is the start of the assistant's turn. */
  stretches(messages: Message[], begin: string): Stretch[] {
    const { pieces, turns } = this.render(messages);
    const stretches: Stretch[] = [];
    for (let at = 0; at < pieces.length; at += 3) {
      const [frame = "", spaces, index] = pieces.slice(at, at + 3);
      stretches.push({ frame, said: index === undefined ? begin : `${spaces}${turns[Number(index)]?.content.trim()}` });
    }
    return stretches;
  }

  private render(messages: Message[]): { pieces: string[]; turns: Message[] } {
    try {
      return { pieces: this.split(messages), turns: messages };
    } catch {
      // Templates raise an exception on a system message that they do not take. Any other fault comes again here.
      const turns = withoutSystem(messages);
      return { pieces: this.split(turns), turns };
    }
  }

  private split(messages: Message[]): string[] {
    const prompt = this.template.render({
      messages: messages.map(({ role }, index) => ({ role, content: `\uE000${index}\uE001` })),
      add_generation_prompt: true,
      enable_thinking: false,
      bos_token: this.marks.bos,
      eos_token: this.marks.eos,
    });
    const pieces = (prompt + this.thinkingSkipped(prompt)).split(SLOT);
    if (pieces.length < 3 * messages.length + 1) throw new Error("the chat template leaves out a message");
    return pieces;
  }

  /** What ends the thinking at once, for a template that ignores `enable_thinking`. */
  private thinkingSkipped(prompt: string): string {
    if (/<think>\s*$/.test(prompt)) return "\n</think>\n\n";
    if (this.source.includes("</think>") && !/<\/think>\s*$/.test(prompt)) return "<think>\n\n</think>\n\n";
    return prompt.endsWith("<|start|>assistant") ? "<|channel|>final<|message|>" : "";
  }
}
