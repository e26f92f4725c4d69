import { serveCalls } from "../inference/worker.ts";
import { Failure, messageOf } from "../platform/errors.ts";
import type { Document } from "./document.ts";
import type { Element } from "./elements.ts";
import { type Rendering, Unsettable } from "./rendering.ts";
import { setHere } from "./set-here.ts";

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

const calls = { set };
export type PressCalls = typeof calls;

export function serve(): Promise<never> {
  return serveCalls(calls);
}
