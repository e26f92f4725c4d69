import { Failure } from "../platform/errors.ts";
import type { Document } from "./document.ts";
import { press } from "./press.ts";
import type { Files, Rendering } from "./rendering.ts";
import { Typesetter } from "./typesetter.ts";

export { type Files, type Rendering, Unsettable } from "./rendering.ts";

/** Every file of the paper. The same document gives the same bytes. */
export async function renderPaper(document: Document): Promise<Files> {
  return (await typeset(document)).files;
}

/** Throws `Unsettable` where one element is to blame for a failure. */
export async function typeset(document: Document): Promise<Rendering> {
  return press.held ? press.set(document) : (await import("./set-here.ts")).setHere(document);
}

/** Throws unless Typst loads and has fonts to set text in. */
export async function checkTypesetter(): Promise<void> {
  const ruler = (await Typesetter.open()).ruler("");
  if (ruler("m") > ruler("i")) return;
  throw new Failure("The embedded Typst has no fonts.", "Install research again.");
}
