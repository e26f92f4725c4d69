import { Failure, messageOf } from "../platform/errors.ts";
import { describeElement, type Element } from "./elements.ts";

/** By path under paper/. */
export type Files = Record<string, string | Uint8Array>;

export interface Rendering {
  files: Files;
  /** Characters that no font here has. The PDF and the figures print their code points. */
  missing: string[];
  /** The ids of tables that fit the page only in type that is too small to read. */
  cramped: string[];
}

/** The paper can be set up to this element, and not with it. */
export class Unsettable extends Failure {
  constructor(
    readonly element: Element,
    cause: unknown,
  ) {
    super(
      `The paper cannot be set because of ${describeElement(element)}. ${messageOf(cause)}`,
      cause instanceof Failure ? cause.remedy : "This is a fault in research. Report it with the study's folder.",
      { cause },
    );
  }
}
