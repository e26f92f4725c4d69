import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { PreTrainedTokenizer } from "@huggingface/transformers";
import { z } from "zod";
import { importNative } from "../../platform/native.ts";
import { ChatTemplate } from "../chat-template.ts";
import type { Message } from "../model.ts";

const TokenizerFile = z.object({
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean().default(false) })),
  decoder: z.unknown(),
});

/** Byte-level vocabularies spell a byte as itself if it is printable, and the others from U+0100 on. */
const UNPRINTABLE = Array.from({ length: 256 }, (_, byte) => byte).filter(
  (byte) => byte <= 32 || (byte >= 127 && byte <= 160) || byte === 173,
);

/** A Hugging Face tokenizer with its chat template, and the bytes that each token stands for. */
export class Vocabulary {
  readonly hasTemplate: boolean;
  /** By token. A special token has none, and so is never written. */
  readonly bytes: (Uint8Array | undefined)[] = [];
  private readonly template: ChatTemplate;
  private readonly special: string[];
  private readonly start: number[];

  static async load(folder: string): Promise<Vocabulary> {
    const { AutoTokenizer } = await importNative("@huggingface/transformers");
    return new Vocabulary(await AutoTokenizer.from_pretrained(folder, { local_files_only: true }), folder);
  }

  private constructor(
    readonly tokenizer: PreTrainedTokenizer,
    folder: string,
  ) {
    const file = TokenizerFile.parse(JSON.parse(readFileSync(join(folder, "tokenizer.json"), "utf8")));
    const spell = spellingOf(JSON.stringify(file.decoder ?? null));
    for (const [piece, token] of tokenizer.get_vocab()) if (piece) this.bytes[token] = spell(piece);
    for (const { id, content, special } of file.added_tokens)
      this.bytes[id] = special ? undefined : Buffer.from(content);
    this.special = file.added_tokens.flatMap(({ content, special }) => (special ? [content] : []));
    const own = templateOf(tokenizer, folder);
    this.hasTemplate = Boolean(own);
    this.template = new ChatTemplate(own, { bos: tokenizer.bos_token ?? "", eos: tokenizer.eos_token ?? "" });
    this.start = tokenizer.encode("").filter((token, at) => at === 0 && token === tokenizer.bos_token_id);
  }

  /** The prompt is tokenised whole, but for a break inside any special token that a message spells. */
  tokens(messages: Message[], begin: string): number[] {
    const chunks = [""];
    for (const { frame, said } of this.template.stretches(messages, begin)) {
      const [first, ...others] = this.broken(said);
      chunks[chunks.length - 1] += frame + first;
      for (const other of others) chunks.push(other);
    }
    const tokens = chunks.flatMap((chunk) => this.tokenizer.encode(chunk, { add_special_tokens: false }));
    return tokens[0] === this.start[0] ? tokens : [...this.start, ...tokens];
  }

  text(tokens: number[]): string {
    return Buffer.concat(tokens.flatMap((token) => this.bytes[token] ?? [])).toString();
  }

  private broken(text: string): string[] {
    const spelt = this.special.filter((mark) => text.includes(mark)).map(RegExp.escape);
    return spelt.length > 0 ? text.split(new RegExp(`(?<=(?=${spelt.join("|")}).)`, "su")) : [text];
  }
}

function templateOf({ chat_template: inline }: PreTrainedTokenizer, folder: string): string | undefined {
  const path = join(folder, "chat_template.jinja");
  if (existsSync(path)) return readFileSync(path, "utf8");
  return typeof inline === "string" ? inline : inline?.default;
}

function spellingOf(decoder: string): (piece: string) => Uint8Array {
  if (decoder.includes('"ByteLevel"')) {
    const byteOf = (code: number) => UNPRINTABLE[code - 256] ?? code;
    return (piece) => Uint8Array.from(piece, (letter) => byteOf(letter.charCodeAt(0)));
  }
  if (!decoder.includes("▁")) throw new Error("its tokenizer is neither byte-level nor SentencePiece");
  return (piece) =>
    /^<0x\w\w>$/.test(piece) ? Buffer.from(piece.slice(3, 5), "hex") : Buffer.from(piece.replaceAll("▁", " "));
}
