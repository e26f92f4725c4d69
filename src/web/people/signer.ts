import { BadInput } from "../../platform/errors.ts";
import { Name } from "../../stages/people/form.ts";
import { sameName } from "../../stages/people/said.ts";
import type { Visit } from "../lab.ts";
import { people } from "../tokens.ts";

const asSeen = (name: string): string => sameName(name.replace(/\p{Default_Ignorable_Code_Point}/gu, ""));

/** The name that a review, dismissal, sign-off or retraction carries. Only the operator, whose token has none, types one. */
export function signer(c: Visit, typed: string | undefined): string {
  if (c.var.person !== null) return c.var.person;
  const name = Name.safeParse(typed).data;
  if (name === undefined) throw new BadInput("A name is needed.", "Give yours, in at most 100 characters.");
  const holder = people(c.var.lab.settings.home).find((person) => asSeen(person.name) === asSeen(name));
  if (holder) throw new BadInput(`${holder.name} has a token.`, "Sign in with it to use that name.");
  return name;
}
