import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { SaxesParser } from "saxes";
import type { Block, Document, Inline, Plot } from "../../src/paper/document.ts";
import { escapeLatex } from "../../src/paper/latex-text.ts";
import { manuscriptOf } from "../../src/paper/manuscript.ts";
import { renderMarkdown } from "../../src/paper/markdown.ts";
import { renderPaper } from "../../src/paper/render.ts";
import { printable } from "../../src/paper/spans.ts";
import { SEED, seeded } from "../support/seeded.ts";
import { curves, emptyDocument, fact, figure, intervals, reference, sentence, text } from "./sample.ts";
import { buildLatex, needsProgram, pagesOf, TIMEOUT, writePaper } from "./tools.ts";

const MARKUP = [
  ..."\\{}[]()<>#$%&_^~*`'\"|@/=+-!:;,. 1a",
  ...["#panic()", "\\end{document}", "\\undefined", "^^5c", "<b>", "</svg>", "&amp;", "[x](y)", "![x](y)", "[x]: y"],
  ...["```", "**", "--", ",,", "// ", "/*", "1. ", "- ", "[ ] ", " and ", "datum.x"],
];
const ODD = ["\n", "\n\n", "\t", "\0", "\u001b", "\ud800", "\u202e", "\uffff", "é", "e\u0301", "中", "😀", "\u00a0"];
const stringOf = (parts: string[]) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 6 }).map((chosen) => chosen.join(""));
const hostile = fc.oneof(stringOf([...MARKUP, ...ODD]), fc.string({ unit: "binary", maxLength: 6 }));
const STYLES = ["text", "emphasis", "strong", "code"] as const;
const squeezed = (content: string) => content.replace(/\s/g, "");

const say = (...inlines: Inline[]): Block => ({ kind: "paragraph", sentences: [sentence(...inlines)] });

function newerPlots(next: () => string): Plot[] {
  const metric = { scale: "difference", better: "higher", band: fact(0.01) } as const;
  const points = [0, 1].map((row) => ({ row, estimate: fact(0.8 + row / 10) }));
  const series = () => ({ label: next(), muted: false });
  const node = () => ({ label: next(), role: next(), shape: "part" as const, marked: false });
  const diagram = (form: "tree" | "flow") => ({
    title: next(),
    author: "model" as const,
    form,
    nodes: [node(), node()],
    edges: [[0, 1] as [number, number]],
  });
  return [
    {
      kind: "panels",
      shows: "scores",
      ...metric,
      axis: next(),
      rows: [series(), series()],
      panels: [{ title: next(), points }],
    },
    {
      kind: "trade-off",
      ...metric,
      xAxis: next(),
      yAxis: next(),
      points: [{ ...series(), cost: fact(2), score: fact(0.8) }],
    },
    { kind: "diagrams", diagrams: [diagram("tree"), diagram("flow")] },
  ];
}

/** A document with a hostile string in every place that takes one. */
async function hostileDocument(draw: number): Promise<Document> {
  const strings = await fc.sample(hostile, { seed: SEED + draw, numRuns: 440 });
  const next = () => strings.pop() ?? "";
  const inlines = () => STYLES.map((kind) => ({ kind, text: next() }));
  const prose = () => [sentence(...inlines())];
  const references = (["article", "inproceedings", "book", "misc"] as const).map((type) =>
    reference(next(), {
      type,
      title: next(),
      authors: [next(), next()],
      venue: next(),
      volume: next(),
      pages: next(),
      url: next(),
    }),
  );
  const spread = intervals(3, "difference");
  const rows = spread.rows.map((row) => ({ ...row, label: next() }));
  const blocks: Block[] = [
    {
      kind: "paragraph",
      lead: next(),
      sentences: [sentence({ kind: "cite", keys: references.map(({ key }) => key) })],
    },
    ...Array.from({ length: 30 }, () => say(...inlines())),
    { kind: "list", items: [prose(), prose(), [sentence("[a]")]] },
    { kind: "code", language: next(), text: `${next()}\n\\end{verbatim}\n${next()}` },
    figure(next(), { ...spread, axis: next(), ends: { left: next(), right: next() }, rows }),
    {
      kind: "figure",
      id: "curves",
      caption: prose(),
      plot: { ...curves([next(), next()]), xAxis: next(), yAxis: next() },
    },
    ...newerPlots(next).map((plot, index) => figure(`newer-${index}`, plot)),
    {
      kind: "table",
      id: "table",
      caption: prose(),
      columns: [0, 1].map(() => ({ head: next(), holds: "text" })),
      groups: [
        {
          title: next(),
          rows: [
            [inlines(), inlines()],
            [[text("[1]")], []],
            [[text("*")], []],
          ],
        },
      ],
    },
  ];
  const front = { title: inlines(), byline: [next()], notice: prose(), abstract: prose() };
  const glance = [0, 1].map(() => ({ label: next(), sentences: prose() }));
  return emptyDocument({ ...front, glance, references, sections: [{ title: next(), blocks }] });
}

