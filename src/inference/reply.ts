import type { z } from "zod";
import { messageOf } from "../platform/errors.ts";
import { canonicalJson } from "../platform/hash.ts";
import type { Call } from "./backend.ts";
import type { Answer } from "./model.ts";

const ISSUES_SHOWN = 5;
const THINKING = [
  /^\s*<(think|thinking|thought|reasoning)>.*?(<\/\1>|$)/is,
  /^\s*\[THINK\].*?(\[\/THINK\]|$)/s,
  /^\s*<\|channel\|>analysis.*?(<\|channel\|>final.*?<\|message\|>|$)/s,
  /^\s*<\|channel>thought.*?(<channel\|>|$)/s,
  /^.*?<\/think(ing)?>/is,
];

/** Drops a leading thinking block: closed, never closed, or opened by the server's template. */
export function withoutThinking(text: string): string {
  return text.slice(THINKING.map((block) => block.exec(text)).find(Boolean)?.[0].length);
}

/** Where the first paragraph ends, if it has: at a blank line that follows more than `begin`. */
export function paragraphEnd(text: string, begin = ""): number | undefined {
  const skipped = text.length - text.trimStart().length + begin.trim().length;
  const match = /\S[ \t\r]*\n\s*\n/.exec(text.slice(skipped));
  return match ? skipped + match.index + 1 : undefined;
}

export function readText<T>(reply: string, schema: z.ZodType<T>, call: Pick<Call, "begin" | "paragraph">): Answer<T> {
  const begin = call.begin?.trim() ?? "";
  const text = startingWith(begin, withoutThinking(reply).trim());
  if (text === undefined) return { ok: false, problem: `It must start with: ${begin}` };
  const kept = call.paragraph ? text.slice(0, paragraphEnd(text, begin)) : text;
  if (kept.length === begin.length) return { ok: false, problem: "It is empty." };
  return validate(kept, schema);
}

/** A server's model may put a preamble before the words that it was asked to start with, or go on without them. */
function startingWith(begin: string, text: string): string | undefined {
  if (text.startsWith(begin)) return text;
  if (text.slice(0, begin.length).toLowerCase() === begin.toLowerCase()) return begin + text.slice(begin.length);
  if (text.includes(begin)) return text.slice(text.indexOf(begin));
  return /^\p{Ll}/u.test(text) && /[\p{L},]$/u.test(begin) ? `${begin} ${text}` : undefined;
}

/** Finds the one valid JSON value in a reply, among prose, code fences and thinking. */
export function readJson<T>(reply: string, schema: z.ZodType<T>): Answer<T> {
  const whole = parse(reply);
  if (whole.ok) return validate(whole.value, schema);
  const text = withoutThinking(withTagsEscaped(reply)).trim();
  const spans = bracketedSpans(text).sort((a, b) => b.length - a.length);
  const answers = (spans.length > 0 ? spans.map(parse) : [scalar(text)]).map((parsed) =>
    parsed.ok ? validate(parsed.value, schema) : parsed,
  );
  const valid = answers.filter((answer) => answer.ok);
  if (new Set(valid.map(canonicalJson)).size > 1) return { ok: false, problem: "It holds several answers. Give one." };
  const best = valid[0] ?? (answers[0] as Answer<T>);
  return best.ok || spans.length > 0 ? best : { ok: false, problem: `It is not the JSON asked for. ${best.problem}` };
}

/** A `</think>` in one of a value's strings ends no thinking. */
function withTagsEscaped(reply: string): string {
  const values = bracketedSpans(reply).filter((span) => span.includes("</") && parse(span).ok);
  return values.reduce((text, span) => text.replaceAll(span, () => span.replaceAll("</", "<\\/")), reply);
}

/** A lone value, perhaps fenced, or a word without its quotes. */
function scalar(text: string): Answer<unknown> {
  const bare = (/```(?:json)?(.*?)```/s.exec(text)?.[1] ?? text).trim();
  const parsed = parse(bare);
  return parsed.ok ? parsed : { ok: true, value: bare };
}

function parse(text: string): Answer<unknown> {
  try {
    return { ok: true, value: JSON.parse(text) };
  } catch (error) {
    return { ok: false, problem: `It is not valid JSON (${messageOf(error)}).` };
  }
}

function validate<T>(value: unknown, schema: z.ZodType<T>): Answer<T> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return { ok: true, value: parsed.data };
  const issues = parsed.error.issues.slice(0, ISSUES_SHOWN);
  const lines = issues.map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  return { ok: false, problem: lines.join("; ") };
}

/** The outermost stretches between matching brackets. */
function bracketedSpans(text: string): string[] {
  const spans: string[] = [];
  for (let start = 0; start < text.length; start++) {
    const end = "{[".includes(text.charAt(start)) ? closingIndex(text, start) : undefined;
    if (end === undefined) continue;
    spans.push(text.slice(start, end + 1));
    start = end;
  }
  return spans;
}

function closingIndex(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === "\\") at++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if ("{[".includes(character)) depth++;
    else if ("}]".includes(character) && --depth === 0) return at;
  }
  return undefined;
}
