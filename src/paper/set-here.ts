import { renderBibtex } from "./bibtex.ts";
import type { Document } from "./document.ts";
import { blocksOf, documentWithout, elementsOf } from "./elements.ts";
import { renderLatex } from "./latex.ts";
import { codePoint } from "./latex-text.ts";
import { allPieces, type Manuscript, manuscriptOf } from "./manuscript.ts";
import { renderMarkdown } from "./markdown.ts";
import type { Ruler } from "./page.ts";
import { renderPdf } from "./pdf.ts";
import { drawPlot } from "./plots/draw.ts";
import { type Rendering, Unsettable } from "./rendering.ts";
import { isCramped } from "./table-layout.ts";
import { Typesetter } from "./typesetter.ts";

/** Sets a paper in this process, which then holds Typst and Vega until it ends. */
export async function setHere(document: Document): Promise<Rendering> {
  const typesetter = await Typesetter.open();
  try {
    return await render(document, typesetter);
  } catch (error) {
    throw (await blame(document, error, typesetter)) ?? error;
  } finally {
    typesetter.forgetEarlierPapers();
  }
}

async function render(document: Document, typesetter: Typesetter): Promise<Rendering> {
  const manuscript = manuscriptOf(document);
  const missing = typesetter.missing(
    JSON.stringify({ ...manuscript, references: manuscript.references.map(({ spans }) => spans) }),
  );
  const spelt = spelledOut(manuscript, new Set(missing));
  const ruler = typesetter.ruler(JSON.stringify(spelt));
  const svgs = await drawFigures(spelt, ruler);
  const figures = [...svgs].flatMap(([anchor, svg]) => [
    [`figures/${anchor}.svg`, svg],
    [`figures/${anchor}.pdf`, typesetter.figurePdf(svg)],
  ]);
  const files = {
    "paper.pdf": renderPdf(spelt, svgs, ruler, typesetter),
    "paper.tex": renderLatex(manuscript, ruler),
    "paper.md": renderMarkdown(manuscript),
    "references.bib": renderBibtex(document.references),
    ...Object.fromEntries(figures),
  };
  const ids = blocksOf(document).flatMap((block) => (block.kind === "table" ? [block.id] : []));
  const tables = allPieces(spelt).filter((piece) => piece.kind === "table");
  return { files, missing, cramped: tables.flatMap((table, index) => (isCramped(table, ruler) && ids[index]) || []) };
}

/** By the plot's JSON. A paper is set again after its review, nearly always with the same figures. */
let lastDrawn = new Map<string, string>();

/** By anchor. */
async function drawFigures(manuscript: Manuscript, ruler: Ruler): Promise<Map<string, string>> {
  const [svgs, drawn] = [new Map<string, string>(), new Map<string, string>()];
  for (const { anchor, plot } of allPieces(manuscript).filter((piece) => piece.kind === "figure")) {
    const key = JSON.stringify(plot);
    const svg = lastDrawn.get(key) ?? (await drawPlot(plot, ruler));
    drawn.set(key, svg);
    svgs.set(anchor, svg);
  }
  lastDrawn = drawn;
  return svgs;
}

function spelledOut(manuscript: Manuscript, missing: Set<string>): Manuscript {
  if (missing.size === 0) return manuscript;
  return JSON.parse(JSON.stringify(manuscript).replace(/[^ -~]/gu, (one) => (missing.has(one) ? codePoint(one) : one)));
}

/** Typst's errors point into the template, not the data, so this halves the list of elements until one is left. */
async function blame(document: Document, error: unknown, typesetter: Typesetter): Promise<Unsettable | undefined> {
  const elements = elementsOf(document);
  const failureWith = (count: number): Promise<unknown> =>
    render(documentWithout(document, elements.slice(count)), typesetter).then(
      () => undefined,
      (failure: unknown) => failure,
    );
  if (await failureWith(0)) return undefined;
  let [good, bad, cause] = [0, elements.length, error];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    const failure = await failureWith(middle);
    if (failure) [bad, cause] = [middle, failure];
    else good = middle;
  }
  const element = elements[good];
  return element && new Unsettable(element, cause);
}
