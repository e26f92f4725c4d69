import { Database } from "bun:sqlite";
import { expect } from "bun:test";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import * as fc from "fast-check";
import { oneLine, printable, table } from "../../src/cli/output.ts";
import { matchAll, matchAny, matchNear, matchStart, wordsOf } from "../../src/library/query.ts";
import { escapeLatex } from "../../src/paper/latex-text.ts";
import { printable as printed } from "../../src/paper/spans.ts";
import { assetPath } from "../../src/platform/assets.ts";
import { asText, fromText } from "../../src/stages/markdown.ts";
import { argumentsOf } from "../../src/web/commands.ts";
import { Paper } from "../../views/paper/paper.tsx";
import { Markdown } from "../../views/resources/markdown.tsx";
import { emptyDocument, reference, sentence, text } from "../paper/sample.ts";
import { temporaryFolder } from "../support/context.ts";
import { awkward, holds, mutated, textFrom } from "./support.ts";

const typed = awkward.filter((one) => !one.includes("\0"));

holds(
  "LaTeX is ASCII with balanced braces, and no special character of the text's own",
  awkward,
  (one) => {
    let rest = escapeLatex(printed(one)).replace(/\\([a-zA-Z]+|[^{}])/g, "");
    while (/\{[^{}]*\}/.test(rest)) rest = rest.replace(/\{([^{}]*)\}/, "$1");
    expect(rest).toMatch(/^[ -~]*$/);
    expect(rest).not.toMatch(/[\\{}#$%&_^]/);
  },
  { runs: 300 },
);

holds("text in a page of Markdown stays text, and reads back", fc.tuple(typed, typed), (parts) => {
  const line = `x ${parts.join("x").replace(/[\s\p{Cc}]/gu, "")} x`;
  expect(fromText(asText(line))).toBe(line);
  expect(Bun.markdown.html(asText(line), { strikethrough: false })).toMatch(/^<p>[^<]*<\/p>\n$/);
});

/** Its elements with the names of their attributes, and where its links lead. */
function markupOf(page: unknown): { elements: string[]; links: string[] } {
  const [elements, links]: [string[], string[]] = [[], []];
  const element = ({ tagName, attributes }: HTMLRewriterTypes.Element) => {
    const all = new Map(attributes);
    elements.push([tagName, ...all.keys()].join(" "));
    if (all.has("href")) links.push(all.get("href") ?? "");
  };
  new HTMLRewriter().on("*", { element }).transform(String(page));
  return { elements, links };
}

const markup = textFrom([
  "<img src=x>",
  "</p>",
  "<script>",
  '" onclick="',
  "' a='",
  "<!--",
  "&lt;",
  "javascript:",
  " ",
]);

holds("no text changes the elements of a paper's page", fc.oneof(markup, awkward), (one) => {
  const pageWith = (content: string) => {
    const prose = [sentence(content, { kind: "code", text: content }, { kind: "cite", keys: [content] })];
    const document = emptyDocument({
      ...{ title: [text(content)], byline: [content], abstract: prose, glance: [{ label: content, sentences: prose }] },
      sections: [{ title: content, blocks: [{ kind: "paragraph", lead: content, sentences: prose }] }],
      references: [reference(content, { title: content, authors: [content], venue: content })],
    });
    return markupOf(<Paper id="study" document={document} />).elements;
  };
  expect(pageWith(`x${one}x`)).toEqual(pageWith("x"));
});

holds(
  "someone's Markdown gives only structure, and links to the web",
  mutated(
    ["# A\n\n[b](https://example.org) ![c](d) <e@example.org>\n\n3. `f`\n\n| g |\n|---|\n| *h* |\n\n> [i]\n\n[i]: j\n"],
    ["<script>", "<img src=x onerror=y>", "[a](javascript:b)", "<javascript:b>", "](", "data:", "```"],
  ),
  (source) => {
    const { elements, links } = markupOf(<Markdown text={source} />);
    const structure =
      /^(div class|ol( start)?|a( (href|rel|target))+|span|h[2-4r]|p|ul|li|br|em|del|strong|pre|code|blockquote|t\w+)$/;
    expect(elements.filter((one) => !structure.test(one))).toEqual([]);
    expect(links.filter((link) => !/^https?:\/\//i.test(link))).toEqual([]);
  },
);

const index = new Database(":memory:");
index.run("CREATE VIRTUAL TABLE words USING fts5(title); INSERT INTO words VALUES ('bread'), ('cheese')");

holds(
  "no text is syntax in a full-text query",
  fc.oneof(awkward, textFrom([" NOT ", " AND ", "NEAR(", "title:", '"', "*", "^", "-", ")", "bread"])),
  (one) => {
    const found = (query: string) => index.query("SELECT title FROM words WHERE words MATCH ?").values(query).flat();
    expect(found(matchAny(`bread ${one} cheese`))).toEqual(["bread", "cheese"]);
    const words = wordsOf(`bread ${one}`);
    for (const query of [matchAll(words), matchNear(words, 5), matchStart(words)])
      expect(found(query)).not.toContain("cheese");
  },
);

holds(
  "no text controls the terminal, or breaks a table's row",
  fc.oneof(awkward, textFrom(["\u001b", "\u001b]8;;", "\u0007", "[", "2J", "\u009d", "\r", "\n", "\b", "\u2066", "a"])),
  (one) => {
    expect(printable(one).replace(/[\n\t]/g, "")).not.toMatch(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/u);
    expect(printable(printable(one))).toBe(printable(one));
    expect(table(["a", "b"], [[`x${one}`, "y"]]).split("\n")).toEqual([
      expect.any(String),
      expect.stringContaining(oneLine(`x${one}`)),
    ]);
  },
);

holds("what a visitor types reaches a command as it is, and as no option", fc.tuple(typed, typed), ([a, b]) => {
  const [topic, operand] = [`--offline${a}`, `-${b}`];
  const command = new Command()
    .exitOverride()
    .option("--json")
    .option("--offline")
    .option("--topic <t>")
    .argument("<id>");
  command.parse(argumentsOf({ name: [], flags: { topic }, operands: [operand] }), { from: "user" });
  expect([command.opts(), command.args]).toEqual([{ json: true, topic }, [operand]]);
});

holds(
  "Slurm's script hands on its paths and words as they are",
  fc.tuple(textFrom([..."a *?$\"'\\;&|`\n", "$x", "é"], 6, 1), typed),
  ([name, word]) => {
    const spool = join(temporaryFolder(), name);
    for (const folder of ["logs", "layers"]) mkdirSync(join(spool, folder), { recursive: true });
    const program = ["/bin/sh", "-c", 'printf "%s|" "$RESEARCH_HOME" "$RESEARCH_CACHE" "$@"', "sh", word];
    const script = ["/bin/sh", assetPath("src/lab/slurm/task.sh"), spool, name, spool, "0", ...program];
    expect(Bun.spawnSync(script, { env: { SLURM_JOB_ID: "7" } }).exitCode).toBe(0);
    expect(readFileSync(join(spool, "logs/7"), "utf8")).toBe(`${spool}|${spool}|${word}|${name}|7|`);
  },
  { runs: 15 },
);
