/** From one code point to another, both included. */
export type Range = [number, number];

export type Expression =
  | { kind: "character"; ranges: Range[] }
  | { kind: "sequence"; parts: Expression[] }
  | { kind: "choice"; options: Expression[] }
  | { kind: "repeat"; part: Expression }
  | { kind: "rule"; name: string };

const WORD = /"(?:\\.|[^"\\])*"|\[(?:\\.|[^\]\\])*\]|\w+|\S/gs;
const CLASS_MEMBER = /(\\x\w\w|\\u\w{4}|\\?.)(?:-(\\x\w\w|\\u\w{4}|\\?.))?/gsu;
const NOTHING: Expression = { kind: "sequence", parts: [] };

/** The rules of a grammar, by name. It reads as much of GBNF as `grammarOf` writes. */
export function parseGrammar(grammar: string): Map<string, Expression> {
  const lines = grammar.split("\n").filter(Boolean);
  return new Map(
    lines.map((line) => {
      const [name = "", body = ""] = line.split(/ ::= (.*)/s);
      return [name, choice((body.match(WORD) ?? []).toReversed())];
    }),
  );
}

/** `words` are in reverse, and are used up as far as the closing bracket. */
function choice(words: string[]): Expression {
  const options: Expression[] = [];
  let parts: Expression[] = [];
  for (let word = words.pop(); word !== undefined && word !== ")"; word = words.pop()) {
    if (word === "|") {
      options.push({ kind: "sequence", parts });
      parts = [];
    } else if (word === "?") parts.push({ kind: "choice", options: [parts.pop() ?? NOTHING, NOTHING] });
    else if (word === "*") parts.push({ kind: "repeat", part: parts.pop() ?? NOTHING });
    else parts.push(word === "(" ? choice(words) : atom(word));
  }
  return { kind: "choice", options: [...options, { kind: "sequence", parts }] };
}

function atom(word: string): Expression {
  if (/^\w/.test(word)) return { kind: "rule", name: word };
  if (word.startsWith("[")) {
    const members = [...word.slice(1, -1).matchAll(CLASS_MEMBER)];
    return { kind: "character", ranges: members.map(([, from = "", to = from]) => [codeOf(from), codeOf(to)]) };
  }
  const codes = Array.from(JSON.parse(word) as string, codeOf);
  return { kind: "sequence", parts: codes.map((code) => ({ kind: "character", ranges: [[code, code]] })) };
}

function codeOf(member: string): number {
  if (/^\\[xu]./.test(member)) return Number.parseInt(member.slice(2), 16);
  return member.replace(/^\\(?=.)/, "").codePointAt(0) as number;
}
