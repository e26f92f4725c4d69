import type { Child } from "hono/jsx";
import { citationId } from "../../src/paper/citations.ts";
import type { Inline, Sentence } from "../../src/paper/document.ts";
import type { Numbering } from "../../src/paper/numbering.ts";
import { printable, type Span, spansOf, textOf } from "../../src/paper/spans.ts";
import type { Addresses } from "./addresses.ts";

/** What every part of one paper is set with. */
export interface Setting {
  numbering: Numbering;
  to: Addresses;
}

export const AUTHORS: Record<Sentence["author"], string> = {
  harness: "the harness",
  model: "the model",
  person: "a person",
};

export function prose(sentences: Sentence[], setting: Setting): Child[] {
  return sentences.flatMap(({ author, inlines }, index) => [
    index > 0 && " ",
    <span class={`paper-by-${author}`} title={author === "harness" ? undefined : `Written by ${AUTHORS[author]}`}>
      {run(inlines, setting)}
    </span>,
  ]);
}

export function run(inlines: Inline[], { numbering, to }: Setting): Child[] {
  return inlines.map((inline) => {
    if (inline.kind === "fact") {
      return (
        inline.text && (
          <a class={inline.format === "phrase" ? "paper-fact phrase" : "paper-fact"} href={to.fact(inline.fact)}>
            {styled({ kind: inline.strong ? "strong" : "text", text: printable(inline.text) })}
          </a>
        )
      );
    }
    if (inline.kind === "ref") {
      const { name, anchor } = numbering.exhibit(inline.target);
      return <a href={`#${anchor}`}>{name}</a>;
    }
    if (inline.kind !== "cite") return styled({ kind: inline.kind, text: printable(inline.text) });
    return (
      <a class="paper-cite" href={to.citation(citationId(inlines))}>
        {textOf(spansOf([inline], numbering))}
      </a>
    );
  });
}

export function styled({ kind, text }: Span): Child {
  if (kind === "emphasis") return <em>{text}</em>;
  if (kind === "strong") return <strong>{text}</strong>;
  return kind === "code" ? <code>{text}</code> : text;
}
