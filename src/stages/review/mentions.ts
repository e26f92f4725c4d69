import type { Passage, Support } from "../../evidence/reference.ts";
import type { FactValue, Sentence } from "../../paper/document.ts";

function objectsIn(value: unknown, found: Record<string, unknown>[] = []): Record<string, unknown>[] {
  if (value === null || typeof value !== "object") return found;
  if (!Array.isArray(value)) found.push(value as Record<string, unknown>);
  for (const inner of Object.values(value)) objectsIn(inner, found);
  return found;
}

/** Every fact in any part of a document: in sentences, table cells and plots alike. */
export function factsIn(content: unknown): (FactValue & { format?: string; text?: string })[] {
  return objectsIn(content).filter((one): one is FactValue => typeof one.fact === "string");
}

/** In order of first citation. */
export function citationsIn(content: unknown): string[] {
  return [...new Set(objectsIn(content).flatMap((one) => (one.kind === "cite" ? (one.keys as string[]) : [])))];
}

/** Each cited key that carries its passage, with that passage. */
export function supportsIn(content: unknown): Support[] {
  return objectsIn(content).flatMap(({ kind, keys, passages = [] }) =>
    kind === "cite"
      ? (passages as Passage[]).map((passage, index) => ({ key: (keys as string[])[index] ?? "", passage }))
      : [],
  );
}

/** The keys that are cited somewhere without a passage. */
export function bareCitationsIn(content: unknown): string[] {
  return objectsIn(content).flatMap(({ kind, keys, passages = [] }) =>
    kind === "cite" ? (keys as string[]).slice((passages as Passage[]).length) : [],
  );
}

export function sentencesIn(content: unknown): Sentence[] {
  return objectsIn(content).filter((one): one is Sentence => "author" in one && "inlines" in one);
}
