import { z } from "zod";
import { MODES, type Mode } from "../../evidence/finding.ts";
import { Scores } from "../../evidence/review.ts";
import { listed } from "../../evidence/words.ts";
import { oneLine } from "../agenda/typed-file.ts";
import type { UnderReview } from "./under-review.ts";

/** A form as it was typed, before anything is checked. */
export type Answers = Record<string, unknown>;

export const MENDED_AT = ["ideation", "planning", "experiment", "writing"] as const;
const LONGEST_TEXT = 5000;
const LONGEST_NAME = 100;

const isBlank = (value: unknown): boolean => value == null || (typeof value === "string" && oneLine(value) === "");

function expecting(wanted: string): { error: (issue: { input?: unknown }) => string } {
  const shown = (input: unknown): string => JSON.stringify(input).replace(/(?<=^.{40}).+/, "…");
  return {
    error: ({ input }) => `${isBlank(input) ? "is not answered" : `cannot be ${shown(input)}`}. Give ${wanted}.`,
  };
}

const words = (longest: number, wanted: string) =>
  z.preprocess(
    (value) => (isBlank(value) ? undefined : typeof value === "string" ? oneLine(value).toWellFormed() : value),
    z.string(expecting(wanted)).max(longest, `is over ${longest.toLocaleString("en-GB")} characters. Shorten it.`),
  );

export const Text = words(LONGEST_TEXT, "some text");
export const Name = words(LONGEST_NAME, "your name, with --by NAME");

const optional = <T extends z.ZodType>(schema: T) =>
  z.preprocess((value) => (isBlank(value) ? undefined : value), schema.optional());

export const YesOrNo = z.preprocess(
  (value) => {
    const word = typeof value === "string" ? oneLine(value) : "";
    return /^(y|yes|true)$/i.test(word) ? true : /^(n|no|false)$/i.test(word) ? false : value;
  },
  z.boolean(expecting("yes or no")),
);

const asNumber = (value: unknown): unknown =>
  typeof value === "string" && /^\d+(\.0+)?$/.test(oneLine(value)) ? Number(oneLine(value)) : value;

export function allowedScores(name: keyof Scores): number[] {
  return [...Array(11).keys()].filter((value) => Scores.shape[name].safeParse(value).success);
}

export function score(name: keyof Scores): z.ZodType<number> {
  const allowed = allowedScores(name);
  return z.preprocess(asNumber, z.literal(allowed, expecting(listed(allowed.map(String), "or"))));
}

function fields<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `has no field ${listed(issue.keys, "or")}. Its fields are ${listed(Object.keys(shape))}.`
        : expecting(`the fields ${listed(Object.keys(shape))}`).error(issue),
  });
}

const asList = (value: unknown): unknown[] => [value].flat().filter((item) => !isBlank(item));

/** What a criticism may point to. */
export function pointers(paper: UnderReview) {
  const missing = "is not in the paper or its methods' code. Copy the passage exactly, or leave it out.";
  const lower = (value: unknown): unknown => (typeof value === "string" ? oneLine(value).toLowerCase() : value);
  return {
    quote: optional(Text.refine((quote) => paper.locate(quote) !== undefined, missing)),
    arm: optional(z.preprocess(lower, z.enum(paper.arms, expecting(listed(paper.arms, "or"))))),
    stage: optional(z.preprocess(lower, z.enum(MENDED_AT, expecting(listed([...MENDED_AT], "or"))))),
  };
}

function formSchema(paper: UnderReview) {
  const weakness = fields({ text: Text, serious: optional(YesOrNo), ...pointers(paper) });
  const always = { when: ({ value }: { value: unknown }) => typeof value === "object" && value !== null };
  const fault = z.preprocess(
    (value) => (value !== null && typeof value === "object" ? value : { found: value }),
    fields({ found: YesOrNo, note: optional(Text), ...pointers(paper) })
      .refine(({ found, note }) => found !== true || note !== undefined, {
        ...always,
        error: "was found, but has no note. Say what the fault is.",
      })
      .refine(({ found, ...rest }) => found !== false || Object.values(rest).every(isBlank), {
        ...always,
        error: "was not found, but has details. Answer yes, or make them a weakness.",
      }),
  );
  const same = <T extends string | number>(value: T, wanted: string) =>
    optional(z.preprocess(typeof value === "number" ? asNumber : (it) => it, z.literal(value, expecting(wanted))));
  const orEmpty = (value: unknown): unknown => value ?? {};
  return fields({
    version: same(1, "1, or upgrade research to read a newer form"),
    study: same(paper.id, `${paper.id}, if that is the study that you read`),
    "paper-version": same(paper.version, `${paper.version}, once you have read that version`),
    by: Name,
    summary: Text,
    strengths: z.preprocess(asList, z.array(Text)),
    weaknesses: z.preprocess((value) => asList(value).map(asWeakness).filter(isFilled), z.array(weakness)),
    ethics: Text,
    reproducibility: Text,
    "used-llm": YesOrNo,
    scores: z.preprocess(
      orEmpty,
      fields({
        overall: score("overall"),
        soundness: score("soundness"),
        presentation: score("presentation"),
        contribution: score("contribution"),
        confidence: score("confidence"),
      }),
    ),
    audit: z.preprocess(
      orEmpty,
      fields(Object.fromEntries(MODES.map((mode) => [mode, fault])) as Record<Mode, typeof fault>),
    ),
  });
}

export type Form = z.infer<ReturnType<typeof formSchema>>;

export const asWeakness = (value: unknown): unknown => (typeof value === "string" ? { text: value } : value);

/** The template's own empty weakness is none. */
function isFilled(weakness: unknown): boolean {
  if (typeof weakness !== "object" || weakness === null) return true;
  return Object.entries(weakness).some(
    ([key, value]) => !isBlank(value) && !(key === "serious" && YesOrNo.safeParse(value).data === false),
  );
}

/** The form, or else every problem with it: in whole sentences, and as `issues` that say which field is meant. */
export function checkForm(
  answers: Answers,
  paper: UnderReview,
): { form?: Form; problems: string[]; issues: { path: PropertyKey[]; message: string }[] } {
  const { data: form, error } = formSchema(paper).safeParse(answers);
  const place = (path: PropertyKey[]): string =>
    path.map((key, at) => (typeof key === "number" ? `[${key + 1}]` : `${at > 0 ? "." : ""}${String(key)}`)).join("");
  const issues = error?.issues ?? [];
  return { form, problems: issues.map(({ path, message }) => `${place(path) || "The form"} ${message}`), issues };
}
