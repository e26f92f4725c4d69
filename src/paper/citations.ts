import type { Passage, Reference } from "../evidence/reference.ts";
import { hashOf } from "../platform/hash.ts";
import type { Block, Document, Inline, Sentence } from "./document.ts";
import { blocksOf } from "./elements.ts";
import { numberingOf } from "./numbering.ts";
import { spansOf, textOf } from "./spans.ts";

/** A sentence that cites, with what backs it. */
export interface Citation {
  id: string;
  sentence: string;
  author: Sentence["author"];
  /** Older papers have no passage for each sentence: theirs is `ofWork`, the library's on the work as a whole. */
  works: { number: number; reference: Reference; passage: Passage; ofWork: boolean }[];
}

/** It follows from the content, so a link never leads to another sentence's passage after a revision. */
export function citationId(inlines: Inline[]): string {
  return hashOf(inlines).slice(0, 12);
}

export function citationsOf(document: Document): Citation[] {
  const numbering = numberingOf(document);
  const sentences: Sentence[] = [
    { author: "harness", inlines: document.title },
    ...document.notice,
    ...document.abstract,
    ...document.glance.flatMap((row) => row.sentences),
    ...blocksOf(document).flatMap(sentencesIn),
  ];
  const citations = sentences.flatMap(({ author, inlines }) => {
    const works = inlines
      .filter((inline) => inline.kind === "cite")
      .flatMap(({ keys, passages }) =>
        keys.map((key, index) => {
          const number = numbering.citation(key);
          const reference = document.references[number - 1] as Reference;
          return { number, reference, passage: passages?.[index] ?? reference.passage, ofWork: !passages?.[index] };
        }),
      );
    if (works.length === 0) return [];
    return [{ id: citationId(inlines), sentence: textOf(spansOf(inlines, numbering)), author, works }];
  });
  return [...new Map(citations.map((citation) => [citation.id, citation])).values()];
}

function sentencesIn(block: Block): Sentence[] {
  if (block.kind === "code") return [];
  if (block.kind === "paragraph") return block.sentences;
  if (block.kind === "list") return block.items.flat();
  const cells = block.kind === "table" ? block.groups.flatMap(({ rows }) => rows.flat()) : [];
  return [...block.caption, ...cells.map((inlines) => ({ author: "harness" as const, inlines }))];
}
