import type { Child } from "hono/jsx";
import { FormState } from "../../../views/review/fields.tsx";
import { BadInput, Failure } from "../../platform/errors.ts";
import { Text } from "../../stages/people/form.ts";
import type { Visit } from "../lab.ts";
import { type App, action, type Done, type Fields, page, render, wantsJson } from "../pages.tsx";
import { Refusal } from "../refusal.ts";
import { signer } from "./signer.ts";

/** By the field's name. */
export type Typed = Record<string, string>;

export interface Refused {
  error: string;
  remedy: string;
  /** By the field's name. */
  problems: Record<string, string>;
}

/** What a form holds when it comes back. */
export interface Filled {
  typed: Typed;
  refused?: Refused;
}

class FieldProblems extends BadInput {
  constructor(readonly problems: Refused["problems"]) {
    const { length } = Object.keys(problems);
    super(
      `Nothing was recorded: ${length === 1 ? "one answer needs" : `${length} answers need`} mending.`,
      "What you typed is kept.",
    );
  }
}

/** Refuses a form for all of its problems at once, the name's among them. Gives the name. */
export function signedBy(c: Visit, typed: Typed, problems: Refused["problems"]): string {
  let by: string;
  try {
    by = signer(c, typed.by);
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    throw new FieldProblems({ by: `${error.message} ${error.remedy}`, ...problems });
  }
  if (Object.keys(problems).length > 0) throw new FieldProblems(problems);
  return by;
}

export function reasonProblems({ reason }: Typed): Refused["problems"] {
  const [issue] = Text.safeParse(reason).error?.issues ?? [];
  return issue ? { reason: `This ${issue.message}` } : {};
}

export function named(...names: string[]): (fields: Fields) => Typed {
  return (fields) => Object.fromEntries(names.map((name) => [name, fields.text(name)]));
}

interface Form<Data> {
  load(c: Visit): Data;
  view(data: Data): Child;
  read(fields: Fields): Typed;
  /** Gives nothing to have the form shown again. */
  act(c: Visit, typed: Typed): Done | undefined | Promise<Done | undefined>;
}

/** A page that posts to its own address, and comes back with what was typed if that fails. */
export function form<Data extends object>(app: App, path: string, { load, view, read, act }: Form<Data>): void {
  page(app, path, load, view);
  action(app, path, async (c, fields) => {
    const typed = read(fields);
    const again = (refused?: Refused) => <FormState value={{ typed, refused }}>{view(load(c))}</FormState>;
    try {
      return (await act(c, typed)) ?? (wantsJson(c) ? c.json({}) : render(c, again()));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const problems = error instanceof FieldProblems ? error.problems : {};
      const refused = { error: error.message, remedy: error.remedy, problems };
      const status = error instanceof Refusal ? error.status : error instanceof BadInput ? 400 : 409;
      return wantsJson(c) ? c.json(refused, status) : render(c, again(refused), status);
    }
  });
}
