import { MODES } from "../../evidence/finding.ts";
import { type Answers, checkForm } from "../../stages/people/form.ts";
import { PROSE, SCORE_NAMES } from "../../stages/people/guidance.ts";
import type { UnderReview } from "../../stages/people/under-review.ts";
import type { Fields } from "../pages.tsx";
import { named, type Refused, type Typed } from "./forms.tsx";

/** More than the largest form that `research review` reads can hold in earnest. */
const MOST_WEAKNESSES = 200;
const WEAKNESS = ["text", "serious", "quote", "arm", "stage"];
const FAULT = ["found", "note", "quote", "arm", "stage"];

/** A field is named by its path in the form's file, such as `weaknesses.0.text`. Empty weaknesses are dropped. */
export function typedReview(fields: Fields): Typed {
  const weaknesses = Array.from({ length: MOST_WEAKNESSES }, (_, at) =>
    WEAKNESS.map((key) => fields.text(`weaknesses.${at}.${key}`)),
  ).filter((values) => values.some((value) => value.trim() !== ""));
  const single = named(
    ...["by", "used-llm", "more", ...Object.keys(PROSE)],
    ...SCORE_NAMES.map((name) => `scores.${name}`),
    ...MODES.flatMap((mode) => FAULT.map((key) => `audit.${mode}.${key}`)),
  );
  return {
    ...single(fields),
    "paper-version": fields.text("reread") || fields.text("paper-version"),
    strengths: fields.all("strengths").join("\n"),
    ...Object.fromEntries(
      weaknesses.flatMap((values, at) => WEAKNESS.map((key, place) => [`weaknesses.${at}.${key}`, values[place]])),
    ),
  };
}

/** All but the name. */
export function answersOf(typed: Typed): Answers {
  const table = (start: string, keys: string[]) => Object.fromEntries(keys.map((key) => [key, typed[start + key]]));
  const weaknesses = Object.keys(typed).flatMap((name) => /^weaknesses\.\d+\.(?=text)/.exec(name) ?? []);
  return {
    ...table("", ["paper-version", "used-llm", ...Object.keys(PROSE)]),
    strengths: typed.strengths?.split("\n"),
    weaknesses: weaknesses.map((start) => table(start, WEAKNESS)),
    scores: table("scores.", SCORE_NAMES),
    audit: Object.fromEntries(MODES.map((mode) => [mode, table(`audit.${mode}.`, FAULT)])),
  };
}

export function reviewProblems(typed: Typed, paper: UnderReview): Refused["problems"] {
  const problems: Refused["problems"] = {};
  for (const { path, message } of checkForm(answersOf(typed), paper).issues) {
    const name = path.join(".").replace(/^(strengths)\.\d+$/, "$1");
    if (/^audit\.[^.]+$/.test(name)) problems[`${name}.note`] ??= `This fault ${message}`;
    else if (name !== "by") problems[name] ??= `${name === "strengths" ? "A strength" : "This"} ${message}`;
  }
  // The command lets a form leave its version out. A page may have been open for days.
  if (typed["paper-version"] === "") problems["paper-version"] = "Say which version of the paper you read.";
  else if (problems["paper-version"]) problems["paper-version"] = "The paper has changed since you began.";
  return problems;
}
