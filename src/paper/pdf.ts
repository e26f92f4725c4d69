import type { NodeTypstDocument } from "@myriaddreamin/typst-ts-node-compiler";
import type { Chapter, Manuscript, Piece } from "./manuscript.ts";
import { PAGE, type Ruler, wrapListing } from "./page.ts";
import { breakable, type Span, textOf } from "./spans.ts";
import { layOutTable } from "./table-layout.ts";
import source from "./templates/paper.typ" with { type: "text" };
import type { Typesetter } from "./typesetter.ts";

/** In points: more white than this at the foot of a page is filled with the text that follows. */
const LARGEST_GAP = 60;

/** Where the text before a figure or table ends, or where the thing itself starts. */
interface Mark {
  anchor: string;
  point: "before" | "start";
  page: number;
  y: number;
}

/** Figures and tables stand where they are written. One that would leave a gap floats to the next page instead. */
export function renderPdf(
  manuscript: Manuscript,
  svgs: Map<string, string>,
  ruler: Ruler,
  typesetter: Typesetter,
): Uint8Array {
  const data = dataOf(manuscript, svgs, ruler);
  const leftOut = manuscript.appendices.flatMap(({ pieces }) =>
    pieces.flatMap((one) => ("anchor" in one ? one.anchor : [])),
  );
  // Each float costs a pass. The appendices cannot move what comes before them, so they join only when that is settled.
  const { floating } = settle({ ...data, appendices: [], leftOut }, [], typesetter);
  return typesetter.pdf(settle({ ...data, leftOut: [] }, floating, typesetter).document);
}

function settle(
  data: object,
  floating: string[],
  typesetter: Typesetter,
): { document: NodeTypstDocument; floating: string[] } {
  const document = typesetter.compile(source, { ...data, floating });
  const marks = typesetter.query<Mark>(document, "mark");
  const next = marks.find(
    (mark) => mark.point === "before" && !floating.includes(mark.anchor) && isMisplaced(mark, marks),
  );
  return next ? settle(data, [...floating, next.anchor], typesetter) : { document, floating };
}

function isMisplaced(before: Mark, marks: Mark[]): boolean {
  const pageOf = (name: string) => marks.find(({ anchor, point }) => anchor === name && point === "start")?.page ?? 0;
  const page = pageOf(before.anchor);
  const pagesOn = page - before.page;
  const leavesGap = pagesOn > 1 || (pagesOn === 1 && PAGE.height - PAGE.bottom - before.y > LARGEST_GAP);
  const previous = before.anchor.replace(/\d+$/, (number) => String(Number(number) - 1));
  return leavesGap || pageOf(previous) > page;
}

function dataOf(manuscript: Manuscript, svgs: Map<string, string>, ruler: Ruler): object {
  const pieceData = (piece: Piece, underHeading: boolean) => {
    if (piece.kind === "code") return { ...piece, lines: wrapListing(piece.lines) };
    if (piece.kind === "figure") {
      return { ...piece, plot: null, svg: svgs.get(piece.anchor), long: false, mayFloat: !underHeading };
    }
    if (piece.kind !== "table") return piece;
    const layout = layOutTable(piece, ruler);
    return { ...piece, layout, long: layout.long, mayFloat: !underHeading && !layout.long };
  };
  const chapterData = (chapter: Chapter) => ({
    ...chapter,
    pieces: chapter.pieces.map((piece, index) => pieceData(piece, index === 0)),
  });
  const data = {
    ...manuscript,
    page: PAGE,
    plainTitle: textOf(manuscript.title),
    opening: manuscript.opening.map((piece) => pieceData(piece, false)),
    sections: manuscript.sections.map(chapterData),
    references: manuscript.references.map(({ spans }) => spans),
    appendices: manuscript.appendices.map(chapterData),
  };
  return JSON.parse(JSON.stringify(data, (_key, value) => (isSpan(value) ? withPieces(value) : value)));
}

function isSpan(value: unknown): value is Span {
  return typeof value === "object" && value !== null && "kind" in value && "text" in value;
}

function withPieces(span: Span): Span & { pieces: string[] } {
  const text = span.kind === "code" ? span.text : span.text.replace(/(?<=\p{L})'(?=\p{L})/gu, "’");
  return { ...span, pieces: breakable(text) };
}
