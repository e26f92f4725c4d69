import { serveCalls } from "../inference/worker.ts";
import { Failure, messageOf } from "../platform/errors.ts";
import type { Document } from "./document.ts";
import type { Element } from "./elements.ts";
import { type Rendering, Unsettable } from "./rendering.ts";
import { setHere } from "./set-here.ts";
import rehearsal from "./templates/rehearsal.typ" with { type: "text" };
import { Typesetter } from "./typesetter.ts";

/** An error as plain data. With an element, the message is that of the cause. */
export interface Refusal {
  message: string;
  remedy?: string;
  element?: Element;
}

async function set(document: Document): Promise<Rendering | Refusal> {
  try {
    return await setHere(document);
  } catch (error) {
    if (error instanceof Unsettable)
      return { message: messageOf(error.cause), remedy: error.remedy, element: error.element };
    return { message: messageOf(error), remedy: error instanceof Failure ? error.remedy : undefined };
  }
}

/** Typst loads its fonts, hyphenation and syntaxes on their first use. */
async function rehearse(_: null): Promise<void> {
  const typesetter = await Typesetter.open();
  typesetter.ruler("");
  typesetter.pdf(typesetter.compile(rehearsal, {}));
}

const calls = { set, rehearse };
export type PressCalls = typeof calls;

export function serve(): Promise<never> {
  return serveCalls(calls);
}
