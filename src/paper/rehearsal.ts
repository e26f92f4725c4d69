import type { Block, Document, FactNumber, Inline, Plot, Sentence } from "./document.ts";

const word: Inline[] = [{ kind: "text", text: "Rehearsal." }];
const sentences: Sentence[] = Array(12).fill({ author: "harness", inlines: word });
const at = (value: number): FactNumber => ({ fact: "", value });
const node = { label: "A", shape: "part", marked: false } as const;
const interval = { estimate: at(0), low: at(-1), high: at(1) };
const axis = { axis: "A", scale: "difference", band: at(1) } as const;

const plots: Plot[] = [
  { kind: "intervals", ...axis, ends: { left: "A", right: "B" }, rows: [{ label: "A", pooled: true, ...interval }] },
  {
    kind: "panels",
    ...axis,
    shows: "scores",
    better: "higher",
    rows: [{ label: "A", muted: false }],
    panels: [{ title: "A", points: [{ row: 0, ...interval }] }],
  },
  {
    kind: "diagrams",
    diagrams: [{ title: "A", author: "harness", nodes: [node, node], edges: [[0, 1]], form: "tree" }],
  },
];

/** Set and thrown away: Typst and Vega load their fonts, hyphenation, syntaxes and code on first use. */
export const REHEARSAL: Document = {
  version: 1,
  title: word,
  byline: [],
  notice: [],
  abstract: sentences,
  glance: [{ label: "A", sentences }],
  opening: [
    ...plots.map((plot): Block => ({ kind: "figure", id: plot.kind, plot, caption: sentences })),
    {
      kind: "table",
      id: "table",
      caption: sentences,
      columns: [{ head: "A", holds: "text" }],
      groups: [{ rows: [[word]] }],
    },
    { kind: "code", language: "python", text: 'def f(x: float = 1.0):\n    """A."""\n    return [x]  # A.' },
  ],
  sections: [],
  references: [],
  appendices: [],
};