test("Markdown reads back as the text, in paragraphs, lists and cells", async () => {
  const inline = fc.record({ kind: fc.constantFrom(...STYLES), text: hostile });
  const property = fc.property(fc.array(inline, { minLength: 1, maxLength: 4 }), (inlines) => {
    const columns = [{ head: "H", holds: "text" as const }];
    const opening: Block[] = [
      say(...inlines),
      { kind: "list", items: [[sentence(...inlines)]] },
      { kind: "table", id: "t", caption: [], columns, groups: [{ rows: [[inlines]] }] },
    ];
    const html = Bun.markdown.html(renderMarkdown(manuscriptOf(emptyDocument({ opening }))));
    const bare = html.replace(/<\/?(h1|p|ul|li|table|thead|tbody|tr|th|td|em|strong|code)( align="left")?>/g, "");
    const entities: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&amp;": "&" };
    const said = inlines.map((one) => printable(one.text)).join("");
    expect(bare).not.toContain("<");
    expect(squeezed(bare.replace(/&\w+;/g, (entity) => entities[entity] ?? entity))).toBe(
      squeezed(`Title${said}${said}Table 1.H${said}`),
    );
  });
  await fc.assert(property, seeded(3000));
});

test("the labels of figures stay text in their SVG", async () => {
  const labels: string[] = [];
  const next = () => {
    labels.push(
      `${["</text><script>", '"><a href="x">', "&amp;]]>", "'+datum.x+'", "{signal}"][labels.length % 5]}${labels.length};`,
    );
    return labels.at(-1) ?? "";
  };
  const files = await renderPaper(
    emptyDocument({ opening: newerPlots(next).map((plot, index) => figure(`f${index}`, plot)) }),
  );
  const tags = new Set<string>();
  let printed = "";
  for (const number of [1, 2, 3]) {
    const parser = new SaxesParser();
    parser.on("opentag", ({ name }) => void tags.add(name));
    parser.on("text", (content) => {
      printed += content;
    });
    parser.write(String(files[`figures/figure-${number}.svg`])).close();
  }
  expect([...tags.difference(new Set(["g", "line", "path", "rect", "svg", "text", "tspan"]))]).toEqual([]);
  for (const label of labels) expect(squeezed(printed)).toContain(squeezed(label));
});

test("Markdown with hostile strings everywhere holds no HTML of theirs, and no link", async () => {
  for (const draw of [0, 1, 2, 3, 4, 5]) {
    const html = Bun.markdown.html(renderMarkdown(manuscriptOf(await hostileDocument(draw))));
    const ours =
      /<\/?(h[12]|p|ul|ol|li|blockquote|pre|table|thead|tbody|tr|th|td|em|strong|code)( align="left"| class="language-\w+")?>/g;
    expect(html.replace(ours, "").replace(/<img src="figures\/figure-\d\.svg" alt="Figure \d" \/>/g, "")).not.toContain(
      "<",
    );
  }
});

test("LaTeX falls back to a code point, and keeps dashes apart", () => {
  expect(escapeLatex("中 --seeds é")).toBe("{[U+4E2D]} -{\\kern0pt}-seeds {\\'{e}}");
});

for (const [engine, build] of [
  ["Typst", () => ""],
  ["LaTeX", buildLatex],
] as const) {
  const run = needsProgram(engine === "Typst" ? "pdftotext" : "pdflatex");

  run(
    `${engine} prints markup as text`,
    async () => {
      // An apostrophe between letters is curled.
      const strings = await fc.sample(stringOf(MARKUP.filter((part) => part !== "'")), {
        seed: SEED + 1,
        numRuns: 160,
      });
      const lines = strings.map((content, index) => ({ kind: STYLES[index % 4] ?? "text", text: `x${content}x` }));
      const folder = await writePaper(
        emptyDocument({ opening: lines.map((line) => say(line)), references: [reference("a")] }),
      );
      build(folder);
      const printed = squeezed(pagesOf(folder).join(""));
      for (const line of lines) expect(printed).toContain(squeezed(line.text));
    },
    TIMEOUT,
  );

  run(
    `${engine} sets a paper with hostile strings everywhere`,
    async () => {
      for (const draw of [0, 1, 2]) {
        const folder = await writePaper(await hostileDocument(draw));
        build(folder);
        expect(pagesOf(folder).join("")).toMatch(/\[1, 2, 3, 4\].*References.*\[4\]/s);
      }
    },
    TIMEOUT,
  );
}
